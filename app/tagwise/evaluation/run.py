"""A whole evaluation. It trains in memory, and leaves the library as it was."""

from collections.abc import Callable, Collection, Iterator
from functools import partial

import numpy as np

from tagwise.errors import NotFound, TagwiseError
from tagwise.evaluation.crossvalidation import MAX_TESTED
from tagwise.evaluation.crowd import Crowd
from tagwise.evaluation.one_library import compare_library
from tagwise.evaluation.protocols import Protocol
from tagwise.evaluation.results import Comparison, Evaluation
from tagwise.evaluation.rule_study import study_rules
from tagwise.evaluation.site import CannotMeasure, Site
from tagwise.evaluation.splits import order_notes

MIN_POSTS = 100


class TooLittleData(TagwiseError):
    """No figure from so few posts would mean anything."""


def evaluate(site: Site, protocols: Collection[Protocol] = (), user: str | None = None) -> Evaluation:
    """With no protocols, all. Then `library` runs only for a named user, or for one who tagged most of the posts."""
    library, corpus = site.library, site.library.corpus()
    taggers = np.bincount(corpus.user[np.diff(corpus.tags.indptr) > 0])
    if taggers.sum() < MIN_POSTS:
        raise TooLittleData(
            f"Evaluation needs at least {MIN_POSTS} posts with tags, and the database has {taggers.sum()}. "
            "Add more with `tagwise import FILE`."
        )
    owner = int(taggers.argmax()) if user is None else library.users.find(user)
    if owner < 0:
        raise NotFound(f"The user {user!r} has no posts.")
    personal = user is not None or taggers.max() > taggers.sum() / 2
    protocols = protocols or [protocol for protocol in Protocol if personal or protocol is not Protocol.LIBRARY]

    comparisons: list[Comparison] = []
    first_paper, second_paper, unmeasured, notes = None, None, {}, list[str]()
    crowd = Crowd(site, notes)
    comparing: dict[Protocol, Callable[[], Iterator[Comparison]]] = {
        Protocol.LIBRARY: partial(compare_library, site, owner),
        Protocol.TAGS: crowd.tags,
        Protocol.STREAM: crowd.stream,
        Protocol.ITEMS: crowd.items,
        Protocol.FEED: crowd.feed,
    }
    for protocol in (protocol for protocol in Protocol if protocol in protocols):
        try:
            if protocol in comparing:
                comparisons += comparing[protocol]()
            else:
                step = partial(site.progress, "Cross-validating rules")
                first_paper = study_rules(library, corpus, site.options, site.run, step)
                second_paper = crowd.second_paper()
        except CannotMeasure as reason:
            unmeasured[protocol.value if protocol in comparing else "second paper"] = str(reason)
    if first_paper and len(corpus) > MAX_TESTED:
        notes.append(f"Cross-validation tests a random sample of {MAX_TESTED:,} of {len(corpus):,} posts.")
    if any(comparison.task == "library" for comparison in comparisons):
        notes.append(f"The library is that of {library.users.name(owner)!r}.")
    notes += order_notes(corpus)
    return Evaluation(library.sizes(), site.options.seed, comparisons, first_paper, second_paper, unmeasured, notes)
