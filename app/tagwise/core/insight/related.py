"""Tags that go with a tag, from the current posts.

A library has no index from tags to posts, which would cost every write and 4 bytes a tagging. The posts are sampled
instead: the asker's own, then the site's latest and, for a tag that is rare among those, its users' older ones.
"""

import numpy as np

from tagwise.core.insight.shapes import RelatedTag, RelatedTags
from tagwise.core.insight.view import View
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import Ragged, bounds_of, row_of
from tagwise.core.library.tally import count_of
from tagwise.core.model.state import State
from tagwise.core.numeric.arrays import Array, Doubles, Ints
from tagwise.core.numeric.compiling import inlined, kernel

SAMPLE = 1000
"""How many of the asker's posts are read at most, and how many of others'."""
LATEST_POSTS = 50_000
OLDER_POSTS = 20_000
_ENOUGH = 100


@inlined
def _carries(tags: Ragged, post: int, tag: int) -> bool:
    start, end = bounds_of(tags.spans, post)
    found = False
    for at in range(start, end):
        found |= tags.data[at] == tag
    return found


@kernel
def _among(history: Ints, tags: Ragged, tag: int, most: int) -> Ints:
    """The latest of one user's posts that carry the tag."""
    found, size = np.empty(most, np.int32), 0
    for post in history[::-1]:
        if size == most:
            break
        if _carries(tags, post, tag):
            found[size] = post
            size += 1
    return found[:size]


@kernel
def _latest(posts: PostColumns, asker: int, tag: int, most: int, budget: int) -> tuple[Ints, int]:
    """Others' public posts with the tag, the last created first, and the id at which the search stopped."""
    found, size, post = np.empty(most, np.int32), 0, len(posts.user)
    while post and budget and size < most:
        post -= 1
        if not posts.private[post] and posts.user[post] >= 0:
            budget -= 1
            if posts.user[post] != asker and _carries(posts.tags, post, tag):
                found[size] = post
                size += 1
    return found[:size], post


@kernel
def _older(
    posts: PostColumns,
    histories: Ragged,
    tallies: Ragged,
    shared: Ints,
    asker: int,
    tag: int,
    below: int,
    most: int,
    budget: int,
) -> Ints:
    """Others' public posts with the tag and an id under `below`, found through the users who wrote it."""
    found, size = np.empty(most, np.int32), 0
    for user in range(len(shared)):
        if size == most or budget <= 0:
            break
        uses = count_of(row_of(tallies, user), tag) if shared[user] and user != asker else 0
        if uses:
            before = size
            for post in _among(row_of(histories, user), posts.tags, tag, uses):
                if post < below and not posts.private[post] and size < most:
                    found[size] = post
                    size += 1
            # Only public posts are charged for, so that nobody's private ones change another's answer.
            budget -= shared[user] if size > before else 0
    return found[:size]


def older_posts(view: View, tag: int, below: int, most: int) -> Ints:
    library = view.library
    by_user = library.user_posts.rows, library.vocabulary.user_tags.rows, library.shared_posts
    return _older(library.columns, *by_user, view.user, tag, below, most, OLDER_POSTS)


def _sample(view: View, tag: int) -> tuple[Ints, Doubles]:
    """Posts with the tag, and how many posts each stands for."""
    library, posts, tallies = view.library, view.library.columns, view.library.vocabulary.user_tags
    own_total = count_of(tallies[view.user], tag)
    own = _among(library.user_posts[view.user], posts.tags, tag, min(own_total, SAMPLE))
    total = int(view.uses[tag]) - own_total
    others, reached = _latest(posts, view.user, tag, min(total, SAMPLE), LATEST_POSTS)
    if (lacking := min(total, _ENOUGH) - len(others)) > 0:
        others = np.append(others, older_posts(view, tag, reached, lacking))
    weights = np.repeat([own_total / max(len(own), 1), total / max(len(others), 1)], [len(own), len(others)])
    return np.append(own, others), weights


def relatedness(together: Array, uses: Array, asked: int, posts: int) -> Doubles:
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
    if (tag := view.find(text)) < 0:
        return {"posts": 0, "tags": []}
    asked, (sample, weights) = int(view.uses[tag]), _sample(view, tag)
    lengths, beside = state.library.posts.tags.take(sample)
    tags, column = np.unique(beside, return_inverse=True)
    uses = view.uses[tags]
    together = np.minimum(np.bincount(column, np.repeat(weights, lengths)), uses)
    scores = np.where(tags == tag, 0, relatedness(together, uses, asked, view.posts)).round(6)
    top = np.argsort(-scores, kind="stable")[: min(n, int(np.count_nonzero(scores > 0)))]
    name = view.library.vocabulary.spell(tag, view.user)
    related: list[RelatedTag] = []
    for use, score, both in zip(view.counted(tags[top], uses[top]), scores[top].tolist(), together[top], strict=True):
        why = f"On {_percent(both / asked)} of posts tagged “{name}”, and {_percent(use['posts'] / view.posts)} of all"
        related.append({**use, "score": score, "reason": {"kind": "together", "text": why}})
    return {"posts": asked, "tags": related}
