"""Writing what is stored to a file, as it stood at one moment."""

from typing import TextIO

from tagwise.errors import Invalid
from tagwise.formats.options import ExportFormat
from tagwise.formats.writers import POST_WRITERS, write_catalogue
from tagwise.records import check_user
from tagwise.storage.database import Database
from tagwise.storage.exporting import all_entries, all_posts


def export_posts(db: Database, out: TextIO, format: ExportFormat = ExportFormat.JSONL, user: str | None = None) -> None:
    if user is not None:
        check_user(user, "--user")
    with db.snapshot() as connection:
        POST_WRITERS[format](all_posts(connection, user), out)


def export_catalogue(db: Database, out: TextIO, format: ExportFormat = ExportFormat.JSONL) -> None:
    if format is ExportFormat.HTML:
        raise Invalid("The catalogue is written as jsonl or csv.")
    with db.snapshot() as connection:
        write_catalogue(all_entries(connection), format, out)
