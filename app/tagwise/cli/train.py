from typing import Annotated

import typer

from tagwise.cli.progress import progress_bars


def train(
    quick: Annotated[
        bool, typer.Option("--quick", help="Keep the active model's blends if little has changed, as a worker does.")
    ] = False,
) -> None:
    """Train a model on the stored posts, and activate it."""
    from tagwise.services.compiling import compile_ahead
    from tagwise.services.jobs.training import train_now
    from tagwise.services.opening import open_database
    from tagwise.settings import load_settings

    settings = load_settings()
    with open_database(settings) as db:
        compile_ahead()
        with progress_bars() as progress:
            result = train_now(db, settings, progress, quick=quick).result or {}
    typer.echo(f"Model {result['model']} is active.")
    if not result["rehearsed"]:
        typer.echo("It keeps the blends of the last one, since little has changed.")
    for note in result.get("notes", ()):
        typer.echo(note)
