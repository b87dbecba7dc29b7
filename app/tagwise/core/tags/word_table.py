"""What public posts teach about words: which tags go with each, and a linear classifier over those pairs."""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.library import Library
from tagwise.core.library.pool import Ragged, row_of
from tagwise.core.model.checking import IdLimits, check_lengths, check_order, check_sparse
from tagwise.core.model.relabelling import Relabelling
from tagwise.core.model.tables import Table, TrainingData
from tagwise.core.numeric.arrays import Array, Floats, Ints, Sparse, offsets
from tagwise.core.numeric.compiling import bulk_kernel
from tagwise.core.numeric.matrices import column_counts, scaled, top_product
from tagwise.core.text.words import MAX_WORDS, TEXT, completed

MAX_POSTS, MAX_KNOWN_WORDS = 200_000, 60_000
TAGS_A_WORD = 48
_VISITS = 100_000
_RATE = 0.6


class WordTable(NamedTuple):
    words: Ints
    """Rising word hashes. The other fields have a row for each."""
    rarity: Floats
    indptr: Ints
    tags: Ints
    share: Floats
    """The share of the word's posts that carry the tag."""
    weight: Floats

    @classmethod
    def empty(cls) -> "WordTable":
        indptr, keys, weights = Sparse.empty()
        return cls(keys, weights, indptr, keys, weights, weights)

    def check(self, limits: IdLimits) -> None:
        check_order(self.words, "the words")
        check_sparse(Sparse(self.indptr, self.tags, self.share), limits.tags, "the words' tags")
        check_lengths("the words", self.words, self.rarity, self.indptr[1:])
        check_lengths("the words' tags", self.tags, self.weight)

    def relabelled(self, relabelling: Relabelling) -> "WordTable":
        shares, strongest = relabelling.keys(Sparse(self.indptr, self.tags, self.share))
        return WordTable(self.words, self.rarity, *shares, self.weight[strongest])


@bulk_kernel
def _documents(posts: Ints, items: Ints, post_words: Ragged, item_words: Ragged) -> tuple[Ints, Ints]:
    size = 0
    for at, post in enumerate(posts):
        size += len(row_of(post_words, post)) + len(row_of(item_words, items[at]))
    lengths, words, size = np.zeros(len(posts), np.int32), np.empty(size + MAX_WORDS, np.int32), 0
    for at, post in enumerate(posts):
        lengths[at] = completed(row_of(post_words, post), row_of(item_words, items[at]), words[size:])
        size += lengths[at]
    return lengths, words[:size]


@bulk_kernel
def _fit_softmax(documents: Sparse, labels: Sparse, pairs: Sparse, bias: Floats, order: Array) -> Floats:
    """AdaGrad on a softmax over the tags that a post's words reach, from the tags' own frequency as a start."""
    weight, squares = np.zeros(len(pairs.keys), np.float32), np.full(len(pairs.keys), 2e-3, np.float32)
    score, slot, reached = np.zeros(len(bias), np.float32), np.zeros(len(bias), np.int32), np.empty(len(bias), np.int32)
    for post in order:
        size = 0
        for at in range(documents.indptr[post], documents.indptr[post + 1]):
            for pair in range(pairs.indptr[documents.keys[at]], pairs.indptr[documents.keys[at] + 1]):
                tag = pairs.keys[pair]
                if slot[tag] == 0:
                    slot[tag], reached[size], score[tag] = 1, tag, bias[tag]
                    size += 1
                score[tag] += documents.weights[at] * weight[pair]
        total, wanted = 1e-9, 0
        for at in range(size):
            score[reached[at]] = np.exp(min(score[reached[at]], 30))
            total += score[reached[at]]
        for at in range(labels.indptr[post], labels.indptr[post + 1]):
            wanted += slot[labels.keys[at]]
        for at in range(size):
            score[reached[at]] *= wanted / total
            slot[reached[at]] = 0
        for at in range(labels.indptr[post], labels.indptr[post + 1]):
            score[labels.keys[at]] -= 1
        for at in range(documents.indptr[post], documents.indptr[post + 1]):
            for pair in range(pairs.indptr[documents.keys[at]], pairs.indptr[documents.keys[at] + 1]):
                slope = score[pairs.keys[pair]] * documents.weights[at]
                squares[pair] += slope * slope
                weight[pair] -= np.float32(_RATE) * slope / np.sqrt(squares[pair])
    return weight


def _word_matrix(library: Library, public: Corpus) -> tuple[Ints, Any, Any]:
    """The commonest words, the latest posts that have some by those words, and those posts' tags."""
    tagged = np.flatnonzero(np.diff(public.tags.indptr))[-MAX_POSTS:]
    rows = library.posts.words.rows, library.catalogue.words.rows
    lengths, words = _documents(public.post[tagged], public.item[tagged], *rows)
    distinct, column = np.unique(words >> 2, return_inverse=True)
    counts = np.where(words & 3 == TEXT, 1, 2).astype(np.float32)
    matrix = sp.csr_matrix((counts, column, offsets(lengths)), shape=(len(lengths), len(distinct)))
    matrix.sum_duplicates()
    known = np.sort(np.argsort(-column_counts(matrix), kind="stable")[:MAX_KNOWN_WORDS])
    matrix = matrix[:, known]
    worded = np.diff(matrix.indptr) > 0
    return distinct[known], matrix[worded], public.tags[tagged[worded]]


def _learn(data: TrainingData) -> WordTable:
    library, seed, run = data.library, data.seed, data.run
    words, counts, labels = _word_matrix(library, data.heard)
    if not len(words):
        return WordTable.empty()
    posts_with, uses = column_counts(counts), column_counts(labels)
    rarity = np.log(1 + counts.shape[0] / posts_with).astype(np.float32)
    # Damping common tags leaves room in each word's list for the tags that it really tells of.
    damping = np.maximum(uses, 1) ** 0.4
    pairs = top_product(
        counts.sign().T, scaled(labels, columns=1 / damping), TAGS_A_WORD, run, codes=library.lexicon.tags.codes
    )
    shares = scaled(pairs, 1 / (posts_with + 1), damping)
    counts.data = 1 + np.log(counts.data)
    documents = scaled(counts, columns=rarity)
    documents = scaled(documents, 1 / np.sqrt(np.add.reduceat(documents.data**2, documents.indptr[:-1])))
    passes, random = int(np.clip(_VISITS // len(labels.indptr), 1, 3)), np.random.default_rng(seed)
    order = np.concatenate([random.permutation(labels.shape[0]) for _ in range(passes)])
    bias = (0.5 * np.log(np.maximum(uses, 1))).astype(np.float32)
    weight = _fit_softmax(Sparse.of(documents), Sparse.of(labels), Sparse.of(pairs), bias, order)
    return WordTable(words.astype(np.int32), rarity, *Sparse.of(shares), weight)


WORDS = Table("words", WordTable, _learn)
