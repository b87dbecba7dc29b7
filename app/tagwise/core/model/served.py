"""A model as serving reads it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tagwise.core.blend.network import Blend
from tagwise.core.items.factors import SIZE, Factors
from tagwise.core.items.recency import Community, communities_of
from tagwise.core.library.library import Library
from tagwise.core.library.tally import COUNT
from tagwise.core.model.options import MAX_ANTECEDENT
from tagwise.core.model.rulebook import Rulebook
from tagwise.core.model.stored import Groups, Rules, StoredModel, UserWeights
from tagwise.core.numeric.arrays import Array, Floats, Ints, Longs, Sparse, offsets, span_of, value_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.statistics import TagStatistics
from tagwise.core.tags.wordtable import WordTable

_Table = TypeVar("_Table", Sparse, WordTable, TagStatistics, Factors, Blend)
_NO_IDS: Ints = np.zeros(0, np.int32)
_NO_WEIGHTS: Floats = np.zeros(0, np.float32)
_NO_RULES = Rulebook.of(Rules(_NO_IDS, np.zeros((0, MAX_ANTECEDENT), np.int32), _NO_IDS, _NO_IDS, _NO_WEIGHTS))
_NO_COMMUNITY = Community(_NO_IDS, Sparse.empty(), _NO_IDS, _NO_WEIGHTS, np.zeros(1, np.int32), _NO_IDS)


class Standing(NamedTuple):
    """Where a user stands now. A group is -1 while nothing places them."""

    level: int
    """A position in GRANULARITIES."""
    scopes: tuple[int, int, int]
    """Whose rules apply at each level: everyone's, the user's stereotype's, and their own."""
    community: int


def flattened(**tables: Iterable[Array]) -> dict[str, Array]:
    """Tables as a model's named arrays."""
    return {f"{name}.{at}": array for name, table in tables.items() for at, array in enumerate(table)}


def _table(kind: type[_Table], arrays: Mapping[str, Array], name: str) -> _Table:
    # Compiled loops are typed by writability too, so each array is made writable rather than compile them twice.
    return kind._make(np.require(arrays[f"{name}.{at}"], requirements=["C", "W"]) for at in range(len(kind._fields)))


@kernel
def _nearest(counts: Longs, centroids: Sparse, tag_weights: Floats) -> int:
    scores = np.zeros(1024, np.float32)
    for entry in counts:
        start, end = span_of(centroids.indptr, entry >> 32)
        for at in range(start, end):
            if centroids.keys[at] < len(scores):
                scores[centroids.keys[at]] += (
                    (entry & COUNT) * value_of(tag_weights, entry >> 32, 1) * centroids.weights[at]
                )
    nearest = 0
    for group in range(len(scores)):
        nearest = group if scores[group] > scores[nearest] else nearest
    return nearest if len(counts) and len(centroids.keys) else -1


@dataclass(frozen=True)
class ServedModel:
    """The defaults are those of a service with no model."""

    number: int | None = None
    summary: Mapping[str, Any] = field(default_factory=dict)
    stereotype_from: int = 20
    individual_from: int = 200
    alpha: float = 0.5
    rulebooks: tuple[Rulebook, ...] = (_NO_RULES,) * 3
    groups: Ints = field(default_factory=lambda: np.zeros((0, 2), np.int32))
    """Each user's stereotype and community."""
    stereotype_centroids: Sparse = field(default_factory=Sparse.empty)
    community_centroids: Sparse = field(default_factory=Sparse.empty)
    iuf: Floats = field(default_factory=_NO_WEIGHTS.copy)
    communities: tuple[Community, ...] = ()
    neighbours: Sparse = field(default_factory=Sparse.empty)
    tags: TagStatistics = field(default_factory=lambda: TagStatistics(*[_NO_WEIGHTS] * len(TagStatistics._fields)))
    words: WordTable = field(default_factory=WordTable.empty)
    profiles: Sparse = field(default_factory=Sparse.empty)
    items_by_tag: Sparse = field(default_factory=Sparse.empty)
    together: Sparse = field(default_factory=Sparse.empty)
    sequence: Sparse = field(default_factory=Sparse.empty)
    factors: Factors = field(default_factory=lambda: Factors.of(_NO_IDS, np.zeros((0, SIZE), np.float32), 0))
    trend: Floats = field(default_factory=_NO_WEIGHTS.copy)
    tag_blend: Blend = field(default_factory=Blend.built_in)
    item_blend: Blend = field(default_factory=Blend.built_in)

    @classmethod
    def none(cls) -> "ServedModel":
        return cls()

    @classmethod
    def of(cls, model: StoredModel, number: int | None = None) -> "ServedModel":
        arrays = model.arrays
        links = "stereotype_centroids", "community_centroids", "profiles", "items_by_tag", "together", "sequence"
        sparse: dict[str, Any] = {name: _table(Sparse, arrays, name) for name in links}
        return cls(
            number,
            model.summary,
            model.summary["stereotype_from"],
            model.summary["individual_from"],
            float(model.summary["alpha"]),
            tuple(Rulebook.of(rules) for rules in (model.canonical, model.stereotype, model.individual)),
            _by_user(model.groups),
            iuf=arrays["iuf"].copy(),
            communities=tuple(communities_of(model.item_vectors)),
            neighbours=_sparse(model.neighbours),
            tags=_table(TagStatistics, arrays, "tags"),
            words=_table(WordTable, arrays, "words"),
            factors=_table(Factors, arrays, "factors"),
            trend=arrays["trend"].copy(),
            tag_blend=_table(Blend, arrays, "tag_blend"),
            item_blend=_table(Blend, arrays, "item_blend"),
            **sparse,
        )

    def level_of(self, tag_count: int) -> int:
        return 2 if tag_count >= self.individual_from else int(tag_count >= self.stereotype_from)

    def standing(self, library: Library, user: int) -> Standing:
        """Users whom training did not place, such as new ones, go to the nearest groups by their live tags."""
        stereotype, community = self.groups[user].tolist() if 0 <= user < len(self.groups) else (-1, -1)
        if stereotype < 0 or community < 0:
            counts = library.vocabulary.user_tags[user]
            stereotype = _nearest(counts, self.stereotype_centroids, _NO_WEIGHTS)
            community = _nearest(counts, self.community_centroids, self.iuf)
        return Standing(self.level_of(library.tag_count(user)), (0, stereotype, user), community)

    def community(self, standing: Standing) -> Community:
        return (
            self.communities[standing.community] if 0 <= standing.community < len(self.communities) else _NO_COMMUNITY
        )


def _by_user(groups: Groups) -> Ints:
    table = np.full((groups.user.max(initial=-1) + 1, 2), -1, np.int32)
    table[groups.user, 0], table[groups.user, 1] = groups.stereotype, groups.community
    return table


def _sparse(rows: UserWeights) -> Sparse:
    indptr = offsets(np.bincount(rows.user)).astype(np.int32)
    return Sparse(indptr, rows.key.astype(np.int32), rows.weight.astype(np.float32))
