"""Progress bars for long work. They go to standard error, so that output can be piped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeElapsedColumn


@contextmanager
def progress_bars() -> Iterator[Callable[[str, float], None]]:
    """Give `progress(stage, fraction)`, which draws one bar a stage. A new stage completes the one before it."""
    # A stage may name a user's file, whose brackets are not markup.
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bars = Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
    stages: dict[str, TaskID] = {}

    def complete_all() -> None:
        for task in stages.values():
            bars.update(task, completed=1)

    def progress(stage: str, fraction: float) -> None:
        if stage not in stages:
            complete_all()
            stages[stage] = bars.add_task(stage, total=1)
        bars.update(stages[stage], completed=fraction)

    with bars:
        yield progress
        complete_all()
