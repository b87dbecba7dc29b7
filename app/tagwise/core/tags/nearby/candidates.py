"""The posts among which a request's neighbours are sought. Only those with tags have anything to teach."""

from typing import NamedTuple

import numpy as np

from tagwise.core.library.library import PostColumns
from tagwise.core.library.pool import bounds_of
from tagwise.core.numeric.arrays import Ints
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.tags.context import WELL_KNOWN, TagContext
from tagwise.core.text.plain import plain

LEAST_POSTS, MOST_POSTS = 128, 8192
"""How far back to look in the user's own posts: the less the crowd has to say, the further."""
PUBLIC_POSTS = 8192
SAMPLE = 128
"""So many of the latest posts show what all posts have in common."""
POSTS_AN_ACCOUNT = 2
"""The most neighbours that any one other person may supply."""


class Candidates(NamedTuple):
    """Each list has the latest first."""

    own: Ints
    public: Ints
    """Other people's."""


@fixed_kernel
def _latest_tagged(posts: PostColumns, timeline: Ints, n: int, not_by: int) -> Ints:
    found, size = np.empty(min(n, len(timeline)), np.int32), 0
    for post in timeline[::-1]:
        if size == n:
            break
        start, end = bounds_of(posts.tags.spans, post)
        found[size] = post
        size += end > start and posts.user[post] != not_by
    return found[:size]


def candidates_of(context: TagContext) -> Candidates:
    library, case, history = context.library, context.case, context.history
    by_others = library.tagged.posts_of_others(case.user)
    depth = max(LEAST_POSTS, MOST_POSTS * len(history) // (len(history) + by_others // 2 + 1))
    own = _latest_tagged(context.posts, history, depth, -1)
    if not by_others:
        return Candidates(own, own[:0])
    searched = len(case.vector) and library.tagged.taggers_of(case.item) < WELL_KNOWN
    wanted = PUBLIC_POSTS if searched else max(SAMPLE - len(own), 0)
    return Candidates(own, _latest_tagged(context.posts, library.stream.posts, wanted, case.user))


def sample_of(context: TagContext) -> Ints:
    """The user's latest posts, and the site's if those are few."""
    own, public = context.once(candidates_of)
    return own[:SAMPLE] if len(own) >= SAMPLE or not len(public) else np.concatenate((own, public[: SAMPLE - len(own)]))


def title_of(context: TagContext, post: int) -> str:
    """What a reason calls one of the candidates, or "" if it has no title or the site has hidden it."""
    library, item = context.library, context.posts.item.item(post)
    if library.catalogue.hidden[item] and context.posts.user.item(post) != context.case.user:
        return ""
    title = " ".join(plain(library.posts.titles.name(post) or library.catalogue.titles.name(item)).split())
    return title if len(title) <= 80 else f"{title[:79].rstrip()}…"


@fixed_kernel
def _first_with(posts: PostColumns, among: Ints, tags: Ints) -> Ints:
    found = np.full(len(tags), -1, np.int32)
    for post in among[::-1]:
        start, end = bounds_of(posts.tags.spans, post)
        for position in range(start, end):
            for at, tag in enumerate(tags):
                if posts.tags.data[position] == tag:
                    found[at] = post
    return found


def cite(context: TagContext, among: Ints, tags: Ints) -> list[str | None]:
    """For each tag, a reason that names the first of some candidates to have it."""
    posts, texts = _first_with(context.posts, among, tags).tolist(), {}
    for post in set(posts):
        if post >= 0 and (title := title_of(context, post)):
            own = context.posts.user.item(post) == context.case.user
            texts[post] = f"You used it on “{title}”" if own else f"Someone used it on “{title}”"
    return [texts.get(post) for post in posts]
