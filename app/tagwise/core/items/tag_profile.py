"""The user's interests as five unit vectors of tags, which signals compare with items' profiles."""

import numpy as np

from tagwise.core.blend.board import Board, clear, entry, top_rows, used_rows
from tagwise.core.items.context import ItemContext
from tagwise.core.items.newcomers import unlearned_rows
from tagwise.core.library.history import History
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.prefetching import expect_rows, expect_weights
from tagwise.core.model.rulebook import Rulebook, rules_for
from tagwise.core.numeric.arrays import Floats, Ints, Longs, Sparse, span_of, value_of
from tagwise.core.numeric.compiling import fixed_kernel

LEADING_TAGS = 8
_MOST_TAGS, _PROFILED_ITEMS = 2048, 64
_VECTORS = (
    "own",  # the tags of the user's latest posts, by their rarity
    "own_lately",
    "expanded",  # where the user's rules lead from the heaviest of those
    "crowd",  # the profiles of the user's items
    "crowd_lately",
)


@fixed_kernel
def _add_own(profile: Board, history: History, post_tags: Ragged, rarity: Floats) -> None:
    """A tag that the request names counts as three posts."""
    for key in history.tags:
        entry(profile, key).own += 3
        entry(profile, key).own_lately += 3
    fresh = 1.0
    expect_rows(post_tags, history.posts)
    for post in history.posts:
        start, end = bounds_of(post_tags.spans, post)
        for at in range(start, end):
            tag = entry(profile, post_tags.data[at])
            tag.own += 1
            tag.own_lately += fresh
        fresh *= 0.85
    for row in used_rows(profile):
        profile.rows[row].own *= value_of(rarity, profile.keys[row], 1)
        profile.rows[row].own_lately *= value_of(rarity, profile.keys[row], 1)


@fixed_kernel
def _add_crowd(profile: Board, items: Ints, profiles: Sparse) -> None:
    fresh = 1.0
    expect_weights(profiles, items)
    for item in items:
        start, end = span_of(profiles.indptr, item)
        for at in range(start, end):
            tag = entry(profile, profiles.keys[at])
            tag.crowd += profiles.weights[at]
            tag.crowd_lately += profiles.weights[at] * fresh
        fresh *= 0.75


@fixed_kernel
def _expand(profile: Board, books: tuple[Rulebook, ...], scopes: tuple[int, ...], level: int, codes: Longs) -> None:
    """Each leading tag fires its rules at the finest granularity that has some."""
    for cue in top_rows(profile.keys, profile.rows["own_lately"], codes, LEADING_TAGS):
        for each in range(level, -1, -1):
            book = books[each]
            start, end = rules_for(book, scopes[each], profile.keys[cue], -1, -1)
            for rule in range(start, end):
                entry(profile, book.consequent[rule]).expanded += profile.rows[cue].own_lately * book.confidence[rule]
            if end > start:
                break


@fixed_kernel
def _normalise(profile: Board) -> None:
    rows = profile.rows
    for vector in rows["own"], rows["own_lately"], rows["expanded"], rows["crowd"], rows["crowd_lately"]:
        squares = 1e-20
        for row in used_rows(profile):
            squares += vector[row] ** 2
        for row in used_rows(profile):
            vector[row] /= np.sqrt(squares)


def profile_board(context: ItemContext) -> Board:
    """The profile as `build_profile` last left it."""
    return context.scratch.board("profile", len(context.library.lexicon.skeleton), _MOST_TAGS, _VECTORS)


def build_profile(context: ItemContext) -> Board:
    profile, model, standing = profile_board(context), context.model, context.standing
    clear(profile)
    _add_own(profile, context.history, context.posts.tags, model.tags.rarity)
    _add_crowd(profile, context.history.items[:_PROFILED_ITEMS], model.profiles)
    if len(context.newcomers.unlearned):
        rows = unlearned_rows(context.newcomers.rows, context.history.items[:_PROFILED_ITEMS])
        _add_crowd(profile, rows, context.newcomers.profiles)
    _expand(profile, model.rulebooks, standing.scopes, standing.level, context.library.lexicon.tags.codes)
    _normalise(profile)
    return profile
