"""An evaluation's main tables, for a terminal."""

from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as Grid
from rich.text import Text

from tagwise.evaluation.results import Evaluation
from tagwise.evaluation.tables import Table, comparison_tables, headline_tables, recency_tables, rule_tables, unmeasured

_FILE_WIDTH = 120


def print_summary(evaluation: Evaluation) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = _FILE_WIDTH
    sections = [(comparison_tables(comparison), comparison.findings) for comparison in evaluation.comparisons]
    if evaluation.first_paper:
        sections.append((rule_tables(evaluation.first_paper), evaluation.first_paper.findings))
    if evaluation.second_paper:
        sections.append((recency_tables(evaluation.second_paper), evaluation.second_paper.findings))
    sections.append((headline_tables(evaluation), unmeasured(evaluation)))
    console.print(_plain(", ".join(f"{size:,} {name}" for name, size in evaluation.sizes.items())))
    for tables, findings in sections:
        console.print(*(_grid(table) for table in tables if not table.detail))
        for finding in findings:
            console.print(_plain(finding))
        console.print()
    for note in (
        "Brackets hold 95% confidence intervals. --report and --json give every breakdown.",
        *evaluation.notes,
    ):
        console.print(_plain(note), style="dim")


def _grid(table: Table) -> Grid:
    columns = [Column(label, overflow="fold") for label in table.labels]
    columns += [Column(figure, justify="right", overflow="fold") for figure in table.figures]
    grid = Grid(*columns, title=table.title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
    grid.min_width = len(table.title)
    for row in table.rows:
        grid.add_row(*map(_plain, row))
    return grid


def _plain(text: str) -> Text:
    """A user's id or tag is neither markup nor an instruction to the terminal."""
    return Text("".join(letter if letter.isprintable() else "\ufffd" for letter in text))
