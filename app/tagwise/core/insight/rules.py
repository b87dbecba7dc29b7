"""The active model's rules, for reading."""

import numpy as np

from tagwise.core.insight.paging import next_offset
from tagwise.core.insight.shapes import Rule, RulePage
from tagwise.core.insight.view import View
from tagwise.core.model.granularity import GRANULARITIES, Granularity
from tagwise.core.model.rulebook import Rulebook
from tagwise.core.model.state import State
from tagwise.core.numeric.arrays import Ints, Longs, offsets, span_of
from tagwise.core.text.folding import fold


def _naming(book: Rulebook, first: int, last: int, tag: int) -> Longs:
    """The rules of the antecedents from `first` to `last` that have the tag on either side."""
    cued = first + np.flatnonzero(book.antecedents[first:last].ravel() == tag) // book.antecedents.shape[1]
    lengths = book.starts[cued + 1] - book.starts[cued]
    from_tag = np.repeat(book.starts[cued] - offsets(lengths)[:-1], lengths) + np.arange(lengths.sum())
    start, end = book.starts[first], book.starts[last]
    return np.concatenate((from_tag, start + np.flatnonzero(book.consequent[start:end] == tag)))


def _antecedents(book: Rulebook, rules: Longs) -> Ints:
    return book.antecedents[book.starts.searchsorted(rules.astype(np.int32), "right") - 1]


def _in_order(view: View, book: Rulebook, rules: Longs) -> Longs:
    """Equally strong rules go by the codes of their tags, whose sum does not depend on the order of the cues."""
    codes, cues = view.library.lexicon.tags.codes, _antecedents(book, rules)
    ties = codes[book.consequent[rules]], np.where(cues >= 0, codes[cues], 0).sum(axis=1)
    return rules[np.lexsort((*ties, -book.confidence[rules], -book.posts[rules]))]


def _best(view: View, book: Rulebook, scope: int, tag: int | None, wanted: int) -> Longs:
    """The visible rules by falling support and confidence: all of them, or more than `wanted`."""
    first, last = span_of(book.scopes, scope)
    start, end = book.starts[first], book.starts[last]
    named = None if tag is None else _naming(book, first, last, tag)
    support = book.posts[start:end] if named is None else book.posts[named]
    # Few rules have much support, so lowering a bar finds the best of a million without looking at the others.
    bar = int(support.max(initial=0))
    while True:
        bar //= 4
        above = np.flatnonzero(support >= bar)
        if len(above) > wanted or not bar:
            rules = start + above if named is None else named[above]
            cues = _antecedents(book, rules)
            rules = rules[view.sees(book.consequent[rules]) & (view.sees(cues) | (cues < 0)).all(axis=1)]
            if len(rules) > wanted or not bar:
                return _in_order(view, book, rules)


def rules_of(
    view: View, book: Rulebook, scope: int, n: int, offset: int = 0, tag: int | None = None
) -> tuple[list[Rule], int | None]:
    """A page of one scope's rules, and the next page's offset."""
    best = _best(view, book, scope, tag, offset + n)
    page = best[offset : offset + n]
    cues = _antecedents(book, page)
    named = np.union1d(cues[cues >= 0], book.consequent[page])
    names = dict(zip(named.tolist(), view.spell(named), strict=True))
    columns = cues, book.consequent[page], book.confidence[page], book.posts[page]
    rules: list[Rule] = [
        {
            "antecedent": sorted((names[cue] for cue in antecedent if cue >= 0), key=fold),
            "consequent": names[consequent],
            "confidence": round(confidence, 6),
            "posts": posts,
        }
        for antecedent, consequent, confidence, posts in zip(*(column.tolist() for column in columns), strict=True)
    ]
    return rules, next_offset(len(best), n, offset)


def list_rules(
    state: State,
    granularity: Granularity = "canonical",
    user: str | None = None,
    stereotype: int | None = None,
    tag: str | None = None,
    n: int = 50,
    offset: int = 0,
) -> RulePage:
    """Everyone's rules, those of a stereotype (by default the user's), or the user's own."""
    view, model, level = View.of(state.library, user), state.model, GRANULARITIES.index(granularity)
    scope = model.standing(state.library, view.user).scopes[level]
    if granularity == "stereotype" and stereotype is not None:
        scope = stereotype
    wanted = None if tag is None else view.find(tag)
    rules, more = ([], None) if wanted == -1 else rules_of(view, model.rulebooks[level], scope, n, offset, wanted)
    return {
        "rules": rules,
        "next": more,
        "granularity": granularity,
        "stereotype": scope if granularity == "stereotype" and scope >= 0 else None,
        "stereotypes": int(model.stereotype_centroids.keys.max(initial=-1)) + 1,
        "model": model.number,
    }
