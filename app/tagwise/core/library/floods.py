"""Taggings by which one account would decide a filter for everybody, or have a say on every subject."""

import numpy as np

from tagwise.core.library.library import Library, PostColumns
from tagwise.core.library.pool import Ragged, bounds_of, holds, row_of
from tagwise.core.library.tally import count_of, rows_with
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


@kernel
def _heard(
    latest: Ints,
    posts: PostColumns,
    uses: tuple[Ints, Ints],
    lead: Lead,
    own: tuple[Ragged, Ragged],
    loudest: int,
    left: int,
) -> Ints:
    (spans, tags), (public, heard) = posts.tags, uses
    kept, size = np.empty(len(latest), np.int32), 0
    for post in latest:
        (start, end), user, floods = bounds_of(spans, post), posts.user[post], False
        for at in range(start, end):
            tag = tags[at]
            if public[tag] - heard[tag] >= LEAST_FLOOD:
                floods |= count_of(row_of(own[0], user), tag) - count_of(row_of(own[1], user), tag) == lead.largest[tag]
        if user == loudest:
            left -= end - start
        kept[size] = post
        size += not floods and (user != loudest or left >= 0)
    return kept[:size]


def heard_posts(library: Library, latest: Ints) -> Ints:
    """Public posts, the latest first, less those past an account's allowance of all taggings or with a tag it floods.

    Limiting an account to a few of each request's neighbours is not enough, since it could be near every request.
    """
    vocabulary, voices = library.vocabulary, library.vocabulary.voices
    own = vocabulary.user_tags.rows, vocabulary.private_tags.rows
    return _heard(latest, library.columns, (voices.public, voices.heard), voices.lead, own, *voices.loudest())
