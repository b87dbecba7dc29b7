"""Tags that the title, text or address names, for less where the user has often passed the same words over."""

import numpy as np

from tagwise.core.blend.board import Board, common, entry, used_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.library.phrases import LEAF, LETTERS, PHRASE_WORDS, WHOLE, Phrases
from tagwise.core.library.pool import Ragged, bounds_of, row_of
from tagwise.core.library.tally import count_of
from tagwise.core.numeric.arrays import Array, Flags, Ints, Longs
from tagwise.core.numeric.compiling import fixed_kernel, inlined
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_words import Overlap, letters_of_page, number_of, overlap_of
from tagwise.core.text.quoting import quoted_name
from tagwise.core.text.spelling import ALONE, BEGINS, IN_TEXT, POINT, spelled
from tagwise.core.text.words import ADDRESS, TEXT, TITLE, mix

LATEST_POSTS = 40
"""So many of the latest posts with a tag's words show whether the words bring the tag."""
_LONGEST_NAME = 32


@inlined
def _note(board: Board, key: int, place: int) -> None:
    tag = entry(board, key)
    if place == TEXT:
        tag.named_in_text += 1 / (1 + 3 * tag.named_in_text)
    elif place == TITLE:
        tag.named_in_title = 1
    else:
        tag.named_in_address = 1


@fixed_kernel
def _by_words(board: Board, words: Ints, phrases: Phrases, visible: Flags, own: Longs) -> None:
    """Look up each short run of words among the names of the tags that the user may see."""
    spans, tags = phrases.buckets
    for first in range(len(words)):
        code = 0
        for last in range(first, min(first + PHRASE_WORDS, len(words))):
            if words[last] & 3 != words[first] & 3:
                break
            code = mix(code, words[last] >> 2)
            start, end = bounds_of(spans, code % phrases.bucket_count)
            for position in range(start, end):
                tag = tags[position]
                named = phrases.codes[tag, WHOLE] == code or phrases.codes[tag, LEAF] == code
                if named and (visible[tag] or count_of(own, tag)):
                    _note(board, tag, words[first] & 3)
    common(board).words = len(words)


@fixed_kernel
def _by_letters(board: Board, letters: Ints, phrases: Phrases, visible: Flags, own: Longs) -> None:
    """Look up each run of letters that is spaced otherwise than a tag's name, or is of a script without spaces."""
    (spans, tags), place = phrases.buckets, TITLE
    for first in range(len(letters)):
        place = TEXT if letters[first] & IN_TEXT else ADDRESS if letters[first] & POINT == 0 else place
        code = words = 0
        for last in range(first, min(first + _LONGEST_NAME, len(letters)) if letters[first] & BEGINS else 0):
            letter, words, size = letters[last] & POINT, words + (letters[last] & BEGINS > 0), last - first + 1
            if letter == 0 or (words > PHRASE_WORDS and not letters[last] & ALONE):
                break
            former, code = code, mix(code, letter)
            if last + 1 < len(letters) and not letters[last + 1] & BEGINS and letters[last + 1] & POINT:
                continue
            wanted, alone = spelled(code, former, letter, size), letters[last] & ALONE > 0
            start, end = bounds_of(spans, wanted % phrases.bucket_count)
            for position in range(start, end):
                tag = tags[position]
                if phrases.codes[tag, LETTERS] == wanted and (visible[tag] or count_of(own, tag)):
                    parts = phrases.words.spans[tag, 1] - phrases.words.spans[tag, 0]
                    if alone or (size > 3 and words + parts > 2):
                        _note(board, tag, place)


@fixed_kernel
def _weigh(board: Board, overlap: Overlap, tag_words: Ragged, post_tags: Ragged) -> None:
    """`name_taken` is the share that has the tag of the latest posts with its words, and of one more without it."""
    for row in used_rows(board):
        tag, key, wanted = board.rows[row], board.keys[row], 0
        if tag.named_in_title + tag.named_in_address + tag.named_in_text == 0:
            continue
        for word in row_of(tag_words, key):
            number = number_of(overlap.stems, word)
            if number >= 0:
                wanted |= 1 << number
        seen = taken = 0
        for at in range(len(overlap.shared) if wanted else 0):
            if overlap.shared[at] & wanted == wanted:
                start, end = bounds_of(post_tags.spans, overlap.posts[at])
                for position in range(start, end):
                    taken += post_tags.data[position] == key
                seen += 1
                if seen == LATEST_POSTS:
                    break
        trust = np.float32(min(2 * (taken + 1) / (seen + 2), 1))
        tag.named_in_title *= trust
        tag.named_in_address *= trust
        tag.named_in_text *= trust
        tag.name_taken = taken / (seen + 1)


def _gather(context: TagContext, board: Board) -> None:
    library, case = context.library, context.case
    phrases, visible = library.lexicon.phrases, (library.vocabulary.visible, context.own_tags)
    if context.searches_words:
        overlap = context.once(overlap_of)
        _by_words(board, overlap.words, phrases, *visible)
        _by_letters(board, context.once(letters_of_page), phrases, *visible)
        _weigh(board, overlap, phrases.words, context.posts.tags)
    elif len(case.words):
        _by_words(board, case.words, phrases, *visible)


def _quote(context: TagContext, tags: Ints, _: Array) -> list[str | None]:
    found = [quoted_name(context.case.page, name) for name in context.library.lexicon.tags.many(tags)]
    return [quote and f"The {quote.place} says “{quote.words}”" for quote in found]


MENTIONED = Explanation("mentioned", "Named in the title, text or address", _quote)
SIGNAL = Signal(
    [
        Column("named_in_title", 2, 0.6, MENTIONED),
        Column("named_in_address", 2, 0.3, MENTIONED),
        Column("named_in_text", 2, 0.15, MENTIONED),
        Column("name_taken", 4, 0.3, MENTIONED),
        Column("words", 1),
    ],
    gather=_gather,
)
