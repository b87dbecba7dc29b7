"""What an item is called: its catalogue title, else the title on one of its first public posts."""

import numpy as np

from tagwise.core.library.library import Library
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.numeric.arrays import Ints
from tagwise.core.numeric.compiling import kernel

_FIRST_POSTS = 8


@kernel
def _titled_posts(items: Ints, savers: Ragged, titles: Ragged) -> Ints:
    found = np.full(len(items), -1, np.int32)
    for at, item in enumerate(items):
        start, end = bounds_of(savers.spans, item)
        for position in range(min(end, start + _FIRST_POSTS) - 1, start - 1, -1):
            first, last = bounds_of(titles.spans, savers.data[position])
            found[at] = savers.data[position] if last > first else found[at]
    return found


def titles_of(library: Library, items: Ints) -> list[str]:
    """The empty string where there is none that everyone may see."""
    titles = library.catalogue.titles.many(items)
    if all(titles):
        return titles
    posted = library.posts.titles
    others = posted.many(_titled_posts(items, library.item_posts.rows, posted.pool.rows))
    return [title or other for title, other in zip(titles, others, strict=True)]


def own_titles_of(library: Library, items: Ints, posts: Ints) -> list[str]:
    """Titles for the author of `posts`, whose own come first."""
    titles = titles_of(library, items)
    if not len(library.posts.titles.pool.rows.data):
        return titles
    post_of = dict(zip(library.posts.item[posts].tolist(), posts.tolist(), strict=True))
    own = library.posts.titles.many(np.array([post_of.get(item, -1) for item in items.tolist()], np.int32))
    return [mine or title for mine, title in zip(own, titles, strict=True)]
