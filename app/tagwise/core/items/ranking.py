"""From a user's history to ranked items: the one path of requests, fitting and evaluation."""

from typing import Literal, NamedTuple

import numpy as np

from tagwise.core.blend.board import candidates, clear, enter
from tagwise.core.blend.evidence import Gatherer
from tagwise.core.blend.network import Blend, Scoring
from tagwise.core.blend.ranked import Ranked
from tagwise.core.blend.reasons import reasons_for
from tagwise.core.items.context import ItemContext, Scratch
from tagwise.core.items.diversity import diversified
from tagwise.core.items.limits import ItemLimits, allowed_rows, most_saved
from tagwise.core.items.recency import own_items, propose, score_items
from tagwise.core.items.signals import LAYOUT
from tagwise.core.items.signals.popularity import POPULAR
from tagwise.core.items.signals.tag_recency import LIKE_RECENT, source_ranks
from tagwise.core.library.history import LATEST_POSTS, history_of
from tagwise.core.library.library import Library
from tagwise.core.model.served import ServedModel
from tagwise.core.numeric.arrays import NO_IDS, Floats, Ints
from tagwise.core.numeric.selection import best

SHORTLIST = 160
BOARD_ROWS = 10_000


class Page(NamedTuple):
    """Which part of which order is wanted."""

    n: int
    offset: int = 0
    strategy: Literal["blend", "recency"] = "blend"
    alpha: float | None = None
    diversity: float = 0.0

    @property
    def depth(self) -> int:
        """How many items must be ranked. Diversity reorders whole shortlists."""
        return _whole_shortlists(self.offset + self.n) if self.diversity else self.offset + self.n


class ItemRanker:
    def __init__(self, library: Library, model: ServedModel) -> None:
        self.library, self.model, self.scratch = library, model, Scratch()
        self.blend: Blend = model.tables.get("item_blend") or Blend.built_in()
        self._gatherer = Gatherer(LAYOUT, len(library.catalogue.listed), BOARD_ROWS)

    @property
    def gatherer(self) -> Gatherer:
        self._gatherer = self._gatherer.covering(len(self.library.catalogue.listed))
        return self._gatherer

    def context(self, user: int, now: float = np.inf, items: Ints = NO_IDS, tags: Ints = NO_IDS) -> ItemContext:
        """`items` and `tags` are those by which a request describes its visitor."""
        library, model = self.library, self.model
        history = history_of(library, user, now, items, tags)
        return ItemContext(history, library, model, model.standing(library, user), library.columns, self.scratch)

    def rank(self, context: ItemContext, page: Page, limits: ItemLimits | None = None) -> Ranked:
        """With no limits, only the user's own and dismissed items are left out."""
        limits = limits or self.undismissed(context)
        if page.strategy == "recency":
            return self._rank_by_recency(context, page, limits)
        items, evidence = self.shortlist(context, limits, page.depth)
        # The blend is fitted on users' histories, and has never seen a request that names tags.
        scoring = Scoring(evidence, LAYOUT, Blend.built_in() if len(context.history.tags) else self.blend)
        top = self._on_page(items, scoring.scores, _best_by_shortlist(items, scoring.scores, page.depth), page)
        return Ranked(items[top], scoring.scores[top], lambda: scoring.reasons(context, items, top, POPULAR))

    def undismissed(self, context: ItemContext) -> ItemLimits:
        return ItemLimits(self.library.dismissed[context.history.user])

    def shortlist(self, context: ItemContext, limits: ItemLimits, n: int) -> tuple[Ints, Floats]:
        """Whole shortlists and their evidence, until there are n items or no more. The blend is fitted to these."""
        gatherer, user, wanted = self.gatherer, context.history.user, _whole_shortlists(n)
        gatherer.gather(context)
        allowed = allowed_rows(gatherer.board, self.library, user, limits)
        promise = gatherer.promise(allowed)
        if np.count_nonzero(allowed) < wanted:
            # Latecomers keep their order of popularity behind all others, so pages agree however many are asked for.
            enter(gatherer.board, most_saved(self.library, user, limits, wanted))
            late = 1e-12 / np.arange(1, len(candidates(gatherer.board)) - len(promise) + 1, dtype=np.float32)
            promise = np.concatenate((promise + np.float32(2e-12), late))
        return gatherer.shortlist(context, promise, wanted)

    def _rank_by_recency(self, context: ItemContext, page: Page, limits: ItemLimits) -> Ranked:
        """The second paper's method alone, Eq. 11. Popular items fill up."""
        history, community, board = context.history, self.model.community(context.standing), self.gatherer.board
        clear(board)
        own = own_items(context.posts, history, LATEST_POSTS, community, context.tag_slots)
        propose(board, community, own.tags)
        items = candidates(board)[allowed_rows(board, self.library, history.user, limits)]
        alpha = self.model.alpha if page.alpha is None else page.alpha
        scores, sources, _ = score_items(items, own, community, alpha, context.tag_slots)
        top = best(scores, items, page.depth)
        items, scores, sources = items[top], scores[top], source_ranks(history, sources[top])
        if missing := page.depth - len(items):
            rest = most_saved(
                self.library, history.user, limits._replace(barred=np.append(limits.barred, items)), missing
            )
            items, scores, sources = (
                np.append(items, rest),
                np.pad(scores, (0, len(rest))),
                np.pad(sources, (0, len(rest))),
            )
        top = self._on_page(items, scores, np.arange(len(items), dtype=np.int32), page)
        records = sources[top].astype([("recency_source", np.float32)])
        kinds = [LIKE_RECENT if source else POPULAR for source in sources[top].tolist()]
        return Ranked(items[top], scores[top], lambda: reasons_for(context, items[top], records, kinds))

    def _on_page(self, items: Ints, scores: Floats, order: Ints, page: Page) -> Ints:
        """The positions that the page shows. Diversity mixes each shortlist by itself, so that pages agree."""
        if page.diversity:
            parts = np.split(order, range(SHORTLIST, len(order), SHORTLIST))
            profiles, diversity = self.model.profiles, float(page.diversity)
            order = np.concatenate(
                [part[diversified(items[part], scores[part], profiles, diversity)] for part in parts]
            )
        return order[page.offset : page.offset + page.n]

    def warm_up(self) -> None:
        """Give every kind of reason once, since some have kernels of their own."""
        context = self.context(0)
        items, evidence = self.shortlist(context, ItemLimits(), 1)
        for explanation in LAYOUT.explanations:
            reasons_for(context, items, evidence.view(LAYOUT.record)[:, 0], [explanation] * len(items))


def _whole_shortlists(n: int) -> int:
    return -(-n // SHORTLIST) * SHORTLIST


def _best_by_shortlist(items: Ints, scores: Floats, n: int) -> Ints:
    """The positions of the best n, one shortlist after another, so that a later page never reorders an earlier one.

    Scores in a later shortlist are lowered, in place, to stay under those before them.
    """
    top = best(scores[:SHORTLIST], items, n)
    for start in range(SHORTLIST, min(n, len(items)), SHORTLIST):
        part = slice(start, start + SHORTLIST)
        top = np.append(top, start + best(scores[part], items[part], n - start))
        scores[part] *= min(1, scores[:start].min() / max(scores[part].max(), 1e-30))
    return top
