"""How tags are used now: by everyone in public, and by each user in their own spelling."""

from typing import NamedTuple

import numpy as np

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.leaders import Leaders
from tagwise.core.library.lexicon import Lexicon
from tagwise.core.library.pool import Ragged, grown, row_of
from tagwise.core.library.tally import count, count_of, tally_of
from tagwise.core.numeric.arrays import Flags, Ints, Longs
from tagwise.core.numeric.compiling import kernel

POPULAR_TAGS = 24


class _Uses(NamedTuple):
    own_tags: Longs
    own_variants: Longs
    public_tags: Ints
    public_variants: Ints


@kernel
def _choose(tags: Ints, spellings_of: Ragged, variant: Flags, uses: _Uses) -> Ints:
    chosen = np.full(len(tags), -1, np.int32)
    for at, tag in enumerate(tags):
        spellings = row_of(spellings_of, tag)
        # Own uses sit above public ones in one number. The usual spelling has what the variants leave.
        usual = (count_of(uses.own_tags, tag) << 32) + uses.public_tags[tag] if len(spellings) else 0
        for spelling in spellings:
            usual -= (count_of(uses.own_variants, spelling) << 32) + uses.public_variants[spelling]
        most = 0
        for spelling in spellings:
            own = count_of(uses.own_variants, spelling)
            times = (own << 32) + uses.public_variants[spelling] if variant[spelling] else usual
            if times > most:
                most, chosen[at] = times, spelling
    return chosen


def _public_uses(corpus: Corpus) -> Ints:
    return ((~corpus.private).astype(np.int32) @ corpus.tags).astype(np.int32)  # type: ignore[no-any-return]


class Vocabulary:
    def __init__(self, lexicon: Lexicon, tagged: Corpus, spelled: Corpus) -> None:
        """`spelled` holds the same posts as `tagged`, with their variant spellings in place of their tags."""
        self.lexicon = lexicon
        self.find = lexicon.find
        self.user_tags = tally_of(tagged.user_tags)
        self.public = _public_uses(tagged)
        """The number of public posts with each tag."""
        self.uses: Ints = np.bincount(tagged.tags.indices, minlength=tagged.tag_limit).astype(np.int32)
        """The same with private posts, which only an operator may see."""
        self._user_variants = tally_of(spelled.user_tags)
        self._public_variants = _public_uses(spelled)
        self._leaders = Leaders(POPULAR_TAGS)

    def cover(self) -> None:
        """Make room for the lexicon's new entries."""
        self.public = grown(self.public, len(self.lexicon.skeleton))
        self.uses = grown(self.uses, len(self.lexicon.skeleton))
        self._public_variants = grown(self._public_variants, len(self.lexicon.tag_of))

    def count(self, user: int, tags: Ints, variants: Ints, private: bool, step: int) -> None:
        count(self.user_tags, user, tags, step)
        self.uses[tags] += step
        if len(variants):
            count(self._user_variants, user, variants, step)
            self._public_variants[variants] += 0 if private else step
        if not private:
            self.public[tags] += step
            for tag, uses in zip(tags.tolist(), self.public[tags].tolist(), strict=True):
                self._leaders.changed(tag, uses, step)

    def popular(self) -> Ints:
        return self._leaders.of(self.public)

    def spell_many(self, tags: Ints, user: int) -> list[str]:
        """The user's own spelling of each tag, else the commonest public one, else "": they may not see it."""
        lexicon = self.lexicon
        uses = _Uses(self.user_tags[user], self._user_variants[user], self.public, self._public_variants)
        return lexicon.spellings.many(_choose(tags, lexicon.spellings_of.rows, lexicon.variant, uses))

    def spell(self, tag: int, user: int) -> str:
        return self.spell_many(np.array([tag], np.int32), user)[0]
