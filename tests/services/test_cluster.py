import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import asdict

import numpy as np
import pytest
from distributed import Client

from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.numeric.shards import run_locally
from tagwise.core.training.run import train
from tagwise.sample.bookmarks import generate_sample
from tagwise.services.jobs import cluster
from tagwise.services.jobs.cluster import ClusterError, open_runner
from tests.support.postgres import free_port


@contextmanager
def dask_cluster(folder, workers):
    """A scheduler's address and its worker processes, which nothing restarts."""

    def start(*arguments):
        loopback = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        process = subprocess.Popen([sys.executable, "-m", "dask", *arguments, *loopback], cwd=folder)
        stack.enter_context(process)
        stack.callback(process.kill)
        return process

    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:
        start("scheduler", "--port", str(port))
        worker = "worker", address, "--no-nanny", "--nthreads", "1", "--local-directory", str(folder)
        processes = [start(*worker) for _ in range(workers)]
        with Client(address, timeout=120) as client:
            if workers:
                client.wait_for_workers(workers, timeout=120)
        yield address, processes


def learned_values(library, run):
    return asdict(train(library, run=run))


def test_a_cluster_trains_the_local_model_even_if_it_loses_a_worker(tmp_path):
    library = library_of([LiteralPost(*post) for post in generate_sample(users=60).posts])
    local = learned_values(library, run_locally)
    fuse = tmp_path / "fuse"

    def die_once(function, *shard):
        try:
            fuse.touch(exist_ok=False)
        except FileExistsError:
            return function(*shard)
        os.kill(os.getpid(), signal.SIGKILL)

    with dask_cluster(tmp_path, 2) as (address, workers), open_runner(address) as run:
        np.testing.assert_equal(learned_values(library, run), local)
        after_loss = learned_values(library, lambda function, shards: run(die_once, [(function, *s) for s in shards]))
        np.testing.assert_equal(after_loss, local)
        assert {worker.poll() for worker in workers} == {None, -signal.SIGKILL}
        with pytest.raises(ZeroDivisionError):
            run(divmod, [(1, 0)])


def test_a_cluster_without_workers_fails_rather_than_hangs(tmp_path, monkeypatch):
    with dask_cluster(tmp_path, 0) as (address, _), open_runner(address) as run:
        monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.2)
        with pytest.raises(ClusterError, match="no worker"):
            run(abs, [(-1,)])


def test_a_scheduler_that_is_down_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(ClusterError, match="TAGWISE_DASK_SCHEDULER cannot be reached"), open_runner(address):
            pass


def test_a_missing_extra_is_named_and_local_training_does_not_need_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ClusterError, match=r"tagwise\[dask\]"), open_runner("tcp://127.0.0.1:0"):
        pass
    with open_runner(None) as run:
        assert run(pow, [(2, power) for power in range(5)]) == [1, 2, 4, 8, 16]
