"""What an evaluation measures. The fields are the keys of its JSON; `None` is a figure that has no cases."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tagwise.core.model.granularity import Granularity


class Thresholds(NamedTuple):
    support: float
    confidence: float

    @property
    def text(self) -> str:
        return f"{self.support * 100:g}%, {self.confidence:.0%}" if any(self) else "no thresholds"


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% confidence interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class RuleScore:
    granularity: Granularity
    support: float
    confidence: float
    group: str
    """Whose posts were predicted."""
    tags: int
    fired: int
    correct: int
    cp_rf: float | None
    cp_t: float | None
    rf_t: float | None


@dataclass(frozen=True)
class Group:
    name: str
    users: int
    mean_tag_count: float
    top_tags: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class RuleStudy:
    """The first paper's experiments."""

    overall: list[RuleScore]
    by_stereotype: list[RuleScore]
    by_heavy_user: list[RuleScore]
    by_tag_count: list[RuleScore]
    stereotypes: list[Group]
    heavy_users: list[Group]
    usage: list[tuple[int, float]]
    """(k, the share of users with k taggings or more)"""
    linkage: list[list[float]]
    findings: list[str]


@dataclass(frozen=True)
class HitScore:
    method: str
    threshold: float | None
    """None counts only the very same item as a hit."""
    size: int
    precision: float
    recall: float
    f1: Estimate


@dataclass(frozen=True)
class RecencyStudy:
    """The second paper's experiments."""

    users: int
    share_with_text: float
    """The share of held-out items that are compared by text. The others are compared by tags."""
    scores: list[HitScore]
    findings: list[str]


@dataclass(frozen=True)
class MethodScore:
    method: str
    cases_of: str
    cases: int
    f1_at_5: Estimate
    hit_at_3: Estimate
    ndcg: Estimate
    recall: Estimate
    coverage: float
    calibration_error: Estimate | None
    """Only for scores that are probabilities."""


@dataclass(frozen=True)
class ReliabilityBin:
    predicted: float
    observed: float
    suggestions: int


@dataclass(frozen=True)
class Lead:
    """A comparison's headline: the blend beside the best peer, over all cases."""

    measure: str
    blend: float
    peer: str
    peer_score: float
    ratio: float | None
    difference: Estimate


@dataclass(frozen=True)
class Comparison:
    """The blend beside the baselines, for one task on one split."""

    task: str
    split: str
    depth: int
    """The length of list for nDCG, recall and coverage."""
    heavy_from: int
    lead: Lead
    scores: list[MethodScore]
    reliability: list[ReliabilityBin]
    findings: list[str]


@dataclass(frozen=True)
class Evaluation:
    sizes: dict[str, int]
    seed: int
    comparisons: list[Comparison]
    first_paper: RuleStudy | None
    second_paper: RecencyStudy | None
    unmeasured: dict[str, str]
    """Why each protocol that has no figures cannot be measured on this data."""
    notes: list[str]
    """What was sampled or left out, and why."""
