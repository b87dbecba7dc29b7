"""What one asker may see of the vocabulary. Every answer of this package names and counts tags through it."""

from typing import NamedTuple

import numpy as np

from tagwise.core.insight.paging import highest
from tagwise.core.insight.shapes import TagUse
from tagwise.core.library.library import Library
from tagwise.core.numeric.arrays import Array, Flags, Ints, Longs


class View(NamedTuple):
    library: Library
    user: int
    """-1 for nobody in particular."""
    posts: int
    """The public posts and the asker's private ones."""
    uses: Ints
    """How many of those carry each tag."""
    seen: Flags
    """The tags that are on those posts or official, where the site permits them."""

    @classmethod
    def of(cls, library: Library, name: str | None) -> "View":
        user, vocabulary = -1 if name is None else library.users.find(name), library.vocabulary
        history, uses, seen = library.user_posts[user], vocabulary.public, vocabulary.visible
        private = history[library.posts.private[history]]
        if len(private):
            uses = uses + np.bincount(library.posts.tags.take(private)[1], minlength=len(uses)).astype(np.int32)
            seen = seen | (vocabulary.permitted & (uses > 0))
        return cls(library, user, library.public_posts + len(private), uses, seen)

    def find(self, text: str) -> int:
        """Someone else's private tag counts as unknown: -1."""
        tag = self.library.lexicon.find(text)
        return tag if 0 <= tag < len(self.seen) and self.seen[tag] else -1

    def sees(self, tags: Array) -> Flags:
        """For tags that a model names, which may have left the library since."""
        seen: Flags = (tags < len(self.seen)) & self.seen.take(tags, mode="clip")
        return seen

    def top(self, tags: Array, merits: Array, n: int, offset: int = 0) -> Longs:
        """The positions of the best of those tags that are seen. Equal ones go in order of name."""
        shown = np.flatnonzero(self.sees(tags))
        return shown[highest(merits[shown], tags[shown], self.library.lexicon.tags, n, offset)]

    def spell(self, tags: Array) -> list[str]:
        return self.library.vocabulary.spell_many(np.ascontiguousarray(tags, np.int32), self.user)

    def counted(self, tags: Array, posts: Array) -> list[TagUse]:
        return [{"tag": tag, "posts": count} for tag, count in zip(self.spell(tags), posts.tolist(), strict=True)]
