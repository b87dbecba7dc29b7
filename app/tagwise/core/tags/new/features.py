"""What speaks for each phrase of a page as a new tag."""

import math
from typing import NamedTuple

import numpy as np

from tagwise.core.library.library import PostColumns
from tagwise.core.library.phrases import Phrases
from tagwise.core.library.pool import Ragged, row_of
from tagwise.core.library.tally import count_of
from tagwise.core.numeric.arrays import Flags, Floats, Ints, Longs
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.nearby.by_words import Overlap, number_of, overlap_of
from tagwise.core.tags.nearby.candidates import candidates_of, sample_of
from tagwise.core.tags.new.phrases import Phrase, phrases_of
from tagwise.core.tags.new.style import Style, is_plural, style_of
from tagwise.core.text.embeddings import NO_VECTOR, Vector
from tagwise.core.text.passages import Page, tag_page
from tagwise.core.text.spelling import spelling_codes
from tagwise.core.text.words import mix, split_names

LATEST_POSTS = 40
_STYLE_POSTS = 64


class NewTag(NamedTuple):
    tag: str
    words: str
    """As the page has them."""
    part: str
    features: Floats
    vector: Vector = NO_VECTOR

    @property
    def page(self) -> Page:
        """What its vector is made from."""
        return tag_page(self.words.lower())


class Proposals(NamedTuple):
    phrases: list[Phrase]
    features: Floats
    """A row for each phrase."""
    style: Style


@kernel
def _habits(
    posts: PostColumns, latest: Ints, own: Longs, public: Ints, tag_words: Ragged, of_posts: Ragged, of_items: Ragged
) -> tuple[float, float, float, float]:
    """Of the latest posts' tags that were used nowhere else: how many a post has, how many of those were in its words,
    and how many of these had several words. Last, how many tags a post has. Each starts from a usual figure.
    """
    new = named = several = tags = 0
    for post in latest:
        for tag in row_of(posts.tags, post):
            tags += 1
            if count_of(own, tag) <= 1 and public[tag] <= (not posts.private[post]):
                parts, found = row_of(tag_words, tag), 0
                for part in parts:
                    has = False
                    for words in row_of(of_posts, post), row_of(of_items, posts.item[post]):
                        for word in words:
                            has |= word >> 2 == part >> 2
                    found += has
                new, named = new + 1, named + (found == len(parts))
                several += found == len(parts) and found > 1
    size = len(latest) + 3
    return (new + 4.5) / size, (named + 2) / size, (several + 0.5) / (named + 3), (tags + 9) / size


@kernel
def _looked_up(
    lengths: Ints, words: Ints, spelled: Ints, overlap: Overlap, phrases: Phrases, visible: Flags, own: Longs
) -> tuple[Flags, Ints, Ints, Ints]:
    """For each phrase: whether it may be new, and how many posts had all its words, its commonest and its rarest."""
    fresh = lengths > 0
    together, most, least = np.zeros_like(lengths), np.zeros_like(lengths), np.full_like(lengths, 2**30)
    holders, start = np.full(len(overlap.stems.codes), -1, np.int32), 0
    for at, length in enumerate(lengths):
        code = wanted = 0
        for word in words[start : start + length]:
            code, number = mix(code, word >> 2), number_of(overlap.stems, word)
            fresh[at] &= number >= 0
            if number >= 0:
                wanted |= 1 << number
                if holders[number] < 0:
                    holders[number] = _with_all(overlap.shared, 1 << number)
                most[at], least[at] = max(most[at], holders[number]), min(least[at], holders[number])
        start += length
        for name in code, int(np.int64(spelled[at])):
            for tag in row_of(phrases.buckets, name % phrases.bucket_count):
                for way in range(3):
                    fresh[at] &= phrases.codes[tag, way] != name or not (visible[tag] or count_of(own, tag))
        together[at] = _with_all(overlap.shared, wanted) if fresh[at] and length > 1 else least[at]
    return fresh, together, most, least


@kernel
def _with_all(shared: Longs, wanted: int) -> int:
    count = 0
    for at in range(len(shared)):
        count += shared[at] & wanted == wanted
    return count


def _style(context: TagContext) -> Style:
    """The user's own, or the site's for someone who has hardly tagged."""
    own = context.once(candidates_of).own
    posts = own if len(own) >= 3 else context.once(sample_of)
    tags = np.unique(context.library.posts.tags.take(posts[:_STYLE_POSTS])[1])
    return style_of(sorted(context.library.vocabulary.spell_many(tags, context.case.user)))


def _look(phrase: Phrase, style: Style) -> list[float]:
    words, last = phrase.words, phrase.words[-1].lower()
    letters = "".join(words)
    return [
        phrase.in_title > 0,
        math.log1p(phrase.in_title + phrase.in_text),
        phrase.in_text > 0,
        phrase.in_path > 0,
        phrase.in_site > 0,
        phrase.place == 0,
        math.log1p(phrase.place),
        phrase.in_byline,
        phrase.opens,
        phrase.closes,
        phrase.heads,
        phrase.hyphenated,
        phrase.stands_out,
        phrase.lower,
        len(words) == 2,
        len(words) == 3,
        math.log(len(letters) / len(words)),
        all(word[0].isupper() for word in words),
        letters.isupper(),
        any(not word[1:].islower() and not word.isupper() and word.isalpha() and word.isascii() for word in words),
        any(map(str.isdigit, letters)),
        letters[0] >= "\u3040",
        is_plural(last),
        is_plural(last) * math.log(style.plurals),
        words[0].lower().endswith("ing"),
        last.endswith("ing"),
        last.endswith(("ed", "ly", "ble", "ful", "ive", "est", "al")),
    ]


def proposals_for(context: TagContext) -> Proposals:
    """The page's phrases that are no form of a tag that the user may see."""
    library, style = context.library, _style(context)
    phrases = phrases_of(context.case.page) if len(context.case.words) else []
    if not phrases:
        return Proposals([], np.zeros((0, 0), np.float32), style)
    overlap, index = context.once(overlap_of), library.lexicon.phrases
    names, visible = [" ".join(phrase.words) for phrase in phrases], (library.vocabulary.visible, context.own_tags)
    fresh, *counts = _looked_up(*split_names(names), spelling_codes(names), overlap, index, *visible)
    rows = index.words, library.posts.words.rows, library.catalogue.words.rows
    habits = _habits(
        context.posts, context.once(sample_of)[:LATEST_POSTS], context.own_tags, library.vocabulary.public, *rows
    )
    kept = [phrase for phrase, is_fresh in zip(phrases, fresh.tolist(), strict=True) if is_fresh]
    titled = sum(len(phrase.words) == 1 and phrase.in_title > 0 for phrase in kept)
    named = sum(len(phrase.words) == 1 and phrase.in_title > 0 for phrase in phrases) - titled
    sizes = 1 + len(overlap.posts), 1 + len(kept), 1 + titled, 1 + named
    if not kept:
        return Proposals([], np.zeros((0, 0), np.float32), style)
    shared = np.log([*habits, style.phrases, *sizes, math.e])
    looks, held = np.array([_look(phrase, style) for phrase in kept]), np.log1p(np.array(counts).T[fresh])
    # Several words are likely only from someone who writes such tags, and as a whole run that has been seen before.
    several = np.array([[len(phrase.words) > 1] for phrase in kept])
    whole = np.array([[phrase.opens and phrase.closes] for phrase in kept])
    of_several = several * np.column_stack((whole, held[:, 0], np.tile(shared[[2, 4]], (len(kept), 1))))
    columns = looks, held, held[:, :1] > 0, whole, of_several, np.tile(shared, (len(kept), 1))
    return Proposals(kept, np.hstack(columns, dtype=np.float32), style)
