"""Turns a request for tags into ids, and the ranked ids into spelled tags with their reasons."""

from collections.abc import Sequence

import numpy as np

from tagwise.core.library.documents import document_of
from tagwise.core.library.lexicon import letters_of, skeleton_code
from tagwise.core.library.library import Library
from tagwise.core.library.meanings import known_vector
from tagwise.core.library.tally import unpacked
from tagwise.core.model.granularity import GRANULARITIES
from tagwise.core.tags.context import TagCase, is_well_known
from tagwise.core.tags.limits import TagLimits
from tagwise.core.tags.new.features import NewTag
from tagwise.core.tags.new.suggesting import shortlisted, with_new_tags
from tagwise.core.tags.placeholders import without_placeholders
from tagwise.core.tags.queries import TagAnswer, TagQuery, TagSuggestion
from tagwise.core.tags.ranking import TagRanker
from tagwise.core.text.embeddings import NO_VECTOR

_NO_LIMITS = TagLimits()


def _chosen(library: Library, user: int, texts: Sequence[str]) -> dict[int, str]:
    """Someone else's private tag counts as unknown, so that no answer betrays it."""
    typed = {library.lexicon.find(text): text for text in texts}
    return {tag: text for tag, text in typed.items() if library.vocabulary.shows(tag, user)}


def _limits(library: Library, query: TagQuery) -> TagLimits:
    denies = query.tags or query.deny or query.barred
    if not (denies or query.own_only or query.prefix or query.min_score or query.allow is not None):
        return _NO_LIMITS
    lexicon, unwanted = library.lexicon, [*query.tags, *query.deny]
    barred = [*map(skeleton_code, unwanted), *query.barred]
    if lexicon.aliases:
        barred += lexicon.skeleton[lexicon.known(unwanted)].tolist()
    typed = letters_of(query.prefix) if query.prefix and not query.prefix.isspace() else None
    only = None if query.allow is None else lexicon.known(query.allow)
    return TagLimits(np.array(sorted(barred), np.int64), only, query.own_only, typed, query.min_score)


def _without_spaces(library: Library, user: int, spelling: str) -> str:
    """The form without spaces that the user or the site already has, else the words joined by hyphens."""
    words = spelling.split()
    if len(words) == 1:
        return spelling
    known = library.lexicon.known([joint.join(words) for joint in ("-", "_", "")])
    own = np.isin(known, unpacked(library.vocabulary.user_tags[user])[0])
    order = np.lexsort((library.lexicon.tags.codes[known], -library.vocabulary.public[known], ~own))
    forms = library.vocabulary.spell_many(known[order], user)
    return next((form for form in forms if len(form.split()) == 1), "-".join(words))


def case_for(library: Library, query: TagQuery) -> TagCase:
    user = library.users.find(query.user)
    page = without_placeholders(library, user, query.page) if query.vector is None else query.page
    item, words = document_of(library, page.item, page.title, page.text)
    vector = NO_VECTOR if query.vector is None else query.vector
    if not (len(vector) or is_well_known(library, item, words)):
        vector = known_vector(library, user, item)
    if item >= 0 and not page.title:
        page = page._replace(title=library.catalogue.titles.name(item))
    typed = _chosen(library, user, query.tags) if query.tags else {}
    return TagCase(user, item, float(query.at), np.array(sorted(typed), np.int32), words, typed, vector, page)


def shortlist_new_tags(ranker: TagRanker, query: TagQuery) -> list[NewTag]:
    return shortlisted(ranker.context(case_for(ranker.library, query)), query)


def suggest_tags(ranker: TagRanker, query: TagQuery) -> TagAnswer:
    library, model, case = ranker.library, ranker.model, case_for(ranker.library, query)
    user = case.user
    ranked = ranker.rank(case, query.n, query.strategy, _limits(library, query))
    spellings = library.vocabulary.spell_many(ranked.keys, user)
    if not query.spaces:
        spellings = [_without_spaces(library, user, spelling) for spelling in spellings]
    suggestions: list[TagSuggestion] = [
        {"tag": spelling, "score": score, "reason": reason}
        for spelling, score, reason in zip(spellings, ranked.shown_scores(), ranked.reasons(), strict=True)
    ]
    if query.new_tags:
        suggestions = with_new_tags(ranker.context(case), query, suggestions)
    granularity = GRANULARITIES[model.level_of(library.tag_count(user))]
    return {"tags": suggestions, "granularity": granularity, "model": model.number}
