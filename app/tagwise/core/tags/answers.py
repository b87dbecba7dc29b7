"""Turns a request for tags into ids, and the ranked ids into spelled tags with their reasons."""

from collections.abc import Mapping, Sequence

import numpy as np

from tagwise.core.blend.network import Scoring
from tagwise.core.blend.reasons import Reason
from tagwise.core.library.lexicon import letters_of, skeleton_code
from tagwise.core.library.library import Library
from tagwise.core.library.tally import unpacked
from tagwise.core.model.granularity import GRANULARITIES
from tagwise.core.model.rulebook import strongest_rule
from tagwise.core.numeric.arrays import NO_IDS, Floats, Ints
from tagwise.core.ranker import Ranker
from tagwise.core.tags import ranking
from tagwise.core.tags.backoff import POPULAR, RECENT, by_rules
from tagwise.core.tags.cases import TagCase, TagScene, with_item_words
from tagwise.core.tags.completion import fits
from tagwise.core.tags.queries import TagAnswer, TagQuery, TagSuggestion
from tagwise.core.tags.ranking import TagLimits
from tagwise.core.tags.signals import LAYOUT
from tagwise.core.text.words import split

_TEXTS = {
    "item": "Others gave this item this tag",
    "words": "Goes with words in the title, text or address",
    "mentioned": "Named in the title, text or address",
    "related_items": "Given to related items",
    "together": "You have used it with the tags already chosen",
    "own_words": "You used it on posts with similar words",
    "similar_posts": "You used it on similar items",
    "recent": "You used it recently",
    "frequent": "You have used it before",
    "similar_users": "People who tag like you use it",
    "popular": "Used by others on this site",
}
_RULE_LEVELS = {f"{name}_rule": level for level, name in enumerate(GRANULARITIES)}
_WHOSE = ("everyone's posts", "posts by people who tag like you", "your posts")
_NO_LIMITS = TagLimits()


def _chosen(library: Library, user: int, texts: Sequence[str]) -> dict[int, str]:
    """Someone else's private tag counts as unknown, so that no answer betrays it."""
    tags = np.array([library.lexicon.find(text) for text in texts], np.int32)
    spelled = library.vocabulary.spell_many(tags, user)
    return {tag: text for tag, text, visible in zip(tags.tolist(), texts, spelled, strict=True) if visible}


def _limits(library: Library, query: TagQuery) -> TagLimits:
    if not (query.tags or query.deny or query.own_only or query.prefix or query.allow is not None):
        return _NO_LIMITS
    lexicon, unwanted = library.lexicon, [*query.tags, *query.deny]
    barred = list(map(skeleton_code, unwanted))
    if lexicon.aliases:
        barred += lexicon.skeleton[lexicon.known(unwanted)].tolist()
    typed = letters_of(query.prefix) if query.prefix and not query.prefix.isspace() else None
    only = None if query.allow is None else lexicon.known(query.allow)
    return TagLimits(np.array(sorted(barred), np.int64), only, query.own_only, typed)


def case_for(library: Library, user: int, query: TagQuery, chosen: Ints = NO_IDS) -> TagCase:
    item = -1 if query.item is None else library.items.find(query.item)
    if item < 0:
        words = split(query.title, query.item, query.text)
    else:
        words = with_item_words(split(query.title, None, query.text), library.catalogue.words[item])
    return TagCase(user, item, float(query.at), chosen, words)


def _rule_reason(scene: TagScene, level: int, tag: int, chosen: Mapping[int, str]) -> Reason:
    confidence, antecedent = 0.0, NO_IDS
    if chosen:
        book = scene.model.rulebooks[level]
        confidence, antecedent = strongest_rule(book, scene.standing.scopes[level], scene.case.chosen, tag)
    if confidence:
        cues = " and ".join(f"“{chosen[cue]}”" for cue in antecedent.tolist() if cue >= 0)
        text = f"On {confidence:.0%} of {_WHOSE[level]} tagged {cues}"
    else:
        text = f"Goes with this item's likeliest tags in {_WHOSE[level]}"
    return {"kind": "rule", "text": text, "granularity": GRANULARITIES[level]}


def _reason(scene: TagScene, kind: str, tag: int, chosen: Mapping[int, str]) -> Reason:
    if kind in _RULE_LEVELS:
        return _rule_reason(scene, _RULE_LEVELS[kind], tag, chosen)
    return {"kind": kind, "text": _TEXTS[kind]}


def _blended(ranker: Ranker, scene: TagScene, limits: TagLimits, query: TagQuery) -> tuple[Ints, Floats, list[str]]:
    lexicon = ranker.library.lexicon
    tags, evidence = ranking.gather(scene, ranker.tag_board, limits, query.n)
    scoring = Scoring(evidence, LAYOUT, ranker.model.tag_blend)
    scores = scoring.scores if limits.typed is None else scoring.scores * fits(tags, lexicon.letters, limits.typed)
    top = ranking.top_tags(tags, scores, lexicon.skeleton, query.n)
    if query.min_score:
        top = top[scores[top].astype(np.float64).round(6) >= query.min_score]
    return tags[top], scores[top], [LAYOUT.kinds[kind] for kind in scoring.reasons(top).tolist()]


def _ruled(scene: TagScene, limits: TagLimits, query: TagQuery) -> tuple[Ints, Floats, list[str]]:
    offers = by_rules(scene, limits, query.n, query.min_score)
    kinds = {level: kind for kind, level in _RULE_LEVELS.items()} | {RECENT: "frequent", POPULAR: "popular"}
    scores = np.array([offer.score for offer in offers], np.float32)
    return np.array([offer.tag for offer in offers], np.int32), scores, [kinds[offer.level] for offer in offers]


def _without_spaces(library: Library, user: int, spelling: str) -> str:
    """The form without spaces that the user or the site already has, else the words joined by hyphens."""
    words = spelling.split()
    if len(words) == 1:
        return spelling
    known = library.lexicon.known([joint.join(words) for joint in ("-", "_", "")])
    own = np.isin(known, unpacked(library.vocabulary.user_tags[user])[0])
    forms = library.vocabulary.spell_many(known[np.lexsort((-library.vocabulary.public[known], ~own))], user)
    return next((form for form in forms if len(form.split()) == 1), "-".join(words))


def suggest_tags(ranker: Ranker, query: TagQuery) -> TagAnswer:
    library = ranker.library
    user = library.users.find(query.user)
    chosen = _chosen(library, user, query.tags) if query.tags else {}
    scene = ranker.tag_scene(case_for(library, user, query, np.array(sorted(chosen), np.int32) if chosen else NO_IDS))
    limits = _limits(library, query)
    if query.strategy == "rules":
        tags, scores, kinds = _ruled(scene, limits, query)
    else:
        tags, scores, kinds = _blended(ranker, scene, limits, query)
    spellings = library.vocabulary.spell_many(tags, user)
    if not query.spaces:
        spellings = [_without_spaces(library, user, spelling) for spelling in spellings]
    shown = scores.astype(np.float64).round(6).tolist()
    suggestions: list[TagSuggestion] = [
        {"tag": spelling, "score": score, "reason": _reason(scene, kind, tag, chosen)}
        for tag, spelling, score, kind in zip(tags.tolist(), spellings, shown, kinds, strict=True)
    ]
    return {"tags": suggestions, "granularity": GRANULARITIES[scene.standing.level], "model": ranker.model.number}
