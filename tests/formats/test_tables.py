import gzip
import io
import json
from datetime import UTC, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

from tagwise.errors import Invalid
from tagwise.formats import delimited
from tagwise.formats.report import Rejection
from tests.formats.reading import Found, read

PLAIN = "user,item,tag,timestamp\nu1,007,machine learning,1700000000\nu1,007,NA,1700000000\n1e5,b,café,\n"
POSTS = {("u1", "007"): Found(["machine learning", "NA"], 1700000000), ("1e5", "b"): Found(["café"])}

SAME = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "spaces": PLAIN.replace(",", ", "),
    "spaces before quotes": PLAIN.replace(",NA,", ', "NA",'),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in PLAIN.splitlines()),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN.rstrip(),
    "blank rows": PLAIN.replace("\n", "\n\n,,,\n  \n"),
    "title": "Tags, by user\nDate,2024\n\n" + PLAIN,
    "separator line": "sep=,\n" + PLAIN,
    "trailing separator": PLAIN.replace("\n", ",\n"),
    "other names": PLAIN.replace("user,item,tag,timestamp", "User ID,movieId,TAG,created_at"),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.encode("utf-16"),
    "utf-16 without a mark": PLAIN.encode("utf-16-le"),
    "windows-1252": PLAIN.encode("cp1252"),
    "gzip": gzip.compress(PLAIN.encode()),
}


@pytest.mark.parametrize("variant", SAME)
def test_a_table_reads_the_same_however_it_was_saved(posts_in, variant):
    assert posts_in(SAME[variant]) == POSTS


def test_a_stated_encoding_overrules_the_guess(posts_in):
    assert posts_in(PLAIN.encode("mac-roman"), encoding="mac-roman") == POSTS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(posts_in, encoding):
    content = "user,item,title,tag\n" + f"u,a,{'x' * 3000},t\n" * 800 + "u,b,,crème brûlée\n"
    assert posts_in(content.encode(encoding))["u", "b"].tags == ["crème brûlée"]


def test_an_evident_encoding_is_used_and_reported(file):
    title = "Программирование для начинающих и опытных разработчиков"
    posts, report = read(file(f"item,title\n1,{title}\n".encode("cp1251")))
    assert (posts[None, "1"].title, report.encoding) == (title, "windows-1251")


def test_a_late_stray_byte_is_found_by_line(posts_in):
    with pytest.raises(Invalid, match=r"line 100002: .*--encoding"):
        posts_in(b"user,item,tag\n" + "user,item,crème\n".encode() * 100_000 + b"u,i,caf\xe9\n")


@pytest.mark.parametrize("block", [1, 40, 1 << 20])
def test_rejected_rows_have_their_line_and_reason(file, monkeypatch, block):
    monkeypatch.setattr(delimited, "_BLOCK", block)
    rows = ["user,item,tag,timestamp,private", 'u,a,"two\n\nlines",,', "u,,t,,", "", "..,b,t,,", "u,c,t,soon,"]
    rows += ["u,d,t,,maybe", "u,e,t", "u,f,a,b,,no", f"u,g,{'t' * 201},,", "u,h\0,t,,", "u,i,t,,yes"]
    posts, report = read(file("\n".join(rows)))
    assert posts == {("u", "a"): Found(["two\n\nlines"]), ("u", "i"): Found(["t"], private=True)}
    assert (report.rows_read, report.rows_rejected) == (10, 8)
    assert report.rejections[0] == Rejection(5, "item must not be empty")
    causes = {7: "user", 8: "'soon'", 9: "'maybe'", 10: "3 cells", 11: "6 cells", 12: "200 characters", 13: "NUL"}
    assert [(r.line, causes[r.line] in r.reason) for r in report.rejections[1:]] == [(n, True) for n in causes]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b,c\n1,2,3\n", "no header"),
        ("user,thing,tag\n1,2,3\n", "--column item="),
        ("userId,movieId,rating\n1,2,3\n", "--column tag="),
        ("item,tag\n1,2\n", "--user"),
        ("user,item,tag,tag\n1,2,3,4\n", "two columns"),
        ('user,item,tag\nu,a,"open\nu,b,t\n', "line 2: .*--no-quotes"),
        ("user,item,tag\nu,,t\n", "line 2: item must not be empty"),
        ('[{"url": "a"},]', "line 1: this is not valid JSON"),
        (gzip.compress(PLAIN.encode())[:-9], "cut off"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
    ],
)
def test_an_unusable_file_gets_a_message_that_names_the_cause(posts_in, content, message):
    with pytest.raises(Invalid, match=message):
        posts_in(content)


def test_quotation_marks_can_be_ordinary_text(posts_in):
    assert posts_in('user\titem\ttag\nu\ta\t"weird" jazz\n', quotes=False)["u", "a"].tags == ['"weird" jazz']


def test_unusual_columns_can_be_mapped(posts_in):
    columns = {"user": "Wer", "item": "Was", "tags": "Wörter"}
    assert posts_in("Wer;Was;Wörter\nu;a;x/y z\n", columns=columns, tag_separator="/")["u", "a"].tags == ["x", "y z"]


@pytest.mark.parametrize(
    "cell", ["a b, c", "a b|c", "a b; c", '["a b", "c"]', "['a b', 'c']", '{"a b",c}', "<a b><c>", ",a b,,c,"]
)
def test_lists_of_tags_keep_their_phrases(posts_in, cell):
    quoted = cell.replace('"', '""')
    posts = posts_in(f'user,url,tags\nu,a,"{quoted}"\nu,untagged,\n')
    assert posts == {("u", "a"): Found(["a b", "c"]), ("u", "untagged"): Found()}


def test_a_column_of_single_tags_is_never_split(posts_in):
    assert posts_in('user,item,tag\nu,a,"rock, paper"\n')["u", "a"].tags == ["rock, paper"]


def test_a_list_of_addresses_is_private_bookmarks_and_not_a_catalogue(posts_in):
    assert posts_in("item,title,text\na,A,words\n", user="u") == {(None, "a"): Found(title="A", text="words")}
    assert posts_in("url,title\na,A\n", user="u") == {("u", "a"): Found(title="A", private=True)}


@pytest.mark.parametrize(
    ("column", "cell", "option", "private"),
    [
        ("private", "TRUE", None, True),
        ("private", "0", None, False),
        ("private", "", None, True),
        ("private", "", False, False),
        ("private", "yes", False, True),
        ("private", "no", True, True),
        ("shared", "no", False, True),
        ("is_public", "t", None, False),
        ("visibility", "unlisted", False, True),
    ],
)
def test_privacy_of_a_personal_table(posts_in, column, cell, option, private):
    assert posts_in(f"url,{column}\na,{cell}\n", user="u", private=option)["u", "a"].private is private


def test_an_overlong_title_is_cut_and_its_post_kept(file):
    posts, report = read(file(f"item,title\na,{'é' * 5000}\n"))
    assert posts[None, "a"].title == "é" * 4096
    assert "cut" in report.notes[0]


RECORDS = [
    '{"userId": "u1", "url": "007", "tags": [{"name": "machine learning"}, "NA"], "created_at": 1700000000000}',
    '{"userId": 1e5, "url": "b", "tags": ["café"], "created_at": null, "extra": {"a": [1]}}',
]


@pytest.mark.parametrize("shape", ["{0}\n\n{1}\n", "[{0}, {1}]", '{{"count": 2, "results": [{0},\n{1}]}}'])
def test_json_records(posts_in, shape):
    assert posts_in(shape.format(*RECORDS)) == POSTS


def test_a_key_that_only_the_last_record_has_is_read(posts_in):
    records = [{"user": "u", "item": "a", "tags": []}, {"user": "u", "item": "b", "tags": [], "private": True}]
    assert [post.private for post in posts_in("\n".join(map(json.dumps, records))).values()] == [False, True]


def test_bad_json_lines_are_rejected_one_by_one(file):
    lines = [*RECORDS, "{oops", "3", '{"userId": "u", "url": ["a"]}', r'{"userId": "u", "url": "\ud800"}', "[" * 10**5]
    posts, report = read(file("\n".join(lines)))
    assert (posts, [rejection.line for rejection in report.rejections]) == (POSTS, [3, 4, 5, 6, 7])


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        sheet["B4"].number_format = "000"
    book.save(content)
    return content.getvalue()


SHEET = [
    ["Our tags"],
    [],
    ["User", "Item", "Tags", "Date"],
    ["u1", 7, "machine learning, NA", datetime(2023, 11, 14, 22, 13, 20)],
    [],
    ["1e5", "b", "café"],
]


def test_a_workbook_with_a_cover_and_a_title(posts_in):
    assert posts_in(workbook(cover=[["Notes"]], tags=SHEET)) == POSTS


def test_one_of_several_tables_must_be_chosen(posts_in):
    content = workbook(old=SHEET[:4], new=SHEET)
    with pytest.raises(Invalid, match="--sheet from 'old', 'new'"):
        posts_in(content)
    assert posts_in(content, sheet="new") == POSTS


def parquet(**columns):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pa.table(columns), content)
    return content.getvalue()


def test_parquet_with_typed_columns(posts_in):
    content = parquet(
        user_id=[1445714994123.0, 2.0],
        item=pa.array(["007", "b"]).dictionary_encode(),
        tags=[["machine learning", None, "NA"], None],
        created_at=pa.array([datetime.fromtimestamp(1700000000, UTC), None], pa.timestamp("ns", "Asia/Tokyo")),
        private=[True, None],
    )
    first = Found(["machine learning", "NA"], 1700000000, private=True)
    assert posts_in(content) == {("1445714994123", "007"): first, ("2", "b"): Found()}
