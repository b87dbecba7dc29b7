"""Tells a file's format from its content. A new format is one reader and one line here."""

import re
from collections.abc import Callable

from tagwise.formats import bibsonomy, hetrec, movielens, pinboard_xml, stackexchange
from tagwise.formats.delimited import read_delimited
from tagwise.formats.json_table import read_json, read_json_lines
from tagwise.formats.netscape import read_netscape
from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batches
from tagwise.formats.source import Source

Reader = Callable[[Source, Reading], Batches]

_BY_TEXT: tuple[tuple[Callable[[str], object], Reader], ...] = (
    (re.compile(r"\{.*\}[ \t]*\n\s*\{").match, read_json_lines),
    (re.compile(r"\{|\[\s*[\[{\]]").match, read_json),
    (lambda text: text.startswith("<") and stackexchange.START.search(text), stackexchange.read_stackexchange),
    (lambda text: text.startswith("<") and pinboard_xml.START.search(text), pinboard_xml.read_pinboard_xml),
    (lambda text: text.startswith("<"), read_netscape),
    (hetrec.HEADER.match, hetrec.read_hetrec),
    (movielens.START.match, movielens.read_movielens),
    (bibsonomy.START.match, bibsonomy.read_bibsonomy),
)
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password. Save it as xlsx or CSV",
    b"SQLite format 3": "a database. Export its table as CSV",
    b"mozLz40\0": "a packed Firefox backup. In Firefox's Library, choose Backup to get it as JSON",
    b"7z\xbc\xaf": "a 7z archive. Unpack it first",
    b"\xfd7zXZ": "an xz archive. Unpack it first",
    b"BZh9": "a bzip2 archive. Unpack it first",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive. Unpack it first",
}


def reader_for(source: Source, reading: Reading) -> Reader:
    # These two are slow to load, and most imports need neither.
    if source.start.startswith(b"PK\x03\x04"):
        from tagwise.formats.xlsx import read_xlsx

        return read_xlsx
    if source.start.startswith(b"PAR1"):
        from tagwise.formats.parquet import read_parquet

        return read_parquet
    for signature, description in _NOT_READ.items():
        if source.start.startswith(signature):
            raise reading.error(f"this is {description}.")

    text = source.preview.lstrip()
    if not text:
        raise reading.error("the file is empty.")
    if text.startswith(("```", "//")):
        raise reading.error("the file begins with a Markdown code fence or a comment. Remove it.")
    return next((reader for matches, reader in _BY_TEXT if matches(text)), read_delimited)
