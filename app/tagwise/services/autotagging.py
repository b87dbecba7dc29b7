"""Proposing tags for a user's untagged posts."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tagwise import limits
from tagwise.core.tags.contentless import contentless_tags
from tagwise.core.tags.queries import TagQuery, TagSuggestion
from tagwise.errors import NotFound
from tagwise.records import Post, PostWrite
from tagwise.services import posts
from tagwise.services.backlog import rejected_tags
from tagwise.services.loading import load_library
from tagwise.services.meaning.embedding import embed_stored
from tagwise.services.meaning.finding import find_encoder
from tagwise.services.serving.replica import Replica
from tagwise.settings import Settings
from tagwise.storage.database import Database

Progress = Callable[[str, float], None]


@dataclass(frozen=True)
class Proposal:
    item: str
    tags: list[TagSuggestion]


def read_backlog(db: Database, user: str, *, with_machine_tags: bool) -> list[Post]:
    """The user's untagged posts. Machine tags may be the host's own, so posts that have some are left out."""
    page = posts.list_posts(db, user, limit=limits.MAX_PAGE, untagged=True)
    backlog = page.posts
    while page.next is not None:
        page = posts.list_posts(db, user, limit=limits.MAX_PAGE, cursor=page.next, untagged=True)
        backlog += page.posts
    if not backlog and not posts.list_posts(db, user, limit=1).posts:
        raise NotFound(f"The user {user!r} has no posts.")
    return [post for post in backlog if with_machine_tags or not post.machine_tags]


async def propose(
    replica: Replica, wanted: Sequence[Post], query: TagQuery, progress: Progress | None = None
) -> list[Proposal]:
    """Ask `query` about each post, less the tags that say nothing of content or that the user rejected for it."""
    library, proposals = replica.library, []
    denied = [*query.deny, *contentless_tags(library, library.users.find(query.user))]
    rejected = await replica.read(rejected_tags, query.user)
    for done, post in enumerate(wanted, 1):
        deny = [*denied, *rejected.get(post.item, ())]
        answer = await replica.suggest_tags(replace(query, item=post.item, title=post.title, text=post.text, deny=deny))
        if answer["tags"]:
            proposals.append(Proposal(post.item, answer["tags"]))
        if progress:
            progress("Proposing tags", done / len(wanted))
        # The replica stops answering unless it gets turns to follow the database.
        await asyncio.sleep(0)
    return proposals


def propose_here(
    db: Database, settings: Settings, backlog: Sequence[Post], query: TagQuery, progress: Progress
) -> list[Proposal]:
    """`propose` with no server, once every text is encoded."""

    async def run() -> list[Proposal]:
        async with Replica(db, settings) as replica:
            return await propose(replica, backlog, query, progress)

    progress("Loading", 0)
    if encoder := find_encoder(settings.encoder):
        embed_stored(db, load_library(db), encoder, progress)
    return asyncio.run(run())


def write_proposals(db: Database, user: str, proposals: list[Proposal]) -> int:
    """Store proposals as machine tags, and count the posts that changed. One deleted meanwhile stays deleted."""
    writes = [PostWrite(each.item, machine_tags=[tag["tag"] for tag in each.tags]) for each in proposals]
    batches = (writes[at : at + limits.MAX_BATCH] for at in range(0, len(writes), limits.MAX_BATCH))
    return sum(posts.write_posts(db, user, batch, default_private=True, create=False).updated for batch in batches)
