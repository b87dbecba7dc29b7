"""How tags are used now, by everyone in public and by each user, and which of them the site lets be shown."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from tagwise.core.library.leaders import Leaders
from tagwise.core.library.lexicon import Lexicon, skeleton_code
from tagwise.core.library.spellings import Spellings
from tagwise.core.library.tally import count_of
from tagwise.core.library.user_counts import UserCounts, Uses
from tagwise.core.library.voices import Voices
from tagwise.core.numeric.arrays import Array, Flags, Ints, Longs, lengthened
from tagwise.core.numeric.compiling import inlined

POPULAR_TAGS = 24


class Curation(NamedTuple):
    """What a site's admin has settled about its tags."""

    official: Mapping[int, str] = MappingProxyType({})
    """The description of each official tag, by the id of its spelling."""
    closed: bool = False
    blocked: frozenset[int] = frozenset()
    """Skeleton codes, so that a block holds whatever the case, accents and separators."""


@inlined
def may_see(visible: Flags, permitted: Flags, own: Longs, tag: int, own_only: bool) -> bool:
    """The privacy check for tags: the site permits one, and it is official or on a live post that the asker may see."""
    return bool((visible[tag] and not own_only) or (permitted[tag] and count_of(own, tag) > 0))


class Vocabulary:
    def __init__(self, lexicon: Lexicon, tags: Uses, variants: Uses) -> None:
        """From the uses of tags, and of their variant spellings."""
        self.lexicon = lexicon
        self.find = lexicon.find
        self._own = UserCounts(tags)
        self.user_tags, self.private_tags = self._own.all, self._own.private
        self.voices = Voices(tags.public)
        self.uses: Ints = np.bincount(tags.all.indices, tags.all.data, tags.all.shape[1]).astype(np.int32)
        """The number of posts with each tag, private ones included, which only an operator may see."""
        self._spellings = Spellings(lexicon, self._own, tags.public, variants)
        self._leaders = Leaders(POPULAR_TAGS)
        self.curate(Curation())

    def replacing(self, before: tuple[Uses, Uses], after: tuple[Uses, Uses]) -> "Vocabulary":
        """A new one, as it would be if some posts had other uses of tags and of variants."""
        counts = self._own, self._spellings.variants
        vocabulary = Vocabulary(self.lexicon, *map(UserCounts.replacing, counts, before, after))
        vocabulary.curate(self.curation)
        return vocabulary

    @property
    def public(self) -> Ints:
        """The number of public posts with each tag. It is for showing: evidence takes `heard`."""
        return self.voices.public

    @property
    def heard(self) -> Ints:
        """The same with no account past its allowance."""
        return self.voices.heard

    def curate(self, curation: Curation) -> None:
        lexicon, size = self.lexicon, len(self.public)
        self.curation = curation
        self.official: dict[int, str] = {}
        """The description of each official tag, which may be empty."""
        self._official_spelling: Ints = np.zeros(size, np.int32)  # One more than its id, so that 0 is none.
        for spelling, description in curation.official.items():
            tag = lexicon.tag_of.item(spelling)
            if tag not in self.official:
                self.official[tag], self._official_spelling[tag] = description, spelling + 1
        self.permitted: Flags = self._official_spelling > 0 if curation.closed else lexicon.skeleton != 0
        """Whether the site lets each tag be offered or named at all."""
        if curation.blocked:
            self.permitted &= ~np.isin(lexicon.skeleton, list(curation.blocked))
        self.visible: Flags = np.zeros(size, np.bool_)
        """Whether everyone may see each tag: it is permitted, and official or on a public post."""
        self._settle(np.flatnonzero(self.public | self._official_spelling))

    def admits(self, text: str) -> bool:
        """Whether the site lets a tag that is not official be offered, be it in use or new."""
        return not self.curation.closed and skeleton_code(text) not in self.curation.blocked

    def add(self, tag: int) -> None:
        """Take up one of the lexicon's new spellings."""
        size = len(self.lexicon.skeleton)
        if size > len(self.uses):
            self.voices.cover(size)
            self.uses, self._official_spelling = lengthened(self.uses, size), lengthened(self._official_spelling, size)
            self.permitted, self.visible = lengthened(self.permitted, size), lengthened(self.visible, size)
        self._spellings.cover()
        if tag not in self.official:
            self.permitted[tag] = not (self.curation.closed or self.lexicon.skeleton.item(tag) in self.curation.blocked)

    def count(self, user: int, tags: Ints, variants: Ints, private: bool, step: int) -> None:
        if not len(tags):
            return
        self._own.count(user, tags, private, step)
        self._spellings.count(user, tags, variants, private, step)
        places = tags.astype(np.intp)  # numpy indexes by any other type eight times more slowly.
        self.uses[places] += step
        if not private:
            if self.voices.count(user, tags, self._own.public_counts(user, tags), step):
                self._leaders = Leaders(POPULAR_TAGS)
            self._settle(places)
            for tag, heard in zip(tags.tolist(), self.heard[places].tolist(), strict=True):
                self._leaders.changed(tag, heard, step)

    def _settle(self, tags: Array) -> None:
        self.visible[tags] = self.permitted[tags] & (self.public[tags] + self._official_spelling[tags] > 0)

    def public_uses(self, users: Ints, tag: int) -> Ints:
        """How many public posts each of some users has with a tag."""
        return self._own.public_counts_of(users, tag)

    def popular(self) -> Ints:
        return self._leaders.of(self.heard, self.lexicon.tags.codes)

    def shows(self, tag: int, user: int) -> bool:
        """Whether a user may be shown a tag, or be told that it exists."""
        return tag >= 0 and may_see(self.visible, self.permitted, self.user_tags[user], tag, False)

    def spell_many(self, tags: Ints, user: int) -> list[str]:
        """What each tag is called for a user, and "" for one that they may not be shown."""
        return self._spellings.choose(tags, user, self._official_spelling, self.permitted)

    def spell(self, tag: int, user: int) -> str:
        return self.spell_many(np.array([tag], np.int32), user)[0]
