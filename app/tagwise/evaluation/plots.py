"""The report's plots. None holds text that a user wrote."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from scipy.cluster.hierarchy import dendrogram

from tagwise.core.model.granularity import GRANULARITIES
from tagwise.evaluation.recency_study import METHODS, PAPER_SIZE, PAPER_THRESHOLD
from tagwise.evaluation.results import Comparison, HitScore, RecencyStudy, RuleStudy
from tagwise.evaluation.rule_study import MIN_FIRED, NONE, STRICT, scores_at
from tagwise.evaluation.tables import hit_text

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#777777", "#56b4e9")
"""Told apart by colour-blind readers too."""
_MARKERS = "os^Dv"


def comparison_plot(comparison: Comparison) -> Figure:
    figure, axes = _figure(1, 2, width_ratios=(5, 2)) if comparison.reliability else _figure(1, 1)
    slices = list(dict.fromkeys(score.cases_of for score in comparison.scores))
    methods = list(dict.fromkeys(score.method for score in comparison.scores))
    width, of_tags = 0.8 / len(methods), comparison.task == "tags"
    for number, method in enumerate(methods):
        figures = [s.f1_at_5 if of_tags else s.ndcg for s in comparison.scores if s.method == method]
        places = np.arange(len(slices)) - 0.4 + (number + 0.5) * width
        bars = axes[0].bar(places, [figure.value for figure in figures], width, label=method, color=_COLOURS[number])
        axes[0].bar_label(bars, ["" if figure.value else "0" for figure in figures], fontsize=8)
        axes[0].vlines(places, [figure.low for figure in figures], [figure.high for figure in figures], "#222", lw=1)
    axes[0].set_xticks(range(len(slices)), slices)
    axes[0].set(ylabel="F1@5" if of_tags else f"nDCG@{comparison.depth}", ylim=(0, None))
    if comparison.reliability:
        bins = comparison.reliability
        axes[1].plot((0, 1), (0, 1), ":", color="#999")
        axes[1].plot([b.predicted for b in bins], [b.observed for b in bins], "o-", color=_COLOURS[0])
        axes[1].set(xlabel="The blend's score", ylabel="Share that was used")
    return _with_legend(figure, axes[0])


def accuracy_by_usage_plot(study: RuleStudy) -> Figure:
    figure, axes = _figure(2, 2)
    panels = [(at, ratio) for at in (STRICT, NONE) for ratio in ("CP/RF", "CP/T")]
    for panel, (at, ratio) in zip(axes, panels, strict=True):
        for number, level in enumerate(GRANULARITIES):
            scores = [score for score in scores_at(study.by_tag_count, at) if score.granularity == level]
            values = [s.cp_t if ratio == "CP/T" else s.cp_rf if s.fired >= MIN_FIRED else None for s in scores]
            _line(panel, number, level, [score.group for score in scores], values)
        panel.set(title=f"{ratio} ({at.text})", xlabel="The user's taggings", ylim=(0, None))
        panel.set_xlim(-0.3, len(scores) - 0.7)
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        panel.tick_params("x", labelsize=8)
    return _with_legend(figure, axes[0])


def users_plot(study: RuleStudy) -> Figure:
    figure, (usage, tree) = _figure(1, 2)
    usage.loglog(*zip(*study.usage, strict=True), ".-", color=_COLOURS[0])
    usage.set(title="Usage", xlabel="Taggings, k", ylabel="Share of users with k or more")
    tree.set(title="Stereotypes", xlabel="Users with interests, in the last 30 merges")
    linkage = np.array(study.linkage)
    if len(linkage) and linkage[-1, 2] > 0:
        cut = linkage[-max(1, len(study.stereotypes) - 1), 2]
        dendrogram(linkage, 30, "lastp", ax=tree, no_labels=True, color_threshold=cut, above_threshold_color="#999")
        if len(study.stereotypes) > 1:
            below = linkage[linkage[:, 2] < cut, 2].max(initial=0)
            tree.axhline((cut + below) / 2, color="#222", linestyle=":", lw=1)
        tree.set(ylabel="Ward distance")
    else:
        tree.text(0.5, 0.5, "Too few users have interests to cluster", ha="center")
        tree.set(xticks=[], yticks=[])
    return figure


def hits_plot(study: RecencyStudy) -> Figure:
    figure, axes = _figure(3, 3)
    rows: list[tuple[str, list[HitScore]]] = [
        ("List size, exact hits", [s for s in study.scores if s.threshold is None]),
        (f"List size, hits {hit_text(PAPER_THRESHOLD)}", [s for s in study.scores if s.threshold == PAPER_THRESHOLD]),
        (f"Hit threshold, lists of {PAPER_SIZE}", [s for s in study.scores if s.size == PAPER_SIZE]),
    ]
    for row, (label, scores) in enumerate(rows):
        for column, measure in enumerate(("Precision", "Recall", "F1")):
            panel = axes[3 * row + column]
            for number, method in enumerate(METHODS):
                own = [score for score in scores if score.method == method]
                steps = [str(s.threshold or "exact") if row == 2 else str(s.size) for s in own]
                _line(panel, number, method, steps, [(s.precision, s.recall, s.f1.value)[column] for s in own])
            panel.set(xlabel=label, ylabel=measure, ylim=(0, None))
    return _with_legend(figure, axes[0])


def _figure(rows: int, columns: int, **layout: Any) -> tuple[Figure, list[Any]]:
    figure = Figure(figsize=(11, 0.8 + 2.6 * rows), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **layout).flat)
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _line(panel: Any, number: int, label: str, steps: list[str], values: list[float | None]) -> None:
    panel.plot(steps, np.array(values, float), marker=_MARKERS[number], ms=4, color=_COLOURS[number], label=label)


def _with_legend(figure: Figure, panel: Any) -> Figure:
    figure.legend(*panel.get_legend_handles_labels(), loc="outside upper center", ncols=6, frameon=False)
    return figure
