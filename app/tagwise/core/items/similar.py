"""Items like a given one: among everyone's public posts, or within one user's own library."""

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, clear, enter, row_for
from tagwise.core.blend.reasons import Reason
from tagwise.core.items.answers import limits_for, suggestions
from tagwise.core.items.queries import ItemAnswer, ItemSuggestion, SimilarQuery
from tagwise.core.items.ranking import ItemLimits, allowed_rows, fitting
from tagwise.core.items.titles import own_titles_of, titles_of
from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import Ragged, bounds_of, row_of
from tagwise.core.library.tally import COUNT, unpacked
from tagwise.core.model.granularity import GRANULARITIES
from tagwise.core.numeric.arrays import Floats, Ints, Longs, Sparse, position_of, span_of, value_of
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.numeric.selection import best
from tagwise.core.ranker import Ranker
from tagwise.core.tags.answers import case_for
from tagwise.core.tags.cases import TagCase, with_item_words
from tagwise.core.tags.queries import TagQuery

MAX_OWN_POSTS = 10_000
_TAGS, _SAVERS, _WORDS = range(3)
_WEIGHTS = np.array([0.55, 0.3, 0.15], np.float32)
_REASONS: tuple[Reason, ...] = (
    {"kind": "tags", "text": "Has similar tags"},
    {"kind": "saved_together", "text": "Saved by the same people"},
    {"kind": "words", "text": "Has similar words"},
)
_LEADING_TAGS, _LATEST_SAVERS, _POSTS_A_SAVER = 12, 32, 48


@inlined
def _cosine(wanted: Board, counts: Longs, own: Ints, rarity: Floats) -> float:
    product, length = 0.0, 1e-20
    for at in range(len(counts) + len(own)):
        tag, uses = (counts[at] >> 32, counts[at] & COUNT) if at < len(counts) else (np.int64(own[at - len(counts)]), 1)
        weight = uses * value_of(rarity, int(tag), 3)
        product, length = product + weight * wanted.values[wanted.slot[tag], 0], length + weight * weight
    return product / np.sqrt(length)  # type: ignore[no-any-return]


@inlined
def _overlap(stems: Ints, words: Ints, more: Ints) -> float:
    shared = 0
    for part in words, more:
        for word in part:
            shared += position_of(stems, word >> 2) >= 0
    return min(1.0, shared / (np.sqrt(len(stems) * (len(words) + len(more))) + 1))


@kernel
def _among_own(
    own: Ints, posts: PostColumns, wanted: Board, stems: Ints, post_words: Ragged, item_words: Ragged, rarity: Floats
) -> Floats:
    evidence, nothing = np.zeros((len(own), 3), np.float32), np.zeros(0, np.int64)
    for at, post in enumerate(own):
        evidence[at, _TAGS] = _cosine(wanted, nothing, row_of(posts.tags, post), rarity)
        evidence[at, _WORDS] = _overlap(stems, row_of(post_words, post), row_of(item_words, posts.item[post]))
    return evidence


@kernel
def _co_saved(board: Board, on_item: Ints, posts: PostColumns, timelines: Ragged, together: Sparse, item: int) -> None:
    """The share of the item's latest savers who lately saved each other item, and the model's links."""
    slot, keys, values = board
    savers = on_item[-_LATEST_SAVERS:]
    for saver in savers:
        start, end = bounds_of(timelines.spans, posts.user[saver])
        left = _POSTS_A_SAVER
        while left and end > start:
            end -= 1
            if not posts.private[timelines.data[end]]:
                values[row_for(slot, keys, posts.item[timelines.data[end]]), _SAVERS] += 0.5 / (len(savers) + 2)
                left -= 1
    start, end = span_of(together.indptr, item if len(on_item) else -1)
    for at in range(start, end):
        values[row_for(slot, keys, together.keys[at]), _SAVERS] += 0.5 * together.weights[at] / together.weights[start]


@kernel
def _among_public(
    board: Board, wanted: Board, stems: Ints, item_tags: Ragged, item_words: Ragged, rarity: Floats
) -> None:
    _, keys, values = board
    for row in range(FIRST_ROW, keys[0]):
        values[row, _TAGS] = _cosine(wanted, row_of(item_tags, keys[row]), stems[:0], rarity)
        values[row, _WORDS] = _overlap(stems, row_of(item_words, keys[row]), stems[:0])


def _describe(ranker: Ranker, case: TagCase, own_tags: Ints, wanted: Board) -> Ints:
    """Put the item's unit tag vector on a board, from predicted tags where it has none. Returns its leading tags."""
    tags, uses = unpacked(ranker.library.item_tags[case.item])
    weights = uses / uses.max(initial=1)
    tags, weights = np.append(tags, own_tags), np.append(weights, np.ones(len(own_tags)))
    if not len(tags) and len(case.words):
        tags, weights = ranker.rank_tags(case, 5)
    rarity = ranker.model.tags.rarity
    weights = weights * np.append(rarity, 3)[np.minimum(tags, len(rarity))]
    top = np.argsort(-weights, kind="stable")[:200]
    clear(wanted)
    enter(wanted, tags[top])
    np.add.at(wanted.values[:, 0], wanted.slot[tags[top]], weights[top])
    wanted.values[:, 0] /= np.linalg.norm(wanted.values[:, 0]) + 1e-20
    return tags[top[:_LEADING_TAGS]]


def _candidates(
    ranker: Ranker, user: int, query: SimilarQuery, case: TagCase, limits: ItemLimits
) -> tuple[Ints, Floats]:
    library, model, wanted = ranker.library, ranker.model, ranker.item_scene(-1).tag_board
    own, item_words = library.user_posts[user], library.catalogue.words.rows
    post = int(own[library.posts.item[own] == case.item].max(initial=-1))
    case = case._replace(words=with_item_words(library.posts.words[post], case.words))
    leading, stems = _describe(ranker, case, library.posts.tags[post], wanted), np.unique(case.words >> 2)
    if query.own_only:
        own = own[-MAX_OWN_POSTS:]
        items = library.posts.item[own]
        own = own[
            fitting(items, library, limits, own) & ~np.isin(items, limits.barred) & ~library.catalogue.hidden[items]
        ]
        rows = library.posts.words.rows, item_words
        return library.posts.item[own], _among_own(own, library.columns, wanted, stems, *rows, model.tags.rarity)
    board, by_tag = ranker.item_board, model.items_by_tag
    clear(board)
    _co_saved(board, library.item_posts[case.item], library.columns, library.user_posts.rows, model.together, case.item)
    for tag in leading[leading < len(by_tag.indptr) - 1].tolist():
        enter(board, by_tag.keys[by_tag.indptr[tag] : by_tag.indptr[tag + 1]])
    _among_public(board, wanted, stems, library.item_tags.rows, item_words, model.tags.rarity)
    rows_kept = FIRST_ROW + np.flatnonzero(allowed_rows(board, library, user, limits))
    return board.keys[rows_kept], board.values[rows_kept, :3]


def similar_items(ranker: Ranker, query: SimilarQuery) -> ItemAnswer:
    library = ranker.library
    user = -1 if query.user is None else library.users.find(query.user)
    case = case_for(library, user, TagQuery("", np.inf, query.item))
    found: list[ItemSuggestion] = []
    if (limits := limits_for(library, user, query.only, library.items.known([query.item]))) is not None:
        items, evidence = _candidates(ranker, user, query, case, limits)
        scores = evidence @ _WEIGHTS
        top = best(np.where(scores > 0, scores, -1), items, query.offset + query.n)[query.offset :]
        reasons = [_REASONS[kind] for kind in (evidence[top] * _WEIGHTS).argmax(1).tolist()]
        own = library.user_posts[user if query.own_only else -1]
        titles = own_titles_of(library, items[top], own) if len(own) else titles_of(library, items[top])
        found = suggestions(library, items[top], titles, scores[top], reasons)
    level = ranker.model.level_of(library.tag_count(user))
    return {"items": found, "granularity": GRANULARITIES[level], "model": ranker.model.number}
