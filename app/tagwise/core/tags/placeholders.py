"""Titles that say nothing of their page, such as those of a sign-in wall or an error."""

import re

import numpy as np

from tagwise.core.library.library import Library, PostColumns
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.library.tally import count_of
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import kernel
from tagwise.core.text.passages import Page, address_page
from tagwise.core.text.words import TEXT, split

LEAST_PAGES = 3
"""A title is a placeholder once so many pages have had it, and their tags disagree."""
_OWN_POSTS, _PUBLIC_POSTS, _MOST_PAGES = 4096, 512, 12
_WALL = re.compile(
    r"(just a moment|one moment\W+please|please wait|loading|redirecting|attention required|access denied"
    r"|(error )?(40[134]|50[023])\W*(\W(page )?not found|\Wforbidden|\Werror)?|(page )?not found|forbidden|error"
    r"|are you a (ro)?bot|(sign|log) ?in)\W*(\| cloudflare)?",
    re.IGNORECASE,
)
_BLANK = re.compile(r"untitled( document| page)?|no title|new tab|home( ?page)?|index|\W*", re.IGNORECASE)


@kernel
def _titled(posts: PostColumns, titles: Ragged, timeline: Ints, title: Array, item: int, not_by: int) -> Ints:
    """The latest tagged posts with this very title, one for each other item."""
    found, size = np.empty(_MOST_PAGES, np.int32), 0
    for post in timeline[::-1]:
        start, end = bounds_of(titles.spans, post)
        if end - start != len(title) or posts.item[post] == item or posts.user[post] == not_by:
            continue
        same = posts.tags.spans[post, 1] > posts.tags.spans[post, 0]
        for at in range(len(title)):
            same &= titles.data[start + at] == title[at]
        for earlier in found[:size]:
            same &= posts.item[earlier] != posts.item[post]
        if same and size < _MOST_PAGES:
            found[size], size = post, size + 1
    return found[:size]


def _namesakes(library: Library, user: int, item: int, title: str) -> list[int]:
    """Of other people's posts only one each counts, so that no account can make a placeholder of a real title."""
    columns, titles = library.columns, library.posts.titles.pool.rows
    letters = np.frombuffer(bytearray(title, "utf-8", "replace"), np.uint8)
    own = _titled(columns, titles, library.user_posts[user][-_OWN_POSTS:], letters, item, -1).tolist()
    if not library.public_posts:
        return own  # type: ignore[no-any-return]
    public = _titled(columns, titles, library.stream.posts[-_PUBLIC_POSTS:], letters, item, user).tolist()
    return [*own, *{columns.user.item(post): post for post in public}.values()]


def _disagree(library: Library, user: int, posts: list[int]) -> bool:
    """Whether no tag is on most of the posts, except those that the user puts on nearly everything."""
    tags, counts = np.unique(library.posts.tags.take(np.array(posts))[1], return_counts=True)
    own, usual = library.vocabulary.user_tags[user], max(len(library.user_posts[user]), 20) * 0.4
    return all(count_of(own, tag) > usual for tag in tags[2 * counts > len(posts)].tolist())


def request_pages(library: Library, user: int, page: Page) -> tuple[Page, Page]:
    """What is read of a request's words, and what is encoded: with no words left, the address."""
    page = without_placeholders(library, user, page)
    return page, page if page.title or page.text else address_page(page.item)


def without_placeholders(library: Library, user: int, page: Page) -> Page:
    """The page less a title that is a placeholder, and less the text that comes with that title."""
    title = page.title
    if not title:
        return page
    if _WALL.fullmatch(title.strip()):
        return Page(None, page.item, page.text if len(page.text or "") > 500 else None)
    if _BLANK.fullmatch(title.strip()):
        return page._replace(title=None)
    item = library.items.find(page.item) if page.item else -1
    posts = _namesakes(library, user, item, title)
    if len(posts) < LEAST_PAGES or not _disagree(library, user, posts):
        return page
    words, theirs = split(None, None, page.text), library.posts.words.take(np.array(posts))[1]
    repeated = np.isin(words, theirs[theirs & 3 == TEXT])
    return Page(None, page.item, None if 2 * repeated.sum() > len(words) else page.text)
