"""What an item is called: its catalogue title, else the title that most of its first savers gave it in public."""

import numpy as np

from tagwise.core.library.library import Library
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.numeric.arrays import Ints
from tagwise.core.numeric.compiling import fixed_kernel, inlined, kernel

_VOTERS = 8
_SEARCHED = 256


@inlined
def _same_title(titles: Ragged, post: int, other: int) -> bool:
    (start, end), (first, last) = bounds_of(titles.spans, post), bounds_of(titles.spans, other)
    differing = (end - start) ^ (last - first)
    for at in range(0 if differing else end - start):
        differing |= titles.data[np.uint32(start + at)] ^ titles.data[np.uint32(first + at)]
    return differing == 0


@inlined
def _commonest(titles: Ragged, voters: Ints, size: int) -> int:
    """Of equally common titles, the one that was stored first. A post's date is its author's to choose."""
    chosen, most = -1, 0
    for at in range(size):
        votes = 1
        for other in range(size):
            votes += other != at and _same_title(titles, voters[at], voters[other])
        if (votes, -voters[at]) > (most, -chosen):
            chosen, most = voters[at], votes
        if 2 * most > size:
            break
    return chosen


@fixed_kernel
def _titled_posts(items: Ints, savers: Ragged, titles: Ragged) -> Ints:
    found, voters = np.empty(len(items), np.int32), np.empty(_VOTERS, np.int32)
    for at, item in enumerate(items):
        (start, end), size = bounds_of(savers.spans, item), 0
        for position in range(start, min(end, start + _SEARCHED) if len(titles.data) else 0):
            first, last = bounds_of(titles.spans, savers.data[position])
            voters[size] = savers.data[position]
            size += last > first
            if size == _VOTERS:
                break
        found[at] = _commonest(titles, voters, size)
    return found


def titles_of(library: Library, items: Ints) -> list[str]:
    """The empty string where there is none that everyone may see."""
    titles = library.catalogue.titles.many(items)
    if all(titles):
        return titles
    posted = library.posts.titles
    others = posted.many(_titled_posts(items, library.item_posts.rows, posted.pool.rows))
    return [title or other for title, other in zip(titles, others, strict=True)]


@kernel
def _posts_on(items: Ints, posts: Ints, item_of: Ints) -> Ints:
    found = np.full(len(items), -1, np.int32)
    for post in posts:
        for at, item in enumerate(items):
            found[at] = post if item == item_of[post] else found[at]
    return found


def own_titles_of(library: Library, items: Ints, posts: Ints) -> list[str]:
    """Titles for the author of `posts`, whose own come first."""
    titles = titles_of(library, items)
    if not len(library.posts.titles.pool.rows.data):
        return titles
    own = library.posts.titles.many(_posts_on(items, posts, library.posts.item))
    return [mine or title for mine, title in zip(own, titles, strict=True)]
