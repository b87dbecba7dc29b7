"""A quick training keeps the last rehearsal while the site is much the same, and at no other time."""

import numpy as np
import pytest

from tagwise.services import models, posts
from tagwise.services.jobs import queueing, training
from tagwise.services.jobs.process import run_job
from tagwise.services.jobs.rehearsals import BASIS, Basis
from tagwise.services.jobs.worker import next_job
from tagwise.services.loading import load_model
from tagwise.settings import load_settings
from tagwise.storage import model_rows
from tests.support.stored import execute, query, save, save_community


def train(db, quick=True, **settings):
    job = training.train_now(db, load_settings().model_copy(update=settings), lambda *_: None, quick=quick)
    return job.result


def arrays(db, number):
    with db.snapshot() as connection:
        return model_rows.read_arrays(connection, number)


def save_more(db, count, start=0):
    (user,), *_ = query(db, "SELECT name FROM users")
    for number in range(start, start + count):
        save(db, user, f"later-{number}", ["later", "newer"])


@pytest.fixture
def size(db):
    save_community(db)
    first = train(db)
    assert first["rehearsed"], "there is nothing to keep"
    return first["data"]["posts"]


def test_it_keeps_the_blends_and_learns_the_new_posts(db, size):
    save_more(db, 3)
    first, second = models.list_models(db)[0].summary, train(db)
    assert not second["rehearsed"]
    assert second["rules"]["canonical"] > first["rules"]["canonical"]
    assert (second["quality"], second["alpha"]) == (first["quality"], first["alpha"])
    before, after = arrays(db, 1), arrays(db, 2)
    assert before.keys() == after.keys()
    assert all(np.array_equal(before[name], after[name]) for name in before if "_blend." in name)
    assert load_model(db)[2].number == 2


def test_small_changes_add_up(db, size):
    step = size // 10
    outcomes = []
    for turn in range(4):
        save_more(db, step, turn * step)
        outcomes.append(train(db)["rehearsed"])
    assert outcomes == [False, False, True, False]


@pytest.mark.parametrize(
    "withdraw",
    [posts.delete_post, lambda db, user, _: posts.erase_user(db, user), lambda *post: save(*post, private=True)],
)
def test_a_withdrawn_post_leaves_the_blends_too(db, size, withdraw):
    assert not train(db)["rehearsed"]
    post, *_ = query(
        db, "SELECT u.name, i.name FROM posts JOIN users u ON u.id = user_id JOIN items i ON i.id = item_id"
    )
    withdraw(db, *post)
    assert train(db)["rehearsed"]


def test_other_settings_need_their_own_rehearsal(db, size):
    assert train(db, alpha=0.25)["alpha"] == 0.25


@pytest.mark.parametrize(
    "damage",
    [f"DELETE FROM model_arrays WHERE name = '{BASIS}'", "DELETE FROM model_arrays WHERE name LIKE 'tag_blend.f%'"],
)
def test_a_model_with_parts_missing_has_nothing_to_keep(db, size, damage):
    execute(db, damage)
    assert train(db)["rehearsed"]


def test_a_model_that_a_server_found_damaged_has_nothing_to_keep(db, size):
    execute(db, "DELETE FROM model_arrays WHERE name = 'iuf'")
    assert load_model(db)[1] is None
    assert train(db)["rehearsed"]


def test_a_worker_is_quick_by_itself_and_thorough_when_asked(db, size):
    eager = {"auto_retrain": True, "retrain_min_changes": 1, "retrain_share": 0, "retrain_interval_seconds": 0}
    settings = load_settings().model_copy(update=eager)

    def rehearses():
        lease = next_job(db, settings)
        run_job(db, settings, lease)
        return queueing.get_job(db, lease.job).result["rehearsed"]

    save_more(db, 1)
    assert not rehearses()
    for order in (True, False), (False, True):
        assert len({queueing.request_training(db, quick=quick).id for quick in order}) == 1
        assert rehearses()


@pytest.mark.parametrize("field", Basis._fields[3:])
def test_each_size_may_move_by_a_quarter_either_way(field):
    basis = Basis(7, 500, 100, 100, 100, 100)
    holds = [basis.holds_for(basis._replace(**{field: size})) for size in (74, 75, 125, 126)]
    assert holds == [False, True, True, False]
