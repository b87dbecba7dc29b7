"""From a case to a scored shortlist of tags: the one path of serving, training and evaluation."""

from typing import NamedTuple

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, candidates, clear, enter, promise_of, shortlist
from tagwise.core.library.tally import count_of, unpacked
from tagwise.core.numeric.arrays import Flags, Floats, Ints, Longs, position_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.numeric.selection import best
from tagwise.core.tags.cases import TagScene
from tagwise.core.tags.completion import completions, fits
from tagwise.core.tags.signals import LAYOUT

SHORTLIST = 40
BOARD_ROWS = 4096


class TagLimits(NamedTuple):
    """Which tags a request may be offered, beyond those that its user may see."""

    barred: Longs = np.zeros(0, np.int64)
    """The skeletons of tags that are chosen or denied."""
    only: Ints | None = None
    """Rising."""
    own_only: bool = False
    typed: Ints | None = None
    """The letters that a tag must fit."""


@kernel
def offerable(keys: Ints, public: Ints, own: Longs, skeleton: Longs, barred: Longs, own_only: bool) -> Flags:
    """The privacy check for tags: one is offered only if it is on a live post that the asker may see."""
    allowed = np.empty(len(keys), np.bool_)
    for at, tag in enumerate(keys):
        visible = (public[tag] > 0 and not own_only) or count_of(own, tag) > 0
        allowed[at] = visible and position_of(barred, skeleton[tag]) < 0
    return allowed


def allowed_among(tags: Ints, scene: TagScene, limits: TagLimits) -> Flags:
    vocabulary, skeleton = scene.library.vocabulary, scene.library.lexicon.skeleton
    allowed = offerable(tags, vocabulary.public, scene.own_tags, skeleton, limits.barred, limits.own_only)
    if limits.only is not None:
        allowed &= np.isin(tags, limits.only)
    if limits.typed is not None:
        allowed &= fits(tags, scene.library.lexicon.letters, limits.typed) > 0
    return allowed


def _promise(scene: TagScene, board: Board, limits: TagLimits, entered: Ints | None) -> Floats:
    clear(board)
    if entered is not None:
        enter(board, entered)
    for signal, column in LAYOUT.gathering:
        signal(scene, board, column)
    tags = candidates(board)
    promise = promise_of(board, LAYOUT.weights, allowed_among(tags, scene, limits))
    if limits.typed is not None:
        promise[FIRST_ROW:] *= np.maximum(fits(tags, scene.library.lexicon.letters, limits.typed), 1e-3)
    return promise


def _most_used(tags: Ints, scene: TagScene, limits: TagLimits) -> Ints:
    tags = tags[allowed_among(tags, scene, limits)]
    return tags[best(scene.library.vocabulary.public[tags].astype(np.float32), tags, BOARD_ROWS // 4)]


def gather(scene: TagScene, board: Board, limits: TagLimits, n: int) -> tuple[Ints, Floats]:
    """At least n tags, where so many may be offered, and the evidence for each."""
    library, entered = scene.library, None
    if limits.only is not None:
        entered = _most_used(limits.only, scene, limits)
    elif limits.typed is not None:
        entered = completions(library.lexicon.letters, limits.typed, library.vocabulary.public, scene.own_tags)
    size = max(SHORTLIST, 2 * n)
    tags, evidence = shortlist(board, _promise(scene, board, limits, entered), size, LAYOUT.width)
    if entered is None and len(tags) < n:
        own_tags = unpacked(scene.own_tags)[0]
        entered = _most_used(own_tags if limits.own_only else np.arange(len(board.slot), dtype=np.int32), scene, limits)
        if len(entered) > len(tags):
            tags, evidence = shortlist(board, _promise(scene, board, limits, entered), size, LAYOUT.width)
    for describe, column in LAYOUT.describing:
        describe(scene, tags, evidence, column)
    return tags, evidence


@kernel
def top_tags(tags: Ints, scores: Floats, skeleton: Longs, n: int) -> Ints:
    """The positions of the best n, passing over a tag that is only another spelling of a better one."""
    order, kept = best(scores, tags, len(tags)), 0
    for at in order:
        repeated = False
        for earlier in order[:kept]:
            repeated |= skeleton[tags[earlier]] == skeleton[tags[at]]
        if not repeated:
            order[kept] = at
            kept += 1
            if kept == n:
                break
    return order[:kept]
