"""The report's plots, as configurations of Chart.js. None holds text that a user wrote."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import dendrogram

from tagwise.core.model.granularity import GRANULARITIES
from tagwise.evaluation.recency_study import METHODS, PAPER_SIZE, PAPER_THRESHOLD
from tagwise.evaluation.results import Comparison, HitScore, RecencyStudy, RuleStudy
from tagwise.evaluation.rule_study import MIN_FIRED, NONE, STRICT, scores_at
from tagwise.evaluation.tables import hit_text

Chart = dict[str, Any]

_COLOURS = "#0072b2 #e69f00 #009e73 #cc79a7 #777777 #56b4e9 #d55e00 #f0e442 #332288 #882255".split()  # noqa: SIM905
"""Told apart by colour-blind readers too."""
_MARKERS = ("circle", "rect", "triangle", "rectRot", "crossRot")


def comparison_plots(comparison: Comparison) -> list[Chart]:
    measure, series, top = comparison.lead.measure, [], 0.0
    for method in dict.fromkeys(score.method for score in comparison.scores):
        own = [score for score in comparison.scores if score.method == method]
        figures = [{"F1@5": score.f1_at_5, "Hit@3": score.hit_at_3}.get(measure, score.ndcg) for score in own]
        whiskers = [(figure.low, figure.high) for figure in figures]
        top = max(top, *(figure.high for figure in figures))
        series.append({"label": method, "data": [figure.value for figure in figures], "whiskers": whiskers})
    slices = list(dict.fromkeys(score.cases_of for score in comparison.scores))
    charts = [_chart("bar", "", measure, series, slices, y={"suggestedMax": top})]
    if comparison.reliability:
        observed = _path((bin.predicted, bin.observed) for bin in comparison.reliability)
        lines = [observed, _guide([(0, 0), (1, 1)])]
        charts.append(_chart("scatter", "The blend's score", "Share that was used", lines))
    return charts


def accuracy_by_usage_plots(study: RuleStudy) -> list[Chart]:
    charts = []
    for at in STRICT, NONE:
        scores = scores_at(study.by_tag_count, at)
        groups = list(dict.fromkeys(score.group for score in scores))
        for ratio in "CP/RF", "CP/T":
            series = []
            for level in GRANULARITIES:
                own = [score for score in scores if score.granularity == level]
                values = [s.cp_t if ratio == "CP/T" else s.cp_rf if s.fired >= MIN_FIRED else None for s in own]
                series.append({"label": level, "data": values})
            percent = {
                "ticks": {"format": {"style": "percent", "minimumFractionDigits": 0, "maximumFractionDigits": 1}}
            }
            charts.append(_chart("line", "The user's taggings", f"{ratio} ({at.text})", series, groups, y=percent))
    return charts


def users_plots(study: RuleStudy) -> list[Chart]:
    logarithmic = {"type": "logarithmic", "beginAtZero": False}
    usage = _chart(
        "scatter", "Taggings, k", "Share of users with k or more", [_path(study.usage)], x=logarithmic, y=logarithmic
    )
    linkage = np.array(study.linkage)
    if not len(linkage) or linkage[-1, 2] <= 0:
        return [usage]
    tree = dendrogram(linkage, 30, "lastp", no_plot=True)
    joins = zip(tree["icoord"], tree["dcoord"], strict=True)
    lines = [_path(zip(*join, strict=True)) | {"pointRadius": 0, "borderColor": _COLOURS[0]} for join in joins]
    if len(study.stereotypes) > 1:
        above = linkage[1 - len(study.stereotypes), 2]
        cut = float(above + linkage[linkage[:, 2] < above, 2].max(initial=0)) / 2
        lines.append(_guide([(0, cut), (10 * len(tree["leaves"]), cut)]))
    merges = "Stereotypes: users with interests, in the last 30 merges"
    return [usage, _chart("scatter", merges, "Ward distance", lines, x={"ticks": {"display": False}})]


def hits_plots(study: RecencyStudy) -> list[Chart]:
    rows: list[tuple[str, list[HitScore]]] = [
        ("List size, exact hits", [s for s in study.scores if s.threshold is None]),
        (f"List size, hits {hit_text(PAPER_THRESHOLD)}", [s for s in study.scores if s.threshold == PAPER_THRESHOLD]),
        (f"Hit threshold, lists of {PAPER_SIZE}", [s for s in study.scores if s.size == PAPER_SIZE]),
    ]
    charts = []
    for row, (label, scores) in enumerate(rows):
        steps = list(dict.fromkeys(str(s.threshold or "exact") if row == 2 else str(s.size) for s in scores))
        for column, measure in enumerate(("Precision", "Recall", "F1")):
            series = [
                {
                    "label": name,
                    "data": [(s.precision, s.recall, s.f1.value)[column] for s in scores if s.method == name],
                }
                for name in METHODS
            ]
            charts.append(_chart("line", label, measure, series, steps))
    return charts


def _path(points: Iterable[tuple[float, float]]) -> Chart:
    return {"data": [{"x": float(x), "y": float(y)} for x, y in points], "showLine": True}


def _guide(points: Iterable[tuple[float, float]]) -> Chart:
    return _path(points) | {"pointRadius": 0, "borderColor": "#777777", "borderDash": [3, 4], "borderWidth": 1}


def _chart(
    kind: str, across: str, up: str, series: Sequence[Chart], labels: Sequence[str] = (), **axes: Chart
) -> Chart:
    styled = []
    for number, each in enumerate(series):
        colour, marker = _COLOURS[number % len(_COLOURS)], "rect" if kind == "bar" else _MARKERS[number % len(_MARKERS)]
        width = 0 if kind == "bar" else 1.5
        styled.append(
            {"borderColor": colour, "backgroundColor": colour, "borderWidth": width, "pointStyle": marker} | each
        )
    scales = {
        "x": {"title": {"display": bool(across), "text": across}} | axes.get("x", {}),
        "y": {"title": {"display": True, "text": up}, "beginAtZero": True} | axes.get("y", {}),
    }
    options = {"scales": scales, "plugins": {"legend": {"display": "label" in series[0]}}}
    return {"type": kind, "data": {"labels": labels, "datasets": styled}, "options": options}
