"""The best few of many scores.

A tie must never go by the id of a tag, an item or a user, since the order of ids tells what was first written in
private. It goes by the code of the name. The order of posts' ids tells nothing, and neither does that of positions.
"""

import numpy as np

from tagwise.core.numeric.arrays import Floats, Ints, Longs
from tagwise.core.numeric.compiling import inlined, kernel

_FINE_BITS, _FEW = 20, 200


@inlined
def _worse(score: float, tie: int, other_score: float, other_tie: int) -> bool:
    return (score < other_score) | ((score == other_score) & (tie > other_tie))


@inlined
def _sink(scores: Floats, ties: Longs, positions: Ints, size: int, score: float, tie: int, position: int) -> None:
    """Replace the root of a heap, which is its worst entry."""
    at = np.uint32(0)
    while 2 * at + 1 < size:
        left, right = np.uint32(2 * at + 1), np.uint32(2 * at + 1 + (2 * at + 2 < size))
        child = np.uint32(left + _worse(scores[right], ties[right], scores[left], ties[left]))
        if not _worse(scores[child], ties[child], score, tie):
            break
        scores[at], ties[at], positions[at], at = scores[child], ties[child], positions[child], child
    scores[at], ties[at], positions[at] = score, tie, position


@kernel
def _bar_for(scores: Floats, n: int) -> np.float32:
    """A score that the best n reach and few others do, by counting the leading bits of each."""
    counts, top = np.zeros(1 << 31 - _FINE_BITS, np.int32), 0
    for score in scores:
        level = int(np.float32(score).view(np.int32)) >> _FINE_BITS if score > 0 else 0
        counts[np.uint32(level)], top = counts[np.uint32(level)] + 1, max(top, level)
    while top and counts[top] < n:
        n, top = n - counts[top], top - 1
    return np.int32(top << _FINE_BITS).view(np.float32)


@inlined
def _tie_of(codes: Longs, key: int) -> int:
    return codes[key] if 0 <= key < len(codes) else np.int64(key)  # type: ignore[return-value]


@kernel
def _reaching(scores: Floats, bar: np.float32) -> Ints:
    """The positions of the scores that reach a bar, until there are more than a few."""
    found, size = np.empty(_FEW + 1, np.int32), 0
    for at, score in enumerate(scores):
        found[size], size = at, size + int(np.float32(score) >= bar)
        if size > _FEW:
            break
    return found[:size]


@kernel
def _ranked(scores: Floats, keys: Ints, codes: Longs, positions: Ints) -> Ints:
    """A few positions, each placed by counting its betters. With no branch to mispredict, that beats a heap."""
    values, ties = np.empty(len(positions), np.float32), np.empty(len(positions), np.int64)
    for at, position in enumerate(positions):
        values[at], ties[at] = scores[position], _tie_of(codes, keys[position])
    order = np.full(len(positions), -1, np.int32)
    for at, position in enumerate(positions):
        place = 0
        for other in range(len(positions)):
            place += _worse(values[at], ties[at], values[other], ties[other])
        while order[place] >= 0:
            place += 1
        order[place] = position
    return order


@kernel
def best_by_code(scores: Floats, keys: Ints, codes: Longs, n: int) -> Ints:
    """The positions of the n highest scores that are not negative, best first. The lower `codes[key]` wins a tie.

    A key past the end of the codes, such as one that only an old model knows, is its own code.
    """
    bar = _bar_for(scores, n) if len(scores) > 2 * n > 32 else np.float32(0)
    if n > 16:
        above = _reaching(scores, bar)
        if len(above) <= _FEW:
            return _ranked(scores, keys, codes, above)[:n]
    size, found = min(n, len(scores)), 0
    heap, ties, positions = np.full(size, -1, np.float32), np.zeros(size, np.int64), np.empty(size, np.int32)
    for entry in range(len(scores) if size else 0):
        score = np.float32(scores[entry])
        if score >= bar and score >= heap[0]:
            tie = _tie_of(codes, keys[entry])
            if _worse(heap[0], ties[0], score, tie):  # type: ignore[arg-type]
                _sink(heap, ties, positions, size, score, tie, entry)  # type: ignore[arg-type]
                found += 1
    for end in range(size - 1, 0, -1):
        score, tie, entry, positions[end] = heap[end], ties[end], positions[end], positions[0]
        _sink(heap, ties, positions, end, score, tie, entry)
    return positions[: min(found, size)]


@kernel
def best(scores: Floats, keys: Ints, n: int) -> Ints:
    """The same for posts or positions, of which the lower wins a tie."""
    return best_by_code(scores, keys, np.empty(0, np.int64), n)


@kernel
def by_code(keys: Ints, codes: Longs) -> Ints:
    """A few keys in order of their codes."""
    ordered = keys.copy()
    for at, position in enumerate(best_by_code(np.zeros(len(keys), np.float32), keys, codes, len(keys))):
        ordered[at] = keys[position]
    return ordered
