"""From a user's history to ranked items: the one path of requests, fitting and evaluation."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from tagwise.core.blend.board import candidates, clear, enter
from tagwise.core.blend.evidence import Gatherer
from tagwise.core.blend.network import Blend, Scoring
from tagwise.core.blend.ranked import Ranked
from tagwise.core.blend.reasons import reasons_for
from tagwise.core.items.context import ItemContext
from tagwise.core.items.diversity import diversified
from tagwise.core.items.limits import ItemLimits, allowed_rows, most_saved
from tagwise.core.items.placing import placed_by_evidence, placed_by_views, steer, thin_floods
from tagwise.core.items.present import Watch
from tagwise.core.items.recency import own_items, propose, score_items
from tagwise.core.items.scoring import say_of_built_in, steadied
from tagwise.core.items.scratch import Scratch
from tagwise.core.items.seen import seen_by, with_opened
from tagwise.core.items.signals import LAYOUT
from tagwise.core.items.signals.popularity import POPULAR
from tagwise.core.items.signals.tag_recency import LIKE_RECENT, source_ranks
from tagwise.core.library.history import LATEST_POSTS, history_of
from tagwise.core.library.library import Library
from tagwise.core.model.served import ServedModel
from tagwise.core.numeric.arrays import NO_IDS, Floats, Ints, Longs
from tagwise.core.numeric.selection import best_by_code

SHORTLIST = 128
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
        return self.offset + self.n

    def of(self, order: Ints) -> Ints:
        return order[self.offset : self.depth]


class ItemRanker:
    def __init__(self, library: Library, model: ServedModel) -> None:
        self.library, self.model, self.scratch = library, model, Scratch()
        self.blend: Blend = model.tables.get("item_blend") or Blend.built_in()
        self._say = say_of_built_in(model.summary)
        self._gatherer = Gatherer(LAYOUT, len(library.catalogue.listed), BOARD_ROWS)
        self.present = Watch(library, model, self.scratch).at

    @property
    def gatherer(self) -> Gatherer:
        self._gatherer = self._gatherer.covering(len(self.library.catalogue.listed))
        return self._gatherer

    def context(self, user: int, now: float = np.inf, items: Ints = NO_IDS, tags: Ints = NO_IDS) -> ItemContext:
        """`items` and `tags` are those by which a request describes its visitor."""
        library, model = self.library, self.model
        history, seen = history_of(library, user, now, items, tags), seen_by(library, user, now)
        if len(seen.opened):
            history = with_opened(history, library, seen.opened)
        standing = model.standing(library, user)
        return ItemContext(history, library, model, standing, library.columns, self.scratch, seen, *self.present(now))

    def rank(self, context: ItemContext, page: Page, limits: ItemLimits | None = None) -> Ranked:
        """With no limits, only the user's own and dismissed items are left out."""
        limits = limits or self.undismissed(context)
        if page.strategy == "recency":
            return self._rank_by_recency(context, page, limits)
        items, evidence = self.shortlist(context, limits, page.depth)
        # The blend is fitted on users' histories, and has never seen a request that names tags.
        blend, say = (Blend.built_in(), 0.0) if len(context.history.tags) else (self.blend, self._say)
        scoring = Scoring(evidence, LAYOUT, blend)
        scores = steadied(scoring.scores, evidence, LAYOUT.weights, say)
        order = self._diversified(items, scores, _best_by_shortlist(items, scores, self.library.items.codes), page)
        records, voucher = LAYOUT.records(evidence), self.library.stream.voucher
        top = page.of(
            _by_shortlist(order, lambda part: placed_by_evidence(part, items, records, voucher, context.seen))
        )
        # Scores stay with the places, so that they fall down the page.
        return Ranked(
            items.take(top), scores.take(page.of(order)), lambda: scoring.reasons(context, items, top, POPULAR)
        )

    def undismissed(self, context: ItemContext) -> ItemLimits:
        return ItemLimits(np.append(self.library.dismissed[context.history.user], context.seen.opened))

    def shortlist(self, context: ItemContext, limits: ItemLimits, n: int) -> tuple[Ints, Floats]:
        """Whole shortlists and their evidence, until there are n items or no more. The blend is fitted to these."""
        gatherer, user, wanted = self.gatherer, context.history.user, _whole_shortlists(n)
        gatherer.gather(context, _called_for(context, limits))
        allowed = allowed_rows(gatherer.board, self.library, user, limits)
        promise = gatherer.promise(allowed)
        codes, counts = self.library.items.codes, self.scratch.zeros("accounts", len(self.library.shared_posts))
        steer(gatherer.board, promise, context.seen, codes)
        thin_floods(gatherer.board, promise, self.library.stream.voucher, counts, codes)
        if np.count_nonzero(allowed) < wanted and limits.only is None:
            # Latecomers keep their order of popularity behind all others, so pages agree however many are asked for.
            enter(gatherer.board, most_saved(self.library, user, limits, wanted))
            late = 1e-12 / np.arange(1, len(candidates(gatherer.board)) - len(promise) + 1, dtype=np.float32)
            promise = np.concatenate((promise + np.float32(2e-12), late))
        return gatherer.shortlist(context, promise, wanted, codes)

    def _rank_by_recency(self, context: ItemContext, page: Page, limits: ItemLimits) -> Ranked:
        """The second paper's method alone, Eq. 11. Popular items fill up."""
        history, community, board = context.history, self.model.community(context.standing), self.gatherer.board
        clear(board)
        own = own_items(context.posts, history, LATEST_POSTS, community, context.tag_slots)
        enter(board, NO_IDS if limits.only is None else limits.only)
        propose(board, community, own.tags)
        items = candidates(board)[allowed_rows(board, self.library, history.user, limits)]
        alpha = self.model.alpha if page.alpha is None else page.alpha
        scores, sources, _ = score_items(items, own, community, alpha, context.tag_slots)
        depth = _whole_shortlists(page.depth) if page.diversity or len(context.seen.shown) else page.depth
        top = best_by_code(scores, items, self.library.items.codes, depth)
        items, scores, sources = items[top], scores[top], source_ranks(history, context.posts.item, sources[top])
        if missing := depth - len(items):
            rest = most_saved(
                self.library, history.user, limits._replace(barred=np.append(limits.barred, items)), missing
            )
            items, scores, sources = (
                np.append(items, rest),
                np.pad(scores, (0, len(rest))),
                np.pad(sources, (0, len(rest))),
            )
        order = self._diversified(items, scores, np.arange(len(items), dtype=np.int32), page)
        top = page.of(_by_shortlist(order, lambda part: placed_by_views(part, items, context.seen)))
        records = sources[top].astype([("recency_source", np.float32)])
        kinds = [LIKE_RECENT if source else POPULAR for source in sources[top].tolist()]
        return Ranked(items[top], scores[page.of(order)], lambda: reasons_for(context, items[top], records, kinds))

    def _diversified(self, items: Ints, scores: Floats, order: Ints, page: Page) -> Ints:
        if not page.diversity:
            return order
        profiles, diversity = self.model.profiles, float(page.diversity)
        return _by_shortlist(order, lambda part: part[diversified(items[part], scores[part], profiles, diversity)])


def _whole_shortlists(n: int) -> int:
    return -(-n // SHORTLIST) * SHORTLIST


def _called_for(context: ItemContext, limits: ItemLimits) -> Ints | None:
    """The candidates that the request itself names."""
    if limits.only is not None or limits.since is None:
        return limits.only
    return context.pulse.newest[context.library.stream.born[context.pulse.newest] >= limits.since]


def _by_shortlist(order: Ints, rearrange: Callable[[Ints], Ints]) -> Ints:
    """Each shortlist is rearranged by itself, so that pages agree however many are asked for."""
    if len(order) <= SHORTLIST:
        return rearrange(order)
    return np.concatenate([rearrange(part) for part in np.split(order, range(SHORTLIST, len(order), SHORTLIST))])


def _best_by_shortlist(items: Ints, scores: Floats, codes: Longs) -> Ints:
    """All positions, best first within each shortlist.

    Scores in a later shortlist are lowered, in place, to stay under those before them.
    """
    top = best_by_code(scores[:SHORTLIST], items, codes, SHORTLIST)
    for start in range(SHORTLIST, len(items), SHORTLIST):
        part = slice(start, start + SHORTLIST)
        top = np.append(top, start + best_by_code(scores[part], items[part], codes, SHORTLIST))
        scores[part] *= min(1, scores[:start].min() / max(scores[part].max(), 1e-30))
    return top
