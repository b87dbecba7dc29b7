"""BibSonomy's dumps: the table `tas` of tag assignments, with `bookmark` and `bibtex` beside it."""

import csv
import re
from collections.abc import Iterator
from statistics import mode

from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batches, Row, batched
from tagwise.formats.source import Source, open_beside

START = re.compile(r"\d+\t[^\t\n]*\t\d+\t[12]\t\d{4}-\d\d-\d\d")

_NULL = re.compile(r"(?<=\t)\\N(?=[\t\n])")


def read_bibsonomy(source: Source, reading: Reading) -> Batches:
    reading.report.format = "BibSonomy"
    return batched(_rows(source, reading), ("user", "item", "tag", "time", "title"), reading)


def _rows(source: Source, reading: Reading) -> Iterator[tuple[int, Row]]:
    resources = _resources(reading)
    for line, cells in _table(source, reading):
        if len(cells) != 5:
            reading.unreadable(line, f"the row has {len(cells)} cells, not 5")
            continue
        user, tag, content, _, time = cells
        if content not in resources:
            reading.note("Posts that the files `bookmark` and `bibtex` do not describe have their content id as item.")
        item, title = resources.get(content, (content, None))
        yield line, {"user": user, "item": item, "tag": tag, "time": time, "title": title}


def _resources(reading: Reading) -> dict[str, tuple[str, str]]:
    """A content id belongs to one post. The address, or a publication's hash, is what users have in common."""
    resources: dict[str, tuple[str, str]] = {}
    damaged = False
    if bookmarks := open_beside("bookmark", reading):
        resources |= {row[0]: (row[2], row[3]) for _, row in _table(bookmarks, reading) if len(row) >= 4 and row[2]}
    if publications := open_beside("bibtex", reading):
        # From the end, since the dumps differ in their earlier columns: `simhash1` and `title`.
        rows = [(line, len(row), row[0], row[-7:]) for line, row in _table(publications, reading)]
        width = max(mode([cells for _, cells, _, _ in rows] or [0]), 8)
        for line, cells, content, end in rows:
            if cells == width and end[0]:
                resources[content] = f"bibtex:{end[0]}", end[3]
            elif not damaged:
                damaged = True
                reading.note(f"Some rows of `bibtex` are damaged or have no hash, the first on line {line}.")
    return resources


def _table(source: Source, reading: Reading) -> Iterator[tuple[int, list[str]]]:
    """Rows as MySQL dumps them."""
    with source.text(unquoted=True).open(encoding="utf-8") as file:
        lines = (_NULL.sub("", line) for line in file)
        reader = csv.reader(lines, delimiter="\t", escapechar="\\", quoting=csv.QUOTE_NONE)
        try:
            yield from ((reader.line_num, cells) for cells in reader if cells)
        except csv.Error as error:
            raise reading.error(f"{source.path.name} cannot be read at line {reader.line_num}: {error}.") from None
