"""The library protocol: one person's private bookmarks, with nobody else's to learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tagwise.core.engine import Engine
from tagwise.core.library.library import Library
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.library.vectors import POST
from tagwise.core.numeric.arrays import Array
from tagwise.core.tags.answers import shortlist_new_tags
from tagwise.core.tags.placeholders import request_pages
from tagwise.core.tags.queries import TagQuery
from tagwise.core.text.folding import fold
from tagwise.core.text.passages import Page
from tagwise.evaluation.comparison import compare
from tagwise.evaluation.peers.tags import TagBaselines
from tagwise.evaluation.peers.texts import text_peers
from tagwise.evaluation.results import Comparison
from tagwise.evaluation.site import CannotMeasure, Site, engine_for
from tagwise.evaluation.trials import BLEND, TAG_DEPTH, Trials, padded, vectors_of

LEAST_POSTS, MOST_POSTS = 100, 20_000
YOUNG, MOST_GROWN, MOST_BACKLOG = (30, 330), 1000, 300
HABITS = "BLL_AC+MP_r"
_OWNER = "me"


def stages(size: int) -> dict[str, tuple[int, int]]:
    """Where the known posts end, and where the asked ones do."""
    grown = size * 6 // 10
    return {
        "young": (YOUNG[0], min(YOUNG[1], size)),
        "grown": (max(grown, size - MOST_GROWN), size),
        "backlog": (max(grown, size - MOST_BACKLOG), size),
    }


def compare_library(site: Site, user: int) -> Iterator[Comparison]:
    posts = _bookmarks(site, user)
    whole = site.library_of(posts)
    for stage, (cut, end) in stages(len(posts)).items():
        if stage == "backlog":
            # Ids follow the order of first appearance, so the vectors fit both libraries.
            library = library_of([*posts[:cut], *(post._replace(tags=()) for post in posts[cut:])])
            library.vectors = whole.vectors
        else:
            library = whole.without(np.arange(cut, len(posts)))
        engine = engine_for(library, site.train(library, f"{stage} library"))
        trials = _trials(site, engine, whole, posts[:end], cut, stage)
        yield compare(trials, "library", stage, site.options.seed)


def _bookmarks(site: Site, user: int) -> list[LiteralPost]:
    """The user's tagged posts, oldest first, as if they had imported them alone."""
    library, own = site.library, site.library.user_posts[user]
    own = own[library.posts.tags.take(own)[0] > 0][-MOST_POSTS:]
    if len(own) < LEAST_POSTS:
        raise CannotMeasure(f"it needs one user with {LEAST_POSTS} tagged posts, and this one has {len(own)}.")
    tags = (library.vocabulary.spell_many(library.posts.tags[post], user) for post in own.tolist())
    return [
        LiteralPost(_OWNER, page.item or "", names, time, True, page.title, page.text)
        for page, names, time in zip(site.pages_of(own), tags, library.posts.time[own].tolist(), strict=True)
    ]


def _trials(site: Site, engine: Engine, whole: Library, posts: Sequence[LiteralPost], cut: int, stage: str) -> Trials:
    library, live, asked = engine.library, stage != "backlog", range(cut, len(posts))
    habits, numbers = TagBaselines(library, library.corpus()), _Numbers(whole)
    ours, scores, theirs, known = [], [], [], []
    for id in asked:
        site.progress(f"Suggesting tags ({stage} library)", (id - cut) / len(asked))
        answer = engine.suggest_tags(_request(site, engine, posts[id]))["tags"]
        ours.append(np.array([numbers.of(suggestion["tag"]) for suggestion in answer]))
        scores.append(np.array([suggestion["score"] for suggestion in answer]))
        theirs.append(habits.bll_ac_mp(0, -1, posts[id].time, TAG_DEPTH))
        known.append(np.isin(whole.posts.tags[id], library.vocabulary.user_tags[0] >> 32))
        if live:
            library.copy_post(whole, id)
    lists = {BLEND: ours, HABITS: theirs}
    pages, ids = [Page(post.title, post.item, post.text) for post in posts], np.arange(len(posts))
    if any(page.title or page.text for page in pages):
        site.progress(f"Asking the text peers ({stage} library)", 0)
        vectors = vectors_of(whole, [whole.vectors.row(POST, id) for id in ids.tolist()])
        lists |= text_peers(pages, vectors, whole.corpus().tags[: len(posts)], cut, live, TAG_DEPTH)
    truth, answers = (
        [whole.posts.tags[id] for id in asked],
        {name: padded(each, TAG_DEPTH) for name, each in lists.items()},
    )
    nobody: Array = np.zeros(len(asked), np.int64)
    return Trials(nobody, nobody, truth, known, answers, whole.sizes()["tags"], padded(scores, TAG_DEPTH, np.nan))


def _request(site: Site, engine: Engine, post: LiteralPost) -> TagQuery:
    """What the route makes of a request with the page's words."""
    query = TagQuery(_OWNER, max(post.time, 0), post.item, post.title, post.text, n=TAG_DEPTH, new_tags=True)
    if not (post.title or post.text):
        return query
    page, encoded = request_pages(engine.library, 0, query.page)
    query = replace(query, title=page.title, text=page.text, vector=site.vector_of(encoded))
    shortlist = shortlist_new_tags(engine.tags, query)
    return replace(query, shortlist=[new._replace(vector=site.vector_of(new.page)) for new in shortlist])


class _Numbers:
    """Each tag's id, and a number of its own for a new tag that the user never wrote."""

    def __init__(self, library: Library) -> None:
        self._lexicon, self._unknown = library.lexicon, dict[str, int]()

    def of(self, tag: str) -> int:
        if (id := self._lexicon.find(tag)) >= 0:
            return id
        return len(self._lexicon.skeleton) + self._unknown.setdefault(fold(tag), len(self._unknown))
