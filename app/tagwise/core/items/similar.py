"""Items like a given one: among everyone's public posts, or within one user's own library."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, candidates, clear, enter, entry, lookup, used_rows, values_of
from tagwise.core.blend.ranked import Ranked
from tagwise.core.blend.reasons import Reason
from tagwise.core.items.answers import suggestions
from tagwise.core.items.limits import ItemLimits, allowed_rows, fitting, limits_for
from tagwise.core.items.queries import ItemAnswer, ItemSuggestion, SimilarQuery
from tagwise.core.items.ranking import BOARD_ROWS, ItemRanker
from tagwise.core.items.titles import own_titles_of, titles_of
from tagwise.core.library.documents import document_of, with_item_words
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import Ragged, bounds_of, row_of
from tagwise.core.library.tally import COUNT, unpacked
from tagwise.core.model.granularity import GRANULARITIES
from tagwise.core.numeric.arrays import Floats, Ints, Longs, Sparse, position_of, span_of, value_of
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.numeric.selection import best

PredictTags = Callable[[int, int, Ints], tuple[Ints, Floats]]
"""From a user, an item and its words to likely tags and their scores."""

MAX_OWN_POSTS = 10_000
_COLUMNS = "tags", "savers", "words"
_WEIGHTS = np.array([0.55, 0.3, 0.15], np.float32)
_REASONS: tuple[Reason, ...] = (
    {"kind": "tags", "text": "Has similar tags"},
    {"kind": "saved_together", "text": "Saved by the same people"},
    {"kind": "words", "text": "Has similar words"},
)
_MOST_TAGS, _LEADING_TAGS, _LATEST_SAVERS, _POSTS_A_SAVER = 200, 12, 32, 48
_UNKNOWN_RARITY = 3


class _Target(NamedTuple):
    """The item that others are compared with."""

    tags: Board
    """Its unit tag vector, heaviest first."""
    stems: Ints
    rarity: Floats


@inlined
def _cosine(target: _Target, counts: Longs, own: Ints) -> float:
    """With the vector of a tally of tags, and of one more post's."""
    product, length = 0.0, 1e-20
    for at in range(len(counts) + len(own)):
        tag, uses = (counts[at] >> 32, counts[at] & COUNT) if at < len(counts) else (np.int64(own[at - len(counts)]), 1)
        weight = uses * value_of(target.rarity, int(tag), _UNKNOWN_RARITY)
        product, length = product + weight * lookup(target.tags, int(tag)).weight, length + weight * weight
    return product / np.sqrt(length)  # type: ignore[no-any-return]


@inlined
def _overlap(stems: Ints, words: Ints, more: Ints) -> float:
    shared = 0
    for part in words, more:
        for word in part:
            shared += position_of(stems, word >> 2) >= 0
    return min(1.0, shared / (np.sqrt(len(stems) * (len(words) + len(more))) + 1))


@kernel
def _compare_own(
    board: Board, own: Ints, posts: PostColumns, target: _Target, post_words: Ragged, item_words: Ragged
) -> None:
    nothing = np.zeros(0, np.int64)
    for post in own:
        item = entry(board, posts.item[post])
        item.tags = _cosine(target, nothing, row_of(posts.tags, post))
        item.words = _overlap(target.stems, row_of(post_words, post), row_of(item_words, posts.item[post]))


@kernel
def _co_saved(board: Board, on_item: Ints, posts: PostColumns, timelines: Ragged, together: Sparse, item: int) -> None:
    """The share of the item's latest savers who lately saved each other item, and the model's links."""
    savers = on_item[-_LATEST_SAVERS:]
    for saver in savers:
        start, end = bounds_of(timelines.spans, posts.user[saver])
        left = _POSTS_A_SAVER
        while left and end > start:
            end -= 1
            if not posts.private[timelines.data[end]]:
                entry(board, posts.item[timelines.data[end]]).savers += 0.5 / (len(savers) + 2)
                left -= 1
    start, end = span_of(together.indptr, item if len(on_item) else -1)
    for at in range(start, end):
        entry(board, together.keys[at]).savers += 0.5 * together.weights[at] / together.weights[start]


@kernel
def _compare_public(board: Board, target: _Target, item_tags: Ragged, item_words: Ragged) -> None:
    nothing = target.stems[:0]
    for row in used_rows(board):
        board.rows[row].tags = _cosine(target, row_of(item_tags, board.keys[row]), nothing)
        board.rows[row].words = _overlap(target.stems, row_of(item_words, board.keys[row]), nothing)


def _target(ranker: ItemRanker, user: int, item: int, words: Ints, predict: PredictTags) -> _Target:
    """From the item's public posts and the asker's own. An item with no tags is described by its predicted ones."""
    library, rarity, own = ranker.library, ranker.model.tags.rarity, ranker.library.user_posts[user]
    post = int(own[library.posts.item[own] == item].max(initial=-1))
    words, own_tags = with_item_words(library.posts.words[post], words), library.posts.tags[post]
    tags, uses = unpacked(library.item_tags[item])
    tags, weights = np.append(tags, own_tags), np.append(uses / uses.max(initial=1), np.ones(len(own_tags)))
    if not len(tags) and len(words):
        tags, weights = predict(user, item, words)
    weights = weights * np.append(rarity, _UNKNOWN_RARITY)[np.minimum(tags, len(rarity))]
    top = np.argsort(-weights, kind="stable")[:_MOST_TAGS]
    board = ranker.scratch.board("target", len(library.lexicon.skeleton), _MOST_TAGS, ["weight"])
    clear(board)
    enter(board, tags[top])
    np.add.at(vector := board.rows["weight"], board.slot[tags[top]], weights[top])
    vector /= np.linalg.norm(vector) + 1e-20
    return _Target(board, np.unique(words >> 2), rarity)


def _among_own(ranker: ItemRanker, board: Board, user: int, target: _Target, limits: ItemLimits) -> Ints:
    """The rows that may be offered."""
    library, own = ranker.library, ranker.library.user_posts[user][-MAX_OWN_POSTS:]
    items = library.posts.item[own]
    own = own[fitting(items, library, limits, own) & ~np.isin(items, limits.barred) & ~library.catalogue.hidden[items]]
    _compare_own(board, own, library.columns, target, library.posts.words.rows, library.catalogue.words.rows)
    return np.arange(FIRST_ROW, board.keys[0], dtype=np.int32)


def _among_public(ranker: ItemRanker, board: Board, user: int, item: int, target: _Target, limits: ItemLimits) -> Ints:
    """The rows that may be offered."""
    library, by_tag = ranker.library, ranker.model.items_by_tag
    _co_saved(board, library.item_posts[item], library.columns, library.user_posts.rows, ranker.model.together, item)
    for tag in candidates(target.tags)[:_LEADING_TAGS].tolist():
        if tag < len(by_tag.indptr) - 1:
            enter(board, by_tag.keys[by_tag.indptr[tag] : by_tag.indptr[tag + 1]])
    _compare_public(board, target, library.item_tags.rows, library.catalogue.words.rows)
    return (FIRST_ROW + np.flatnonzero(allowed_rows(board, library, user, limits))).astype(np.int32)


def _rank(ranker: ItemRanker, user: int, query: SimilarQuery, limits: ItemLimits, predict: PredictTags) -> Ranked:
    item, words = document_of(ranker.library, query.item, None, None)
    target = _target(ranker, user, item, words, predict)
    board = ranker.scratch.board("similar", len(ranker.library.catalogue.listed), BOARD_ROWS, _COLUMNS)
    clear(board)
    if query.own_only:
        rows = _among_own(ranker, board, user, target, limits)
    else:
        rows = _among_public(ranker, board, user, item, target, limits)
    items, parts = board.keys[rows], values_of(board)[rows] * _WEIGHTS
    scores = parts.sum(1)
    top = best(np.where(scores > 0, scores, -1), items, query.offset + query.n)[query.offset :]
    return Ranked(items[top], scores[top], lambda: [_REASONS[kind] for kind in parts[top].argmax(1).tolist()])


def similar_items(ranker: ItemRanker, query: SimilarQuery, predict: PredictTags) -> ItemAnswer:
    library = ranker.library
    user = -1 if query.user is None else library.users.find(query.user)
    found: list[ItemSuggestion] = []
    if (limits := limits_for(library, user, query.only, library.items.known([query.item]))) is not None:
        ranked = _rank(ranker, user, query, limits, predict)
        own = library.user_posts[user if query.own_only else -1]
        titles = own_titles_of(library, ranked.keys, own) if len(own) else titles_of(library, ranked.keys)
        found = suggestions(library, ranked, titles)
    level = ranker.model.level_of(library.tag_count(user))
    return {"items": found, "granularity": GRANULARITIES[level], "model": ranker.model.number}
