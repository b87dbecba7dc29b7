"""Whether a tag is one that people like this user write, by latent semantic analysis of who writes what."""

from typing import NamedTuple

import numpy as np

from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.tally import COUNT
from tagwise.core.model.checking import IdLimits, check_ids, require
from tagwise.core.model.relabelling import Relabelling
from tagwise.core.model.tables import Table, TrainingData
from tagwise.core.numeric.arrays import NO_IDS, Array, Ints, Longs, value_of
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.numeric.matrices import column_counts, leading_axes, scaled, unit_rows
from tagwise.core.tags.context import TagContext

SIZE = 48
_MOST_TAGS, _MOST_USERS = 30_000, 10_000


class TagFactors(NamedTuple):
    row: Ints
    """Each tag's row. Row 0 is zeros."""
    vectors: Array
    """Of length 127, in whole numbers, so that their sum does not depend on the order of the tags' ids."""

    @classmethod
    def empty(cls) -> "TagFactors":
        return cls(NO_IDS, np.zeros((1, SIZE), np.int8))

    def check(self, limits: IdLimits) -> None:
        require(len(self.vectors) > 0 and self.vectors.shape[1] == SIZE, "the tags' factors have the wrong shape")
        check_ids(self.row, len(self.vectors), "the tags' factors")

    def relabelled(self, relabelling: Relabelling) -> "TagFactors":
        return self._replace(row=relabelling.values(self.row))


def _learn(data: TrainingData) -> TagFactors:
    uses = data.heard.user_tags
    users = np.flatnonzero(np.diff(uses.indptr))
    if len(users) <= SIZE:
        return TagFactors.empty()
    uses = uses[np.random.default_rng(data.seed).permutation(users)[:_MOST_USERS]].sqrt()
    writers = column_counts(uses)
    tags = np.argsort(-writers, kind="stable")[: min(_MOST_TAGS, np.count_nonzero(writers))]
    axes, strengths = leading_axes(unit_rows(scaled(uses, columns=(writers + 3) ** -0.5)[:, tags]), SIZE, data.seed)
    factors = TagFactors(np.zeros(len(writers), np.int32), np.zeros((len(tags) + 1, SIZE), np.int8))
    factors.row[tags], points = np.arange(1, len(tags) + 1), axes * strengths
    factors.vectors[1:, : points.shape[1]] = np.rint(127 * points / (np.linalg.norm(points, axis=1)[:, None] + 1e-12))
    return factors


TAG_FACTORS = Table("tag_factors", TagFactors, _learn)


@fixed_kernel
def _compare(tags: Ints, records: Array, own: Longs, factors: TagFactors) -> None:
    """The cosine of each tag with the sum of the user's, where each counts as the root of its uses."""
    user, squares = np.zeros(SIZE, np.int64), 1e-9
    for packed in own[: len(own) if len(factors.row) else 0]:
        vector, weight = factors.vectors[int(value_of(factors.row, packed >> 32, 0))], int(8 * np.sqrt(packed & COUNT))
        for axis in range(SIZE):
            user[axis] += weight * vector[axis]
    for axis in range(SIZE):
        squares += float(user[axis]) ** 2
    for at, tag in enumerate(tags):
        vector, product = factors.vectors[int(value_of(factors.row, tag, 0))], 0
        for axis in range(SIZE):
            product += user[axis] * vector[axis]
        records[at].affinity = max(product, 0) / (127 * np.sqrt(squares))


def _describe(context: TagContext, tags: Ints, records: Array) -> None:
    _compare(tags, records, context.own_tags, context.model[TAG_FACTORS])


SIGNAL = Signal([Column("affinity", 3)], describe=_describe, learns=TAG_FACTORS)
