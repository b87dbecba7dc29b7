"""Where training's shards run: on this machine's cores, or on a Dask cluster."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from tagwise.core.numeric.shards import Result, Runner, run_locally
from tagwise.errors import TagwiseError

PATIENCE_SECONDS = 30


class ClusterError(TagwiseError):
    """The Dask cluster cannot be used."""


@contextmanager
def open_runner(address: str | None) -> Iterator[Runner]:
    """A runner on the Dask scheduler at `address`, or the local one. Workers need this release of Tagwise."""
    if not address:
        yield run_locally
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise ClusterError(
            "TAGWISE_DASK_SCHEDULER is set, but Dask is not installed. Install 'tagwise[dask]', or unset it."
        ) from error
    connect: Callable[..., Any] = Client  # Dask leaves it untyped.
    try:
        client = connect(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"The Dask scheduler in TAGWISE_DASK_SCHEDULER cannot be reached: {error}") from error
    try:
        with warnings.catch_warnings():
            # Dask advises scattering large arguments, but scattered data dies with its worker, and a task does not.
            warnings.filterwarnings("ignore", "Sending large graph")
            yield partial(_run_on, client)
    finally:
        client.close()


def _run_on(client: Any, function: Callable[..., Result], shards: Sequence[tuple[Any, ...]]) -> list[Result]:
    futures = [client.submit(partial(function, *shard), pure=False) for shard in shards]
    return [_result(client, future) for future in futures]


def _result(client: Any, future: Any) -> Any:
    """Dask gives a lost worker's tasks to another, but with none left it would wait for ever."""
    while not future.done():
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError as error:
            raise ClusterError(f"The Dask cluster has had no worker for {PATIENCE_SECONDS} seconds.") from error
        with suppress(TimeoutError):
            return future.result(timeout=1)
    return future.result()
