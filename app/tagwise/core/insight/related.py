"""Tags that go with a tag, from the current posts.

A library has no index from tags to posts, which would cost every write and 4 bytes a tagging. One pass over the
taggings finds them instead.
"""

from typing import Any

import numpy as np
import scipy.sparse as sp

from tagwise.core.insight.shapes import RelatedTag, RelatedTags
from tagwise.core.insight.view import View
from tagwise.core.library.library import PostColumns
from tagwise.core.library.voices import lead_of
from tagwise.core.model.state import State
from tagwise.core.numeric.arrays import Array, Doubles, Ints
from tagwise.core.numeric.compiling import kernel

SAMPLE = 10_000
"""Of more posts than this, so many are drawn at random. A share is then off by a point one time in twenty."""


@kernel
def _carrying(posts: PostColumns, asker: int, tag: int, total: int) -> Ints:
    """The posts with the tag that the asker may see, of which there are `total`."""
    spans, tags = posts.tags
    found, size = np.empty(total, np.int32), 0
    for post in range(len(spans)):
        for at in range(np.uint32(spans[post, 0]), np.uint32(spans[post, 1])):
            if tags[at] == tag and size < total and (posts.user[post] == asker or not posts.private[post]):
                found[size] = post
                size += 1
    return found[:size]


def _by_account(view: View, posts: Ints) -> tuple[Ints, Ints, Any]:
    """The posts' authors, their tags, and a matrix of how often each wrote each."""
    lengths, beside = view.library.posts.tags.take(posts)
    authors, row = np.unique(view.library.posts.user[posts], return_inverse=True)
    tags, column = np.unique(beside, return_inverse=True)
    return authors, tags, sp.csr_matrix((np.ones(len(column)), (np.repeat(row, lengths), column)))


def _heard(view: View, tag: int, authors: Ints, counts: Any, stands_for: float) -> Doubles:
    """The sums of the columns with no other account past its allowance: of the asked tag, and then of each pair."""
    vocabulary, others = view.library.vocabulary, authors != view.user
    lead, least = vocabulary.voices.lead, vocabulary.voices.least
    weights = np.full(len(authors), stands_for)
    if lead.excess(least, np.array([tag])):
        leader = others & (vocabulary.public_uses(authors, tag) == lead.largest[tag])
        weights[leader] *= lead.allowance(least, np.array([tag])) / lead.largest[tag]
    heard: Doubles = weights @ counts - lead_of(sp.diags(weights * others) @ counts).excess(least)
    return heard


def relatedness(together: Array, uses: Array, asked: float, posts: int) -> Doubles:
    """P(b | a) × log(P(b | a) / P(b)) / log(1 / P(a)): 1 if b is exactly where a is, and 0 if b is as common elsewhere.

    One imagined post without tags keeps it defined for a tag that is on every post.
    """
    share = together / asked
    scores: Doubles = share * np.log(share * (posts + 1) / uses) / np.log((posts + 1) / asked)
    return scores


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"


def related_tags(state: State, text: str, user: str | None = None, n: int = 20) -> RelatedTags:
    view = View.of(state.library, user)
    if (tag := view.find(text)) < 0 or not (asked := int(view.uses[tag])):
        return {"posts": 0, "sampled": None, "tags": []}
    vocabulary, posts = state.library.vocabulary, _carrying(state.library.columns, view.user, tag, asked)
    if sampled := asked > SAMPLE:
        posts = np.random.default_rng(0).choice(posts, SAMPLE, replace=False, shuffle=False)
    authors, tags, counts = _by_account(view, posts)
    together, own = _heard(view, tag, authors, counts, asked / len(posts)), tags == tag
    uses = np.maximum(view.uses[tags] - vocabulary.public[tags] + vocabulary.heard[tags], together)
    scores = np.where(own, 0, relatedness(together, uses, min(together[own].item(), asked), view.posts)).round(6)
    top = view.top(tags, scores, n)
    top = top[scores[top] > 0]
    shares = np.ones(len(authors)) @ counts / len(posts)
    whose = f"{f'a random {SAMPLE:,} ' if sampled else ''}posts tagged “{vocabulary.spell(tag, view.user)}”"
    related: list[RelatedTag] = []
    for use, at in zip(view.counted(tags[top], view.uses[tags[top]]), top.tolist(), strict=True):
        why = f"On {_percent(shares[at])} of {whose}, and {_percent(use['posts'] / view.posts)} of all"
        related.append({**use, "score": scores.item(at), "reason": {"kind": "together", "text": why}})
    return {"posts": asked, "sampled": SAMPLE if sampled else None, "tags": related}
