"""How near each tag's name is in meaning to the names of the other tags that the post seems to be about."""

import numpy as np

from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.meanings import rows_in
from tagwise.core.library.vectors import TAG
from tagwise.core.numeric.arrays import Array, Floats, Ints
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_meaning import add_row

_LEAST_FOCUS = 0.02


@kernel
def _centre_and_mix(values: Array, rows: Ints, focus: Floats, chosen: Ints) -> tuple[Floats, Floats]:
    """The mean of the shortlist's names, and the sum of the names less that mean, each by its focus.

    The chosen ones are added as whole numbers, so that the order of their ids changes nothing.
    """
    centre, mix = np.zeros(values.shape[1], np.float32), np.zeros(values.shape[1], np.float32)
    named, total = 0, np.float32(0)
    for row in chosen:
        if row >= 0:
            add_row(mix, values, row)
            total += np.float32(1)
    for at, row in enumerate(rows):
        if row >= 0:
            add_row(centre, values, row)
            named, total = named + 1, total + focus[at]
            for axis in range(len(mix) if focus[at] else 0):
                mix[axis] += focus[at] * np.float32(values[np.uint64(row), np.uint64(axis)])
    for axis in range(len(mix)):
        centre[axis] /= np.float32(named + 2)
        mix[axis] -= total * centre[axis]
    return centre, mix


@kernel
def _compare(tags: Ints, records: Array, focus: Floats, chosen: Ints, values: Array, of_tags: Ints) -> None:
    """The cosine of each name with the mix, once its own part has been taken out of that."""
    rows = rows_in(of_tags, tags)
    centre, mix = _centre_and_mix(values, rows, focus, rows_in(of_tags, chosen))
    total = focus[: len(tags)].sum() + len(chosen)
    for at, row in enumerate(rows):
        if row >= 0 and total - focus[at] > _LEAST_FOCUS:
            product = own = others = np.float32(1e-3)
            for axis in range(len(mix)):
                name = np.float32(values[np.uint64(row), np.uint64(axis)]) - centre[axis]
                rest = mix[axis] - focus[at] * name
                product, own, others = product + name * rest, own + name * name, others + rest * rest
            records[at].kindred_name = (1 + product / np.sqrt(own * (others + 1))) / 2


def _describe(context: TagContext, tags: Ints, records: Array, focus: Floats) -> None:
    vectors = context.library.vectors
    if vectors.width:
        _compare(tags, records, focus, context.case.chosen, vectors.embeddings.values, vectors.rows[TAG])


SIGNAL = Signal([Column("kindred_name", 6)], describe=_describe, needs=["focus"])
