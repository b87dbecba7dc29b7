"""What an operator may set about training. `None` leaves the choice to the data."""

from dataclasses import dataclass, field

MAX_ANTECEDENT = 3


@dataclass(frozen=True)
class RuleOptions:
    min_support: float = 0.0
    """The share of the scope's posts that must hold the whole rule. Two posts are always required."""
    min_confidence: float = 0.0
    max_antecedent: int = 2
    max_consequents: int | None = 10
    """How many of an antecedent's most confident rules are kept."""


@dataclass(frozen=True)
class TrainingOptions:
    rules: RuleOptions = field(default_factory=RuleOptions)
    stereotype_from: int | None = None
    individual_from: int | None = None
    stereotypes: int | None = None
    communities: int | None = None
    alpha: float | None = None
    seed: int = 0
