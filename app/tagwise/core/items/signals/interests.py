"""Items that carry the user's tags: all of them, the latest, and those that their rules lead to from the latest."""

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, clear, row_for
from tagwise.core.blend.signals import Column, Describing, Gathering
from tagwise.core.items.taste import ItemScene
from tagwise.core.library.history import History
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.prefetching import expect_rows, expect_weights
from tagwise.core.model.rulebook import Rulebook, rules_for
from tagwise.core.numeric.arrays import Floats, Ints, Sparse, span_of, value_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.numeric.selection import best

TAG_COLUMNS = 5
OWN, LATEST, EXPANDED, CROWDS, CROWDS_LATEST = range(TAG_COLUMNS)
_LEADING_TAGS = 8


@kernel
def _profile(tags: Board, taste: History, post_tags: Ragged, profiles: Sparse, rarity: Floats) -> Ints:
    """Put the taste's tags on their board, and return the rows of the heaviest of the latest."""
    expect_rows(post_tags, taste.posts)
    expect_weights(profiles, taste.items[:64])
    clear(tags)
    slot, keys, values = tags
    for tag in taste.tags:
        values[row_for(slot, keys, tag), OWN : LATEST + 1] += 3
    fresh = 1.0
    for post in taste.posts:
        start, end = bounds_of(post_tags.spans, post)
        for at in range(start, end):
            row = row_for(slot, keys, post_tags.data[at])
            values[row, OWN] += 1
            values[row, LATEST] += fresh
        fresh *= 0.85
    fresh = 1.0
    for item in taste.items[:64]:
        start, end = span_of(profiles.indptr, item)
        for at in range(start, end):
            row = row_for(slot, keys, profiles.keys[at])
            values[row, CROWDS] += profiles.weights[at]
            values[row, CROWDS_LATEST] += profiles.weights[at] * fresh
        fresh *= 0.75
    for row in range(FIRST_ROW, keys[0]):
        values[row, OWN] *= value_of(rarity, keys[row], 1)
        values[row, LATEST] *= value_of(rarity, keys[row], 1)
    return leading(tags, LATEST)


@kernel
def leading(tags: Board, column: int) -> Ints:
    """The rows of the heaviest tags in a column."""
    weights = np.full(tags.keys[0], -1, np.float32)
    for row in range(FIRST_ROW, len(weights)):
        if tags.values[row, column] > 0:
            weights[row] = tags.values[row, column]
    return best(weights, tags.keys, _LEADING_TAGS)


@kernel
def _expand(tags: Board, cues: Ints, book: Rulebook, scope: int) -> None:
    """Fire rules from the latest tags. A tag that fires one is struck out, so coarser rules take only the rest."""
    slot, keys, values = tags
    for at, cue in enumerate(cues):
        start, end = rules_for(book.scopes, book.antecedents, book.starts, scope, keys[cue], -1, -1) if cue else (0, 0)
        for rule in range(start, end):
            values[row_for(slot, keys, book.consequent[rule]), EXPANDED] += values[cue, LATEST] * book.confidence[rule]
            cues[at] = 0


@kernel
def _propose(board: Board, tags: Board, by_tag: Sparse, column: int) -> None:
    slot, keys, values = board
    for source in range(TAG_COLUMNS):
        length = 1e-20
        for row in range(FIRST_ROW, tags.keys[0]):
            length += tags.values[row, source] ** 2
        for row in range(FIRST_ROW, tags.keys[0]):
            tags.values[row, source] /= np.sqrt(length)
    for source in LATEST, EXPANDED, CROWDS_LATEST:
        for row in leading(tags, source):
            start, end = span_of(by_tag.indptr, tags.keys[row])
            for at in range(start, end):
                values[row_for(slot, keys, by_tag.keys[at]), column] += tags.values[row, source] * by_tag.weights[at]


@kernel
def _match(items: Ints, evidence: Floats, tags: Board, profiles: Sparse, column: int) -> None:
    slot, _, values = tags
    expect_weights(profiles, items)
    for at, item in enumerate(items):
        start, end = span_of(profiles.indptr, item)
        for position in range(start, end):
            row = slot[profiles.keys[position]] if profiles.keys[position] < len(slot) else 0
            for source in range(TAG_COLUMNS if row else 0):
                evidence[at, column + source] += profiles.weights[position] * values[row, source]


def _gather(scene: ItemScene, board: Board, column: int) -> None:
    tags, model, standing = scene.tag_board, scene.model, scene.standing
    cues = _profile(tags, scene.taste, scene.posts.tags, model.profiles, model.tags.rarity)
    for level in range(standing.level, -1, -1):
        _expand(tags, cues, model.rulebooks[level], standing.scopes[level])
    _propose(board, tags, model.items_by_tag, column)


def _describe(scene: ItemScene, items: Ints, evidence: Floats, column: int) -> None:
    _match(items, evidence, scene.tag_board, scene.model.profiles, column)


interests = Gathering(_gather, [Column("typical", 3, 0.06, "tags")])
tag_match = Describing(
    _describe,
    [
        Column("own_tags", 10, 0.1, "tags"),
        Column("latest_tags", 10, 0.6, "tags"),
        Column("expanded_tags", 10, 0.05, "rule"),
        Column("crowd_tags", 10, 0.1, "tags"),
        Column("crowd_tags_latest", 10, 0.6, "tags"),
    ],
)
