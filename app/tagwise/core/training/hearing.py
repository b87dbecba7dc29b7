"""The taggings from which shared tables are learned: the public ones, with no account past its allowance."""

from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.corpus import Corpus
from tagwise.core.library.voices import lead_of, least_allowance, total_allowance
from tagwise.core.numeric.arrays import Flags, Ints
from tagwise.core.numeric.compiling import bulk_kernel


def _within_total(public: Corpus, least: int) -> Corpus:
    """Of the account with the most taggings, only as many of the latest posts as its allowance holds."""
    lengths = np.diff(public.tags.indptr)
    totals = np.append(np.bincount(public.user, lengths), [0, 0])
    allowance = total_allowance(int(np.partition(totals, -2)[-2]), least)
    if totals.max() <= allowance:
        return public
    leading = public.user == totals.argmax()
    return public.where(~leading | (np.cumsum((lengths * leading)[::-1])[::-1] <= allowance))


@bulk_kernel
def _kept(indptr: Ints, tags: Ints, user: Ints, leader: Ints, excess: Ints) -> Flags:
    """Whether each tagging counts. The oldest make up the excess of a tag's leading account."""
    kept = np.ones(len(tags), np.bool_)
    for post in range(len(user)):
        for at in range(indptr[post], indptr[post + 1]):
            if excess[tags[at]] and leader[tags[at]] == user[post]:
                excess[tags[at]] -= 1
                kept[at] = False
    return kept


def _within_each_tag(public: Corpus, least: int) -> Corpus:
    uses, tags = public.user_tags, public.tags
    lead, leader = lead_of(uses), np.zeros(public.tag_limit, np.int32)
    leading = np.flatnonzero(uses.data == lead.largest[uses.indices])
    leader[uses.indices[leading]] = uses.indptr.searchsorted(leading, "right") - 1
    kept = _kept(tags.indptr, tags.indices, public.user, leader, lead.excess(least).astype(np.int32))
    thinned = sp.csr_matrix((kept.astype(np.float32), tags.indices.copy(), tags.indptr.copy()), tags.shape)
    thinned.eliminate_zeros()
    return replace(public, tags=thinned).tagged


def heard_of(corpus: Corpus) -> Corpus:
    public = corpus.tagged.public
    least = least_allowance(int(np.count_nonzero(np.bincount(public.user))))
    return _within_each_tag(_within_total(public, least), least)
