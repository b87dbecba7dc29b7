from pathlib import Path
from typing import Annotated

import typer

from tagwise.evaluation.protocols import Protocol


def evaluate(
    protocol: Annotated[
        list[Protocol] | None, typer.Option(help="Run only this one, which is quicker. May be repeated.")
    ] = None,
    user: Annotated[
        str | None, typer.Option(metavar="ID", help="Whose library to measure. By default, the largest.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a report with plots and every table.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON instead of tables.")] = False,
) -> None:
    """Measure quality on the stored posts, beside baselines and the papers' experiments. Changes nothing."""
    import orjson

    from tagwise.cli.progress import progress_bars
    from tagwise.evaluation.terminal import print_summary
    from tagwise.services.evaluating import check_report_path, evaluate_stored, write_report
    from tagwise.services.opening import open_database
    from tagwise.settings import load_settings

    if report:
        check_report_path(report)
    settings = load_settings()
    with open_database(settings) as db, progress_bars() as progress:
        evaluation = evaluate_stored(db, settings, progress, protocol or (), user)
    if as_json:
        typer.echo(orjson.dumps(evaluation))
    else:
        print_summary(evaluation)
    if report:
        write_report(evaluation, report)
        typer.echo(f"Wrote {report}", err=True)
