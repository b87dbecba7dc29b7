import pytest

from tagwise.errors import NotFound
from tagwise.records import CatalogueEntry, Item
from tagwise.services import catalogue, posts
from tests.support.stored import query, save


def test_an_entry_keeps_what_is_left_out_and_outlives_its_posts(db):
    save(db, "u", "i", title="A private title")
    with pytest.raises(NotFound):
        catalogue.get_item(db, "i")
    catalogue.write_entries(db, [CatalogueEntry("i", "Title", "Text"), CatalogueEntry("i", text="")])
    posts.delete_post(db, "u", "i")
    assert catalogue.get_item(db, "i") == Item("i", "Title", None, True, False)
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
