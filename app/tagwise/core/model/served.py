"""A model as serving reads it: checked, and indexed for kernels."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from tagwise.core.library.library import Library
from tagwise.core.library.tally import COUNT
from tagwise.core.model.checking import check_ids, check_sparse, check_weights, require
from tagwise.core.model.community import NO_COMMUNITY, Community, communities_of, relabelled
from tagwise.core.model.factors import Factors
from tagwise.core.model.options import MAX_ANTECEDENT
from tagwise.core.model.relabelling import Relabelling
from tagwise.core.model.rulebook import Rulebook
from tagwise.core.model.stored import Groups, Rules, StoredModel, UserWeights
from tagwise.core.model.tables import HoldsTags, Kind, Table, read_array, read_arrays, read_table
from tagwise.core.model.tag_statistics import TagStatistics
from tagwise.core.numeric.arrays import NO_IDS, NO_WEIGHTS, Floats, Ints, Longs, Sparse, offsets, span_of, value_of
from tagwise.core.numeric.compiling import kernel

_NO_RULES = Rulebook.of(Rules(NO_IDS, np.zeros((0, MAX_ANTECEDENT), np.int32), NO_IDS, NO_IDS, NO_WEIGHTS))
_MAX_GROUPS = 1024


class Standing(NamedTuple):
    """Where a user stands now. A group is -1 while nothing places them."""

    level: int
    """A position in GRANULARITIES."""
    scopes: tuple[int, int, int]
    """Whose rules apply at each level: everyone's, the user's stereotype's, and their own."""
    community: int


@kernel
def _nearest_group(counts: Longs, centroids: Sparse, tag_weights: Floats) -> int:
    """The group whose centroid is nearest to a user's tally of tags, or -1."""
    scores = np.zeros(_MAX_GROUPS, np.float32)
    for entry in counts:
        start, end = span_of(centroids.indptr, entry >> 32)
        for at in range(start, end):
            if centroids.keys[at] < len(scores):
                weight = (entry & COUNT) * value_of(tag_weights, entry >> 32, 1)
                scores[centroids.keys[at]] += weight * centroids.weights[at]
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
    iuf: Floats = field(default_factory=NO_WEIGHTS.copy)
    communities: tuple[Community, ...] = ()
    neighbours: Sparse = field(default_factory=Sparse.empty)
    """Users by users: Eq. 4."""
    tags: TagStatistics = field(default_factory=TagStatistics.empty)
    profiles: Sparse = field(default_factory=Sparse.empty)
    """Items by tags: a unit vector of each item's most telling tags."""
    items_by_tag: Sparse = field(default_factory=Sparse.empty)
    together: Sparse = field(default_factory=Sparse.empty)
    """Items by items: saved by the same people."""
    sequence: Sparse = field(default_factory=Sparse.empty)
    """Items by items: saved within a few posts of each other."""
    factors: Factors = field(default_factory=Factors.empty)
    pages: Longs = field(default_factory=lambda: np.zeros(0, np.int64))
    """The code of each item that was public, and 0 for the other ids."""
    tables: dict[str, Any] = field(default_factory=dict)
    """What single signals have learned, and the fitted blends, by name."""
    merged: Mapping[int, int] = field(default_factory=dict)
    """The merges that its tags reflect: the target of each merged tag."""

    @classmethod
    def none(cls) -> "ServedModel":
        return cls()

    @classmethod
    def of(cls, stored: StoredModel, kinds: Iterable[tuple[str, Any]], number: int | None = None) -> "ServedModel":
        """Raises DamagedModel. `kinds` has the name and the kind of each of its `tables`."""
        arrays, limits = stored.arrays, stored.checked_limits()
        key_limits = dict.fromkeys(("items_by_tag", "together", "sequence"), limits.items) | {"profiles": limits.tags}
        key_limits |= dict.fromkeys(("stereotype_centroids", "community_centroids"), limits.users)
        links: dict[str, Any] = {name: _read_sparse(stored, name, limit) for name, limit in key_limits.items()}
        iuf = read_array(arrays, "iuf", NO_WEIGHTS)
        check_weights(iuf, "iuf")
        merged = read_array(arrays, "merged", np.zeros((0, 2), np.int32))
        require(merged.shape[1] == 2, "the merges are not pairs")
        check_ids(merged, 2**31, "the merges")
        pages = read_array(arrays, "pages", np.zeros(0, np.int64))
        require(len(pages) <= limits.items, "there are more pages than items")
        return cls(
            number,
            stored.summary,
            *_read_choices(stored.summary),
            tuple(Rulebook.of(rules) for rules in (stored.canonical, stored.stereotype, stored.individual)),
            _by_user(stored.groups),
            iuf=iuf,
            communities=tuple(communities_of(stored.item_vectors)),
            neighbours=_sparse(stored.neighbours),
            tags=read_table(arrays, "tags", TagStatistics, limits),
            factors=read_table(arrays, "factors", Factors, limits),
            tables={name: read_table(arrays, name, kind, limits) for name, kind in kinds},
            merged=dict(merged.tolist()),
            pages=pages,
            **links,
        )

    def after_merges(self, merged: Mapping[int, int]) -> "ServedModel":
        """The same model for a library in which other merges hold, so that a renamed tag keeps all that was learned."""
        if merged == self.merged or not len(self.iuf):
            return replace(self, merged=merged)
        relabelling = Relabelling(self.merged, merged, self.tags.breadth * self.tags.stickiness)
        return replace(
            self,
            merged=merged,
            rulebooks=tuple(map(relabelling.rulebook, self.rulebooks)),
            stereotype_centroids=relabelling.rows(self.stereotype_centroids),
            community_centroids=relabelling.rows(self.community_centroids),
            iuf=relabelling.values(self.iuf),
            communities=tuple(relabelled(community, relabelling) for community in self.communities),
            tags=TagStatistics._make(map(relabelling.values, self.tags)),
            profiles=relabelling.keys(self.profiles)[0],
            items_by_tag=relabelling.rows(self.items_by_tag),
            tables={
                name: table.relabelled(relabelling) if isinstance(table, HoldsTags) else table
                for name, table in list(self.tables.items())
            },
        )

    def __getitem__(self, table: Table[Kind]) -> Kind:
        if table.name not in self.tables:
            self.tables[table.name] = table.kind.empty()
        return self.tables[table.name]  # type: ignore[no-any-return]

    def level_of(self, tag_count: int) -> int:
        return 2 if tag_count >= self.individual_from else int(tag_count >= self.stereotype_from)

    def standing(self, library: Library, user: int) -> Standing:
        """Users whom training did not place, such as new ones, go to the nearest groups by their live tags."""
        stereotype, community = self.groups[user].tolist() if 0 <= user < len(self.groups) else (-1, -1)
        if stereotype < 0 or community < 0:
            counts = library.vocabulary.user_tags[user]
            stereotype = _nearest_group(counts, self.stereotype_centroids, NO_WEIGHTS)
            community = _nearest_group(counts, self.community_centroids, self.iuf)
        return Standing(self.level_of(library.tag_count(user)), (0, stereotype, user), community)

    def community(self, standing: Standing) -> Community:
        return self.communities[standing.community] if 0 <= standing.community < len(self.communities) else NO_COMMUNITY


def _read_choices(summary: Mapping[str, Any]) -> tuple[int, int, float]:
    low, high, alpha = choices = [summary.get(name) for name in ("stereotype_from", "individual_from", "alpha")]
    require(all(isinstance(value, int | float) for value in choices), "the summary lacks a setting")
    return int(low), int(high), float(alpha)  # type: ignore[arg-type]


def _read_sparse(stored: StoredModel, name: str, key_limit: int) -> Sparse:
    rows: Sparse = read_arrays(stored.arrays, name, Sparse.empty())
    check_sparse(rows, key_limit, name)
    return rows


def _by_user(groups: Groups) -> Ints:
    table = np.full((groups.user.max(initial=-1) + 1, 2), -1, np.int32)
    table[groups.user, 0], table[groups.user, 1] = groups.stereotype, groups.community
    return table


def _sparse(rows: UserWeights) -> Sparse:
    indptr = offsets(np.bincount(rows.user)).astype(np.int32)
    return Sparse(indptr, rows.key.astype(np.int32), rows.weight.astype(np.float32))
