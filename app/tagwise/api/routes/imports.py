"""Files sent over HTTP, which the worker imports."""

import tempfile
from functools import partial
from typing import Annotated

from fastapi import Query

from tagwise import limits, replies
from tagwise.api import rendering
from tagwise.api.call import Call
from tagwise.api.routing import Router, needs
from tagwise.errors import Invalid
from tagwise.formats.options import DateStyle, ImportOptions, parse_columns
from tagwise.records import check_text
from tagwise.services.jobs.uploads import queue_upload

router = Router("Imports")

_FILE = {
    "required": True,
    "description": "The file itself, not a form.",
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


@router.post("/admin/imports", status_code=202, openapi_extra={"requestBody": _FILE})
@needs("admin", max_body=limits.MAX_UPLOAD_BYTES, errors=(413,))
async def import_file(
    call: Call,
    column: Annotated[list[str], Query(default_factory=list, description="`FIELD=NAME`: a field's column.")],
    name: Annotated[str, Query(description="What the summary calls the file.")] = "upload",
    user: Annotated[str | None, Query(description="Owns a file that names no users.")] = None,
    private: Annotated[bool | None, Query(description="Make all posts private, or new unmarked ones public.")] = None,
    replace: Annotated[bool, Query(description="Make the posts of `user` equal to the file's.")] = False,
    dry_run: Annotated[bool, Query(description="Give the summary and write nothing.")] = False,
    strict: Annotated[bool, Query(description="Import nothing if any row is rejected.")] = False,
    tag_separator: Annotated[str | None, Query(description="What stands between the tags in a cell.")] = None,
    folders_as_tags: Annotated[bool, Query(description="Tag bookmarks by folder.")] = False,
    dates: Annotated[DateStyle | None, Query(description="How to read dates that can be read in two ways.")] = None,
    encoding: Annotated[str | None, Query(examples=["windows-1252"])] = None,
    sheet: Annotated[str | None, Query(description="The sheet of a workbook.")] = None,
    quotes: Annotated[bool, Query(description="Whether quotation marks enclose cells in CSV and TSV.")] = True,
    catalogue: Annotated[bool, Query(description="The table lists items that every user may see.")] = False,
) -> replies.Job:
    """Queue the import of a file, with the options of `tagwise import`. The job's result is the summary."""
    check_text(name, "name", limits.MAX_LABEL_LENGTH)
    options = ImportOptions(
        user=user,
        private=private,
        replace=replace,
        dry_run=dry_run,
        strict=strict,
        columns=parse_columns(column),
        tag_separator=tag_separator,
        folders_as_tags=folders_as_tags,
        dates=dates,
        encoding=encoding,
        sheet=sheet,
        quotes=quotes,
        catalogue=catalogue,
        over_http=True,
    )
    if call.headers.get("content-type", "").lower().startswith("multipart/"):
        raise Invalid("Send the file itself, as curl --data-binary does, and not a form", "body")
    # A slow sender must not hold a thread or a database connection.
    with tempfile.TemporaryFile() as file:
        async for chunk in call.stream():
            file.write(chunk)
        if not file.tell():
            raise Invalid("The file is empty", "body")
        file.seek(0)
        job = await call.replica.write(queue_upload, name, options, iter(partial(file.read, 1 << 20), b""))
    return rendering.job(job)
