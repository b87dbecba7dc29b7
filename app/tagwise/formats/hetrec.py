"""The HetRec 2011 sets for Last.fm, Delicious and MovieLens."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from tagwise.formats.delimited import Layout, read_layout
from tagwise.formats.options import DateStyle
from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batches
from tagwise.formats.source import Source, open_beside

_TAGGINGS = r"userID\t(artist|movie|bookmark)ID\ttagID\t"
_TAG_NAMES = r"(tagID\ttagValue|id\tvalue)\n"
_CATALOGUE = r"id\t(name\turl\tpictureURL|title\timdbID|md5\ttitle)"
HEADER = re.compile(f"{_TAGGINGS}|{_TAG_NAMES}|{_CATALOGUE}")

_ENCODING = "iso-8859-1"
_DATE_PARTS = ("year", "month", "day", "hour", "minute", "second")


def read_hetrec(source: Source, reading: Reading) -> Batches:
    reading.report.format = "HetRec 2011"
    header = [name.removeprefix("date_") for name in source.preview.partition("\n")[0].split("\t")]
    if re.match(_TAG_NAMES, source.preview):
        reading.companion = True
        reading.note("This file names the tags, and is read along with the file of taggings beside it.")
        return
    path = source.text(_ENCODING)
    if re.match(_CATALOGUE, source.preview):
        reading.catalogue = True
        title = header.index("title" if "title" in header else "name")
        yield from read_layout(path, Layout("\t", False, 1, len(header), {"item": 0, "title": title}), reading)
        return

    reading.dates = DateStyle.UNIX_MILLISECONDS
    ids, names = _tag_names(reading)
    times = {name: header.index(name) for name in ("timestamp", *_DATE_PARTS) if name in header}
    layout = Layout("\t", False, 1, len(header), {"user": 0, "item": 1, "tag": 2, **times})
    for batch in read_layout(path, layout, reading):
        tags = names.take(pc.index_in(batch["tag"], ids))
        for line in batch["line"].filter(pc.is_null(tags)).to_pylist():
            reading.unreadable(line, "tags.dat has no such tag id")
        rows = batch.select(["line", "user", "item"]).append_column("tag", tags)
        yield (rows.append_column("time", _times(batch)) if times else rows).filter(pc.is_valid(tags))


def _tag_names(reading: Reading) -> tuple[pa.Array, pa.Array]:
    source = open_beside("tags.dat", reading)
    if source is None:
        raise reading.error("its tags are numbers, whose names are in tags.dat. Put that file in the same folder.")
    with source.text(_ENCODING).open(encoding="utf-8") as file:
        pairs = [line.rstrip("\n").partition("\t") for line in file]
    return pa.array([pair[0] for pair in pairs], pa.string()), pa.array([pair[2] for pair in pairs], pa.string())


def _times(batch: pa.Table) -> pa.Array:
    if "timestamp" in batch.column_names:
        return batch["timestamp"]
    parts = [pc.utf8_lpad(batch[name], 2, "0") if name in batch.column_names else "00" for name in _DATE_PARTS]
    day, clock = pc.binary_join_element_wise(*parts[:3], "-"), pc.binary_join_element_wise(*parts[3:], ":")
    return pc.binary_join_element_wise(day, clock, "T")
