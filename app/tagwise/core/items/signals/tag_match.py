"""The cosine of each item's profile with each of the user's vectors of tags."""

from functools import partial

import numpy as np

from tagwise.core.blend.board import Board, lookup
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items.context import ItemContext
from tagwise.core.items.newcomers import unlearned_rows
from tagwise.core.items.tag_profile import profile_board
from tagwise.core.library.pool import Ragged, bounds_of, holds
from tagwise.core.library.prefetching import expect_weights
from tagwise.core.library.tally import count_in
from tagwise.core.numeric.arrays import Array, Floats, Ints, Sparse, span_of
from tagwise.core.numeric.compiling import fixed_kernel


@fixed_kernel
def _match(items: Ints, records: Array, profile: Board, profiles: Sparse) -> None:
    expect_weights(profiles, items)
    for at, item in enumerate(items):
        record = records[at]
        start, end = span_of(profiles.indptr, item)
        for position in range(start, end):
            tag, weight = lookup(profile, profiles.keys[position]), profiles.weights[position]
            record.own_tags += weight * tag.own
            record.own_tags_lately += weight * tag.own_lately
            record.expanded_tags += weight * tag.expanded
            record.crowd_tags += weight * tag.crowd
            record.crowd_tags_lately += weight * tag.crowd_lately


def _describe(context: ItemContext, items: Ints, records: Array, _: Floats) -> None:
    _match(items, records, profile_board(context), context.model.profiles)
    if len((newcomers := context.newcomers).unlearned):
        _match(unlearned_rows(newcomers.rows, items), records, profile_board(context), newcomers.profiles)


@fixed_kernel
def _telling_tags(
    items: Ints, rows: Ints, profile: Board, profiles: Sparse, live: tuple[Ragged, Ragged], by_rule: bool
) -> Ints:
    """Each item's tag that matches best, or -1. One is named only while a public post or its entry gives it."""
    telling = np.full(len(items), -1, np.int32)
    for at, item in enumerate(items):
        start, end = span_of(profiles.indptr, rows[at])
        top = 0.0
        for position in range(start, end):
            tag = lookup(profile, profiles.keys[position])
            fit = profiles.weights[position] * (
                tag.expanded if by_rule else tag.own + tag.own_lately + tag.crowd_lately
            )
            key = profiles.keys[position]
            if fit > top and (
                count_in(live[0], item, key) or holds(live[1].data, *bounds_of(live[1].spans, item), key)
            ):
                top, telling[at] = fit, key
    return telling


def _name_tags(text: str, by_rule: bool, context: ItemContext, items: Ints, _: Array) -> list[str | None]:
    library, profile, newcomers = context.library, profile_board(context), context.newcomers
    live = library.item_tags.rows, library.catalogue.tags.rows
    tags = _telling_tags(items, items, profile, context.model.profiles, live, by_rule)
    if len(newcomers.unlearned):
        rows = unlearned_rows(newcomers.rows, items)
        tags = np.maximum(tags, _telling_tags(items, rows, profile, newcomers.profiles, live, by_rule))
    distinct = list(set(named := tags.tolist()))
    names = library.vocabulary.spell_many(np.array(distinct, np.int32), context.history.user)
    texts = {tag: text.format(name) if name else None for tag, name in zip(distinct, names, strict=True)}
    return [texts[tag] for tag in named]


_UNNAMED = "Tagged like items that interest you"
FITS_INTERESTS = Explanation("tags", _UNNAMED, partial(_name_tags, "Tagged “{}”, which fits your interests", False))
BY_RULE = Explanation("rule", _UNNAMED, partial(_name_tags, "Tagged “{}”, which goes with your recent tags", True))
SIGNAL = Signal(
    [
        Column("own_tags", 10, 0.06, FITS_INTERESTS),
        Column("own_tags_lately", 10, 0.5, FITS_INTERESTS),
        Column("expanded_tags", 10, 0.03, BY_RULE),
        Column("crowd_tags", 10, 0.08, FITS_INTERESTS),
        Column("crowd_tags_lately", 10, 0.5, FITS_INTERESTS),
    ],
    describe=_describe,
    needs=["typical"],  # Its signal builds the profile.
)
