"""A user's tags that say nothing of what a page is about, such as one that an import put on everything."""

import re

import numpy as np
import scipy.sparse as sp

from tagwise.core.library.library import Library
from tagwise.core.library.pool import Pool, row_of
from tagwise.core.library.tally import unpacked
from tagwise.core.numeric.arrays import Array, Doubles, Flags, Ints, offsets

LEAST_POSTS = 10
NEARLY_ALL = 0.9
COMMON = 0.3
"""A rarer tag that does not depend on the words is seldom likely enough to be proposed."""
NAMED = 0.2
"""A tag that so many of its pages name is about them."""
BY_CHANCE = 1.35
LEAST_DATES = 40
_LATEST_POSTS = 5000
_WORKFLOW = re.compile(
    r"\W*(imported\b.*|import[-_ :]?\d.*|(via|from)[-_ :/].+|to[-_ ]?(read|watch|do)|read[-_ ]?(it[-_ ]?)?later|unread"
    r"|starred|favou?rites?|archived|inbox|unsorted|unfiled|uncategori[sz]ed|untagged|no[-_ ]?tags?|ifttt"
    r"|(other |mobile )?bookmarks([-_ ]?(bar|menu|toolbar))?|\d{4}-\d\d(-\d\d)?)"
)


def _incidence(pool: Pool, rows: Ints, shift: int) -> sp.csr_matrix:
    lengths, keys = pool.take(rows)
    return sp.csr_matrix((np.ones(len(keys)), keys >> shift, offsets(lengths)), shape=(len(rows), 2**31 - 1))


def _dependence(has_words: sp.csr_matrix, has_tag: Flags) -> float:
    """Pearson's χ² for each degree of freedom, over the words of five or more posts. By chance it is about 1."""
    posts_with: Doubles = np.asarray(has_words.sum(0)).ravel()
    share, tested = has_tag.mean(), (posts_with >= 5) & (posts_with < len(has_tag))
    if not tested.any():
        return np.inf
    excess = (has_words.T @ has_tag - posts_with * share)[tested]
    variance = (posts_with * share * (1 - share) * (1 - posts_with / len(has_tag)))[tested]
    return float((excess**2 / variance).mean())


def _words_by_post(library: Library, posts: Ints) -> tuple[Array, sp.csr_matrix]:
    """The stems that occur, and whether each post or its item has each."""
    library.posts.words.cover(int(posts.max()) + 1)
    own = _incidence(library.posts.words, posts, 2)
    of_items = _incidence(library.catalogue.words, library.posts.item[posts], 2)
    rows = np.concatenate([np.repeat(np.arange(len(posts)), np.diff(part.indptr)) for part in (own, of_items)])
    stems, columns = np.unique(np.concatenate((own.indices, of_items.indices)), return_inverse=True)
    return stems, sp.csr_matrix((np.ones(len(rows)), (rows, columns)), shape=(len(posts), len(stems))).sign()


def _covers_a_period(has_tag: Flags, times: Doubles, tag_counts: Ints) -> bool:
    """Whether a tag is beside others on every post of a long time. A folder's posts are together only if undated."""
    places = np.flatnonzero(has_tag)
    if len(np.unique(times[places])) < LEAST_DATES:
        return False
    return bool(len(places) >= 0.95 * (places[-1] - places[0] + 1) and (tag_counts[places] > 1).mean() > 0.5)


def contentless_tags(library: Library, user: int) -> list[str]:
    """Those on nearly all the user's posts, those that fall on posts whatever their words, and marks like `toread`."""
    own, posts = unpacked(library.vocabulary.user_tags[user])[0], library.user_posts[user]
    if not len(own):
        return []
    posts = posts[library.posts.tags.lengths()[posts] > 0][-_LATEST_POSTS:]
    lengths, keys = library.posts.tags.take(posts)
    stems, has_words = _words_by_post(library, posts)
    owners, shares = np.repeat(np.arange(len(posts)), lengths), np.bincount(keys, minlength=own[-1] + 1) / len(posts)
    found = []
    for tag, name in zip(own.tolist(), library.lexicon.tags.many(own), strict=True):
        marks = bool(_WORKFLOW.fullmatch(name))
        common = len(posts) >= LEAST_POSTS and shares[tag] >= COMMON
        if not (marks or common or shares[tag] * len(posts) >= LEAST_DATES):
            continue
        has_tag = np.zeros(len(posts), np.bool_)
        has_tag[owners[keys == tag]] = True
        if (
            marks
            or _covers_a_period(has_tag, library.posts.time[posts], lengths)
            or (common and (shares[tag] >= NEARLY_ALL or _dependence(has_words, has_tag) < BY_CHANCE))
        ):
            naming = has_words[has_tag][:, np.isin(stems, row_of(library.lexicon.phrases.words, tag) >> 2)]
            if (naming.getnnz(1) > 0).sum() <= NAMED * has_tag.sum():
                found.append(name)
    return found
