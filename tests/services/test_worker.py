import subprocess

import psutil
import pytest

from tagwise.services import models
from tagwise.services.jobs import queueing
from tagwise.services.jobs.process import run_job
from tagwise.services.jobs.worker import background_worker, next_job
from tagwise.settings import load_settings
from tagwise.storage.database import Database
from tests.support.servers import COMMAND, environment
from tests.support.stored import execute, save_community
from tests.support.waiting import eventually


@pytest.fixture
def lone_worker(postgres_url):
    """A `tagwise worker` whose job cannot finish, since a table that it reads is locked."""
    with Database(postgres_url) as db, db.transaction(3600) as blocking:
        blocking.exec_driver_sql("LOCK TABLE posts")
        queueing.request_training(db)
        with subprocess.Popen([COMMAND, "worker"], env=environment(postgres_url)) as worker:
            try:
                yield db, worker, eventually(psutil.Process(worker.pid).children)[0]
            finally:
                worker.kill()


def is_dead(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_worker_trains_by_itself_in_a_child_process(db, database_url):
    save_community(db)
    with background_worker(load_settings(database_url=database_url)):
        [job] = eventually(lambda: [job for job in queueing.list_jobs(db) if job.finished_at], timeout=600)
    assert (job.state, job.error, job.result["model"]) == ("succeeded", None, 1)
    assert [model.active for model in models.list_models(db)] == [True]


def test_a_job_dies_with_its_worker_and_can_run_again(lone_worker):
    db, worker, child = lone_worker
    worker.kill()
    eventually(lambda: is_dead(child))
    execute(db, "UPDATE jobs SET lease_until = 0")
    assert next_job(db, load_settings()).job == 1


def test_a_job_that_keeps_being_killed_fails_with_a_reason(lone_worker):
    db, worker, _ = lone_worker
    for attempt in (1, 2, 3):
        eventually(lambda attempt=attempt: queueing.get_job(db, 1).attempts == attempt)
        eventually(psutil.Process(worker.pid).children)[0].kill()
    eventually(lambda: queueing.get_job(db, 1).state == "failed")
    assert "signal 9" in queueing.get_job(db, 1).error


def test_a_stopped_worker_hands_its_job_back(lone_worker):
    db, worker, child = lone_worker
    worker.terminate()
    assert worker.wait() == 0
    assert is_dead(child)
    job = queueing.get_job(db, 1)
    assert (job.state, job.attempts) == ("queued", 0)


def test_a_failed_training_says_why(db, settings):
    queueing.request_training(db)
    run_job(db, load_settings(dask_scheduler="nonsense://"), next_job(db, settings))
    job = queueing.get_job(db, 1)
    assert job.state == "failed"
    assert "TAGWISE_DASK_SCHEDULER" in job.error
