"""What one asker may see of the vocabulary. Every answer of this package names and counts tags through it."""

from typing import NamedTuple

import numpy as np

from tagwise.core.insight.shapes import TagUse
from tagwise.core.library.library import Library
from tagwise.core.numeric.arrays import Array, Flags, Ints


class View(NamedTuple):
    library: Library
    user: int
    """-1 for nobody in particular."""
    posts: int
    """The public posts and the asker's private ones."""
    uses: Ints
    """How many of those carry each tag."""

    @classmethod
    def of(cls, library: Library, name: str | None) -> "View":
        user = -1 if name is None else library.users.find(name)
        history, uses = library.user_posts[user], library.vocabulary.public
        private = history[library.posts.private[history]]
        if len(private):
            uses = uses + np.bincount(library.posts.tags.take(private)[1], minlength=len(uses)).astype(np.int32)
        return cls(library, user, library.public_posts + len(private), uses)

    def find(self, text: str) -> int:
        """Someone else's private tag counts as unknown: -1."""
        tag = self.library.lexicon.find(text)
        return tag if 0 <= tag < len(self.uses) and self.uses[tag] else -1

    def sees(self, tags: Array) -> Flags:
        """For tags that a model names, which may have left the library since."""
        seen: Flags = (tags < len(self.uses)) & (self.uses.take(tags, mode="clip") > 0)
        return seen

    def spell(self, tags: Array) -> list[str]:
        return self.library.vocabulary.spell_many(np.ascontiguousarray(tags, np.int32), self.user)

    def counted(self, tags: Array, posts: Array) -> list[TagUse]:
        return [{"tag": tag, "posts": count} for tag, count in zip(self.spell(tags), posts.tolist(), strict=True)]
