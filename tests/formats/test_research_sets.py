import pytest

from tagwise.errors import Invalid
from tests.formats.reading import Found, read

HETREC = "userID\tartistID\ttagID\ttimestamp\r\n2\t52\t1\t86400000\r\n2\t52\t2\t86400000\r\n2\t53\t9\t86400000\r\n"
TAG_NAMES = 'tagID\ttagValue\r\n1\tespañol\r\n2\t"odd" rock\r\n'.encode("latin-1")
TAS = "7\tweb\t100\t1\t1970-01-02 00:00:00\n8\tmath\t101\t2\t1970-01-02 00:00:00\n"
STACK = """<?xml version="1.0" encoding="utf-8"?>
<posts>
  <row Id="1" PostTypeId="1" CreationDate="1970-01-02T00:00:00.000" OwnerUserId="5" Title="Why?"
       Body="&lt;p&gt;A &amp;amp; B&lt;/p&gt;" Tags="&lt;c++&gt;&lt;io&gt;" />
  <row Id="2" PostTypeId="2" OwnerUserId="6" Body="An answer" />
  <row Id="3" PostTypeId="1" OwnerUserId="6" Tags="|c#|io|" />
  <row Id="4" PostTypeId="1" Tags="|io|" />
</posts>"""


def test_hetrec_joins_tag_names(file):
    assert read(file(TAG_NAMES, "tags.dat"))[0] == {}
    posts, report = read(file(HETREC))
    assert posts == {("2", "52"): Found(["español", '"odd" rock'], 86400)}
    assert [rejection.line for rejection in report.rejections] == [4]


def test_hetrec_dates_in_parts(file):
    file(TAG_NAMES, "tags.dat")
    posts, _ = read(file("userID\tartistID\ttagID\tday\tmonth\tyear\n2\t52\t1\t2\t1\t1970\n"))
    assert posts["2", "52"].time == 86400


def test_hetrec_without_its_tag_names(posts_in):
    with pytest.raises(Invalid, match=r"tags\.dat"):
        posts_in(HETREC)


@pytest.mark.parametrize(
    "content",
    [
        "id\tname\turl\tpictureURL\n52\tA: B\thttp://a.example\t\n",
        "movieId,title,genres\n52,A: B,Drama|War\n",
        "52::A: B::Drama|War\n",
    ],
)
def test_lists_of_items_are_catalogues(posts_in, content):
    assert posts_in(content) == {(None, "52"): Found(title="A: B")}


def test_movielens_double_colons(posts_in):
    assert posts_in("15::4973::std::vector::86400\n") == {("15", "4973"): Found(["std::vector"], 86400)}
    with pytest.raises(Invalid, match="no tags"):
        posts_in("1::122::5::838985046\n1::185::3.5::838983525\n")


def test_bibsonomy_alone_and_with_its_resources(file):
    assert list(read(file(TAS, "tas"))[0]) == [("7", "100"), ("8", "101")]
    file("100\thash\thttp://a.example/\tTwo\\\nlines\t\\N\t1970-01-02 00:00:00\n", "bookmark")
    file("\t".join(["101", *["\\N"] * 26, "h0", "h1", "h2", "book", "Proofs", "\\N", "\\N", "1970\n"]), "bibtex")
    assert read(file(TAS, "tas"))[0] == {
        ("7", "http://a.example/"): Found(["web"], 86400, title="Two\nlines"),
        ("8", "bibtex:h1"): Found(["math"], 86400, title="Proofs"),
    }


def test_stack_exchange_questions(file):
    posts, report = read(file(STACK))
    assert posts == {("5", "1"): Found(["c++", "io"], 86400, False, "Why?", "A & B"), ("6", "3"): Found(["c#", "io"])}
    assert [rejection.line for rejection in report.rejections] == [7]


def test_xml_entities_are_not_expanded(posts_in):
    with pytest.raises(Invalid, match="document type"):
        posts_in(STACK.replace("<posts>", '<!DOCTYPE posts [<!ENTITY a "aaaa">]>\n<posts>'))


@pytest.mark.parametrize("control", ["&#x0E;", "&#x1b;", "&#8;", "&#xFFFF;", "&#xD83D;", "\x0c"])
def test_a_control_character_stops_nothing(posts_in, control):
    assert posts_in(STACK.replace("Why?", f"Why{control}not?"))["5", "1"].title == "Why not?"


def test_a_carriage_return_within_a_field_cuts_no_row(file):
    def publication(id, hash, note):
        return "\t".join([id, *["\\N"] * 25, note, "h0", hash, "h2", "book", "Two\rparts", "\\N", "\\N", "1970\r\n"])

    file(publication("100", "first", "a\rb") + publication("101", "second", "a\r\\\nb"), "bibtex")
    posts = read(file(TAS, "tas"))[0]
    assert {item: post.title for (_, item), post in posts.items()} == dict.fromkeys(
        ["bibtex:first", "bibtex:second"], "Two parts"
    )
