"""What the title, text and address say: tags that they name, and tags that go with their words in public posts."""

import numpy as np

from tagwise.core.blend.board import FIRST_ROW, Board, row_for
from tagwise.core.blend.signals import Column, Describing, Gathering
from tagwise.core.library.lexicon import BUCKETS, PHRASE_WORDS, Phrases
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.tally import count_of
from tagwise.core.numeric.arrays import Floats, Ints, Longs, position_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.cases import TagScene
from tagwise.core.tags.signals.focus import FOCUS
from tagwise.core.tags.wordtable import WordTable
from tagwise.core.text.words import TEXT, mix


@kernel
def _named(board: Board, words: Ints, phrases: Phrases, public: Ints, own: Longs, column: int) -> None:
    slot, keys, values = board
    spans, tags = phrases.buckets
    for first in range(len(words)):
        code = 0
        for last in range(first, min(first + PHRASE_WORDS, len(words))):
            code = mix(code, words[last] >> 2)
            start, end = bounds_of(spans, code % BUCKETS)
            for position in range(start, end):
                tag = tags[position]
                if phrases.code[tag] == code and (public[tag] or count_of(own, tag)):
                    row = row_for(slot, keys, tag)
                    if words[first] & 3 == TEXT:
                        values[row, column + 1] += 1 / (1 + 3 * values[row, column + 1])
                    else:
                        values[row, column] = 1
    values[-1, column + 2] = len(words)


@kernel
def _associated(board: Board, words: Ints, table: WordTable, public: Ints, column: int) -> None:
    slot, keys, values = board
    rows, strengths = np.empty(len(words), np.int32), np.zeros(len(words), np.float32)
    size = 0
    for word in words:
        rows[size] = position_of(table.words, word >> 2)
        if rows[size] >= 0:
            at = 0
            while rows[at] != rows[size]:
                at += 1
            strengths[at] += 1 if word & 3 == TEXT else 2
            size += at == size
    length = 0.0
    for at in range(size):
        strengths[at] = (1 + np.log(strengths[at])) * table.rarity[rows[at]]
        length += strengths[at] ** 2
    for at in range(size):
        strength = strengths[at] / np.sqrt(length)
        for pair in range(table.indptr[rows[at]], table.indptr[rows[at] + 1]):
            row = row_for(slot, keys, table.tags[pair])
            values[row, column] += strength * strength * table.share[pair]
            values[row, column + 1] = max(values[row, column + 1], table.share[pair])
            values[row, column + 2] += strength * table.weight[pair]
    total = 1e-9
    for row in range(FIRST_ROW, keys[0]):
        if values[row, column + 1]:
            values[row, column + 2] = np.exp(min(values[row, column + 2], 30)) * np.sqrt(public[keys[row]])
            total += values[row, column + 2]
    values[1, column + 2] = 0
    for row in range(FIRST_ROW, keys[0]):
        values[row, column + 2] /= total
        values[row, FOCUS] += values[row, column + 2]


@kernel
def _covered(tags: Ints, evidence: Floats, words: Ints, tag_words: Ragged, column: int) -> None:
    spans, stems = tag_words
    for at, tag in enumerate(tags):
        start, end = bounds_of(spans, tag)
        for position in range(start, end):
            anywhere = prominent = False
            for word in words:
                same = word >> 2 == stems[position] >> 2
                anywhere |= same
                prominent |= same & (word & 3 != TEXT)
            evidence[at, column] += prominent / (end - start)
            evidence[at, column + 1] += anywhere / (end - start)
        evidence[at, column + 2] = end - start


def _gather(scene: TagScene, board: Board, column: int) -> None:
    words, vocabulary = scene.case.words, scene.library.vocabulary
    if len(words):
        _associated(board, words, scene.model.words, vocabulary.public, column)
        _named(board, words, scene.library.lexicon.phrases, vocabulary.public, scene.own_tags, column + 3)


def _describe(scene: TagScene, tags: Ints, evidence: Floats, column: int) -> None:
    _covered(tags, evidence, scene.case.words, scene.library.lexicon.phrases.words, column)


wording = Gathering(
    _gather,
    [
        Column("word_share", 50, 0.3, "words"),
        Column("word_best", 10, 0.02, "words"),
        Column("word_classifier", 100, 0.8, "words"),
        Column("named_in_title", 2, 0.4, "mentioned"),
        Column("named_in_text", 2, 0.08, "mentioned"),
        Column("words", 1),
    ],
)
partly_named = Describing(
    _describe, [Column("part_in_title", 2, 0.05, "words"), Column("part_anywhere", 2, 0, "words"), Column("parts", 1)]
)
