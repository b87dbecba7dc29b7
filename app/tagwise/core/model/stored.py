"""Everything that one training run learns, as plain columns that storage can write as rows."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from tagwise.core.numeric.arrays import Array, Floats, Ints

FORMAT = 1
"""Raised whenever a stored model can no longer be read. A model of another format is retrained."""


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


class Groups(NamedTuple):
    """Where training placed each user, sorted by user. -1 stands for nowhere."""

    user: Ints
    stereotype: Ints
    community: Ints


class UserWeights(NamedTuple):
    """Sparse rows that belong to users, sorted by (user, key)."""

    user: Ints
    key: Ints
    weight: Floats


class ItemVectors(NamedTuple):
    """TF-IIF weights within each community, sorted by (community, item, tag)."""

    community: Ints
    item: Ints
    tag: Ints
    weight: Floats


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
