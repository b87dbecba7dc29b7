import pytest

from tagwise.core.model.checking import DamagedModel
from tagwise.errors import Conflict, LeaseLost, NotFound
from tagwise.records import PostWrite
from tagwise.services import loading, models, posts
from tagwise.services.jobs import retraining
from tagwise.services.jobs.leases import claim
from tagwise.services.jobs.queueing import queue_training
from tagwise.services.loading import load_model
from tagwise.settings import load_settings
from tagwise.storage import model_rows
from tagwise.storage import models as stored
from tests.support.stored import execute, query, store_model


def states(db):
    return {model.id: (model.active, model.available) for model in models.list_models(db)}


def test_old_models_lose_their_rows_but_stay_in_the_history(db, monkeypatch):
    monkeypatch.setattr(stored, "ROWS_DELETED_AT_ONCE", 3)
    for _ in range(3):
        store_model(db, keep=2)
    assert states(db) == {3: (True, True), 2: (False, True), 1: (False, False)}
    assert models.list_models(db)[2].summary == {"notes": ["Made up."], "rules": 3}
    assert query(db, "SELECT model_id FROM rules UNION SELECT model_id FROM model_arrays ORDER BY 1") == [(2,), (3,)]
    with pytest.raises(Conflict, match="pruned"):
        models.roll_back(db, 1)


def test_rollback_returns_to_the_model_that_was_replaced(db):
    with pytest.raises(Conflict):
        models.roll_back(db)
    store_model(db)
    store_model(db)
    assert models.roll_back(db).id == 1
    store_model(db, keep=2)
    assert models.roll_back(db).id == 1
    assert models.roll_back(db, 3).active
    with pytest.raises(NotFound):
        models.roll_back(db, 10**20)


def test_a_trainer_that_lost_its_lease_activates_nothing(db):
    store_model(db)

    def take_over(_, fraction):
        assert list(states(db)) == [1]
        if fraction > 0.5:
            execute(db, "UPDATE jobs SET lease_until = 0")
            assert claim(db, 60, queue_training)

    with pytest.raises(LeaseLost):
        store_model(db, progress=take_over)
    assert states(db) == {1: (True, True)}
    assert query(db, "SELECT DISTINCT model_id FROM rules") == [(1,)]


def test_when_training_starts_by_itself(db):
    settings = load_settings(retrain_min_changes=5, retrain_share=0.5)
    items = iter(range(1000))

    def due_after(changes=0, seconds=0):
        posts.write_posts(db, "u", [PostWrite(str(next(items))) for _ in range(changes)], default_private=False)
        execute(db, f"UPDATE models SET activated_at = activated_at - {seconds}")
        execute(db, f"UPDATE jobs SET finished_at = finished_at - {seconds}")
        with db.snapshot() as connection:
            assert not retraining.is_due(connection, load_settings(auto_retrain=False))
            return retraining.is_due(connection, settings)

    assert not due_after(changes=4)
    assert due_after(changes=16)
    store_model(db)
    assert not due_after(changes=9, seconds=700), "half of the model's 20 posts must change"
    assert due_after(changes=1)
    store_model(db)
    assert not due_after(changes=100, seconds=500)
    assert due_after(seconds=200)
    claim(db, 60, queue_training).fail(RuntimeError())
    assert not due_after(), "not straight after a failure"
    assert due_after(seconds=700)
    models.roll_back(db)
    assert not due_after(seconds=10**6), "a rollback stands until something changes"
    assert due_after(changes=1), "on a quiet site one change is enough after a day"
    store_model(db)
    execute(db, "UPDATE models SET format = 0")
    assert due_after(), "an unreadable model is replaced at once"
    number = store_model(db)
    execute(db, "DELETE FROM model_arrays")
    assert load_model(db)[:2] == (number, None)
    assert not due_after(), "a training that writes damaged models must not run without a pause"
    assert due_after(seconds=700)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE model_arrays SET data = substr(data, 1, 20)",
        "UPDATE model_arrays SET data = substr(data, 1, 0)",
        "UPDATE model_neighbours SET weight = '[0.5,'",
        "UPDATE model_canonical_rules SET antecedent_2 = '[1,x]'",
    ],
)
def test_bytes_that_cannot_be_decoded_are_damage(db, damage):
    number = store_model(db)
    execute(db, damage)
    with pytest.raises(DamagedModel, match="decoded"), db.snapshot() as connection:
        model_rows.read_model(connection, number, {})
    assert load_model(db)[:2] == (number, None)
    assert states(db) == {number: (True, False)}


@pytest.mark.parametrize("error", [OSError, ValueError, ImportError])
def test_a_local_failure_takes_the_model_from_nobody(db, monkeypatch, error):
    def fail(*_):
        raise error

    number = store_model(db)
    monkeypatch.setattr(loading, "open_model", fail)
    with pytest.raises(error):
        load_model(db)
    assert states(db) == {number: (True, True)}
