"""Turns a request for items into ids, and the ranked ids into named items with their reasons."""

import numpy as np

from tagwise.core.blend.board import Board
from tagwise.core.blend.network import Blend, Scoring
from tagwise.core.blend.reasons import Reason
from tagwise.core.items import ranking
from tagwise.core.items.diversity import diversified
from tagwise.core.items.queries import ItemAnswer, ItemFilter, ItemQuery, ItemSuggestion
from tagwise.core.items.ranking import SHORTLIST, ItemLimits
from tagwise.core.items.signals import LAYOUT
from tagwise.core.items.signals.interests import CROWDS_LATEST, EXPANDED, LATEST, OWN
from tagwise.core.items.taste import BY_PEER, BY_TAGS, IN_SEQUENCE, TOGETHER, ItemScene
from tagwise.core.items.titles import own_titles_of, titles_of
from tagwise.core.library.library import Library
from tagwise.core.library.pool import Ragged, row_of
from tagwise.core.library.tally import count_of
from tagwise.core.model.granularity import GRANULARITIES
from tagwise.core.numeric.arrays import NO_IDS, Floats, Ints, Sparse, span_of
from tagwise.core.numeric.compiling import kernel
from tagwise.core.ranker import Ranker

_TEXTS = {
    "saved_together": "Saved by people who saved “{}”",
    "saved_next": "Often saved around the same time as “{}”",
    "recency": "Tagged like “{}”, one of your recent items",
    "tags": "Tagged “{}”, which fits your interests",
    "rule": "Tagged “{}”, which goes with your recent tags",
    "similar_users": "Saved by people who saved “{}”",
    "popular": "Among the most saved items that fit",
}
_TOGETHER, _NEXT, _RECENCY, _TAGS, _RULE, _PEERS, _POPULAR = map(LAYOUT.kinds.index, _TEXTS)
_NAMING_TAGS = {_TAGS, _RULE}
_UNNAMED = {_PEERS: "Saved by people with similar items or tags", _POPULAR: _TEXTS["popular"]}
_CLOSEST_LINK, _CLOSEST_PEER = LAYOUT.position["together_best"], LAYOUT.position["peers_best"]


@kernel
def _anchors(
    items: Ints, places: Ints, kinds: Ints, board: Board, sources: Ints, tags: Board, profiles: Sparse, live: Ragged
) -> Ints:
    """The own item or the tag that each reason names. A tag is named only while a public post gives it to the item."""
    anchors, slot = np.full(len(items), -1, np.int32), board.slot
    for at, item in enumerate(items):
        if kinds[at] == _TOGETHER or (kinds[at] == _PEERS and board.values[slot[item], _CLOSEST_LINK] > 0):
            anchors[at] = sources[slot[item], TOGETHER]
        elif kinds[at] == _NEXT:
            anchors[at] = sources[slot[item], IN_SEQUENCE]
        elif kinds[at] == _PEERS and board.values[slot[item], _CLOSEST_PEER] > 0:
            anchors[at] = sources[slot[item], BY_PEER]
        elif kinds[at] == _RECENCY:
            anchors[at] = sources[places[at], BY_TAGS]
        elif kinds[at] == _TAGS or kinds[at] == _RULE:
            start, end = span_of(profiles.indptr, item)
            top = 0.0
            for position in range(start, end):
                tag = profiles.keys[position]
                weights = tags.values[tags.slot[tag] if tag < len(tags.slot) else 0]
                fit = (
                    weights[EXPANDED] if kinds[at] == _RULE else weights[OWN] + weights[LATEST] + weights[CROWDS_LATEST]
                )
                if fit * profiles.weights[position] > top and count_of(row_of(live, item), tag):
                    top, anchors[at] = fit * profiles.weights[position], tag
    return anchors


def _item_names(scene: ItemScene, items: Ints) -> list[str]:
    """What a reason calls each of the asker's own items, and "" for a hidden one."""
    library = scene.library
    names = own_titles_of(library, items, scene.taste.posts)
    if not all(names):
        names = [title or address for title, address in zip(names, library.items.many(items), strict=True)]
    return [
        "" if hidden else name for name, hidden in zip(names, library.catalogue.hidden[items].tolist(), strict=True)
    ]


def _reasons(scene: ItemScene, kinds: Ints, anchors: Ints) -> list[Reason]:
    pairs = list(zip(kinds.tolist(), anchors.tolist(), strict=True))
    distinct = dict.fromkeys(pairs)
    tags = [anchor for kind, anchor in distinct if kind in _NAMING_TAGS and anchor >= 0]
    items = [anchor for kind, anchor in distinct if kind not in _NAMING_TAGS and anchor >= 0]
    tag_names = iter(scene.library.vocabulary.spell_many(np.array(tags, np.int32), scene.taste.user) if tags else ())
    item_names = iter(_item_names(scene, np.array(items, np.int32)))
    made: dict[tuple[int, int], Reason] = {}
    for kind, anchor in distinct:
        name = next(tag_names if kind in _NAMING_TAGS else item_names) if anchor >= 0 else ""
        label = LAYOUT.kinds[kind]
        text = _TEXTS[label].format(name) if name else _UNNAMED.get(kind, "Tagged like items that interest you")
        made[kind, anchor] = {"kind": label, "text": text}
    return [made[pair] for pair in pairs]


def limits_for(library: Library, user: int, only: ItemFilter | None, also_barred: Ints) -> ItemLimits | None:
    """None where the request requires a tag that does not exist."""
    barred = np.concatenate((library.dismissed[user], also_barred))
    if only is None:
        return ItemLimits(barred)
    lexicon = library.lexicon
    if any(lexicon.find(tag) < 0 for tag in only.require_tags):
        return None
    barred = np.concatenate((barred, library.items.known(only.exclude_items)))
    return ItemLimits(barred, lexicon.known(only.require_tags), lexicon.known(only.exclude_tags))


def _varied(scene: ItemScene, items: Ints, scores: Floats, diversity: float) -> Ints:
    """An order that mixes each shortlist by itself, so that pages agree."""
    parts = [slice(start, start + SHORTLIST) for start in range(0, max(len(items), 1), SHORTLIST)]
    profiles = scene.model.profiles
    return np.concatenate([part.start + diversified(items[part], scores[part], profiles, diversity) for part in parts])


def _ranked(ranker: Ranker, scene: ItemScene, limits: ItemLimits, query: ItemQuery) -> tuple[Ints, Floats, Ints, Ints]:
    """The page's items, scores, kinds of reason and anchors."""
    board, end = ranker.item_board, query.offset + query.n
    n = -(-end // SHORTLIST) * SHORTLIST if query.diversity else end
    if query.strategy == "recency":
        alpha = ranker.model.alpha if query.alpha is None else query.alpha
        items, scores, anchors = ranking.by_recency(scene, board, limits, n, alpha)
        top = np.arange(len(items), dtype=np.int32)
    else:
        items, evidence = ranking.gather(scene, board, limits, n)
        # The blend is fitted on users' histories, and has never seen a request that names tags.
        scoring = Scoring(evidence, LAYOUT, Blend.built_in() if len(scene.taste.tags) else ranker.model.item_blend)
        scores = scoring.scores
        top = ranking.top_items(items, scores, n)
    if query.diversity:
        top = top[_varied(scene, items[top], scores[top], float(query.diversity))]
    top = top[query.offset : end]
    page = items[top]
    if query.strategy == "recency":
        return page, scores[top], np.where(anchors[top] >= 0, _RECENCY, _POPULAR), anchors[top]
    kinds, live = scoring.reasons(top), ranker.library.item_tags.rows
    anchors = _anchors(page, top, kinds, board, scene.sources, scene.tag_board, scene.model.profiles, live)
    return page, scores[top], kinds, anchors


def suggestions(
    library: Library, items: Ints, titles: list[str], scores: Floats, reasons: list[Reason]
) -> list[ItemSuggestion]:
    rows = zip(library.items.many(items), titles, scores.astype(np.float64).round(6).tolist(), reasons, strict=True)
    return [{"item": item, "title": title or None, "score": score, "reason": why} for item, title, score, why in rows]


def recommend(ranker: Ranker, query: ItemQuery) -> ItemAnswer:
    library = ranker.library
    user = -1 if query.user is None else library.users.find(query.user)
    given = tags = NO_IDS
    if query.items or query.tags:
        # What only other people's private posts hold counts as unknown.
        given, tags = library.items.known(query.items), library.lexicon.known(query.tags)
        given = given[(library.savers[given] > 0) | library.catalogue.listed[given]]
        tags = tags[library.vocabulary.public[tags] > 0]
    scene = ranker.item_scene(user, float(query.now), given, tags)
    found: list[ItemSuggestion] = []
    if (limits := limits_for(library, user, query.only, given)) is not None:
        items, scores, kinds, anchors = _ranked(ranker, scene, limits, query)
        found = suggestions(library, items, titles_of(library, items), scores, _reasons(scene, kinds, anchors))
    return {"items": found, "granularity": GRANULARITIES[scene.standing.level], "model": ranker.model.number}
