"""Reads a small file all the way to posts, with no database."""

from dataclasses import dataclass, field

import duckdb

from tagwise.formats.files import read_file
from tagwise.formats.options import ImportOptions
from tagwise.formats.report import FileReport


@dataclass
class Found:
    tags: list = field(default_factory=list)
    time: float | None = None
    private: bool = False
    title: str | None = None
    text: str | None = None
    machine_tags: list = field(default_factory=list)


_SQL = duckdb.connect(config={"threads": 1})


def read(path, **options):
    """The posts by (user, item), and the report. An entry of the catalogue has the user None."""
    report, posts = FileReport(path.name), {}
    for batch in read_file(path, ImportOptions(**options), report, _SQL):
        for row in (dict(zip(batch.columns, values, strict=True)) for values in batch.fetchall()):
            time = None if row["time"] is None else row["time"] / 1e6
            found = Found([], time, row["private_if_new"], row["title"], row["text"])
            post = posts.setdefault((row["user"], row["item"]), found)
            (post.machine_tags if row["machine"] else post.tags).extend([row["tag"]] if row["tag"] else [])
    return posts, report
