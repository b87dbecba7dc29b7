"""The HetRec 2011 sets for Last.fm, Delicious and MovieLens."""

import re
from collections.abc import Collection

import numpy as np

from tagwise.formats.delimited import Layout, read_layout
from tagwise.formats.options import DateStyle
from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batches
from tagwise.formats.source import Source, open_beside

_TAGGINGS = r"userID\t(artist|movie|bookmark)ID\ttagID\t"
_TAG_NAMES = r"(tagID\ttagValue|id\tvalue)\n"
_CATALOGUE = r"id\t(name\turl\tpictureURL|title\timdbID|md5\ttitle)"
HEADER = re.compile(f"{_TAGGINGS}|{_TAG_NAMES}|{_CATALOGUE}")

_DATE_PARTS = ("year", "month", "day", "hour", "minute", "second")


def read_hetrec(source: Source, reading: Reading) -> Batches:
    reading.report.format = "HetRec 2011"
    header = [name.removeprefix("date_") for name in source.preview.partition("\n")[0].split("\t")]
    if re.match(_TAG_NAMES, source.preview):
        reading.companion = True
        reading.note("This file names the tags, and is read along with the file of taggings beside it.")
        return
    path = source.text(unquoted=True)
    if re.match(_CATALOGUE, source.preview):
        reading.catalogue = True
        title = header.index("title" if "title" in header else "name")
        yield from read_layout(path, Layout("\t", False, 1, len(header), {"item": 0, "title": title}), reading)
        return

    reading.dates = DateStyle.UNIX_MILLISECONDS
    reading.sql.register("tag_names", _tag_names(reading))
    times = {name: header.index(name) for name in ("timestamp", *_DATE_PARTS) if name in header}
    layout = Layout("\t", False, 1, len(header), {"user": 0, "item": 1, "tag": 2, **times})
    for batch in read_layout(path, layout, reading):
        reading.sql.register("numbered", batch)
        reading.sql.execute(
            f"""CREATE OR REPLACE TEMP TABLE named AS
            SELECT line, "user", item, name::TEXT AS tag, {_time(times)} AS time
            FROM numbered LEFT JOIN (SELECT id::TEXT AS id, min(name) AS name FROM tag_names GROUP BY 1) ON id = tag
            ORDER BY line"""
        )
        for (line,) in reading.sql.execute("SELECT line FROM named WHERE tag IS NULL").fetchall():
            reading.unreadable(line, "tags.dat has no such tag id")
        yield reading.sql.sql("FROM named WHERE tag IS NOT NULL")


def _tag_names(reading: Reading) -> dict[str, object]:
    source = open_beside("tags.dat", reading)
    if source is None:
        raise reading.error("its tags are numbers, whose names are in tags.dat. Put that file in the same folder.")
    with source.text(unquoted=True).open(encoding="utf-8") as file:
        pairs = [line.rstrip("\n").partition("\t") for line in file]
    return {"id": np.array([pair[0] for pair in pairs], object), "name": np.array([pair[2] for pair in pairs], object)}


def _time(columns: Collection[str]) -> str:
    if "timestamp" in columns or not columns:
        return '"timestamp"' if columns else "''"
    parts = (f"""coalesce("{name}", '')""" if name in columns else "'0'" for name in _DATE_PARTS)
    return f"format('{{}}-{{:0>2}}-{{:0>2}}T{{:0>2}}:{{:0>2}}:{{:0>2}}', {', '.join(parts)})"
