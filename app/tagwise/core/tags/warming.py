"""Runs every kernel of the tag side once, so that no request waits for the compiler."""

from tagwise.core.blend.reasons import reasons_for
from tagwise.core.library.tally import count_of
from tagwise.core.model.rulebook import strongest_rule
from tagwise.core.tags.answers import case_for, suggest_tags
from tagwise.core.tags.limits import TagLimits
from tagwise.core.tags.new.suggesting import nearness
from tagwise.core.tags.queries import TagQuery
from tagwise.core.tags.ranking import TagRanker
from tagwise.core.tags.signals import LAYOUT


def warm_up_tags(ranker: TagRanker) -> None:
    """On a scratch library, with vectors and tags `x` and `y`, in which the first user has saved the first item."""
    library = ranker.library
    user, item, vector = library.users.name(0), library.items.name(0), library.vectors.at(0)
    suggest_tags(ranker, TagQuery(user, 2.0, item, "x", tags=["x"], prefix="y"))
    suggest_tags(ranker, TagQuery(user, 2.0, tags=["x"], strategy="rules"))
    strongest_rule(ranker.model.rulebooks[0], 0, library.posts.tags[0], 0)
    for query in TagQuery(user, 2.0, item, "y"), TagQuery(user, 2.0, None, "x word", vector=vector, new_tags=True):
        suggest_tags(ranker, query)
    context = ranker.context(case_for(library, query))
    nearness(context, [vector])
    count_of(context.own_tags, 0)
    # Only the reasons that decide are put into words, so each is asked for here.
    tags, evidence = ranker.shortlist(context, TagLimits(), 1)
    for explanation in LAYOUT.explanations:
        reasons_for(context, tags, LAYOUT.records(evidence), [explanation] * len(tags))
