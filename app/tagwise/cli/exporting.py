import sys
from typing import Annotated

import typer

from tagwise.errors import Invalid
from tagwise.formats.options import ExportFormat


def export(
    user: Annotated[str | None, typer.Option(metavar="ID", help="Only this user's posts.")] = None,
    format: Annotated[ExportFormat, typer.Option(help="Only jsonl keeps every field.")] = ExportFormat.JSONL,
    catalogue: Annotated[bool, typer.Option("--catalogue", help="Write the catalogue in place of posts.")] = False,
) -> None:
    """Write posts, private ones included, to standard output."""
    from tagwise.services.exporting import export_catalogue, export_posts
    from tagwise.services.opening import open_database
    from tagwise.settings import load_settings

    if catalogue and user is not None:
        raise Invalid("The catalogue belongs to no user. Give --catalogue or --user.")
    # UTF-8 whatever the locale, and line ends as they are stored.
    with (
        open_database(load_settings()) as db,
        open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as out,
    ):
        if catalogue:
            export_catalogue(db, out, format)
        else:
            export_posts(db, out, format, user)
