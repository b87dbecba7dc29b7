"""The parts that need no database."""

from benchmarks.datasets import DataSet
from benchmarks.processes import ask_module


def mining(data: DataSet) -> dict:
    return ask_module("benchmarks.peers.mining", data.source, data.folder)


def als(data: DataSet) -> dict:
    # implicit runs its own threads, and warns that a threaded BLAS beneath them slows it down.
    return ask_module("benchmarks.peers.als", data.source, data.folder, OPENBLAS_NUM_THREADS="1")
