"""The benchmarks' command line."""

import shutil
import sys
import tempfile
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import tables
from benchmarks.databases import KeptPostgres
from benchmarks.datasets import generated_size
from benchmarks.results import Results
from benchmarks.schedule import PARTS, measure

Part = StrEnum("Part", list(PARTS))
Kind = StrEnum("Kind", list(tables.DATABASES))


def main(
    data: Annotated[
        list[str] | None,
        typer.Argument(help="Sizes to generate (200k, the default; 1m; 10m), or folders that hold a taggings.csv."),
    ] = None,
    database: Annotated[list[Kind] | None, typer.Option(help="Both unless given.")] = None,
    only: Annotated[list[Part] | None, typer.Option(help="Run just this part. May be repeated.")] = None,
    skip: Annotated[list[Part] | None, typer.Option(help="Leave this part out. May be repeated.")] = None,
    seconds: Annotated[int, typer.Option(min=1, max=600, help="The length of each HTTP measurement.")] = 2,
    work: Annotated[Path | None, typer.Option(help="Keep generated files and databases here, and reuse them.")] = None,
    output: Annotated[Path, typer.Option(help="The JSON file that figures are added to.")] = Path("benchmarks.json"),
    report: Annotated[bool, typer.Option("--report", help="Measure nothing, and print the saved figures.")] = False,
) -> None:
    """Time Tagwise beside its peers, on loopback. Progress goes to standard error and the tables to standard output."""
    results, failures = Results(output), []
    if not report:
        data, kinds = data or ["200k"], [kind.value for kind in database or Kind]
        parts = [part.value for part in Part if part in (only or Part) and part not in (skip or ())]
        for name in data:
            if not generated_size(name) and not Path(name, "taggings.csv").is_file():
                raise typer.BadParameter(f"{name} is neither a size such as 1m nor a folder with a taggings.csv")
        if "serve" in parts and not shutil.which("wrk"):
            sys.exit("The part `serve` needs the load generator wrk. Install it, or pass --skip serve.")
        with ExitStack() as stack:
            work = (work or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tagwise-bench-")))).resolve()
            work.mkdir(parents=True, exist_ok=True)
            work.chmod(work.stat().st_mode | 0o011)  # Under root, PostgreSQL runs as another account.
            postgres = stack.enter_context(KeptPostgres(work / "postgres")) if "postgresql" in kinds else None
            results.begin_run(seconds, postgres and postgres.version())
            servers = [postgres if kind == "postgresql" else None for kind in kinds]
            failures = measure(data, servers, parts, seconds, work, results)
    print(tables.report(results))
    if failures:
        sys.exit(f"These parts failed: {'; '.join(failures)}")


typer.run(main)
