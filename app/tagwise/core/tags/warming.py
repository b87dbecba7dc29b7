"""Running the kernels that read vectors, for which a scratch library has no encoder."""

import numpy as np

from tagwise.core.blend.reasons import reasons_for
from tagwise.core.library.meanings import await_vectors
from tagwise.core.library.tally import count_of
from tagwise.core.library.vectors import KINDS
from tagwise.core.tags.answers import case_for, suggest_tags
from tagwise.core.tags.limits import TagLimits
from tagwise.core.tags.new.suggesting import nearness
from tagwise.core.tags.queries import TagQuery
from tagwise.core.tags.ranking import TagRanker
from tagwise.core.tags.signals import LAYOUT
from tagwise.core.text.embeddings import SPREAD, TYPICAL

_WIDTH = 64


def warm_up_meaning(ranker: TagRanker) -> None:
    """Give a scratch library vectors, and ask it about its first user's first item."""
    library, vector = ranker.library, np.full(_WIDTH, TYPICAL, np.int8)
    vectors = await_vectors(library, _WIDTH, SPREAD)
    for kind in KINDS:
        wanted = vectors.waiting(kind)
        vectors.supply(wanted, np.ones(len(wanted.ids), np.int64), np.tile(vector, (len(wanted.ids), 1)))
    user, item = library.users.name(0), library.items.name(0)
    for query in TagQuery(user, 2.0, item, "y"), TagQuery(user, 2.0, None, "x word", vector=vector, new_tags=True):
        suggest_tags(ranker, query)
    context = ranker.context(case_for(library, query))
    nearness(context, [vector])
    count_of(context.own_tags, 0)
    # Only the reasons that decide are put into words, so each is asked for here.
    tags, evidence = ranker.shortlist(context, TagLimits(), 1)
    for explanation in LAYOUT.explanations:
        reasons_for(context, tags, evidence.view(LAYOUT.record)[:, 0], [explanation] * len(tags))
