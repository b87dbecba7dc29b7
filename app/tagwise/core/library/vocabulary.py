"""How tags are used now: by everyone in public, and by each user in their own spelling."""

from typing import Any

import numpy as np

from tagwise.core.arrays import Ints, brief
from tagwise.core.library.leaders import Leaders
from tagwise.core.library.lexicon import Lexicon
from tagwise.core.library.pool import Rows, grown, row_of
from tagwise.core.library.tally import count, count_of, tally_of

POPULAR_TAGS = 24


@brief
def _choose(tags: Ints, spellings_of: Rows, own: Rows, user: int, public: Ints) -> Ints:
    mine = row_of(own, user)
    chosen = np.full(len(tags), -1, np.int32)
    for at, tag in enumerate(tags):
        best = 0
        for spelling in row_of(spellings_of, tag):
            uses = (count_of(mine, spelling) << 32) + public[spelling]
            if uses > best:
                best, chosen[at] = uses, spelling
    return chosen


class Vocabulary:
    def __init__(self, lexicon: Lexicon, user_tags: Any, user_spellings: Any, public_spellings: Ints) -> None:
        self.lexicon = lexicon
        self.find = lexicon.find
        self.user_tags = tally_of(user_tags)
        self.public: Ints = np.bincount(np.maximum(lexicon.tag_of, 0), public_spellings, len(lexicon.skeleton)).astype(
            np.int32
        )
        """The number of public posts with each tag."""
        self._user_spellings = tally_of(user_spellings)
        self._public_spellings = public_spellings
        self._leaders = Leaders(POPULAR_TAGS)

    def cover(self) -> None:
        """Make room for the lexicon's new entries."""
        self.public = grown(self.public, len(self.lexicon.skeleton))
        self._public_spellings = grown(self._public_spellings, len(self.lexicon.tag_of))

    def count(self, user: int, tags: Ints, spellings: Ints, private: bool, step: int) -> None:
        count(self.user_tags, user, tags, step)
        count(self._user_spellings, user, spellings, step)
        if not private:
            self.public[tags] += step
            self._public_spellings[spellings] += step
            for tag, uses in zip(tags.tolist(), self.public[tags].tolist(), strict=True):
                self._leaders.changed(tag, uses, step)

    def popular(self) -> Ints:
        return self._leaders.of(self.public)

    def spell_many(self, tags: Ints, user: int) -> list[str]:
        """The user's own spelling of each tag, else the commonest public one, else "": they may not see it."""
        rows = self.lexicon.spellings_of.rows, self._user_spellings.rows
        return self.lexicon.spellings.many(_choose(tags, *rows, user, self._public_spellings))

    def spell(self, tag: int, user: int) -> str:
        return self.spell_many(np.array([tag], np.int32), user)[0]
