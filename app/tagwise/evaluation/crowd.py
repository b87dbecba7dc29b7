"""The protocols for a site with many users. Each holds out some posts, trains on the rest, and asks about them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import scipy.sparse as sp

from tagwise.core.engine import Engine
from tagwise.core.library.meanings import post_row
from tagwise.core.library.vectors import ITEM, POST
from tagwise.core.model.stored import StoredModel
from tagwise.core.numeric.arrays import Array
from tagwise.evaluation import splits, trials
from tagwise.evaluation.comparison import compare
from tagwise.evaluation.peers.items import MAX_MODELLED, ItemBaselines
from tagwise.evaluation.peers.texts import MAX_CLASSIFIED, text_peers
from tagwise.evaluation.recency_study import METHODS, SIZES, study_recency
from tagwise.evaluation.results import Comparison, RecencyStudy
from tagwise.evaluation.site import CannotMeasure, Site, engine_for
from tagwise.evaluation.splits import Split
from tagwise.evaluation.trials import BLEND, ITEM_DEPTH, RECENCY, TAG_DEPTH, Trials

LEAST_CASES = 10
FEED_POSTS = 2000


class Crowd:
    def __init__(self, site: Site, notes: list[str]) -> None:
        self._site, self._notes, self._seed = site, notes, site.options.seed
        self._corpus = site.library.corpus()
        self._models: dict[str, StoredModel] = {}

    @cached_property
    def _by_user(self) -> Split:
        return splits.per_user_split(self._corpus, self._seed)

    @cached_property
    def _by_time(self) -> Split:
        return splits.global_split(self._corpus, self._seed)

    def tags(self) -> Iterator[Comparison]:
        split, whole = splits.latest_post_split(self._corpus, self._seed), self._site.library
        if len(split.tag_cases) < LEAST_CASES:
            raise CannotMeasure(f"it needs {LEAST_CASES} users who have two posts or more, the latest with tags.")
        engine = self._engine(split)
        found = trials.tag_trials(engine, whole, split, False, self._step("Suggesting tags", split))
        yield compare(self._with_text_peers(found, split), "tags", split.name, self._seed)
        posts = split.held.post[np.diff(split.held.tags.indptr) > 1]
        if len(posts):
            yield compare(trials.next_tag_trials(engine, whole, posts, self._seed), "next tag", split.name, self._seed)

    def stream(self) -> Iterator[Comparison]:
        split = self._by_time
        if not len(split.tag_cases):
            raise CannotMeasure("none of the latest tenth of the posts has tags.")
        step = self._step("Suggesting tags", split)
        yield compare(
            trials.tag_trials(self._engine(split), self._site.library, split, True, step),
            "tags",
            split.name,
            self._seed,
        )

    def items(self) -> Iterator[Comparison]:
        split = self._by_user
        engine, baselines = self._recommenders(split)
        served, usual = trials.served_items(engine), baselines.by_name()
        self._site.progress("Fitting the item peers", 0)
        methods = {
            **{name: served[name] for name in (BLEND, RECENCY)},
            **{name: usual[name] for name in ("most popular", "user-kNN")},
            **baselines.modelled(split.item_users),
        }
        if np.count_nonzero(engine.library.shared_posts) > MAX_MODELLED:
            self._notes.append(f"ALS, BM25, EASE and RP3beta learn from {MAX_MODELLED:,} of the users.")
        found = trials.item_trials(engine.library, methods, split, ITEM_DEPTH, self._step("Recommending items", split))
        yield compare(found, "items", split.name, self._seed)

    def feed(self) -> Iterator[Comparison]:
        split, whole = self._by_time, self._site.library
        stream = split.held.where(np.arange(len(split.held)) < FEED_POSTS)
        public = self._corpus.where(~np.isin(self._corpus.post, split.held.post[FEED_POSTS:])).public
        items, first = np.unique(public.item, return_index=True)
        if not (np.isin(stream.item, items) & ~np.isin(stream.post, public.post[first])).any():
            raise CannotMeasure("none of the latest posts is on an item that anyone had saved in public before.")
        found = trials.feed_trials(self._engine(split), whole, stream, self._step("Asking for feeds", split))
        if not len(found.users):
            raise CannotMeasure("the latest posts on public items are private ones that came first.")
        if unasked := len(stream) - len(found.users):
            self._notes.append(
                f"The feed is not asked for {unasked:,} of {len(stream):,} posts, the first on their item."
            )
        yield compare(found, "feed", split.name, self._seed)

    def second_paper(self) -> RecencyStudy:
        split = self._by_user
        engine, baselines = self._recommenders(split)
        every = trials.served_items(engine) | baselines.by_name()
        self._notes.append(f"“{RECENCY}” is Eq. 11 with alpha {engine.model.alpha:g}.")
        step = self._step("Recommending by the second paper", split)
        found = trials.item_trials(engine.library, {name: every[name] for name in METHODS}, split, max(SIZES), step)
        return study_recency(found, self._site.library, self._corpus, self._seed)

    def _recommenders(self, split: Split) -> tuple[Engine, ItemBaselines]:
        kept = self._corpus.where(~np.isin(self._corpus.post, split.held.post))
        if not np.isin(split.held.item, kept.public.item).any():
            raise CannotMeasure("nobody else had saved any of the users' latest items in public.")
        engine, hidden = self._engine(split), self._site.library.catalogue.hidden
        return engine, ItemBaselines(kept, hidden, self._models[split.name].groups, self._seed)

    def _engine(self, split: Split) -> Engine:
        """Over a library of its own, which a protocol may write to."""
        self._site.encode_library()
        library = self._site.library.without(split.held.post)
        if split.name not in self._models:
            model = self._models[split.name] = self._site.train(library, f"{split.name} split")
            self._notes += split.notes + [f"Training ({split.name} split): {note}" for note in model.summary["notes"]]
        return engine_for(library, self._models[split.name])

    def _step(self, doing: str, split: Split) -> trials.Step:
        return partial(self._site.progress, f"{doing} ({split.name} split)")

    def _with_text_peers(self, found: Trials, split: Split) -> Trials:
        """Where posts have more text than a title."""
        corpus, library, asked = self._corpus.public, self._site.library, split.held.post[split.tag_cases]
        known = np.flatnonzero((np.diff(corpus.tags.indptr) > 0) & ~np.isin(corpus.post, split.held.post))
        if not len(known) or sum(bool(page.text) for page in self._site.pages_of(asked)) < len(asked) / 2:
            return found
        if len(known) > MAX_CLASSIFIED:
            self._notes.append(f"The text peers learn from the latest {MAX_CLASSIFIED:,} public posts with tags.")
        known = known[-MAX_CLASSIFIED:]
        self._site.progress("Asking the text peers", 0)
        posts: Array = np.concatenate((corpus.post[known], asked))
        of_posts, of_items = library.vectors.rows[POST], library.vectors.rows[ITEM]
        rows = [post_row(of_posts, of_items, post, library.posts.item[post]) for post in posts.tolist()]
        tags = sp.vstack((corpus.tags[known], sp.csr_matrix((len(asked), corpus.tag_limit), dtype=np.float32)), "csr")
        peers = text_peers(
            self._site.pages_of(posts), trials.vectors_of(library, rows), tags, len(known), False, TAG_DEPTH
        )
        return replace(found, lists=found.lists | {name: trials.padded(lists, TAG_DEPTH) for name, lists in peers})
