from dataclasses import fields, replace

import numpy as np
import pytest

from tagwise.storage import model_rows
from tests.support.stored import query, random_model, store_model

TABLES = [field.name for field in fields(random_model()) if field.name not in ("arrays", "summary")]


def assert_round_trip(db, model):
    number = store_model(db, model)
    with db.snapshot() as connection:
        back = model_rows.read_model(connection, number, {})
    for table in TABLES:
        for read, written in zip(getattr(back, table), getattr(model, table), strict=True):
            np.testing.assert_array_equal(read, written, strict=True)
    assert back.arrays.keys() == model.arrays.keys()
    for name, array in model.arrays.items():
        np.testing.assert_array_equal(back.arrays[name], array, strict=True)


def test_a_model_comes_back_bit_for_bit_across_blocks_and_transactions(db, monkeypatch):
    monkeypatch.setattr(model_rows, "PIECE", 1300)
    monkeypatch.setattr(model_rows, "ARRAY_BLOCK_BYTES", 100)
    assert_round_trip(db, random_model(users=5, each=700))


def test_an_empty_model_comes_back(db):
    assert_round_trip(db, random_model(users=0))


def test_operators_see_one_row_a_rule_or_weight(db):
    model = random_model()
    number = store_model(db, model)
    rules = model.individual
    expected = np.column_stack([rules.owner, rules.antecedent, rules.consequent, rules.posts, rules.confidence])
    columns = "owner, antecedent_1, antecedent_2, antecedent_3, consequent, posts, confidence"
    rows = query(db, f"SELECT {columns} FROM rules WHERE model_id = {number} AND granularity = 'individual'")
    np.testing.assert_allclose(sorted(rows), sorted(expected.tolist()), rtol=1e-6)
    for view in ("user_vectors", "neighbours", "item_vectors"):
        rows = [row[1:] for row in query(db, f"SELECT * FROM {view}")]
        np.testing.assert_allclose(sorted(rows), sorted(np.column_stack(getattr(model, view)).tolist()), rtol=1e-6)


def test_nothing_is_pickled(db):
    with pytest.raises(ValueError, match="allow_pickle"):
        store_model(db, replace(random_model(), arrays={"objects": np.array([{}])}))
    assert query(db, "SELECT state FROM models") == [("pruned",)]
