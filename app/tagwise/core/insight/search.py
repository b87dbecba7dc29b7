"""Finding tags and users by a part of their name."""

import numpy as np

from tagwise.core.insight.paging import highest, next_offset
from tagwise.core.insight.shapes import TagPage, UserPage, UserSummary
from tagwise.core.insight.view import View
from tagwise.core.library.lexicon import letters_of, signature
from tagwise.core.library.names import Texts
from tagwise.core.library.pool import Ragged, bounds_of
from tagwise.core.model.granularity import GRANULARITIES
from tagwise.core.model.state import State
from tagwise.core.numeric.arrays import Array, Flags, Ints
from tagwise.core.numeric.compiling import inlined, kernel

_FIRST = 2**31 - 1


@inlined
def _lower(letter: int) -> int:
    return letter + 32 * ((letter >= 65) & (letter <= 90))


@kernel
def _containing(names: Ragged, ids: Ints, part: Array) -> Flags:
    spans, letters = names
    found = np.zeros(len(ids), np.bool_)
    for at, id in enumerate(ids):
        start, end = bounds_of(spans, id)
        for first in range(start, end - len(part) + 1):
            same = 0
            while same < len(part) and _lower(letters[first + same]) == _lower(part[same]):
                same += 1
            if same == len(part):
                found[at] = True
                break
    return found


def _page(ids: Ints, names: Texts, counts: Ints, exact: int, n: int, offset: int) -> Ints:
    """What is named exactly comes first, or a short name could be buried under the longer ones that contain it."""
    return ids[highest(np.where(ids == exact, _FIRST, counts[ids]), ids, names, n, offset)]


def list_tags(state: State, query: str = "", user: str | None = None, n: int = 50, offset: int = 0) -> TagPage:
    view, letters = View.of(state.library, user), state.library.lexicon.letters
    tags, part = np.flatnonzero(view.seen).astype(np.int32), letters_of(query)
    if len(part):
        needed = signature(part)
        tags = tags.compress(letters.signature[tags] & needed == needed)
        tags = tags.compress(_containing(letters.names, tags, part))
    page = _page(tags, state.library.lexicon.tags, view.uses, view.find(query), n, offset)
    return {"tags": view.counted(page, view.uses[page]), "total": len(tags), "next": next_offset(len(tags), n, offset)}


def summary_of(state: State, user: int, name: str) -> UserSummary:
    tag_count = state.library.tag_count(user)
    return {
        "user": name,
        "posts": len(state.library.user_posts[user]),
        "tag_count": tag_count,
        "granularity": GRANULARITIES[state.model.level_of(tag_count)],
    }


def list_users(state: State, query: str = "", n: int = 50, offset: int = 0) -> UserPage:
    """Everybody who has a post. Private posts are counted, so this is for operators."""
    library = state.library
    users = np.flatnonzero(library.user_posts.lengths() > 0).astype(np.int32)
    if query:
        part = np.frombuffer(bytearray(query, "utf-8"), np.uint8)
        users = users.compress(_containing(library.users.pool.rows, users, part))
    page = _page(users, library.users, library.tag_counts, library.users.find(query), n, offset)
    summaries = [summary_of(state, *user) for user in zip(page.tolist(), library.users.many(page), strict=True)]
    return {"users": summaries, "total": len(users), "next": next_offset(len(users), n, offset)}
