"""What one serving process holds from start-up to shutdown."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from tagwise.api.logs import AccessLog
from tagwise.api.metrics import Metrics
from tagwise.api.throttle import Throttle
from tagwise.services.opening import open_database
from tagwise.services.serving.replica import Replica
from tagwise.settings import Settings


@dataclass(frozen=True, slots=True)
class Context:
    settings: Settings
    replica: Replica
    metrics: Metrics
    throttle: Throttle
    access_log: AccessLog


@asynccontextmanager
async def open_context(settings: Settings) -> AsyncIterator[Context]:
    metrics, access_log = Metrics(), AccessLog()
    with open_database(settings) as db:
        async with Replica(db, settings, on_post=metrics.post_seen) as replica:
            # A request's matrices are tiny: waking BLAS threads for them takes longer than the products.
            threadpool_limits(1)
            # What is loaded by now stays, and a collection that walked it would stall a request.
            gc.collect()
            gc.freeze()
            reporter = asyncio.create_task(_report_lag(replica, metrics))
            try:
                yield Context(settings, replica, metrics, Throttle(settings.rate_limit), access_log)
            finally:
                reporter.cancel()
                access_log.flush()


async def _report_lag(replica: Replica, metrics: Metrics) -> None:
    """A scrape reaches one process, so each publishes its own lag ahead of time."""
    while True:
        metrics.lag.set(replica.lag)
        await asyncio.sleep(1)
