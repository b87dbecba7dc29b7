"""Runs every kernel of serving once on a scratch library, so that no request waits for the compiler."""

from collections.abc import Callable

import numpy as np

from tagwise.core.blend.network import Blend
from tagwise.core.engine import Engine
from tagwise.core.insight.warming import warm_up_insight
from tagwise.core.items.warming import warm_up_likeness, warm_up_recommendations
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.library.meanings import await_vectors
from tagwise.core.library.vectors import KINDS
from tagwise.core.model.relabelling import Relabelling
from tagwise.core.model.served import ServedModel
from tagwise.core.model_format import LAYOUTS
from tagwise.core.numeric.arrays import NO_IDS, NO_WEIGHTS
from tagwise.core.tags.warming import warm_up_tags
from tagwise.core.text.embeddings import SPREAD, TYPICAL

_WIDTH = 64


def _warm_up_writes(engine: Engine) -> None:
    engine.library.put_spelling(2, 2, "z")
    engine.library.put_post(3, 0, 1, 2.0, False, [2], "z", None)
    engine.library.remove_post(3)
    Relabelling({}, {0: 1}, NO_WEIGHTS).rulebook(engine.model.rulebooks[0])


PARTS: list[Callable[[Engine], None]] = [
    lambda engine: warm_up_tags(engine.tags),
    lambda engine: warm_up_recommendations(engine.items),
    lambda engine: warm_up_likeness(engine.items, lambda *_: (NO_IDS, NO_WEIGHTS)),
    lambda engine: warm_up_insight(),
    _warm_up_writes,
]
"""They share few kernels, so each is worth a process of its own where nothing is compiled yet."""


def scratch_engine() -> Engine:
    """Its library has vectors and tags `x` and `y`. The first user has posts, and has not saved every item."""
    library = library_of(
        [LiteralPost(user, f"a/{item}", ["x", "y"], 1.0, title="x") for user, item in ("ab", "cb", "cd")]
    )
    vectors = await_vectors(library, _WIDTH, SPREAD)
    for wanted in map(vectors.waiting, KINDS):
        vectors.supply(wanted, np.ones(len(wanted.ids), np.int64), np.full((len(wanted.ids), _WIDTH), TYPICAL, np.int8))
    return Engine(library, ServedModel(tables={name: Blend.blank(layout) for name, layout in LAYOUTS.items()}))


def warm_up() -> None:
    engine = scratch_engine()
    for part in PARTS:
        part(engine)
