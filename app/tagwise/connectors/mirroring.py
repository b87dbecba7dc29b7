"""Sending the store what has changed at the host."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import orjson

from tagwise import limits
from tagwise.connectors.hosts.host import Bookmark
from tagwise.connectors.memory import Memory, folded
from tagwise.connectors.store import Progress, Store
from tagwise.records import UNDATED, PostWrite

# JSON may spend six bytes on a character.
BATCH_CHARACTERS = limits.MAX_BATCH_BYTES // 8


@dataclass(frozen=True, slots=True)
class Mirrored:
    """One post, and the bookmarks that have its address. Some hosts allow several."""

    post: PostWrite
    ids: list[str]
    digests: list[str]
    """Of its person's tags, of its machine tags, and of the rest."""


def as_posts(bookmarks: Iterable[Bookmark], memory: Memory, modified: float) -> list[Mirrored]:
    """Oldest first."""
    by_item = defaultdict(list)
    for bookmark in sorted(bookmarks, key=lambda bookmark: (bookmark.time or UNDATED, bookmark.id)):
        by_item[bookmark.item].append(bookmark)
    return [_merged(same, memory, modified) for same in by_item.values()]


def mirror(store: Store, memory: Memory, posts: Sequence[Mirrored], progress: Progress) -> set[str]:
    """Write the posts that have changed, remember them, and return their items."""
    changes = [
        (each, change) for each in posts if (change := _change(each, memory)) and not memory.is_taken(change.item)
    ]
    done = 0
    for batch in _batches(_keeping_private(store, changes)):
        memory.claim(change.item for _, change in batch)
        store.write([change for _, change in batch])
        for each, _ in batch:
            for id in each.ids:
                memory.bookmarks[id].digests = each.digests
        memory.save(id for each, _ in batch for id in each.ids)
        done += len(batch)
        progress("Mirroring", done / len(changes))
    return {change.item for _, change in changes}


def digest(*values: object) -> str:
    return hashlib.blake2b(orjson.dumps(values), digest_size=8).hexdigest()


def _merged(same: list[Bookmark], memory: Memory, modified: float) -> Mirrored:
    tags = _storable(tag for each in same for tag in memory.bookmarks[each.id].persons_tags(each))
    machine_tags = _storable(tag for each in same for tag in each.all_tags if tag not in tags)
    first, private = same[0], any(each.private for each in same)
    post = PostWrite(first.item, tags, first.time, first.title, first.text, private, machine_tags, modified=modified)
    rest = digest(first.time, first.title, first.text, private)
    return Mirrored(
        post, [each.id for each in same], [digest(sorted(tags)), digest(sorted(folded(machine_tags))), rest]
    )


def _storable(tags: Iterable[str]) -> list[str]:
    kept = (tag for tag in dict.fromkeys(tags) if len(tag) <= limits.MAX_TAG_LENGTH and "\0" not in tag)
    return list(kept)[: limits.MAX_TAGS_PER_POST]


def _change(each: Mirrored, memory: Memory) -> PostWrite | None:
    """Tags are sent only when the host's have changed, since a person may have tagged the post in Tagwise."""
    sent = [memory.bookmarks[id].digests for id in each.ids]
    if all(digests == each.digests for digests in sent):
        return None
    if known := [digests for digests in sent if digests]:
        same_tags = all(digests[0] == each.digests[0] for digests in known)
    else:
        same_tags = not each.post.tags and not each.post.machine_tags
    return replace(each.post, tags=None) if same_tags else each.post


def _keeping_private(store: Store, changes: list[tuple[Mirrored, PostWrite]]) -> list[tuple[Mirrored, PostWrite]]:
    """A public bookmark with no tags must not publish those that a private post has from elsewhere."""
    bare = {post.item for each, post in changes if post.tags is None and not each.post.tags and not post.private}
    hidden = {item for item, private in store.tagged_items().items() if private and item in bare} if bare else ()
    return [(each, replace(post, private=True) if post.item in hidden else post) for each, post in changes]


def _batches(changes: list[tuple[Mirrored, PostWrite]]) -> Iterator[list[tuple[Mirrored, PostWrite]]]:
    batch: list[tuple[Mirrored, PostWrite]] = []
    characters = taggings = 0
    for each, post in changes:
        tags = [*(post.tags or ()), *(post.machine_tags or ())]
        size = sum(map(len, [post.item, post.title or "", post.text or "", *tags]))
        characters, taggings = characters + size, taggings + len(tags)
        if len(batch) == limits.MAX_BATCH or characters > BATCH_CHARACTERS or taggings > limits.MAX_BATCH_TAGGINGS:
            yield batch
            batch, characters, taggings = [], size, len(tags)
        batch.append((each, post))
    if batch:
        yield batch
