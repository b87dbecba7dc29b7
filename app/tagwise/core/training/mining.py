"""Association rules for every scope of a granularity at once, as sparse matrix products.

Each (scope, tag) gets a column of its own, so the matrix X of posts by columns is block diagonal and one product
serves all scopes. With H the matrix of antecedents by the posts that hold them, H @ X counts every rule. H starts
as the transpose of X, and each round lengthens its antecedents by one tag.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from tagwise.core.model.options import MAX_ANTECEDENT, RuleOptions
from tagwise.core.model.stored import Rules
from tagwise.core.numeric.arrays import Ints, Longs, offsets
from tagwise.core.numeric.shards import Runner, run_locally
from tagwise.core.training.rule_counting import (
    ROUNDING,
    Ones,
    Order,
    lengthen,
    needed_by_partners,
    scoped_columns,
    strongest,
)

MIN_POSTS = 2
"""Without it, a user with few posts would get a rule for every combination they ever typed."""

MAX_POST_TAGS = {1: 256, 2: 64, 3: 32}
"""By longest antecedent. A post with more frequent tags than this counts only with its scope's most used ones."""

MAX_LONGER_RULES = 500_000
"""Of a granularity's rules from several tags. On a large site most rest on a few posts, and would fill the memory."""

PARTNERS_A_POST = 3
"""A tag on n posts shares an antecedent with at most 3n others, the best supported. So rules grow in step with the
taggings, where two posts that share 64 tags would otherwise make 20,000."""

_SHARD_WORK = 2_000_000
_MAX_SHARDS = 16


class _Columns(NamedTuple):
    scope: Ints
    tag: Ints
    place: Ints
    """The tag's place in the order that breaks ties."""
    needed: Longs
    """The posts that a rule needs."""
    paired: Longs
    """The posts that an antecedent of several tags needs, to have this one among them."""


def mine_rules(
    tags: Any, owner: Ints, options: RuleOptions, run: Runner = run_locally, codes: Longs | None = None
) -> Rules:
    """The rules of each scope. `tags` is posts by tags, and `owner` names each post's scope, or -1 to skip it.

    The tags' `codes` break ties.

    support(A → c) = posts(A ∪ {c}) / posts of the scope;  confidence(A → c) = posts(A ∪ {c}) / posts(A)
    """
    posts = np.flatnonzero(owner >= 0)
    posts = posts[np.argsort(owner[posts], kind="stable")]
    sizes = np.bincount(owner[posts])
    starts, needed = offsets(sizes), posts_needed(sizes, options.min_support)
    by_post = Ones(tags.indptr.astype(np.int64), tags.indices.astype(np.int32, copy=False))
    order = Order.of(np.arange(tags.shape[1]) if codes is None else codes[: tags.shape[1]])
    indptr, columns, scope, tag = scoped_columns(
        by_post, posts, starts, needed, order, MAX_POST_TAGS[options.max_antecedent]
    )
    every = _Columns(scope, tag, order.place[tag], needed[scope], needed[scope])
    if options.max_consequents is not None and options.max_antecedent > 1:
        rows = Ones(indptr, columns)
        every = every._replace(
            paired=needed_by_partners(_holders(rows, 0, len(tag), len(tag)), rows, every.needed, PARTNERS_A_POST)
        )
    shards = []
    for low, high in pairwise(_boundaries(Ones(indptr, columns), len(tag))):
        first, last = starts[scope[low]], starts[scope[high - 1] + 1]
        base, top = np.searchsorted(scope, (scope[low], scope[high - 1] + 1))
        block = Ones(indptr[first : last + 1], columns[indptr[first] : indptr[last]])
        own = _Columns._make(values[base:top] for values in every)
        shards.append((block, int(base), int(low), int(high), own, options))
    rules = _joined(run(_mine_columns, shards))
    return rules if options.max_consequents is None else best_supported(rules, MAX_LONGER_RULES)


def best_supported(rules: Rules, limit: int) -> Rules:
    """Raise the posts that an antecedent of several tags needs, until at most `limit` such rules are left."""
    longer = rules.antecedent[:, 1] >= 0
    if np.count_nonzero(longer) <= limit:
        return rules
    held = np.rint(rules.posts / rules.confidence)
    keep = ~longer | (held > np.partition(held[longer], -limit - 1)[-limit - 1])
    return Rules._make(column[keep] for column in rules)


def posts_needed(sizes: Longs, min_support: float) -> Longs:
    """max(2, ⌈support × posts of the scope⌉)"""
    return np.maximum(MIN_POSTS, np.ceil(sizes * min_support - ROUNDING).astype(np.int64))


def _boundaries(posts: Ones, width: int) -> Longs:
    """Cut the columns into runs of about equal work, so that one large scope is shared out too."""
    if not width:
        return np.zeros(0, np.int64)
    lengths = np.diff(posts.indptr)
    work = np.cumsum(np.bincount(posts.keys, np.repeat(lengths.astype(np.float64), lengths), width))
    count = min(_MAX_SHARDS, int(work[-1] // _SHARD_WORK) + 1)
    return np.unique(np.concatenate(([0, width], np.searchsorted(work, work[-1] * np.arange(1, count) / count))))


def _holders(posts: Ones, low: int, high: int, width: int) -> Ones:
    """The posts that hold each column from `low` to `high`."""
    ones = np.ones(len(posts.keys), np.bool_)
    transposed = sp.csr_matrix((ones, posts.keys, posts.indptr), (len(posts.indptr) - 1, width))[:, low:high].tocsc()
    return Ones(transposed.indptr.astype(np.int64), transposed.indices.astype(np.int32, copy=False))


def _mine_columns(block: Ones, base: int, low: int, high: int, columns: _Columns, options: RuleOptions) -> Rules:
    """The rules whose antecedent starts at a column from `low` to `high`. The block's columns start at `base`."""
    posts = Ones(block.indptr - block.indptr[0], block.keys - np.int32(base))
    low, high, width = low - base, high - base, len(columns.tag)
    holders, order = _holders(posts, low, high, width), Order.of(columns.place.astype(np.int64))
    antecedents = np.full((high - low, MAX_ANTECEDENT), -1, np.int32)
    antecedents[:, 0] = np.arange(low, high)
    cap = width if options.max_consequents is None else options.max_consequents

    rounds = []
    for length in range(1, options.max_antecedent + 1):
        found = strongest(holders, posts, antecedents, columns.needed, order, float(options.min_confidence), cap)
        fertile = found[0] > 0
        rounds.append((antecedents[fertile], np.diff(holders.indptr)[fertile], found[0][fertile], *found[1:]))
        if length < options.max_antecedent:
            last, least = antecedents[:, length - 1].copy(), columns.paired[antecedents[:, :length]].max(axis=1)
            indptr, keys, parent, added = lengthen(holders, posts, last, least, columns.paired)
            holders, antecedents = Ones(indptr, keys), antecedents[parent]
            antecedents[:, length] = added
    rules = _in_order(*map(np.concatenate, zip(*rounds, strict=True)), scope=columns.scope, tag=columns.tag)
    return rules if options.max_consequents is None else best_supported(rules, MAX_LONGER_RULES)


def _in_order(*found: Any, scope: Ints, tag: Ints) -> Rules:
    """Interleave the rounds by antecedent, and turn columns back into scopes and tags."""
    antecedents, held, lengths, consequents, counts = found
    order = np.lexsort(antecedents.T[::-1])
    antecedents, held, starts, lengths = antecedents[order], held[order], offsets(lengths)[order], lengths[order]
    rule = np.repeat(starts - offsets(lengths)[:-1], lengths) + np.arange(len(counts))
    counts = counts[rule]
    return Rules(
        owner=np.repeat(scope[antecedents[:, 0]], lengths),
        antecedent=np.repeat(np.where(antecedents < 0, antecedents, tag[antecedents]), lengths, axis=0),
        consequent=tag[consequents[rule]],
        posts=counts,
        confidence=(counts / np.repeat(held, lengths)).astype(np.float32),
    )


def _joined(parts: list[Rules]) -> Rules:
    if not parts:
        none = np.zeros(0, np.int32)
        return Rules(none, np.zeros((0, MAX_ANTECEDENT), np.int32), none, none, np.zeros(0, np.float32))
    return parts[0] if len(parts) == 1 else Rules(*map(np.concatenate, zip(*parts, strict=True)))
