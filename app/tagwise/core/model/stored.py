"""Everything that one training run learns, as plain columns that storage can write as rows."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from tagwise.core.model.checking import IdLimits, check_ids, check_lengths, check_order, check_weights, require
from tagwise.core.numeric.arrays import Array, Floats, Ints


class Rules(NamedTuple):
    """One granularity's rules, sorted by (owner, antecedent, falling count, consequent)."""

    owner: Ints
    """0 for canonical rules, else the stereotype or the user."""
    antecedent: Ints
    """Rules by MAX_ANTECEDENT: rising tag ids, then -1."""
    consequent: Ints
    posts: Ints
    """The number of the scope's posts that hold the whole rule."""
    confidence: Floats

    def check(self, limits: IdLimits) -> None:
        _check_rows(self, limits.users, "the rules")
        check_ids(self.antecedent, limits.tags, "an antecedent", lowest=-1)
        check_ids(self.consequent, limits.tags, "a consequent")
        check_ids(self.posts, 2**31, "the rules' support", lowest=1)


class Groups(NamedTuple):
    """Where training placed each user, sorted by user. -1 stands for nowhere."""

    user: Ints
    stereotype: Ints
    community: Ints

    def check(self, limits: IdLimits) -> None:
        _check_rows(self, limits.users, "the groups")
        for group in self.stereotype, self.community:
            check_ids(group, limits.users, "a group", lowest=-1)


class UserWeights(NamedTuple):
    """Sparse rows that belong to users, sorted by (user, key)."""

    user: Ints
    key: Ints
    weight: Floats

    def check(self, limits: IdLimits, key_limit: int) -> None:
        _check_rows(self, limits.users, "the users' weights")
        check_ids(self.key, key_limit, "the users' weights")


class ItemVectors(NamedTuple):
    """TF-IIF weights within each community, sorted by (community, item, tag)."""

    community: Ints
    item: Ints
    tag: Ints
    weight: Floats

    def check(self, limits: IdLimits) -> None:
        _check_rows(self, limits.users, "the item vectors")
        check_ids(self.item, limits.items, "the item vectors")
        check_ids(self.tag, limits.tags, "the item vectors")


@dataclass(frozen=True)
class StoredModel:
    canonical: Rules
    stereotype: Rules
    individual: Rules
    groups: Groups
    user_vectors: UserWeights
    """TF-IUF weights by tag. Serving derives them from live counts, so it may load this table empty."""
    neighbours: UserWeights
    """The most similar other users. Erasing a user deletes the rows that name them on either side."""
    item_vectors: ItemVectors
    arrays: dict[str, Array]
    """The other learned values. None of them has a row for a user."""
    summary: dict[str, Any]
    """JSON for people: sizes, chosen settings, held-out quality, and `notes`, a list of sentences."""

    def checked_limits(self) -> IdLimits:
        """The limits of the model's ids, once all its rows have been found to keep to them."""
        stated = self.arrays.get("limits")
        require(stated is not None and stated.shape == (3,) and stated.dtype.kind == "i", "the id limits are missing")
        limits = IdLimits(*self.arrays["limits"].tolist())
        for rows in self.canonical, self.stereotype, self.individual, self.groups, self.item_vectors:
            rows.check(limits)
        self.neighbours.check(limits, limits.users)
        return limits


def _check_rows(columns: tuple[Array, ...], owner_limit: int, what: str) -> None:
    """Columns of one length, sorted by the first, which names their owners."""
    check_lengths(what, *columns)
    check_order(columns[0], what)
    check_ids(columns[0], owner_limit, what)
    for column in columns:
        if column.dtype.kind == "f":
            check_weights(column, what)
