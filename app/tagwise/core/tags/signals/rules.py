"""The first paper's signal: association rules at the user's granularity, and everyone's behind them."""

from tagwise.core.blend.board import FIRST_ROW, Board, row_for
from tagwise.core.blend.signals import Column, Gathering
from tagwise.core.model.rulebook import Rulebook, fired, rules_for
from tagwise.core.numeric.arrays import Ints
from tagwise.core.numeric.compiling import kernel
from tagwise.core.numeric.selection import best
from tagwise.core.tags.cases import TagScene
from tagwise.core.tags.signals.focus import FOCUS

_LIKELY_TAGS = 5


@kernel
def _fire(board: Board, book: Rulebook, scope: int, chosen: Ints, column: int) -> None:
    slot, keys, values = board
    for rule in fired(book, scope, chosen):
        row = row_for(slot, keys, book.consequent[rule])
        # One more post in the denominator keeps a rule seen twice from looking certain.
        trusted = book.confidence[rule] * book.posts[rule] / (book.posts[rule] + book.confidence[rule])
        values[row, column] = max(values[row, column], trusted)
        values[row, column + 1] += trusted / len(chosen)
        values[row, column + 2] = max(values[row, column + 2], book.posts[rule])


@kernel
def _spread(board: Board, book: Rulebook, scope: int, cues: Ints, column: int) -> None:
    slot, keys, values = board
    for cue in cues:
        start, end = rules_for(book.scopes, book.antecedents, book.starts, scope, keys[cue], -1, -1)
        for rule in range(start, end):
            trusted = book.confidence[rule] * book.posts[rule] / (book.posts[rule] + book.confidence[rule])
            values[row_for(slot, keys, book.consequent[rule]), column] += values[cue, FOCUS] * trusted


@kernel
def _likely(board: Board) -> Ints:
    """The rows of the tags that the post is most likely about."""
    focus = board.values[: board.keys[0], FOCUS].copy()
    for row in range(len(focus)):
        if row < FIRST_ROW or focus[row] == 0:
            focus[row] = -1
    return best(focus, board.keys, _LIKELY_TAGS)


@kernel
def _apply(board: Board, book: Rulebook, scope: int, chosen: Ints, cues: Ints, column: int) -> None:
    _fire(board, book, scope, chosen, column)
    _spread(board, book, scope, cues, column + 3)


def _gather(scene: TagScene, board: Board, column: int) -> None:
    chosen, standing, books = scene.case.chosen, scene.standing, scene.model.rulebooks
    cues = _likely(board)
    for level in range(standing.level + 1 if len(cues) else 0):
        _apply(board, books[level], standing.scopes[level], chosen, cues, column + 4 * level)


rules = Gathering(
    _gather,
    [
        column
        for level, weight in (("canonical", 0.8), ("stereotype", 0.4), ("individual", 0.8))
        for column in (
            Column(f"{level}_confidence", 20, weight, f"{level}_rule"),
            Column(f"{level}_confidences", 20, 0, f"{level}_rule"),
            Column(f"{level}_posts", 1, 0, f"{level}_rule"),
            Column(f"{level}_spread", 30, weight / 8, f"{level}_rule"),
        )
    ],
)
