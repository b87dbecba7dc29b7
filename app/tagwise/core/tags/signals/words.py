"""The tags that go with the post's words in public posts: by their shares, and by a linear classifier."""

import numpy as np

from tagwise.core.blend.board import Board, entry, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.numeric.arrays import (
    Array,
    Floats,
    Ints,
    position_of,
)
from tagwise.core.numeric.compiling import fixed_kernel, inlined, kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_words import Documents, documents_of, post_has
from tagwise.core.tags.nearby.members import members_of
from tagwise.core.tags.word_table import WORDS, WordTable
from tagwise.core.text.quoting import quoted_word
from tagwise.core.text.words import TEXT

_UNKNOWN_RARITY = 5.0


@kernel
def _tf_idf(words: Ints, table: WordTable) -> tuple[Ints, Floats]:
    """The table's rows for the distinct words that it knows, and their part of the post's unit vector.

    The text counts half. An unknown word counts as a typical one, so one known word among strange ones tells little.
    """
    rows, weights, size, unknown = np.empty(len(words), np.int32), np.zeros(len(words), np.float32), 0, 0.0
    for word in words:
        rows[size] = position_of(table.words, word >> 2)
        if rows[size] >= 0:
            first = 0
            while rows[first] != rows[size]:
                first += 1
            weights[first] += 1 if word & 3 == TEXT else 2
            size += first == size
        else:
            unknown += 1 if word & 3 == TEXT else (1 + np.log(2)) ** 2
    squares = unknown * _UNKNOWN_RARITY**2
    for at in range(size):
        weights[at] = (1 + np.log(weights[at])) * table.rarity[rows[at]]
        squares += weights[at] ** 2
    for at in range(size):
        weights[at] /= np.sqrt(squares)
    return rows[:size], weights[:size]


@inlined
def _softmax(board: Board, public: Ints, known: float) -> None:
    """Share `known` among the tags that a word reached, by the classifier's sums, with their use as the prior."""
    total = 1e-9
    for row in used_rows(board):
        tag = board.rows[row]
        if tag.word_best:
            tag.word_classifier = np.exp(min(tag.word_classifier, 30)) * np.sqrt(public[board.keys[row]])
            total += tag.word_classifier
    for row in used_rows(board):
        board.rows[row].word_classifier *= known / total


@fixed_kernel
def _classify(board: Board, words: Ints, table: WordTable, public: Ints) -> None:
    rows, weights = _tf_idf(words, table)
    known = 0.0
    for at, row in enumerate(rows):
        known += weights[at] ** 2
        for pair in range(table.indptr[row], table.indptr[row + 1]):
            tag = entry(board, table.tags[pair])
            tag.word_share += weights[at] ** 2 * table.share[pair]
            tag.word_best = max(tag.word_best, table.share[pair])
            tag.word_classifier += weights[at] * table.weight[pair]
    _softmax(board, public, known)


def _gather(context: TagContext, board: Board) -> None:
    if len(context.case.words):
        _classify(board, context.case.words, context.model[WORDS], context.library.vocabulary.heard)


@kernel
def _best_words(tags: Ints, words: Ints, table: WordTable) -> Ints:
    """For each tag, the stem that speaks most for it, or -1."""
    rows, weights = _tf_idf(words, table)
    found, most = np.full(len(tags), -1, np.int32), np.zeros(len(tags), np.float32)
    for number, row in enumerate(rows):
        for pair in range(table.indptr[row], table.indptr[row + 1]):
            for at, tag in enumerate(tags):
                if table.tags[pair] == tag and weights[number] * table.share[pair] > most[at]:
                    found[at], most[at] = table.words[row], weights[number] * table.share[pair]
    return found


@kernel
def _still_shown(stems: Ints, members: Array, sizes: Ints, documents: Documents) -> Ints:
    """Only the stems that a live post with their tag has. The table may have the others from withdrawn posts."""
    for at, stem in enumerate(stems):
        shown = False
        for post in members[at, : sizes[at]]:
            shown |= post_has(documents, post, stem << 2)
        stems[at] = stem if shown else -1
    return stems


def _name_word(context: TagContext, tags: Ints, _: Array) -> list[str | None]:
    stems = _best_words(tags, context.case.words, context.model[WORDS])
    codes = _still_shown(stems, *members_of(context, tags), documents_of(context)).tolist()
    words = {code: quoted_word(context.case.page, code) for code in set(codes)}
    return [words[code] and f"Goes with “{words[code]}” on this site" for code in codes]


WITH_WORDS = Explanation("words", "Goes with words in the title, text or address", _name_word)
SIGNAL = Signal(
    [
        Column("word_share", 50, 0.3, WITH_WORDS),
        Column("word_best", 10, 0.02, WITH_WORDS),
        Column("word_classifier", 100, 0.8, WITH_WORDS),
    ],
    gather=_gather,
    learns=WORDS,
)
