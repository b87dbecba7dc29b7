import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tagwise import limits
from tagwise.errors import Invalid, LeaseLost, NotFound, TooLarge
from tagwise.services.jobs import queueing
from tagwise.services.jobs.worker import next_job
from tagwise.storage import uploads
from tests.support.stored import execute, query
from tests.support.waiting import eventually


def test_requests_join_a_queued_training_but_not_a_running_one(db, settings):
    first = queueing.request_training(db)
    assert queueing.request_training(db) == first
    assert next_job(db, settings).job == first.id
    assert queueing.request_training(db).id != first.id
    assert queueing.count_jobs(db) == {("train", "running"): 1, ("train", "queued"): 1}
    with pytest.raises(NotFound):
        queueing.get_job(db, 2**40)


def test_racing_workers_run_one_job_at_a_time(db, settings):
    first = queueing.request_import(db, {}, [b""])
    second = queueing.request_training(db)
    with ThreadPoolExecutor(4) as pool:
        [lease] = filter(None, pool.map(lambda _: next_job(db, settings), range(4)))
    assert lease.job == first.id
    lease.fail(Invalid("line 3 holds \0\ud800"))
    assert queueing.get_job(db, first.id).error == "line 3 holds ?"
    assert next_job(db, settings).job == second.id


def test_the_heartbeat_keeps_the_lease_and_shows_progress(db, settings):
    job = queueing.request_training(db)
    lease = next_job(db, settings)
    execute(db, "UPDATE jobs SET lease_until = 0")
    with lease.kept():
        lease.report("Mining", 0.25)
        eventually(lambda: queueing.get_job(db, job.id).stage == "Mining")
    assert queueing.get_job(db, job.id).progress == 0.25
    assert next_job(db, settings) is None


def test_an_orphan_runs_again_but_not_for_ever(db, settings):
    job = queueing.request_training(db)
    leases = []
    while lease := next_job(db, settings):
        leases.append(lease)
        execute(db, "UPDATE jobs SET lease_until = 0")
    job = queueing.get_job(db, job.id)
    assert (len(leases), job.state, job.attempts) == (3, "failed", 3)
    assert "stopped answering" in job.error
    leases[0].renew()
    with pytest.raises(LeaseLost):
        leases[0].report("Mining", 0.5)


def test_an_upload_reaches_its_worker_and_is_deleted_afterwards(db, settings, tmp_path):
    data = random.Random(0).randbytes(2 * queueing.PART_BYTES + 5)
    job = queueing.request_import(db, {"name": "a.csv"}, [data[:7], data[7:]])
    lease = next_job(db, settings)
    lease.download(tmp_path / "file")
    assert (lease.params, (tmp_path / "file").read_bytes()) == ({"name": "a.csv"}, data)
    with db.transaction() as connection:
        lease.complete(connection, {"added": 1})
    assert queueing.get_job(db, job.id).result == {"added": 1}
    assert query(db, "SELECT count(*) FROM uploads") == [(0,)]


def test_oversized_and_abandoned_uploads_leave_nothing(db, settings, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", queueing.PART_BYTES)
    with pytest.raises(TooLarge):
        queueing.request_import(db, {}, [bytes(queueing.PART_BYTES), b"x"])
    assert (queueing.list_jobs(db), query(db, "SELECT part FROM uploads")) == ([], [])
    queueing.request_import(db, {}, [b"queued"])
    with db.transaction() as connection:
        uploads.add_part(connection, "of a server that died", 0, b"abandoned")
    execute(db, "UPDATE uploads SET created_at = 0")
    next_job(db, settings)
    assert query(db, "SELECT data FROM uploads") == [(b"queued",)]
