"""A library from a few posts written out by name, for warming up and for examples."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tagwise.core.library.builder import LibraryBuilder
from tagwise.core.library.corpus import UNDATED
from tagwise.core.library.library import Library
from tagwise.core.text.folding import fold


class LiteralPost(NamedTuple):
    user: str
    item: str
    tags: Sequence[str]
    time: float = UNDATED
    private: bool = False
    title: str | None = None
    text: str | None = None


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: id for id, name in enumerate(dict.fromkeys(names))}


def library_of(
    posts: Sequence[LiteralPost], catalogue: Mapping[str, tuple[str | None, str | None]] | None = None
) -> Library:
    """Ids are given in order of first appearance, from 0."""
    entries = catalogue or {}
    users = _numbered(post.user for post in posts)
    items = _numbered([*(post.item for post in posts), *entries])
    spellings = _numbered(tag for post in posts for tag in post.tags)
    tags = _numbered(map(fold, spellings))
    words = [entries.get(item, (None, None)) for item in items]
    builder = LibraryBuilder()
    builder.add_users(range(len(users)), list(users))
    builder.add_items(
        range(len(items)),
        list(items),
        [title for title, _ in words],
        [text for _, text in words],
        [item in entries for item in items],
        False,
    )
    builder.add_spellings(range(len(spellings)), [tags[fold(text)] for text in spellings], list(spellings))
    builder.add_posts(
        range(len(posts)),
        [users[post.user] for post in posts],
        [items[post.item] for post in posts],
        [post.time for post in posts],
        [post.private for post in posts],
    )
    builder.add_post_words(range(len(posts)), [post.title for post in posts], [post.text for post in posts])
    builder.add_taggings(
        [id for id, post in enumerate(posts) for _ in post.tags],
        [spellings[tag] for post in posts for tag in post.tags],
    )
    return builder.build()
