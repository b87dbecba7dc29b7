"""Which tags fit what has been typed so far: at their start, inside them, or past one typo."""

import numpy as np

from tagwise.core.library.lexicon import Letters, signature
from tagwise.core.library.pool import bounds_of
from tagwise.core.numeric.arrays import Floats, Ints, Longs
from tagwise.core.numeric.compiling import inlined, kernel

AT_START, INSIDE, PAST_TYPO = 1.0, 0.3, 0.05
"""What a match of each kind multiplies a tag's score by."""
TYPO_FROM = 4
_ENOUGH = 48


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
def completions(letters: Letters, typed: Ints, public: Ints, own: Longs) -> Ints:
    """The user's own tags that fit, and the most used public ones. Rare tags are searched only when needed."""
    (spans, names), signatures, wanted = letters.names, letters.signature, signature(typed)
    found, size, exact = np.empty(16 * _ENOUGH, np.int32), 0, 0
    for entry in own:
        start, end = bounds_of(spans, entry >> 32)
        if _possible(wanted, signatures[entry >> 32], typed) and size < len(found) // 2:
            found[size] = entry >> 32
            size += _fit(names, start, end, typed) >= (AT_START if len(typed) == 1 else PAST_TYPO)
    for least, most in (64, 2**31), (4, 64), (1, 4):
        for tag in range(len(signatures) if exact < _ENOUGH else 0):
            if _possible(wanted, signatures[tag], typed) and least <= public[tag] < most and size < len(found):
                start, end = bounds_of(spans, tag)
                fit = _fit(names, start, end, typed)
                found[size] = tag
                size += fit == AT_START or (fit > 0 and size < len(found) - 4 * _ENOUGH)
                exact += fit == AT_START
    return found[:size]
