import signal
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from tagwise.formats.options import DateStyle, ImportOptions, parse_columns
from tagwise.formats.report import ImportSummary


def import_(
    files: Annotated[list[Path], typer.Argument(help="Tables, bookmark exports or research sets.")],
    user: Annotated[str | None, typer.Option(metavar="ID", help="Owns a file that names no users.")] = None,
    private: Annotated[
        bool | None,
        typer.Option("--private/--public", help="Make all posts private, or the new unmarked ones public."),
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Make the posts of --user equal to the files'.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the summary and write nothing.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Import nothing if any row is rejected.")] = False,
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=NAME", help="The column that holds a field. May be repeated.")
    ] = None,
    tag_separator: Annotated[str | None, typer.Option(help="What stands between the tags in a cell.")] = None,
    folders_as_tags: Annotated[bool, typer.Option("--folders-as-tags", help="Tag bookmarks by folder.")] = False,
    dates: Annotated[DateStyle | None, typer.Option(help="How to read dates that can be read in two ways.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as windows-1252.")] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    quotes: Annotated[bool, typer.Option(help="Whether quotation marks enclose cells in CSV and TSV.")] = True,
    catalogue: Annotated[
        bool, typer.Option("--catalogue", help="Tables that name no users list items that every user may see.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Add the posts or catalogue entries in files to what is stored."""
    import orjson

    from tagwise.cli.progress import progress_bars
    from tagwise.services.importing import import_files
    from tagwise.services.opening import open_database
    from tagwise.settings import load_settings

    options = ImportOptions(
        user=user,
        private=private,
        replace=replace,
        dry_run=dry_run,
        strict=strict,
        columns=parse_columns(column or ()),
        tag_separator=tag_separator,
        folders_as_tags=folders_as_tags,
        dates=dates,
        encoding=encoding,
        sheet=sheet,
        quotes=quotes,
        catalogue=catalogue,
    )
    settings = load_settings()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the temporary files are removed.
    with open_database(settings) as db, progress_bars() as progress:
        summary = import_files(db, settings, files, options, progress)
    typer.echo(orjson.dumps(summary) if as_json else "\n".join(describe(summary)))


def describe(summary: ImportSummary) -> Iterator[str]:
    for file in summary.files:
        kind = ", ".join(filter(None, (file.format, file.encoding)))
        yield f"{file.name}: {kind}. Rows: {file.rows_read:,} read, {file.rows_rejected:,} rejected."
        yield from (f"  {file.unit} {rejection.line}: {rejection.reason}" for rejection in file.rejections)
        if unlisted := file.rows_rejected - len(file.rejections):
            yield f"  and {unlisted:,} more"
        yield from (f"  Note: {note}" for note in file.notes)
    removed = f", {summary.posts_removed:,} removed" if summary.posts_removed else ""
    yield (
        f"Posts: {summary.posts_added:,} added, {summary.posts_updated:,} updated, "
        f"{summary.posts_unchanged:,} unchanged{removed}."
    )
    if summary.owners:
        others = summary.owner_count - len(summary.owners)
        yield (
            f"Of these, {summary.posts_public:,} public and {summary.posts_private:,} private, owned by "
            f"{', '.join(map(repr, summary.owners))}{f' and {others:,} more' if others else ''}."
        )
    if summary.items_added or summary.items_updated:
        yield f"Catalogue: {summary.items_added:,} added, {summary.items_updated:,} updated."
    if summary.dry_run:
        yield "This was a dry run: nothing was written."
