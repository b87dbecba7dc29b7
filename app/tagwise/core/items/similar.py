"""Items like a given one or like a draft: among everyone's public posts, or within one user's own library."""

from collections.abc import Callable

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, clear, enter, values_of
from tagwise.core.blend.ranked import Ranked
from tagwise.core.blend.reasons import Reason
from tagwise.core.items import likeness
from tagwise.core.items.answers import suggestions
from tagwise.core.items.likeness import UNKNOWN_RARITY, Target
from tagwise.core.items.limits import ItemLimits, allowed_rows, fitting, limits_for, shared_tags
from tagwise.core.items.naming import own_addresses
from tagwise.core.items.newcomers import tagged_like
from tagwise.core.items.queries import ItemAnswer, ItemSuggestion, SimilarQuery
from tagwise.core.items.ranking import ItemRanker
from tagwise.core.items.titles import own_titles_of, titles_of
from tagwise.core.library.documents import document_of, with_item_words
from tagwise.core.library.meanings import known_vector
from tagwise.core.library.tally import unpacked
from tagwise.core.model.granularity import GRANULARITIES
from tagwise.core.numeric.arrays import NO_WEIGHTS, Floats, Ints
from tagwise.core.numeric.selection import best_by_code

PredictTags = Callable[[int, int, Ints], tuple[Ints, Floats]]
"""From a user, an item and its words to likely tags and their scores."""

MAX_OWN_POSTS = 20_000
_REASONS: tuple[Reason, ...] = (
    {"kind": "tags", "text": "Has similar tags"},
    {"kind": "saved_together", "text": "Saved by the same people"},
    {"kind": "words", "text": "Has similar words"},
    {"kind": "meaning", "text": "Close in meaning"},
)
_BY_CROWD = np.array([0.55, 0.3, 0.15, 0], np.float32)
_BY_TEXT = np.array([0.2, 0.05, 0.25, 0.5], np.float32)
"""The weights of the columns for a target that many have saved, and for one that nobody has."""
_MOST_TAGS, _FEW_SAVERS, _PREDICTED = 200, 3, 0.5


def _tag_vector(ranker: ItemRanker, tags: Ints, weights: Floats) -> Board:
    library, rarity = ranker.library, ranker.model.tags.rarity
    weights = weights.astype(np.float32) * (rarity.take(tags, mode="clip") if len(rarity) else UNKNOWN_RARITY)
    top = best_by_code(weights, tags, library.lexicon.tags.codes, _MOST_TAGS)
    board = ranker.scratch.board("target", len(library.lexicon.skeleton), _MOST_TAGS, ["weight"])
    clear(board)
    enter(board, tags[top])
    np.add.at(vector := board.rows["weight"], board.slot[tags[top]], weights[top])
    vector /= np.linalg.norm(vector) + 1e-20
    return board


def _target(ranker: ItemRanker, user: int, query: SimilarQuery, predict: PredictTags) -> tuple[Target, Floats]:
    """From the request, the item's public posts and the asker's own, with the weights that suit it.

    A target with no tags is described by its predicted ones, which count for less.
    """
    library, own = ranker.library, ranker.library.user_posts[user]
    item, words = document_of(library, query.item, query.title, query.text)
    post = int(own[library.posts.item[own] == item].max(initial=-1))
    words, named = with_item_words(library.posts.words[post], words), library.lexicon.known(query.tags)
    if len(on_item := library.item_posts[item]):
        words = with_item_words(words, library.posts.words[on_item.item(0)])
    named = named[shared_tags(library, named) | np.isin(named, unpacked(library.vocabulary.user_tags[user])[0])]
    tags, uses = unpacked(library.item_tags[item])
    given = np.concatenate((named, library.posts.tags[post], library.catalogue.tags[item]))
    tags, weights = np.append(tags, given), np.append(uses / uses.max(initial=1), np.ones(len(given)))
    mix = _BY_CROWD + (_BY_TEXT - _BY_CROWD) / max(1, len(on_item))
    if not len(tags):
        tags, weights = predict(user, item, words) if len(words) else (tags, NO_WEIGHTS)
        mix[0] *= _PREDICTED
    vector = known_vector(library, user, item) if query.vector is None else query.vector
    return Target(item, _tag_vector(ranker, tags, weights), words, vector), mix


def _among_own(ranker: ItemRanker, board: Board, user: int, target: Target, limits: ItemLimits) -> Ints:
    """The rows that may be offered."""
    library, own = ranker.library, ranker.library.user_posts[user][-MAX_OWN_POSTS:]
    items = library.posts.item[own]
    own = own[fitting(items, library, limits, own) & ~np.isin(items, limits.barred) & ~library.catalogue.hidden[items]]
    likeness.compare_own(board, library, ranker.model, target, own)
    return np.arange(FIRST_ROW, board.keys[0], dtype=np.int32)


def _among_public(ranker: ItemRanker, board: Board, user: int, target: Target, limits: ItemLimits) -> Ints:
    """The rows that may be offered. The author of a draft is told of their own earlier items too."""
    library = ranker.library
    if limits.only is not None:
        enter(board, limits.only)
    elif len(library.item_posts[target.item]) <= _FEW_SAVERS:
        likeness.search_texts(board, library, target)
    enter(board, tagged_like(ranker.present(np.inf).newcomers, target.tags))
    likeness.compare_public(board, library, ranker.model, target)
    return (FIRST_ROW + np.flatnonzero(allowed_rows(board, library, user, limits))).astype(np.int32)


def rank_similar(
    ranker: ItemRanker, user: int, query: SimilarQuery, limits: ItemLimits, predict: PredictTags
) -> Ranked:
    target, mix = _target(ranker, user, query, predict)
    board = ranker.scratch.board("similar", len(ranker.library.catalogue.listed), MAX_OWN_POSTS, likeness.COLUMNS)
    clear(board)
    if query.own_only:
        rows = _among_own(ranker, board, user, target, limits)
    else:
        rows = _among_public(ranker, board, -1 if query.item is None else user, target, limits)
    items, parts = board.keys[rows], values_of(board)[rows] * mix
    scores, codes = parts.sum(1), ranker.library.items.codes
    top = best_by_code(np.where(scores > 0, scores, -1), items, codes, query.offset + query.n)[query.offset :]
    return Ranked(items[top], scores[top], lambda: [_REASONS[kind] for kind in parts[top].argmax(1).tolist()])


def similar_items(ranker: ItemRanker, query: SimilarQuery, predict: PredictTags) -> ItemAnswer:
    library = ranker.library
    user = -1 if query.user is None else library.users.find(query.user)
    itself = library.items.known([] if query.item is None else [query.item])
    found: list[ItemSuggestion] = []
    if (limits := limits_for(library, user, query.only, itself)) is not None:
        ranked = rank_similar(ranker, user, query, limits, predict)
        if query.own_only:
            own = library.user_posts[user]
            own = own[np.isin(library.posts.item[own], ranked.keys)]
            found = suggestions(
                own_addresses(library, ranked.keys, own), own_titles_of(library, ranked.keys, own), ranked
            )
        else:
            found = suggestions(library.items.many(ranked.keys), titles_of(library, ranked.keys), ranked)
    level = ranker.model.level_of(library.tag_count(user))
    return {"items": found, "granularity": GRANULARITIES[level], "model": ranker.model.number}
