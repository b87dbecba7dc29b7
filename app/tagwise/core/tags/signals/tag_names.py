"""How near the request is in meaning to each tag's own name, which needs no post with the tag."""

import numpy as np

from tagwise.core.blend.board import Board, entry
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.meanings import row_in, rows_in
from tagwise.core.library.vectors import TAG
from tagwise.core.numeric.arrays import Array, Floats, Ints, Longs
from tagwise.core.numeric.compiling import fixed_kernel, kernel
from tagwise.core.numeric.selection import best
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_meaning import Space, nearest_own, nearest_public, space_of
from tagwise.core.tags.nearby.candidates import cite
from tagwise.core.text.embeddings import TYPICAL, likeliest, standardised

PROPOSED = 6
_PREFILTERED = 32


@kernel
def _cosines(space: Space, rows: Ints, tags: Ints) -> Floats:
    """Names are not centred, since they lack what posts have in common. A cosine below zero counts as zero."""
    cosines, values = np.zeros(len(tags), np.float32), space.embeddings.values
    for at, tag in enumerate(tags):
        row = row_in(rows, tag)
        if row >= 0:
            product = np.float32(0)
            for axis in range(len(space.query)):
                product += space.query[np.uint64(axis)] * np.float32(values[np.uint64(row), np.uint64(axis)])
            cosines[at] = standardised(
                max(product, 0) / (TYPICAL * np.sqrt(len(space.query))), space.embeddings.stretch
            )
    return cosines


@fixed_kernel
def _propose(board: Board, space: Space, rows: Ints, own: Longs, official: Ints, ties: Longs) -> None:
    tags = np.empty(len(own) + len(official), np.int32)
    for at in range(len(tags)):
        tags[at] = own[at] >> 32 if at < len(own) else official[at - len(own)]
    likely = likeliest(space.embeddings, rows_in(rows, tags), space.signs, _PREFILTERED, True)
    order = np.empty_like(likely)
    for at, position in enumerate(likely):
        likely[at], order[at] = tags[position], ties[tags[position]] & 0x7FFFFFFF
    cosines = _cosines(space, rows, likely)
    for at in best(cosines, order, PROPOSED):
        if cosines[at] > 0:
            entry(board, likely[at]).name_proposed = cosines[at] ** 2


@fixed_kernel
def _compare(tags: Ints, records: Array, space: Space, rows: Ints) -> None:
    """`name_lead` is 1 for the nearest name, and falls by e for each tenth of a cosine less."""
    cosines, top = _cosines(space, rows, tags), 0.0
    for cosine in cosines:
        top = max(top, cosine)
    for at, cosine in enumerate(cosines):
        records[at].name_cosine, records[at].name_lead = cosine**2, np.exp(10 * (cosine - top)) * min(5 * cosine, 1)


def _gather(context: TagContext, board: Board) -> None:
    if len(context.case.vector):
        own, official = context.own_tags, np.fromiter(context.library.vocabulary.official, np.int32)
        _propose(
            board,
            context.once(space_of),
            context.library.vectors.rows[TAG],
            own,
            official,
            context.library.lexicon.tags.codes,
        )


def _describe(context: TagContext, tags: Ints, records: Array) -> None:
    if len(context.case.vector):
        _compare(tags, records, context.once(space_of), context.library.vectors.rows[TAG])


def _cite(context: TagContext, tags: Ints, _: Array) -> list[str | None]:
    nearest = np.concatenate((context.once(nearest_own).posts, context.once(nearest_public).posts))
    return [text and f"Its name fits. {text}" for text in cite(context, nearest, tags)]


FITTING_NAME = Explanation("name", "Its name fits what this is about", _cite)
PROPOSING = Signal([Column("name_proposed", 0, 1.0)], gather=_gather)
SIGNAL = Signal(
    [Column("name_cosine", 10, 0.5, FITTING_NAME), Column("name_lead", 5, 0, FITTING_NAME)], describe=_describe
)
