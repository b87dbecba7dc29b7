"""What other people wrote on this item."""

import numpy as np

from tagwise.core.blend.board import Board, common, entry, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.prefetching import expect_rows
from tagwise.core.library.tally import COUNT, count_of
from tagwise.core.numeric.arrays import Ints, Longs, Sparse, position_of, span_of
from tagwise.core.numeric.compiling import fixed_kernel, inlined
from tagwise.core.tags.context import TagContext

LATEST_POSTS = 48
_MOST_TAGS = 600


@fixed_kernel
def _count_uses(board: Board, tally: Longs, savers: int) -> None:
    """Each tag's uses on the item, against its savers, its leading tag and its other savers. The rarest are dropped."""
    top = 1
    for packed in tally:
        top = max(top, packed & COUNT)
    least = 1 + top // 50 + len(tally) // _MOST_TAGS
    for packed in tally:
        uses = packed & COUNT
        if uses >= least:
            tag = entry(board, packed >> 32)
            tag.item_share, tag.item_lead = uses / (savers + 1), uses / (top + 1)
            tag.item_odds = uses / (max(savers - uses, 0) + 1)
    common(board).item_posts, common(board).item_agreement = savers, top / max(savers, 1)


@inlined
def _familiarity(tags: Ints, start: int, end: int, own: Longs) -> float:
    """The square of the share of a post's tags that the user writes too."""
    known = 0
    for position in range(start, end):
        known += count_of(own, tags[position]) > 0
    return (known / (end - start + 1)) ** 2


@fixed_kernel
def _weigh_posts(
    board: Board, posts: PostColumns, latest: Ints, own: Longs, neighbours: Sparse, user: int, at: float
) -> None:
    """Weigh the item's posts by how much their authors tag like this user, and by how close in time they are."""
    spans, tags = posts.tags
    first, last = span_of(neighbours.indptr, user)
    near = neighbours.keys[first:last]
    expect_rows(posts.tags, latest)
    all_familiarity = all_closeness = 0.0
    for post in latest[::-1]:
        start, end = bounds_of(spans, post)
        familiarity, found = _familiarity(tags, start, end, own), position_of(near, posts.user[post])
        gap = abs(at - posts.time[post])
        closeness = 1 / np.sqrt(1 + gap / 86400) if gap < np.inf else 0.0
        all_familiarity, all_closeness = all_familiarity + familiarity, all_closeness + closeness
        for position in range(start, end):
            tag = entry(board, tags[position])
            tag.item_familiar += familiarity
            tag.item_neighbours += neighbours.weights[first + found] if found >= 0 else 0.0
            tag.item_timely += closeness
            tag.item_terse += 1 / ((end - start) * (len(latest) + 1))
    for row in used_rows(board):
        board.rows[row].item_familiar /= all_familiarity + 0.2
        board.rows[row].item_timely /= all_closeness + 0.1


@fixed_kernel
def _latest_tagged(on_item: Ints, tags: Ragged) -> Ints:
    found, first = np.empty(LATEST_POSTS, np.int32), LATEST_POSTS
    for post in on_item[::-1]:
        start, end = bounds_of(tags.spans, post)
        found[first - 1] = post
        first -= end > start
        if not first:
            break
    return found[first:]


def _gather(context: TagContext, board: Board) -> None:
    case, library = context.case, context.library
    if taggers := library.tagged.taggers_of(case.item):
        _count_uses(board, library.item_tags[case.item], taggers)
        latest, neighbours = _latest_tagged(library.item_posts[case.item], context.posts.tags), context.model.neighbours
        _weigh_posts(board, context.posts, latest, context.own_tags, neighbours, case.user, case.at)


ON_ITEM = Explanation("item", "Others gave this item this tag")
SIGNAL = Signal(
    [
        Column("item_share", 30, 0.8, ON_ITEM),
        Column("item_lead", 10, 0.1, ON_ITEM),
        Column("item_odds", 1, 0, ON_ITEM),
        Column("item_posts", 1),
        Column("item_agreement", 3),
        Column("item_familiar", 20, 0.3, ON_ITEM),
        Column("item_neighbours", 20, 0.3, ON_ITEM),
        Column("item_timely", 20, 0.1, ON_ITEM),
        Column("item_terse", 50, 0, ON_ITEM),
    ],
    gather=_gather,
)
