"""Taggings by which one account would decide a filter for everybody."""

import numpy as np

from tagwise.core.library.library import Library
from tagwise.core.library.pool import Ragged, bounds_of, holds, row_of
from tagwise.core.library.tally import count_of, rows_with
from tagwise.core.numeric.arrays import NO_IDS, Flags, Ints
from tagwise.core.numeric.compiling import kernel

LEAST_FLOOD = 20


@kernel
def _alone_on(posts: Ints, items: Ints, post_tags: Ragged, item_tags: Ragged, savers: Ints, tag: int) -> Flags:
    alone = np.zeros(len(posts), np.bool_)
    for at, post in enumerate(posts):
        start, end = bounds_of(post_tags.spans, post)
        if savers[items[at]] > 1 and holds(post_tags.data, start, end, tag):
            alone[at] = count_of(row_of(item_tags, items[at]), tag) == 1
    return alone


def overruled_items(library: Library, tag: int) -> Ints:
    """The items that others saved too, and that have a tag only from an account far past its allowance. Rising.

    A tag that nobody else uses is never overruled: whoever names it means that account's taggings.
    """
    vocabulary, posts = library.vocabulary, library.posts
    lead = vocabulary.voices.lead
    if not lead.runner_up[tag] or vocabulary.public[tag] - vocabulary.heard[tag] < LEAST_FLOOD:
        return NO_IDS
    users = rows_with(vocabulary.user_tags, tag)
    theirs = library.tagged.user_posts[users.item(vocabulary.public_uses(users, tag).argmax())]
    theirs = theirs[~posts.private[theirs]]
    items = posts.item[theirs]
    return np.unique(items[_alone_on(theirs, items, posts.tags.rows, library.item_tags.rows, library.savers, tag)])
