"""What a deleted, erased or newly private post taught leaves every model, and stays out."""

import pytest

from tagwise.errors import Conflict, LeaseLost
from tagwise.services import models, posts
from tagwise.services.jobs import queueing, retraining
from tagwise.services.jobs.leases import claim
from tagwise.settings import load_settings
from tests.support.stored import execute, query, save, store_model

WITHDRAWALS = {
    "delete": lambda db: posts.delete_post(db, "u", "i"),
    "replace": lambda db: posts.replace_posts(db, "u", [], default_private=False),
    "erase": lambda db: posts.erase_user(db, "u"),
    "make private": lambda db: save(db, "u", "i", private=True),
}


def due_after(db, seconds):
    shift = ", ".join(f"{column} = {column} - {seconds}" for column in ("activated_at", "withdrawn_at"))
    execute(db, f"UPDATE models SET {shift}")
    with db.snapshot() as connection:
        return retraining.is_due(connection, load_settings())


@pytest.mark.parametrize("how", WITHDRAWALS)
def test_one_withdrawal_is_trained_away_within_the_interval_and_for_good(db, how):
    save(db, "u", "i", ["a"])
    store_model(db)
    store_model(db)
    WITHDRAWALS[how](db)
    assert not due_after(db, 400)
    assert models.roll_back(db).id == 1, "it holds nothing that the model being served does not"
    assert due_after(db, 201), "a rollback does not put it off"
    store_model(db)
    assert query(db, "SELECT model_id FROM rules UNION SELECT model_id FROM model_arrays") == [(3,)]
    for number in (None, 1, 2):
        with pytest.raises(Conflict, match="deleted or made private"):
            models.roll_back(db, number)
    assert not due_after(db, 700)


def test_a_withdrawal_during_training_needs_another(db):
    save(db, "u", "i", ["a"])
    lease = claim(db, 60, queueing.queue_training)
    posts.delete_post(db, "u", "i")
    store_model(db, lease=lease)
    assert due_after(db, 601)


def test_a_model_older_than_the_withdrawn_post_stays(db):
    store_model(db)
    save(db, "u", "i", ["a"])
    store_model(db)
    models.roll_back(db)
    posts.delete_post(db, "u", "i")
    with pytest.raises(Conflict):
        models.roll_back(db, 2)
    store_model(db)
    assert models.roll_back(db).id == 1


def test_a_rollback_cancels_the_training_that_would_undo_it(db):
    store_model(db)
    store_model(db)
    lease = claim(db, 60, queueing.queue_training)
    queued = queueing.request_training(db)
    models.roll_back(db)
    with pytest.raises(LeaseLost):
        store_model(db, lease=lease)
    assert [model.id for model in models.list_models(db) if model.active] == [1]
    for id in (lease.job, queued.id):
        assert "rollback to model 1" in queueing.get_job(db, id).error
