"""Ranks tags and items by id, for one library and one model."""

import numpy as np

from tagwise.core.blend.board import Board, new_board
from tagwise.core.blend.network import Scoring
from tagwise.core.items import ranking as item_ranking
from tagwise.core.items.ranking import ItemLimits
from tagwise.core.items.signals import LAYOUT as ITEM_LAYOUT
from tagwise.core.items.signals.interests import TAG_COLUMNS
from tagwise.core.items.signals.peers import USER_COLUMNS
from tagwise.core.items.taste import SOURCES, ItemScene
from tagwise.core.library.history import history_of
from tagwise.core.library.library import Library
from tagwise.core.model.served import ServedModel
from tagwise.core.model.state import State
from tagwise.core.numeric.arrays import NO_IDS, Floats, Ints
from tagwise.core.tags import ranking as tag_ranking
from tagwise.core.tags.backoff import by_rules
from tagwise.core.tags.cases import TagCase, TagScene
from tagwise.core.tags.ranking import TagLimits
from tagwise.core.tags.signals import LAYOUT as TAG_LAYOUT


class Ranker(State):
    """Its boards are reused from one request to the next, so it serves one thread at a time."""

    def __init__(self, library: Library, model: ServedModel) -> None:
        super().__init__(library, model)
        self._boards: dict[str, Board] = {}
        self._sources = np.zeros((item_ranking.BOARD_ROWS, SOURCES), np.int32)

    def _board(self, name: str, keys: int, rows: int, columns: int) -> Board:
        board = self._boards.get(name)
        if board is None or len(board.slot) != keys:
            board = self._boards[name] = new_board(keys, rows, columns)
        return board

    @property
    def tag_board(self) -> Board:
        return self._board("tags", len(self.library.lexicon.skeleton), tag_ranking.BOARD_ROWS, TAG_LAYOUT.gathered)

    @property
    def item_board(self) -> Board:
        return self._board("items", len(self.library.catalogue.listed), item_ranking.BOARD_ROWS, ITEM_LAYOUT.gathered)

    def tag_scene(self, case: TagCase) -> TagScene:
        library, model = self.library, self.model
        own = library.user_posts[case.user], library.vocabulary.user_tags[case.user]
        return TagScene(case, library, model, model.standing(library, case.user), library.columns, *own)

    def item_scene(self, user: int, now: float = np.inf, items: Ints = NO_IDS, tags: Ints = NO_IDS) -> ItemScene:
        library, model, tag_limit = self.library, self.model, len(self.library.lexicon.skeleton)
        return ItemScene(
            history_of(library, user, now, items, tags),
            library,
            model,
            model.standing(library, user),
            library.columns,
            self._board("taste", tag_limit, 2048, TAG_COLUMNS),
            self._board("users", len(library.shared_posts), 4096, USER_COLUMNS),
            self._sources,
            self._board("spare", tag_limit, 2, 1).slot,
        )

    def tag_evidence(self, case: TagCase, n: int = 5) -> tuple[Ints, Floats]:
        return tag_ranking.gather(self.tag_scene(case), self.tag_board, self._not_chosen(case), n)

    def item_evidence(self, user: int, n: int = 20) -> tuple[Ints, Floats]:
        return item_ranking.gather(self.item_scene(user), self.item_board, ItemLimits(self.library.dismissed[user]), n)

    def _not_chosen(self, case: TagCase) -> TagLimits:
        return TagLimits(np.sort(self.library.lexicon.skeleton[case.chosen]))

    def rank_tags(self, case: TagCase, n: int, strategy: str = "blend") -> tuple[Ints, Floats]:
        if strategy == "rules":
            offers = by_rules(self.tag_scene(case), self._not_chosen(case), n)
            return np.array([o.tag for o in offers], np.int32), np.array([o.score for o in offers], np.float32)
        tags, evidence = self.tag_evidence(case, n)
        scores = Scoring(evidence, TAG_LAYOUT, self.model.tag_blend).scores
        top = tag_ranking.top_tags(tags, scores, self.library.lexicon.skeleton, n)
        return tags[top], scores[top]

    def rank_items(self, user: int, n: int, strategy: str = "blend", alpha: float | None = None) -> tuple[Ints, Floats]:
        if strategy == "recency":
            limits, alpha = ItemLimits(self.library.dismissed[user]), self.model.alpha if alpha is None else alpha
            return item_ranking.by_recency(self.item_scene(user), self.item_board, limits, n, alpha)[:2]
        items, evidence = self.item_evidence(user, n)
        scores = Scoring(evidence, ITEM_LAYOUT, self.model.item_blend).scores
        top = item_ranking.top_items(items, scores, n)
        return items[top], scores[top]
