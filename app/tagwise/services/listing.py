"""A user's posts as a person reads them: with the catalogue's titles, and found by their words."""

from dataclasses import dataclass

import sqlalchemy as sa

from tagwise.core.text.folding import skeleton
from tagwise.records import Post, check_user
from tagwise.storage import backlog, catalogue, posts
from tagwise.storage.cursors import cursor_after, position_of
from tagwise.storage.database import Database

POSTS_A_READ = 250
SEARCHED_CHARACTERS = 1_000_000
"""How much text one request searches before it hands back a cursor."""


@dataclass(frozen=True, slots=True)
class Listed:
    id: int
    post: Post
    catalogue_title: str | None
    rejected_tags: list[str]

    def words(self) -> str:
        post = self.post
        return "\n".join(filter(None, (post.title or self.catalogue_title, post.item, *post.tags, post.text)))


@dataclass(frozen=True, slots=True)
class Found:
    posts: list[Listed]
    next: str | None
    characters: int
    """How much text was read."""


def listed(connection: sa.Connection, found: dict[int, Post]) -> list[Listed]:
    entries = catalogue.read_items(connection, [post.item for post in found.values()])
    rejected = backlog.rejections_on(connection, found)
    return [Listed(id, post, entries[post.item].title, rejected.get(id, [])) for id, post in found.items()]


def search_posts(db: Database, user: str, query: str, *, limit: int, cursor: str | None = None) -> Found:
    """Posts that hold every word of the query, the last created first.

    The words are compared here, since the two databases do not fold case and accents alike.
    """
    wanted = [skeleton(word) for word in query.split()]
    theirs = backlog.posts_by(check_user(user))
    size = POSTS_A_READ if wanted else limit + 1
    matches: list[Listed] = []
    searched = 0
    with db.snapshot() as connection:
        position = position_of(connection, user, cursor)
        while found := posts.read_posts(connection, theirs & backlog.before(position), size, newest_first=True):
            for entry in listed(connection, found):
                words = entry.words()
                found_here = searched <= SEARCHED_CHARACTERS and _holds(words, wanted)
                if position is not None and (searched > SEARCHED_CHARACTERS or (found_here and len(matches) == limit)):
                    return Found(matches, cursor_after(connection, user, position), searched)
                if found_here:
                    matches.append(entry)
                position, searched = entry.id, searched + len(words)
    return Found(matches, None, searched)


def _holds(text: str, words: list[str]) -> bool:
    letters = "\n".join(map(skeleton, text.splitlines())) if words else ""
    return all(word in letters for word in words)
