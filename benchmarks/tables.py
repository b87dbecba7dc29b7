"""The results as Markdown. What was not measured is left out, or shown as a dash."""

from itertools import product

from benchmarks.results import Results
from benchmarks.targets import Comparison, comparisons

DATABASES = {"postgresql": "PostgreSQL", "sqlite": "SQLite"}
SIZING = {
    "Import, s": ("import", "seconds"),
    "Import, MB": ("import", "peak_mb"),
    "Training, s": ("train", "seconds"),
    "Training, MB": ("train", "peak_mb"),
    "Start-up, s": ("serve", "startup_seconds"),
    "Start-up peak, MB": ("serve", "peak_mb"),
    "Serving, MB": ("serve", "memory_mb"),
    "Swap peak, MB": ("retrain", "peak_mb"),
}


def report(results: Results) -> str:
    sites = {f"{data}, {DATABASES[kind]}": (data, kind) for data in results.data for kind in DATABASES}
    sites = {label: site for label, site in sites.items() if results.get(*site)}
    sizing = [[label, *(results.get(*site, *place) for place in SIZING.values())] for label, site in sites.items()]
    sections = [
        _machine(results),
        _data_sets(results),
        _table("Memory and time", ["Data", *SIZING], sizing),
        _mining(results),
        *(_targets(f"Targets: {label}", comparisons(results, *site)) for label, site in sites.items()),
        _by_site("Every route, p50 / p99 in ms", results, sites, ["routes"], ("p50_ms", "p99_ms")),
        _not_timed(results, sites),
        _by_site("Connectors, seconds / peak MB", results, sites, ["connect"], ("seconds", "peak_mb")),
        _by_site("Other commands, seconds / peak MB", results, sites, ["commands", "evaluate"], ("seconds", "peak_mb")),
    ]
    return "\n\n".join(filter(None, sections))


def _machine(results: Results) -> str:
    software = {}
    for run in results.runs:
        known = software.setdefault(f"{run['processor']}, {run['cores']} cores, {run['memory_gib']} GiB", {})
        known |= dict.fromkeys(f"{name} {number}" for name, number in run["versions"].items() if number)
    return _table("Machine", ["Hardware", "Software"], [[name, ", ".join(known)] for name, known in software.items()])


def _data_sets(results: Results) -> str:
    columns = "taggings", "posts", "users", "items", "tags", "heaviest"
    rows = [[data, *(results.get(data, "sizes", column) for column in columns)] for data in results.data]
    return _table("Data", ["Data", *map(str.capitalize, columns[:-1]), "Heaviest user's taggings"], rows)


def _mining(results: Results) -> str:
    rows = [
        [data, *(results.get(data, "mining", name) for name in ("rules", "peer_rules", "differing")), *_verdict(each)]
        for data in results.data
        for each in comparisons(results, data, None)
    ]
    header = ["Data", "Rules", "pyfim's rules", "Differing", "Tagwise", "Beside", "Ratio", "Target", "Met"]
    return _table("Rule mining", header, rows)


def _targets(title: str, found: list[Comparison]) -> str:
    rows = [[each.work, *_verdict(each)] for each in found]
    return _table(title, ["Work", "Tagwise", "Beside", "Ratio", "Target", "Met"], rows)


def _verdict(each: Comparison) -> list[str | None]:
    target = f"≥ {each.at_least:g}×" if each.at_least else each.at_most and f"≤ {each.at_most:g}×"
    ours, theirs = (f"{_cell(figure)} {each.unit}".replace(" /", "/") for figure in (each.ours, each.theirs))
    met = {True: "yes", False: "**no**", None: None}[each.met]
    return [ours, f"{each.beside}: {theirs}", f"{_cell(each.ours / each.theirs)}×", target, met]


def _by_site(title: str, results: Results, sites: dict, parts: list[str], fields: tuple[str, ...]) -> str:
    columns = {}
    for (label, site), part in product(sites.items(), parts):
        if timed := results.get(*site, part, "timed"):
            columns.setdefault(label, {}).update(timed)
    names = dict.fromkeys(name for timed in columns.values() for name in timed)

    def cell(figures):
        return figures and " / ".join(_cell(figures[field]) for field in fields)

    rows = [[f"`{name}`", *(cell(timed.get(name)) for timed in columns.values())] for name in names]
    return _table(title, ["", *columns], rows)


def _not_timed(results: Results, sites: dict) -> str:
    names = sorted({name for site in sites.values() for name in results.get(*site, "routes", "not_timed") or ()})
    return f"Not timed everywhere: {', '.join(f'`{name}`' for name in names)}." if names else ""


def _table(title: str, header: list[str], rows: list) -> str:
    lines = [f"| {' | '.join(map(_cell, row))} |" for row in (header, ["---"] * len(header), *rows)]
    return "\n".join([f"### {title}", "", *lines]) if rows else ""


def _cell(value) -> str:
    if value is None:
        return "–"
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if isinstance(value, int) or value >= 100 else f"{value:.3g}"
