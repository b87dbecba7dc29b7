"""What a serving process holds for one site. A request reaches only the context of its key's site."""

import time
from dataclasses import dataclass, field

from tagwise.api.metrics import Metrics
from tagwise.api.throttle import Throttle
from tagwise.services.serving.replica import Replica
from tagwise.settings import Settings


@dataclass(slots=True)
class Context:
    settings: Settings
    replica: Replica
    metrics: Metrics
    throttle: Throttle
    requests: int = 0
    """How many are in flight. A site that has any stays in memory."""
    used_at: float = field(default_factory=time.monotonic)
