"""A result or a clear error, whatever the file. Set FUZZ_ROUNDS for a longer run."""

import csv
import gzip
import io
import os
import random
import zipfile

import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tagwise import limits
from tagwise.errors import Invalid
from tagwise.formats import delimited
from tests.formats import test_bookmarks, test_research_sets, test_tables, test_tools
from tests.formats.reading import read

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))

SEEDS = {
    **test_bookmarks.EXPORTS,
    **test_tools.EXPORTS,
    "Pinboard XML": test_tools.DOTTED["Pinboard XML"],
    "csv": test_tables.PLAIN,
    "utf-16": test_tables.PLAIN.encode("utf-16"),
    "gzip": gzip.compress(test_tables.PLAIN.encode(), mtime=0),
    "lists": 'user,url,tags,date,private\nu,a,"[""x""]",25 March 2024 10:00 +0100,no\nu,b,"{x,y}",3/25/24,1\n',
    "json lines": "\n".join(test_tables.RECORDS),
    "xlsx": test_tables.workbook(tags=test_tables.SHEET),
    "parquet": test_tables.parquet(user=[1, 2], url=["a", "b"], tags=[["x"], []], time=[1.5, None]),
    "netscape": test_bookmarks.BROWSER,
    "hetrec": test_research_sets.HETREC,
    "bibsonomy": test_research_sets.TAS,
    "movielens": "15::4973::good::86400\n15::4974::bad::86400\n",
    "stack exchange": test_research_sets.STACK,
}
PIECES = [bytes([byte]) for byte in b"\0\n\r\t \"',;|:\\<>&[]{}-.09e\xff\xc3"]
PIECES += [b"null", b"[]", b"{}", b"&#0;", b"&#xD800;", b"\\ud800", b"\\u0000", b"9" * 30, b"<DL>", b"</DL>", b"\\N"]


def damaged(content, rng):
    for _ in range(rng.randint(1, 4)):
        at, piece = rng.randrange(len(content) + 1), rng.choice([*PIECES, rng.randbytes(1), content[:40]])
        end = at + rng.choice([0, 0, len(piece), len(piece), rng.randrange(30)])
        content = content[:at] if rng.random() < 0.03 else content[:at] + piece + content[end:]
    return content


@pytest.mark.parametrize("kind", SEEDS)
def test_a_damaged_file_gives_a_result_or_a_message(file, kind):
    rng, content = random.Random(kind), SEEDS[kind]
    file(test_research_sets.TAG_NAMES, "tags.dat")
    for _ in range(ROUNDS):
        path = file(damaged(content if isinstance(content, bytes) else content.encode(), rng))
        try:
            posts, report = read(path, user="u", folders_as_tags=True)
        except Invalid as error:
            assert str(error).startswith("file")
        else:
            assert len(posts) <= report.rows_read - report.rows_rejected
            assert all(item and "\0" not in item + "".join(post.tags) for (_, item), post in posts.items())


CELL = st.text("ab \"',;|\t\né\\", min_size=1, max_size=6).map(str.strip).filter(bool)


@settings(max_examples=ROUNDS, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=8), st.sampled_from(",;\t|"), st.sampled_from([1, 30, 999]))
def test_any_well_formed_table_is_read_as_written(posts_in, monkeypatch, rows, separator, block):
    monkeypatch.setattr(delimited, "_BLOCK", block)
    content = io.StringIO()
    numbered = [(str(number), *row) for number, row in enumerate(rows)]
    csv.writer(content, delimiter=separator).writerows([("user", "item", "tag"), *numbered])
    assert [(*key, *post.tags) for key, post in posts_in(content.getvalue()).items()] == numbered


def packed_workbook():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 40_000_000)
    return content.getvalue()


def packed_parquet():
    repeated = pa.DictionaryArray.from_arrays([0] * 40_000, ["x" * 100_000])
    return test_tables.parquet(item=repeated, title=repeated)


PAST_LIMITS = {
    "gzip": (lambda: gzip.compress(b"\n" * 40_000_000), "times its size"),
    "xlsx": (packed_workbook, "times its size"),
    "parquet": (packed_parquet, "times its size"),
    "json": (lambda: "[" * 100_000, "nested too deeply"),
    "folders": (lambda: test_bookmarks.netscape("<DT><H3>F</H3><DL>\n" * 10_000), "nested more than"),
    "elements": (lambda: test_bookmarks.netscape("<H3>\n" * 10_000), "nested more than"),
    "columns": (lambda: "user,item,tag" + ",x" * limits.MAX_COLUMNS, "columns"),
    "tags": (lambda: "url,tags\na," + "t|" * 1001, "more than 1,000 tags"),
}


@pytest.mark.parametrize("kind", PAST_LIMITS)
def test_input_past_a_limit_is_refused(posts_in, kind):
    make, message = PAST_LIMITS[kind]
    with pytest.raises(Invalid, match=message):
        posts_in(make(), user="u")


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_DOCUMENT_BYTES"])
def test_a_file_too_large_is_refused(posts_in, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(Invalid, match="MiB"):
        posts_in(gzip.compress(test_bookmarks.BROWSER.encode()), user="u")
