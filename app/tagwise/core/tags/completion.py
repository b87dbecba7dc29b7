"""Which tags fit what has been typed so far: at their start, inside them, or past one typo."""

import numpy as np

from tagwise.core.library.lexicon import Letters, signature
from tagwise.core.library.pool import bounds_of
from tagwise.core.library.tally import COUNT
from tagwise.core.library.vocabulary import Vocabulary
from tagwise.core.numeric.arrays import Flags, Floats, Ints, Longs
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.numeric.selection import best_by_code

AT_START, INSIDE, PAST_TYPO = 1.0, 0.3, 0.05
"""What a match of each kind multiplies a tag's score by."""
TYPO_FROM = 4
_ENOUGH, _MOST = 48, 384


@inlined
def _same(name: Ints, at: int, end: int, typed: Ints, done: int) -> int:
    """How far `typed` goes on matching from `done`."""
    while done < len(typed) and at < end and name[at] == typed[done]:
        at, done = at + 1, done + 1
    return done


@inlined
def _fit(name: Ints, start: int, end: int, typed: Ints) -> float:
    size, found = len(typed), 0.0
    for first in range(start, max(start + 1, end - size + 2)):
        done = _same(name, first, end, typed, 0)
        if done == size:
            return AT_START if first == start else INSIDE
        at = first + done
        if size >= TYPO_FROM and (first == start or size > TYPO_FROM):
            swapped = done + 1 < size and at + 1 < end and name[at] == typed[done + 1] and name[at + 1] == typed[done]
            if (
                _same(name, at + 1, end, typed, done + 1) == size
                or _same(name, at, end, typed, done + 1) == size
                or _same(name, at + 1, end, typed, done) == size
                or (swapped and _same(name, at + 2, end, typed, done + 2) == size)
            ):
                found = PAST_TYPO
    return found


@inlined
def _possible(wanted: int, present: int, typed: Ints) -> bool:
    missing = wanted & ~present
    return missing == 0 or (len(typed) >= TYPO_FROM and missing & (missing - 1) == 0)


@kernel
def fits(tags: Ints, letters: Letters, typed: Ints) -> Floats:
    """How well each tag fits, and 0 where it does not."""
    (spans, names), signatures, wanted = letters.names, letters.signature, signature(typed)
    found = np.zeros(len(tags), np.float32)
    for at, tag in enumerate(tags):
        if _possible(wanted, signatures[tag], typed):
            start, end = bounds_of(spans, tag)
            found[at] = _fit(names, start, end, typed)
    return found


@kernel
def _own_fitting(letters: Letters, codes: Longs, typed: Ints, own: Longs) -> Ints:
    tags, uses = (own >> 32).astype(np.int32), (own & COUNT).astype(np.float32)
    fit = fits(tags, letters, typed)
    for at in range(len(tags)):
        fit[at] = fit[at] * uses[at] if fit[at] >= (AT_START if len(typed) == 1 else PAST_TYPO) else -1
    return tags[best_by_code(fit, tags, codes, _MOST)]


@kernel
def _shared_fitting(letters: Letters, codes: Longs, typed: Ints, visible: Flags, uses: Ints) -> Ints:
    """Rare tags are searched only while the common ones give too few that start as typed."""
    (spans, names), signatures, wanted = letters.names, letters.signature, signature(typed)
    tags, merits = np.empty(len(visible), np.int32), np.empty(len(visible), np.float32)
    size = exact = 0
    for least, most in (64, 2**31), (4, 64), (0, 4):
        for tag in range(len(visible) if exact < _ENOUGH else 0):
            if _possible(wanted, signatures[tag], typed) and least <= uses[tag] < most and visible[tag]:
                start, end = bounds_of(spans, tag)
                fit = _fit(names, start, end, typed)
                tags[size], merits[size] = tag, fit * (uses[tag] + 1)
                size, exact = size + (fit > 0), exact + (fit == AT_START)
    return tags[best_by_code(merits[:size], tags, codes, _MOST)]


def completions(vocabulary: Vocabulary, typed: Ints, own: Longs, own_only: bool) -> Ints:
    """The best fitting and most used of the user's own tags, and of those that everyone may see."""
    letters, codes = vocabulary.lexicon.letters, vocabulary.lexicon.tags.codes
    found = _own_fitting(letters, codes, typed, own)
    if own_only:
        return found
    return np.concatenate((found, _shared_fitting(letters, codes, typed, vocabulary.visible, vocabulary.heard)))
