import time

import pytest

from tagwise.errors import NotFound
from tagwise.records import CatalogueEntry, Item
from tagwise.services import catalogue, merges, posts
from tagwise.services.loading import load_library
from tests.support.stored import dump, query, save


def test_an_entry_keeps_what_is_left_out_and_outlives_its_posts(db):
    save(db, "u", "i", title="A private title")
    with pytest.raises(NotFound):
        catalogue.get_item(db, "i")
    catalogue.write_entries(db, [CatalogueEntry("i", "Title", "Text"), CatalogueEntry("i", text="", time=1)])
    posts.delete_post(db, "u", "i")
    assert catalogue.get_item(db, "i") == Item("i", "Title", None, True, False, (), 1)
    assert catalogue.delete_entry(db, "i")
    assert not catalogue.delete_entry(db, "i")
    assert query(db, "SELECT * FROM items") == []


def test_an_item_can_be_hidden_or_dismissed_before_it_is_known(db):
    catalogue.hide_item(db, "spam")
    for _ in range(2):
        catalogue.dismiss_item(db, "u", "dull")
    assert (catalogue.list_hidden(db), catalogue.list_dismissed(db, "u")) == (["spam"], ["dull"])
    assert catalogue.list_dismissed(db, "other") == []
    catalogue.hide_item(db, "spam", False)
    catalogue.dismiss_item(db, "u", "dull", False)
    catalogue.dismiss_item(db, "nobody", "nothing", False)
    assert query(db, "SELECT name FROM items UNION SELECT name FROM users") == [("u",)]


def test_an_entry_keeps_its_tags_and_time_until_they_are_given_again(db):
    catalogue.write_entries(db, [CatalogueEntry("i", tags=["Go", " go", "Rust"], time=5.5)])
    catalogue.write_entries(db, [CatalogueEntry("i", "Title")])
    assert catalogue.get_item(db, "i") == Item("i", "Title", None, True, False, ("Go", "Rust"), 5.5)
    merges.merge_tags(db, ["go"], "golang")
    library = load_library(db)
    item = library.items.find("i")
    assert sorted(library.lexicon.tags.many(library.catalogue.tags[item])) == ["golang", "rust"]
    assert library.stream.born[item] == 5.5
    catalogue.write_entries(db, [CatalogueEntry("i", tags=[])])
    assert [row.text for row in dump(db)["spellings"]] == ["golang"]


def test_a_new_entry_is_dated_now(db):
    before = time.time()
    catalogue.write_entries(db, [CatalogueEntry("i")])
    assert before - 1 < catalogue.get_item(db, "i").time < time.time() + 1
