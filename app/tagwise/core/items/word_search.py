"""How much of a query's words each of some texts holds. A word that few of the texts have counts for more."""

import numpy as np

from tagwise.core.items.word_sets import WordSet, add_word, new_word_set, slot_of
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.numeric.arrays import Floats, Ints
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.text.words import MAX_WORDS, TITLE


@inlined
def _by_place(word: int) -> float:
    return 1.0 if word & 3 == TITLE else 0.5


@kernel
def _hits(
    query: WordSet, items: Ints, posts: Ints, texts: tuple[Ragged, Ragged], depth: int
) -> tuple[Ints, Floats, Floats]:
    """For each query word in each text, the text's position above the word's slot, and the weight of its place there.
    And each text's length."""
    hits, places, size = np.empty(1024, np.int32), np.empty(1024, np.float32), 0
    last_in, lengths = np.full(len(query.stems), -1, np.int32), np.zeros(len(items), np.float32)
    for at in range(len(items)):
        if size + 2 * depth > len(hits):
            hits, places = np.concatenate((hits, hits)), np.concatenate((places, places))
        for part in range(2):
            start, end = bounds_of(texts[part].spans, items[at] if part else posts[at])
            for word in texts[part].data[start : min(end, start + depth)]:
                slot = slot_of(query, word)
                lengths[at] += _by_place(word) ** 2
                if query.stems[slot] >= 0 and last_in[slot] != at:
                    hits[size], places[size], last_in[slot], size = (
                        at * len(last_in) + slot,
                        _by_place(word),
                        at,
                        size + 1,
                    )
    return hits[:size], places[:size], lengths


@kernel
def shared_words(words: Ints, items: Ints, posts: Ints, texts: tuple[Ragged, Ragged], depth: int) -> Floats:
    """From 0 to 1 for each item, by the first `depth` words of a post on it and of its entry, which `texts` holds.

    It is the weighted share of the query's words that the text has, and less for a text that is much the longer.
    """
    query = new_word_set()
    for word in words[: 2 * MAX_WORDS]:
        if query.weights[slot_of(query, word)] == 0:
            add_word(query, word, _by_place(word))
    hits, places, lengths = _hits(query, items, posts, texts, depth)
    slots, length = len(query.stems), np.dot(query.weights, query.weights)
    holders, shares = np.zeros(slots, np.float32), np.zeros(len(items), np.float32)
    for hit in hits:
        holders[hit % slots] += 1
    total = 1e-20
    for slot in range(slots):
        if query.stems[slot] >= 0:
            query.weights[slot] *= np.log(1 + len(items) / (holders[slot] + 1))
            total += query.weights[slot]
    for at, hit in enumerate(hits):
        shares[hit // slots] += places[at] * query.weights[hit % slots] / total
    for at in range(len(shares)):
        if shares[at] and lengths[at] > length:
            shares[at] *= (length / lengths[at]) ** 0.15
    return shares
