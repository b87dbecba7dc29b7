"""New tags for a request, spelled and scored, among the suggestions of existing ones."""

from collections.abc import Sequence

import numpy as np

from tagwise.core.library.lexicon import kin_code, skeleton_code
from tagwise.core.library.tally import count_of
from tagwise.core.numeric.arrays import Floats
from tagwise.core.tags.context import TagContext
from tagwise.core.tags.new import model
from tagwise.core.tags.new.features import NewTag, proposals_for
from tagwise.core.tags.queries import TagQuery, TagSuggestion
from tagwise.core.text.embeddings import Embeddings, Vector, cosines, signs_of
from tagwise.core.text.folding import skeleton


def shortlisted(context: TagContext, query: TagQuery) -> list[NewTag]:
    """The likeliest new tags by their words alone, among those that the request permits."""
    if query.own_only or query.allow is not None or query.strategy != "blend":
        return []
    phrases, features, style = proposals_for(context)
    barred, typed = set(map(kin_code, [*query.tags, *query.deny])), skeleton(query.prefix or " ").strip()
    found = []
    for phrase, row in zip(phrases, features, strict=True):
        tag = style.spell(phrase.words, query.spaces)
        if (not typed or typed in skeleton(tag)) and not (barred and kin_code(tag) in barred):
            found.append(NewTag(tag, " ".join(phrase.words), phrase.part, row))
    if not found:
        return []
    top = model.shortlist(np.array([new.features for new in found]), model.shipped().by_words)
    return _unheard_of(context, [found[at] for at in top.tolist()])


def _unheard_of(context: TagContext, tags: Sequence[NewTag]) -> list[NewTag]:
    """Those that the site allows, and that are no variant of a tag that the user may see or that was merged away."""
    lexicon, vocabulary, kept = context.library.lexicon, context.library.vocabulary, []
    codes = [kin_code(new.tag) for new in tags]
    alike = np.flatnonzero(np.isin(lexicon.kin, codes)).tolist()
    for new, code in zip(tags, codes, strict=True):
        known = [lexicon.find(new.tag), *(tag for tag in alike if lexicon.kin[tag] == code)]
        seen = (vocabulary.visible[tag] or count_of(context.own_tags, tag) for tag in known if tag >= 0)
        if vocabulary.admits(new.tag) and not any(seen):
            kept.append(new)
    return kept


def nearness(context: TagContext, vectors: Sequence[Vector]) -> Floats:
    """Each phrase's cosine to the page."""
    values = np.array(vectors)
    phrases = Embeddings(values, signs_of(values), context.library.vectors.embeddings.stretch)
    return cosines(phrases, np.arange(len(values), dtype=np.int32), context.case.vector)


def _scored(context: TagContext, tags: Sequence[NewTag]) -> list[tuple[float, NewTag]]:
    features, weights = np.array([new.features for new in tags]), model.shipped().by_words
    if len(context.case.vector) and all(len(new.vector) for new in tags):
        features = model.with_meaning(features, nearness(context, [new.vector for new in tags]))
        weights = model.shipped().by_meaning
    return sorted(zip(model.chances(features, weights).round(6).tolist(), tags, strict=True), key=lambda pair: -pair[0])


def with_new_tags(context: TagContext, query: TagQuery, existing: list[TagSuggestion]) -> list[TagSuggestion]:
    tags = shortlisted(context, query) if query.shortlist is None else _unheard_of(context, query.shortlist)
    suggestions, kept = list(existing), list[set[str]]()
    for score, new in _scored(context, tags) if tags else ():
        # A part of a likelier phrase would be one suggestion made twice.
        words = set(new.words.lower().split())
        permitted = score >= query.min_score and skeleton_code(new.tag) not in query.barred
        if permitted and not any(words <= other for other in kept):
            kept.append(words)
            text = f"The {new.part} says “{new.words}”"
            suggestions.append({"tag": new.tag, "score": score, "reason": {"kind": "new", "text": text}, "new": True})
    return sorted(suggestions, key=lambda suggestion: -suggestion["score"])[: query.n]
