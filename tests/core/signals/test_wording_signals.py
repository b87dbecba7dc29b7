"""The signals that read words, and the words that their reasons quote."""

import numpy as np
import pytest

from tagwise.core.blend.reasons import reasons_for
from tagwise.core.engine import Engine
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.served import ServedModel
from tagwise.core.tags.answers import case_for
from tagwise.core.tags.placeholders import without_placeholders
from tagwise.core.tags.queries import TagQuery
from tagwise.core.tags.signals.recency import RECENT
from tagwise.core.tags.signals.words import WITH_WORDS
from tagwise.core.tags.word_table import WORDS, WordTable
from tagwise.core.text.passages import Page
from tagwise.core.text.quoting import quoted_name, quoted_part
from tagwise.core.text.words import split
from tests.core.signals.support import about, site, tag_columns


def titled(*posts):
    return site(*(("me", f"i{n}", tags, n, True, *words) for n, (tags, *words) in enumerate(posts)))


def is_named(tag, **page):
    found = tag_columns(library_of([LiteralPost("me", "i", [tag])]), "me", **page)
    return any(found[f"named_in_{place}"] for place in ("title", "address", "text"))


@pytest.mark.parametrize(
    ("tag", "title", "quote"),
    [
        ("sourdough", "Sourdough for beginners", "Sourdough"),
        ("istanbul", "İstanbul gezisi", "İstanbul"),
        ("dev/rust", "Rust for beginners", "Rust"),
        ("lang:go", "Generics in Go", "Go"),
        ("猫", "猫の飼い方", "猫"),
        ("料理", "簡単な料理のレシピ", "料理"),
        ("python", "Python入門", "Python"),
        ("c++", "Modules in C++20", "C++"),
        ("музыка", "История музыки", "музыки"),
        ("münchen", "Ein Tag in M&uuml;nchen", "München"),
        ("machinelearning", "Machine learning at home", "Machine learning"),
        ("machine-learning", "More #MachineLearning", "MachineLearning"),
        ("opensourcesoftware", "On open-source software", "open-source software"),
        ("nodejs", "Streams in Node.js", "Node.js"),
        ("internet of things", "The Internet of Things", "Internet of Things"),
        ("it", "Careers in IT", "IT"),
        (".net", "Hosting .NET", ".NET"),
        ("dotnet", "Hosting .NET", ".NET"),
        ("#bread", "Two breads", "breads"),
    ],
)
def test_a_title_names_a_tag_and_is_quoted_as_written(tag, title, quote):
    assert is_named(tag, title=title)
    assert quoted_name(Page(title), tag) == ("title", quote)


@pytest.mark.parametrize(
    ("tag", "page"),
    [
        ("news", {"title": "A new way to knit"}),
        ("it", {"title": "It works"}),
        ("it security", {"title": "Food security"}),
        ("java", {"title": "JavaScript"}),
        ("art", {"title": "A smart start"}),
        (".net", {"title": "A fishing net", "item": "https://wool.example.net/repairs"}),
        ("php", {"item": "https://wool.example/topic.php"}),
        ("newsletter", {"item": "https://wool.example/scarf?utm_source=newsletter"}),
    ],
)
def test_a_page_does_not_name_a_tag(tag, page):
    assert not is_named(tag, **page)


def test_a_word_that_is_often_passed_over_names_its_tag_less():
    library = titled(("forum", "Forum rules"), *[("soup", "Soup | Acme Forum")] * 7)
    found = tag_columns(library, "me", title="Soup | Acme Forum")
    assert found["named_in_title"] == about(soup=1, forum=2 * 2 / 10)
    assert found["name_taken"] == about(soup=7 / 8, forum=1 / 9)


def test_a_menu_that_most_texts_have_names_nothing():
    library = titled(("news", "Elections", "Shop News"), *[("soup", "Lentils", "Shop News")] * 4, ("tea", "Oolong"))
    assert tag_columns(library, "me", text="Shop News tea")["named_in_text"] == about(tea=1)


def test_a_keyword_gives_the_share_of_its_posts_that_have_each_tag():
    library = titled(("a b", "Qubes"), ("a", "Qubes"), ("a", "Qubes"), ("b", "Xen"), ("c", "Soup"))
    found = tag_columns(library, "me", title="Qubes Xen")
    assert found["keyword_best"] == about(a=3 / 4, b=1 / 2)
    assert found["keyword_sum"] == about(a=9 / 16 / 2**0.5, b=(1 / 16 + 1 / 4) / 2**0.5)


def test_a_reason_quotes_the_word():
    engine = Engine(titled(("baking", "Rye"), ("other", "Soup")), ServedModel())
    answer = engine.suggest_tags(TagQuery("me", 1e9, title="How I bake"))["tags"]
    assert answer[0]["reason"] == {"kind": "mentioned", "text": "The title says “bake”"}


def test_a_title_that_pages_with_unlike_tags_share_is_a_placeholder():
    wall = "Bitte warten", "Cookies aktivieren"
    library = titled(*((tag, *wall) for tag in "abc"), *[("d", "Weekly notes")] * 3)

    def read(title, text):
        return without_placeholders(library, 0, Page(title, "x", text))

    assert read(*wall) == read("Just a moment...", "Enable JavaScript") == Page(None, "x", None)
    assert read(wall[0], "Rye bread") == read("Untitled", "Rye bread") == Page(None, "x", "Rye bread")
    assert read("Weekly notes", None) == Page("Weekly notes", "x")
    assert without_placeholders(library, -1, Page(wall[0])) == Page(wall[0])


def test_a_tag_whose_posts_name_it_is_expected_to_be_named():
    library = titled(*[("haskell article", "Haskell")] * 3, ("rust article", "Rust"))
    found = tag_columns(library, "me", title="Rust")
    assert found["needs_naming"] == about(haskell=3.5 / 4, article=0.5 / 5)
    assert found["named_as_usual"] == about(rust=1.5 / 2)


def test_a_tag_inside_a_longer_word_counts_by_its_length():
    found = tag_columns(titled(("brot go soup", "x")), "me", title="Roggenbrot", item="https://golang.org/")
    assert found["inside_word"] == about(brot=4 / 8, go=2 / 8)


@pytest.mark.parametrize(("days", "kind"), [(29, "recent"), (31, "frequent"), (float("inf"), "frequent")])
def test_recently_is_said_only_of_the_last_month(days, kind):
    since = tag_columns(site(("me", "i", "jazz", -days * 86400)), "me")["time_since"]["jazz"]
    records = np.rec.fromrecords([(since,)], names="time_since")
    assert reasons_for(None, np.zeros(1), records, [RECENT])[0]["kind"] == kind


def test_a_reason_names_the_word_that_the_site_ties_to_a_tag_or_that_is_part_of_it():
    library = site(*((f"u{n}", f"i{n}", "drinks", n, False, "Kombucha notes") for n in range(3)))
    stems = np.sort(split("kombucha notes") >> 2)
    shares = np.where(stems == split("kombucha") >> 2, 0.9, 0.1).astype(np.float32)
    table = WordTable(
        stems, np.ones(2, np.float32), np.arange(3, dtype=np.int32), np.zeros(2, np.int32), shares, shares
    )
    ranker = Engine(library, ServedModel(tables={WORDS.name: table})).tags
    context = ranker.context(case_for(library, TagQuery("me", 0, title="Notes on KOMBUCHA")))
    assert WITH_WORDS.detail(context, np.zeros(1, np.int32), None) == ["Goes with “KOMBUCHA” on this site"]
    assert quoted_part(Page("The Theories of everything"), "the category theory") == ("title", "Theories")
    assert quoted_part(Page("x", "https://example.org/roggenbrot"), "brot") == ("address", "roggenbrot")
