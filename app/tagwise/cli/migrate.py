from typing import Annotated

import typer


def migrate(
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and fail unless the schema is right.")
    ] = False,
) -> None:
    """Bring the database's schema up to date."""
    from tagwise.services import opening
    from tagwise.settings import load_settings

    settings = load_settings()
    if check:
        opening.check_schema(settings)
    changed = not check and opening.migrate(settings)
    typer.echo("The schema has been migrated." if changed else "The schema is up to date.")
