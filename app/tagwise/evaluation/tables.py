"""An evaluation as tables of plain text, which the terminal and the report both show."""

from dataclasses import dataclass

from tagwise.evaluation.comparison import EVERYONE
from tagwise.evaluation.recency_study import PAPER_SIZE, SIZES
from tagwise.evaluation.results import Comparison, Estimate, Evaluation, RecencyStudy, RuleScore, RuleStudy, Thresholds
from tagwise.evaluation.rule_study import NONE, SETTINGS, STRICT, scores_at

_RATIOS = ("CP/RF", "CP/T", "RF/T")


@dataclass(frozen=True)
class Table:
    title: str
    labels: tuple[str, ...]
    """The headings of the first columns, which say what a row is about."""
    figures: tuple[str, ...]
    rows: list[list[str]]
    detail: bool = False
    """Left out of the terminal, and folded away in the report."""


def comparison_title(comparison: Comparison) -> str:
    if comparison.task == "library":
        return f"Library, {comparison.split}"
    return f"{comparison.task.capitalize()}, {comparison.split} split"


def headline_tables(evaluation: Evaluation) -> list[Table]:
    rows = []
    for comparison in evaluation.comparisons:
        lead, first = comparison.lead, comparison.scores[0]
        figures = f"{first.cases:,}", f"{lead.blend:.3f}", f"{lead.peer_score:.3f}"
        ratio, error = "–" if lead.ratio is None else f"{lead.ratio:.2f}×", first.calibration_error
        rows.append(
            [
                comparison_title(comparison),
                lead.measure,
                lead.peer,
                *figures,
                ratio,
                f"{error.value:.3f}" if error else "–",
            ]
        )
    columns = ("Protocol", "Measure", "Best peer"), ("Cases", "Tagwise", "Peer", "Ratio", "ECE")
    return [Table("Tagwise beside the best peer", *columns, rows)] if rows else []


def unmeasured(evaluation: Evaluation) -> list[str]:
    return [f"“{name}” cannot be measured here: {reason}" for name, reason in evaluation.unmeasured.items()]


def comparison_tables(comparison: Comparison) -> list[Table]:
    depth, calibrated, of_next = comparison.depth, bool(comparison.reliability), comparison.task == "next tag"
    first = "Hit@3" if of_next else "F1@5"
    figures = (first, f"nDCG@{depth}", f"Recall@{depth}", "Coverage", *(["ECE"] if calibrated else []))
    tables = []
    for name, cases in {score.cases_of: score.cases for score in comparison.scores}.items():
        rows = [
            [score.method, _estimate(score.hit_at_3 if of_next else score.f1_at_5)]
            + [_estimate(score.ndcg), _estimate(score.recall), _share(score.coverage)]
            + ([_estimate(score.calibration_error)] if calibrated else [])
            for score in comparison.scores
            if score.cases_of == name
        ]
        about = {
            EVERYONE: "all cases",
            "light users": f"light users, with under {comparison.heavy_from:,} taggings",
            "heavy users": f"heavy users, with {comparison.heavy_from:,} taggings or more",
        }.get(name, name)
        shown = name == EVERYONE or (comparison.task == "feed" and name.endswith("items"))
        title = f"{comparison_title(comparison)}: {about} ({cases:,})"
        tables.append(Table(title, ("Method",), figures, rows, detail=not shown))
    return tables


def rule_tables(study: RuleStudy) -> list[Table]:
    overall = [[Thresholds(s.support, s.confidence).text, s.granularity, *_ratios(s)] for s in study.overall]
    tables = [Table("Rules at each granularity, all users", ("Support, confidence", "Granularity"), _RATIOS, overall)]
    for at in SETTINGS:
        stereotypes = [
            [group.name, ", ".join(group.top_tags), f"{group.users:,}", f"{group.mean_tag_count:,.0f}", *_ratios(score)]
            for group, score in zip(study.stereotypes, scores_at(study.by_stereotype, at), strict=True)
        ]
        users = [
            [group.name, f"{group.mean_tag_count:,.0f}", *_ratios(score)]
            for group, score in zip(study.heavy_users, scores_at(study.by_heavy_user, at), strict=True)
        ]
        figures = ("Users", "Mean taggings", *_RATIOS)
        tables += [
            Table(f"Each stereotype's rules ({at.text})", ("Group", "Top tags"), figures, stereotypes, at != STRICT),
            Table(f"The heaviest users' own rules ({at.text})", ("User",), ("Taggings", *_RATIOS), users, at != STRICT),
        ]
    for at in STRICT, NONE:
        rows = [[score.group, score.granularity, *_ratios(score)] for score in scores_at(study.by_tag_count, at)]
        tables.append(Table(f"By tag count ({at.text})", ("Taggings", "Granularity"), _RATIOS, rows, True))
    return [table for table in tables if table.rows]


def recency_tables(study: RecencyStudy) -> list[Table]:
    tables = []
    for size in sorted(SIZES, key=lambda size: size != PAPER_SIZE):
        rows = [
            [hit_text(s.threshold), s.method, f"{s.precision:.4f}", f"{s.recall:.4f}", _estimate(s.f1, 4)]
            for s in study.scores
            if s.size == size
        ]
        title = f"The second paper's methods, lists of {size} ({study.users:,} users)"
        tables.append(Table(title, ("Hit", "Method"), ("Precision", "Recall", "F1"), rows, size != PAPER_SIZE))
    return tables


def hit_text(threshold: float | None) -> str:
    return "exact" if threshold is None else f"over {threshold}"


def _ratios(score: RuleScore) -> list[str]:
    return [_share(score.cp_rf), _share(score.cp_t), "–" if score.rf_t is None else f"{score.rf_t:.3f}"]


def _share(value: float | None) -> str:
    return "–" if value is None else f"{value:.1%}"


def _estimate(figure: Estimate | None, digits: int = 3) -> str:
    if figure is None:
        return "–"
    return f"{figure.value:.{digits}f} ({figure.low:.{digits}f}–{figure.high:.{digits}f})"
