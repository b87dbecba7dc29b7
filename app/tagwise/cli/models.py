from typing import Annotated

import typer

from tagwise.cli.tables import moment, print_table
from tagwise.records import ModelInfo

models = typer.Typer(help="List models, and roll back to an earlier one.", no_args_is_help=True)


@models.command("list")
def list_() -> None:
    """List the models, newest first."""
    from tagwise.services.models import list_models
    from tagwise.services.opening import open_database
    from tagwise.settings import load_settings

    with open_database(load_settings()) as db:
        found = list_models(db)
    rows = [(m.id, _state(m), moment(m.created_at), " ".join(m.summary.get("notes", ()))) for m in found]
    print_table(("Model", "State", "Trained", "Notes"), rows)


@models.command()
def rollback(
    to: Annotated[int | None, typer.Option(help="A model's number. By default, the previous model.")] = None,
) -> None:
    """Serve an earlier model. Posts are not affected."""
    from tagwise.services.models import roll_back
    from tagwise.services.opening import open_database
    from tagwise.settings import load_settings

    with open_database(load_settings()) as db:
        typer.echo(f"Model {roll_back(db, to).id} is active.")


def _state(model: ModelInfo) -> str:
    if model.active:
        return "active" if model.available else "unreadable"
    return "kept" if model.available else "gone"
