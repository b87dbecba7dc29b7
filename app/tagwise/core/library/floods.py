"""Taggings by which one account would decide a filter for everybody, or have a say on every subject."""

import numpy as np

from tagwise.core.library.library import Library, PostColumns
from tagwise.core.library.pool import Ragged, bounds_of, holds
from tagwise.core.library.tally import count_in, rows_with
from tagwise.core.library.voices import Lead
from tagwise.core.numeric.arrays import NO_IDS, Flags, Ints
from tagwise.core.numeric.compiling import kernel

LEAST_FLOOD = 20


@kernel
def _alone_on(posts: Ints, items: Ints, post_tags: Ragged, item_tags: Ragged, savers: Ints, tag: int) -> Flags:
    alone = np.zeros(len(posts), np.bool_)
    for at, post in enumerate(posts):
        start, end = bounds_of(post_tags.spans, post)
        if savers[items[at]] > 1 and holds(post_tags.data, start, end, tag):
            alone[at] = count_in(item_tags, items[at], tag) == 1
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


@kernel
def _unflooded(posts: Ints, columns: PostColumns, uses: tuple[Ints, Ints], lead: Lead, own: tuple[Ragged, ...]) -> Ints:
    (spans, tags), (public, heard) = columns.tags, uses
    kept, size = np.empty(len(posts), np.int32), 0
    for post in posts:
        (start, end), user, floods = bounds_of(spans, post), columns.user[post], False
        for at in range(start, end):
            tag = tags[at]
            if public[tag] - heard[tag] >= LEAST_FLOOD:
                floods |= count_in(own[0], user, tag) - count_in(own[1], user, tag) == lead.largest[tag]
        kept[size] = post
        size += not floods
    return kept[:size]


def unflooded(library: Library, posts: Ints) -> Ints:
    """Public posts, less those with a tag that their account floods."""
    vocabulary, voices = library.vocabulary, library.vocabulary.voices
    own = vocabulary.user_tags.rows, vocabulary.private_tags.rows
    return _unflooded(posts, library.columns, (voices.public, voices.heard), voices.lead, own)


def within_allowance(library: Library, latest: Ints) -> Ints:
    """Public posts, the latest first, less those past an account's allowance of all taggings."""
    loudest, allowance = library.vocabulary.voices.loudest()
    if loudest < 0:
        return latest
    theirs = np.flatnonzero(library.posts.user[latest] == loudest)
    return np.delete(latest, theirs[library.posts.tags.take(latest[theirs])[0].cumsum() > allowance])
