import pytest

from tagwise import limits
from tagwise.connectors.hosts import linkding
from tagwise.records import PostWrite
from tagwise.services import posts
from tests.connectors.support import USER, fill, is_lookup, once, only, snapshot, stored, untagged
from tests.support.hosts import SERVERS


def test_bookmarks_are_mirrored_with_their_times_privacy_and_archive(kind, host, run, db, monkeypatch):
    monkeypatch.setattr(linkding, "PAGE", 50)
    fill(host, 50)
    shared = host.add("https://a.example/", "Shared <b>", ["Bread"], text="Salt & flour", private=False)
    host.add("https://b.example/", "Archived", ["bread"], archived=True)
    run("preview")
    mirrored = stored(db)
    assert {(p.item, p.title, p.time, frozenset(p.tags)) for p in mirrored.values()} == {
        (s.url, s.title, s.created, frozenset(s.tags)) for s in host.bookmarks.values()
    }
    assert mirrored[shared.url].text == "Salt & flour"
    # Neither a Karakeep bookmark nor a wallabag article with a secret link is public.
    public = set() if kind in ("karakeep", "wallabag") else {shared.url}
    assert {item for item, post in mirrored.items() if not post.private} == public


def test_edits_renames_and_deletions_are_noticed(host, connector, db):
    edited, moved, deleted, hidden = (host.bookmarks[id] for id in (1, 2, 3, 4))
    host.edit(hidden, private=False)
    running, old_address = connector("preview"), moved.url
    running.run()
    host.edit(edited, title="New title", text="New text", tags=["rye"])
    host.edit(moved, url="https://moved.example/")
    hidden.private = True  # As when its collection is made private, which leaves its own time as it was.
    host.rename("wildlife", "animals")
    del host.bookmarks[deleted.id]
    assert running.run().deleted == 2
    mirrored = stored(db)
    assert {(p.item, p.title, p.text or "", frozenset(p.tags), p.private) for p in mirrored.values()} == {
        (s.url, s.title, s.text, frozenset(s.tags), True) for s in host.bookmarks.values()
    }
    assert old_address not in mirrored
    assert not running.run().mirrored


@pytest.mark.parametrize(
    "answer", [(500, {}), (404, {}), (200, b"<html>Sign in</html>"), (200, {"a": 1}), (200, b"[{")]
)
def test_a_failed_read_deletes_nothing(host, run, db, answer):
    run("preview")
    before = stored(db)
    host.interfere = lambda request: answer
    assert host.url in run("preview", fails=True).error
    assert stored(db) == before


def test_an_empty_read_deletes_nothing(host, run, db):
    run("preview")
    before = stored(db)
    host.bookmarks.clear()
    assert run("preview").bookmarks == 0
    assert stored(db) == before


def test_a_bookmark_that_a_list_misses_is_not_deleted(host, run, db):
    run("preview")
    before, missed = stored(db), host.bookmarks.pop(5)
    once(host, is_lookup(missed), lambda _: host.bookmarks.update({missed.id: missed}))
    assert run("preview").deleted == 0
    assert stored(db) == before


@only("linkding", "wallabag")
def test_a_list_that_falls_short_of_its_own_count_deletes_nothing(host, run, db):
    run("preview")
    before = stored(db)
    del host.bookmarks[5]

    def overcount(request):
        status, page = host.answer(request)
        return status, page | {key: page[key] + 1 for key in ("count", "total") if page.get(key)}

    host.interfere = overcount
    assert "counts 12 bookmarks but listed 11" in run("preview", fails=True).error
    assert stored(db) == before


@only("karakeep")
def test_a_cursor_that_never_ends_is_an_error(host, run):
    host.interfere = lambda request: (200, {"bookmarks": [], "nextCursor": "b1_2024"})
    assert "again and again" in run("preview", fails=True).error


@only("linkding")
def test_another_account_does_not_replace_the_library(host, run, db):
    run("preview")
    before = stored(db)
    for saved in host.bookmarks.values():
        saved.url += "/of-a-stranger"
    assert "another library" in run(fails=True).error
    assert stored(db) == before
    run(name="second")
    assert len(stored(db)) == 2 * len(before)


@only("linkding")
def test_a_reinstalled_host_with_new_ids_and_a_new_address_is_the_same_library(kind, host, run, db):
    new = untagged(host)
    run()
    with SERVERS[kind]() as reinstalled:
        for saved in reversed(host.bookmarks.values()):
            reinstalled.add(saved.url, saved.title, saved.tags)
        assert run(at=reinstalled.url).deleted == 0
        assert stored(db)[new.url].tags == ()
        run("undo", at=reinstalled.url)
        assert [saved.url for saved in reinstalled.bookmarks.values() if not saved.tags] == [new.url]


@only("linkding")
def test_posts_from_elsewhere_and_tags_given_in_tagwise_stay(host, run, db):
    new = untagged(host)
    posts.write_posts(db, USER, [PostWrite("https://imported.example/", ["own"])], default_private=True)
    run("preview")
    posts.write_posts(db, USER, [PostWrite(new.url, ["reviewed"])], default_private=True)
    host.edit(new, title="Sourdough again")
    run()
    assert stored(db)["https://imported.example/"].tags == ("own",)
    assert (stored(db)[new.url].tags, stored(db)[new.url].title) == (("reviewed",), "Sourdough again")


@only("linkwarden")
def test_bookmarks_with_one_address_are_one_post_that_is_private_if_either_is(host, run, db):
    first = host.add("https://twice.example/", "Twice", ["one"], private=False)
    second = host.add(first.url, "Twice", ["two"])
    run("preview")
    assert (stored(db)[first.url].tags, stored(db)[first.url].private) == (("one", "two"), True)
    del host.bookmarks[second.id]
    run("preview")
    assert (stored(db)[first.url].tags, stored(db)[first.url].private) == (("one",), False)


@only("linkwarden")
def test_other_peoples_collections_are_left_alone(host, run, db):
    theirs = untagged(host)
    host.shared_with_me.add(theirs.id)
    before = snapshot(host)
    run()
    assert theirs.url not in stored(db) and host.bookmarks == before


@only("karakeep", "linkwarden")
def test_tags_of_the_hosts_ai_are_machine_tags_and_survive_an_undo(host, run, db):
    guessed = untagged(host, tags=["Cooking"], by_ai={"Cooking"})
    run()
    post = stored(db)[guessed.url]
    assert (post.tags, set(post.machine_tags)) == ((), {"Cooking", "bread", "baking"})
    run("undo")
    assert guessed.tags == ["Cooking"]


@only("shaarli")
def test_a_dotted_tag_makes_its_post_private(host, run, db):
    saved = host.add("https://a.example/", "A gift", ["shop", ".surprise"], private=False)
    run("preview")
    assert stored(db)[saved.url].private


@only("linkding")
def test_one_bookmark_past_the_limits_does_not_stop_the_rest(host, run, db):
    host.add("https://long.example/" + "a" * limits.MAX_ITEM_LENGTH, "Too long", ["bread"])
    odd = host.add("https://odd.example/", "A\0" + "t" * 5000, ["bread", "x" * 300], text="w " * 60_000)
    assert run("preview").skipped == 1
    assert stored(db)[odd.url].tags == ("bread",) and len(stored(db)) == 13


@only("wallabag")
def test_a_later_pass_reads_only_the_articles_that_changed(host, connector, db):
    host.edit(host.bookmarks[1], text="Kept")
    running = connector("preview")
    running.run()
    host.edit(host.bookmarks[2], text="Changed")
    host.requests.clear()
    assert running.run().mirrored == {host.bookmarks[2].url}
    assert [r.path for r in host.requests if r.query.get("detail") != "metadata"] == ["/api/entries/2.json"]
    assert stored(db)[host.bookmarks[1].url].text == "Kept"


@only("linkding")
def test_an_untagged_public_bookmark_does_not_publish_private_tags_from_elsewhere(host, run, db):
    shared = untagged(host, private=False)
    posts.write_posts(db, USER, [PostWrite(shared.url, ["hush"], text="A private note")], default_private=True)
    for title in "One", "Two":
        host.edit(shared, title=title)
        run("preview")
        post = stored(db)[shared.url]
        assert (post.title, post.tags, post.private) == (title, ("hush",), True)
    host.edit(shared, tags=["bread"])
    run("preview")
    post = stored(db)[shared.url]
    assert (post.tags, post.text, post.private) == (("bread",), None, False)
