import time

import pytest

from tagwise.core.library.views import OPENED, SHOWN_SECONDS
from tagwise.core.text.addresses import page_code
from tagwise.errors import Invalid
from tagwise.services import posts, views
from tagwise.services.jobs.worker import next_job
from tagwise.services.loading import load_library
from tagwise.services.serving.replica import Replica
from tagwise.storage import views as stored_views
from tests.support.stored import dump


def seen(library, user):
    found = library.views[library.users.find(user)]
    return dict(zip(found.pages.tolist(), found.shown.tolist(), strict=True)) if found else {}


def test_showings_are_counted_by_page_and_an_opened_page_stays_opened(db):
    views.record_views(db, "u", ["http://example.org/p/", "https://example.org/p", "b"])
    views.record_views(db, "u", ["b"], opened=True)
    views.record_views(db, "u", ["https://example.org/p#top", "b"])
    assert seen(load_library(db), "u") == {page_code("https://example.org/p"): 2, page_code("b"): OPENED}
    assert "example" not in str(dump(db))


def test_the_oldest_of_each_kind_make_room(db, monkeypatch):
    monkeypatch.setattr(stored_views, "MOST_KEPT", 2)
    views.record_views(db, "u", ["opened"], opened=True)
    for item in "abc":
        views.record_views(db, "u", [item])
    assert set(seen(load_library(db), "u")) == set(map(page_code, ["opened", "b", "c"]))


def test_expired_views_are_deleted(db, settings, monkeypatch):
    earlier = time.time() - SHOWN_SECONDS - 100
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: earlier)
        views.record_views(db, "u", ["a"])
        views.record_views(db, "u", ["b"], opened=True)
    assert next_job(db, settings) is None
    assert seen(load_library(db), "u") == {page_code("b"): OPENED}


def test_a_bad_item_stores_none(db):
    with pytest.raises(Invalid):
        views.record_views(db, "u", ["a", "b\0"])
    assert dump(db)["views"] == []


@pytest.mark.anyio
@pytest.mark.parametrize("remove", [posts.erase_user, views.forget_views])
async def test_a_follower_hears_of_views_and_of_their_end(db, settings, remove):
    async with Replica(db, settings) as replica:
        await replica.write(views.record_views, "u", ["a"])
        library = replica.engine.library
        user = library.users.find("u")
        assert seen(library, "u") == {page_code("a"): 1}
        assert await replica.write(remove, "u")
        assert (library.views[user], dump(db)["views"]) == (None, [])
