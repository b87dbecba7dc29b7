"""Kernels check no bounds, so a model that could lead one astray must not open."""

from dataclasses import fields, replace

import numpy as np
import pytest

from tagwise.core.blend.board import candidates, enter, new_board
from tagwise.core.blend.network import packed_names
from tagwise.core.model.checking import DamagedModel
from tagwise.core.model_format import open_model

_ANY_VALUE = ("limits", "pages", "words.words", "tag_factors.vectors", "user_vectors")
"""Hashes, vectors, and what serving does not read."""


def variants(model, damage):
    """The model with one array damaged, for each array that `damage` returns another for."""
    for name, array in model.arrays.items():
        if name not in _ANY_VALUE and array.size and (damaged := damage(array.copy())) is not None:
            yield name, replace(model, arrays=model.arrays | {name: damaged})
    for field in fields(model):
        rows = getattr(model, field.name)
        for column, array in rows._asdict().items() if isinstance(rows, tuple) and field.name not in _ANY_VALUE else ():
            if (damaged := damage(array.copy())) is not None:
                yield f"{field.name}.{column}", replace(model, **{field.name: rows._replace(**{column: damaged})})


def setting(value, kind):
    def damage(array):
        if array.dtype.kind == kind:
            array.flat[array.size // 2] = value
            return array

    return damage


def opening(variants):
    """The names of the damaged arrays that went unnoticed."""
    unnoticed, tried = [], 0
    for name, model in variants:
        tried += 1
        try:
            open_model(model)
            unnoticed.append(name)
        except DamagedModel:
            pass
    assert tried > 20
    return unnoticed


def test_an_id_below_its_range_is_refused(model):
    assert opening(variants(model, setting(-2, "i"))) == []


def test_an_id_above_its_range_is_refused(model):
    assert all(name.endswith(".posts") for name in opening(variants(model, setting(2**31 - 1, "i"))))


def test_a_number_that_is_not_finite_is_refused(model):
    assert opening(variants(model, setting(np.nan, "f"))) == []


def test_a_short_array_is_refused_unless_its_reader_checks_its_length(model):
    by_id = ("tags.", "iuf", "trend.", "factors.row", "tag_factors.row")
    unnoticed = opening(variants(model, lambda array: array[: len(array) // 2]))
    assert [name for name in unnoticed if not name.startswith(by_id)] == []


def test_a_missing_array_or_one_of_another_type_is_refused(model):
    for name, array in model.arrays.items():
        for arrays in (
            {key: each for key, each in model.arrays.items() if key != name},
            model.arrays | {name: array + 0j},
        ):
            with pytest.raises(DamagedModel):
                open_model(replace(model, arrays=arrays))


def test_a_blend_that_was_fitted_to_other_columns_is_refused(model, learned):
    names = learned.tables["item_blend"].column_names
    swapped = packed_names([names[1], names[0], *names[2:]])
    with pytest.raises(DamagedModel, match="other columns"):
        open_model(replace(model, arrays=model.arrays | {"item_blend.columns": swapped}))


def test_a_board_passes_over_keys_that_it_has_no_slot_or_room_for():
    board = new_board(keys=10, rows=2, names=["x"])
    enter(board, np.array([-1, 10, -(2**31), 7, 7, 3, 5], np.int32))
    assert candidates(board).tolist() == [7, 3]
