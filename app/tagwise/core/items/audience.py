"""The users most likely to want an item: those who saved the items most like it, in public, and are still around."""

import numpy as np

from tagwise.core.blend.board import Board, clear, entry, top_rows, used_rows
from tagwise.core.blend.reasons import Reason
from tagwise.core.items.limits import ItemLimits
from tagwise.core.items.queries import Audience, AudienceQuery, Reader, SimilarQuery
from tagwise.core.items.ranking import ItemRanker
from tagwise.core.items.seen import seen_by
from tagwise.core.items.similar import PredictTags, rank_similar
from tagwise.core.items.titles import titles_of
from tagwise.core.library.library import Library, PostColumns
from tagwise.core.library.pool import Ragged, row_of
from tagwise.core.numeric.arrays import Floats, Ints
from tagwise.core.numeric.compiling import kernel

SIMILAR_ITEMS, SAVERS_AN_ITEM = 300, 100
_COLUMNS = "score", "best", "source"
_RECENT_POSTS, _OWN_POSTS = 200, 8


@kernel
def _vote(users: Board, items: Ints, likeness: Floats, savers: Ragged, author: Ints) -> None:
    """Each similar item credits its latest savers with its likeness squared, and less the more savers it has."""
    for rank, item in enumerate(items):
        posts = row_of(savers, item)
        weight = likeness[rank] ** 2 / np.log2(1 + len(posts))
        for post in posts[-SAVERS_AN_ITEM:]:
            user = entry(users, author[post])
            user.score += weight
            if weight > user.best:
                user.best, user.source = weight, rank


@kernel
def _weigh(users: Board, posts: PostColumns, timelines: Ragged, shared_posts: Ints, now: float, lately: float) -> None:
    """Saving everything says less. Each of a user's latest few posts shows them present, by half after `lately`."""
    for row in used_rows(users):
        presence, left = 0.0, _OWN_POSTS if lately > 0 else 0
        for post in row_of(timelines, users.keys[row])[::-1]:
            if not left or posts.time[post] == -np.inf:
                break
            if not posts.private[post] and posts.time[post] <= now:
                presence, left = presence + 1 / (1 + (now - posts.time[post]) / lately) / _OWN_POSTS, left - 1
        users.rows[row].score *= (presence + 0.01) / shared_posts[users.keys[row]] ** 0.3


def _has_no_need(library: Library, user: int, item: int, now: float) -> bool:
    known = library.posts.item[library.user_posts[user]], library.dismissed[user], seen_by(library, user, now).opened
    return any(item in items for items in known)


def _readers(ranker: ItemRanker, item: int, query: AudienceQuery, predict: PredictTags) -> list[Reader]:
    library, now = ranker.library, ranker.present(query.now).pulse.now
    limits = ItemLimits(np.array([item], np.int32))
    similar = rank_similar(ranker, -1, SimilarQuery(query.item, n=SIMILAR_ITEMS), limits, predict)
    users = ranker.scratch.board("audience", len(library.shared_posts), SIMILAR_ITEMS * SAVERS_AN_ITEM, _COLUMNS)
    clear(users)
    _vote(users, similar.keys, similar.scores, library.item_posts.rows, library.posts.user)
    times = library.posts.time[library.stream.posts]
    times = times[(times <= now) & (times > -np.inf)][-_RECENT_POSTS:]
    lately = max(now - times[0], 86400.0) if len(times) else 0.0
    _weigh(users, library.columns, library.user_posts.rows, library.shared_posts, now, lately)
    users.rows["score"][users.slot[library.posts.user[library.item_posts[item]]]] = 0
    rows: list[int] = []
    for row in top_rows(users.keys, users.rows["score"], library.users.codes, len(users.keys)).tolist():
        if len(rows) == query.n:
            break
        if not _has_no_need(library, users.keys.item(row), item, query.now):
            rows.append(row)
    records = users.rows[rows]
    sources = similar.keys[records["source"].astype(np.int32)]
    called = [
        title or name for title, name in zip(titles_of(library, sources), library.items.many(sources), strict=True)
    ]
    reasons: list[Reason] = [{"kind": "similar_items", "text": f"Saved “{name}”, which is like it"} for name in called]
    scores = (records["score"] / (1 + records["score"])).astype(float).round(6).tolist()
    found = zip(library.users.many(users.keys[rows]), scores, reasons, strict=True)
    return [{"user": user, "score": score, "reason": reason} for user, score, reason in found]


def audience(ranker: ItemRanker, query: AudienceQuery, predict: PredictTags) -> Audience:
    """Nobody wants an item that may not be recommended."""
    library = ranker.library
    item = library.items.find(query.item)
    public = (
        item >= 0 and (library.savers[item] or library.catalogue.listed[item]) and not library.catalogue.hidden[item]
    )
    return {"users": _readers(ranker, item, query, predict) if public else [], "model": ranker.model.number}
