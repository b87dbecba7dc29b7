"""The recipe in docs/architecture.md, for tags and for items."""

from typing import NamedTuple

import numpy as np
import pytest

from tagwise.core import model_format
from tagwise.core.blend.board import entry
from tagwise.core.blend.layout import Layout
from tagwise.core.blend.network import Blend
from tagwise.core.blend.reasons import Explanation
from tagwise.core.blend.signal import Column, Signal
from tagwise.core.items import ranking as item_ranking
from tagwise.core.model.tables import Table
from tagwise.core.numeric.compiling import kernel
from tagwise.core.tags import ranking as tag_ranking
from tests.core.support import posts_of, recommend, suggest, untrained


@kernel
def favour(board, key):
    entry(board, key).favoured = 1


FAVOURED = Column("favoured", 1, 100, Explanation("favoured", "A favourite"))


@pytest.mark.parametrize(("ranking", "ask", "what"), [(tag_ranking, suggest, "tag"), (item_ranking, recommend, "item")])
def test_a_listed_signal_proposes_scores_and_explains(monkeypatch, ranking, ask, what):
    signal = Signal([FAVOURED], gather=lambda context, board: favour(board, 2))
    monkeypatch.setattr(ranking, "LAYOUT", Layout([*ranking.LAYOUT.signals, signal]))
    monkeypatch.setattr(tag_ranking, "shipped_blend", Blend.built_in)
    best = ask(untrained(posts_of("a", "x", "x,y", "z")), "me")[f"{what}s"][0]
    assert best[what] in ("z", "a-2") and best["reason"] == {"kind": "favoured", "text": "A favourite"}


def test_a_need_must_come_earlier_and_a_name_only_once():
    giving, needing = Signal([FAVOURED], gather=print), Signal([Column("later")], gather=print, needs=["favoured"])
    assert Layout([giving, needing]).names == ["favoured", "later"]
    with pytest.raises(ValueError, match="needs favoured"):
        Layout([needing, giving])
    with pytest.raises(ValueError, match="Two signals"):
        Layout([giving, giving])


def test_any_change_to_what_a_model_holds_changes_its_format():
    class Counts(NamedTuple):
        counts: np.ndarray

    a, b = Column("a", 1), Column("b", 1)
    variants = [
        ([a, b], None),
        ([b, a], None),
        ([a], None),
        ([a, Column("b", 2)], None),
        ([a, b], Table("t", Counts, id)),
    ]
    formats = {model_format.format_of(Layout([Signal(columns, print, learns=table)])) for columns, table in variants}
    assert len(formats) == len(variants)
