from tagwise.records import UNDATED, CatalogueEntry
from tagwise.services import catalogue, posts
from tagwise.services.loading import load_library
from tagwise.storage import loading, scanning
from tests.support.stored import contents, save


def test_an_empty_database_gives_an_empty_library(db):
    assert set(load_library(db).sizes().values()) == {0}


def test_the_library_holds_what_people_wrote(db, monkeypatch):
    monkeypatch.setattr(scanning, "IDS_AT_ONCE", 2)
    for n in range(4):
        save(db, "gone", f"i{n}", ["x"])
    posts.erase_user(db, "gone")
    save(db, "a", "i", ["One", "two"], time=1700000000.123456, machine_tags=["guessed"])
    save(db, "a", "j", [], time=-5.0, title="Title")
    save(db, "b", "i", ["ONE"], time=UNDATED, private=True)
    catalogue.write_entries(db, [CatalogueEntry("k", "Listed")])
    catalogue.dismiss_item(db, "b", "k")
    library = load_library(db)
    assert contents(library) == {
        ("a", "i"): ({"one", "two"}, 1700000000.123456, False),
        ("a", "j"): (set(), -5.0, False),
        ("b", "i"): ({"one"}, UNDATED, True),
    }
    assert library.dismissed[library.users.find("b")].tolist() == [library.items.find("k")]


def test_a_write_during_a_load_is_not_half_seen(db, monkeypatch):
    save(db, "a", "i", ["old"], time=1.0)

    def write_then_scan(*arguments, **options):
        save(db, "late", "j", ["new"])
        return scanning.scan_integers(*arguments, **options)

    monkeypatch.setattr(loading, "scan_integers", write_then_scan)
    assert contents(load_library(db)) == {("a", "i"): ({"old"}, 1.0, False)}
