"""The first paper's signal: association rules at the user's granularity, and at the coarser ones."""

from functools import partial

from tagwise.core.blend.board import Board, open_row, top_rows
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.model.granularity import GRANULARITIES
from tagwise.core.model.rulebook import Rulebook, fired, rules_for, strongest_rule
from tagwise.core.numeric.arrays import (
    Array,
    Floats,
    Ints,
    Longs,
)
from tagwise.core.numeric.compiling import fixed_kernel, inlined, kernel
from tagwise.core.numeric.selection import by_code
from tagwise.core.tags.context import TagContext

_LIKELY_TAGS = 5
_WHOSE = ("everyone's posts", "posts by people who tag like you", "your posts")


@inlined
def _trusted(book: Rulebook, rule: int) -> float:
    """A rule's confidence with one more post in the denominator, so that one seen twice does not look certain."""
    return book.confidence[rule] * book.posts[rule] / (book.posts[rule] + book.confidence[rule])  # type: ignore[no-any-return]


@kernel
def _fire(board: Board, book: Rulebook, rules: Ints, chosen: int, top: Floats, mean: Floats, support: Floats) -> None:
    """The rules whose antecedents are among the chosen tags."""
    for rule in rules:
        row = open_row(board, book.consequent[rule])
        top[row] = max(top[row], _trusted(book, rule))
        mean[row] += _trusted(book, rule) / chosen
        support[row] = max(support[row], book.posts[rule])


@kernel
def _spread(board: Board, book: Rulebook, scope: int, cues: Ints, focus: Floats, into: Floats) -> None:
    """The rules of the tags that the post is most likely about, each weighed by that likelihood."""
    for cue in cues:
        start, end = rules_for(book, scope, board.keys[cue], -1, -1)
        for rule in range(start, end):
            into[open_row(board, book.consequent[rule])] += focus[cue] * _trusted(book, rule)


@fixed_kernel
def _apply(
    board: Board,
    focus: Floats,
    books: tuple[Rulebook, ...],
    scopes: tuple[int, ...],
    level: int,
    chosen: Ints,
    codes: Longs,
) -> None:
    rows, cues, chosen = board.rows, top_rows(board.keys, focus, codes, _LIKELY_TAGS), by_code(chosen, codes)
    columns = (
        (rows["canonical_confidence"], rows["canonical_mean"], rows["canonical_posts"], rows["canonical_spread"]),
        (rows["stereotype_confidence"], rows["stereotype_mean"], rows["stereotype_posts"], rows["stereotype_spread"]),
        (rows["individual_confidence"], rows["individual_mean"], rows["individual_posts"], rows["individual_spread"]),
    )
    for each in range(level + 1 if len(cues) else 0):
        top, mean, support, spread = columns[each]
        _fire(board, books[each], fired(books[each], scopes[each], chosen), len(chosen), top, mean, support)
        _spread(board, books[each], scopes[each], cues, focus, spread)


def _gather(context: TagContext, board: Board, focus: Floats) -> None:
    standing, codes = context.standing, context.library.lexicon.tags.codes
    _apply(board, focus, context.model.rulebooks, standing.scopes, standing.level, context.case.chosen, codes)


def _name_rule(level: int, context: TagContext, tag: int) -> str | None:
    case, book, codes = context.case, context.model.rulebooks[level], context.library.lexicon.tags.codes
    confidence, antecedent = strongest_rule(book, context.standing.scopes[level], by_code(case.chosen, codes), tag)
    if not confidence:
        return None
    cues = sorted(case.typed[cue] for cue in antecedent.tolist() if cue >= 0)
    return f"On {confidence:.0%} of {_WHOSE[level]} tagged " + " and ".join(f"“{cue}”" for cue in cues)


def _name_rules(level: int, context: TagContext, tags: Ints, _: Array) -> list[str | None]:
    return [_name_rule(level, context, tag) if context.case.typed else None for tag in tags.tolist()]


BY_RULE = [
    Explanation("rule", f"Goes with this item's likeliest tags in {_WHOSE[level]}", partial(_name_rules, level), name)
    for level, name in enumerate(GRANULARITIES)
]
SIGNAL = Signal(
    [
        column
        for name, reason, weight in zip(GRANULARITIES, BY_RULE, (0.8, 0.4, 0.8), strict=True)
        for column in (
            Column(f"{name}_confidence", 20, weight, reason),
            Column(f"{name}_mean", 20, 0, reason),
            Column(f"{name}_posts", 1, 0, reason),
            Column(f"{name}_spread", 30, weight / 8, reason),
        )
    ],
    gather=_gather,
    needs=["focus"],
)
