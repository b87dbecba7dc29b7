"""The older MovieLens files, whose fields are separated by `::`. The newer ones are ordinary CSV."""

import re
from collections.abc import Iterator

from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batches, Row, batched
from tagwise.formats.source import Source

START = re.compile(r"\d+::")

_TAGGING = re.compile(r"(?P<user>\d+)::(?P<item>\d+)::(?P<tag>.*)::(?P<time>\d+)")
_MOVIE = re.compile(r"(?P<item>\d+)::(?P<title>.*)::[^:]*")
_RATING_OR_USER = re.compile(r"\d+::(\d+::[0-5](\.\d)?::\d+|[MF]::\d+::\d+::.*)")


def read_movielens(source: Source, reading: Reading) -> Batches:
    reading.report.format = "MovieLens"
    first = source.preview.split("\n", 20)[:20]
    if all(_RATING_OR_USER.fullmatch(line) for line in first if line):
        raise reading.error("this MovieLens file holds no tags. Import tags.dat and movies.dat.")
    reading.catalogue = not _TAGGING.fullmatch(first[0])
    shape = _MOVIE if reading.catalogue else _TAGGING

    def rows() -> Iterator[tuple[int, Row]]:
        with source.text(unquoted=True).open(encoding="utf-8") as file:
            for number, line in enumerate(file, 1):
                if match := shape.fullmatch(line.strip()):
                    yield number, match.groupdict()
                elif line.strip():
                    reading.unreadable(number, "the line does not have the fields of the first")

    return batched(rows(), list(shape.groupindex), reading)
