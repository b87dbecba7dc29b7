from dataclasses import replace

import pytest

from tagwise.connectors.memory import renames
from tagwise.records import PostWrite
from tagwise.services import backlog, connectors, models, posts
from tests.connectors.support import USER, fill, is_lookup, is_write, once, only, snapshot, stored, untagged

BREAD = {"bread", "baking"}


def test_a_preview_changes_nothing_at_the_host(host, run):
    new = untagged(host)
    [(item, tags)] = run("preview").tagged
    assert (item, {tag["tag"] for tag in tags}) == (new.url, BREAD)
    assert not host.writes()


def test_only_untagged_bookmarks_are_tagged_and_a_second_run_changes_nothing(host, run, db):
    new, archived = untagged(host, text="Kept"), untagged(host, archived=True)
    before = snapshot(host)
    assert len(run().tagged) == 2
    assert set(new.tags) == set(archived.tags) == BREAD
    for id, saved in host.bookmarks.items():
        own = {"tags": [], "by_ai": set(), "modified": saved.created} if saved in (new, archived) else {}
        assert replace(saved, **own) == before[id]
    mirrored, writes = stored(db), len(host.writes())
    assert (mirrored[new.url].tags, set(mirrored[new.url].machine_tags)) == ((), BREAD)
    second = run()
    assert (second.tagged, second.mirrored, len(host.writes()), stored(db)) == ([], set(), writes, mirrored)


def test_undo_removes_its_own_tags_alone(host, run, db):
    plain, touched = untagged(host), untagged(host)
    run()
    host.edit(touched, tags=[*touched.tags, "mine"])
    run()
    assert stored(db)[touched.url].tags == ("mine",)
    others = {id: saved for id, saved in snapshot(host).items() if id not in (plain.id, touched.id)}
    assert len(run("undo").cleared) == 2
    assert (plain.tags, touched.tags, stored(db)[plain.url].machine_tags) == ([], ["mine"], ())
    assert all(host.bookmarks[id] == saved for id, saved in others.items())
    assert not run("undo").cleared
    run(deny=["mine"])
    assert (set(plain.tags), touched.tags) == (BREAD, ["mine"])


def test_a_removed_tag_is_never_added_back(host, run):
    some, every, own = untagged(host), untagged(host), untagged(host, tags=["bread"])
    run()
    host.edit(some, tags=["baking"])
    host.edit(every, tags=[])
    host.edit(own, tags=[])
    run()
    assert (some.tags, every.tags) == (["baking"], [])
    assert "baking" in own.tags and "bread" not in own.tags
    run("undo")
    run()
    assert "baking" in some.tags and "bread" not in some.tags and every.tags == []


@only("linkding")
def test_a_tag_that_the_person_removes_and_adds_again_is_theirs(host, run, db):
    new = untagged(host)
    run()
    host.edit(new, tags=["baking"])
    run()
    host.edit(new, tags=["baking", "bread"])
    run("undo")
    assert new.tags == ["bread"] and stored(db)[new.url].tags == ("bread",)


@pytest.mark.parametrize("mine", ["mine", "bread"])
def test_a_tag_added_after_the_list_was_read_is_the_persons(host, run, db, mine):
    new = untagged(host)
    once(host, is_lookup(new), lambda _: host.edit(new, tags=[mine]))
    assert not run().tagged
    run("undo")
    assert new.tags == [mine] and stored(db)[new.url].tags == (mine,)


def test_a_tag_added_while_a_write_waits_to_be_repeated_stays(host, run):
    new = untagged(host)
    once(host, is_write, lambda _: host.edit(new, tags=["mine"]) or (429, {}))
    run()
    assert new.tags == ["mine"]


def test_a_tag_added_just_before_an_undo_stays(host, run):
    new = untagged(host)
    run()
    once(host, is_lookup(new), lambda _: host.edit(new, tags=[*new.tags, "mine"]))
    run("undo")
    assert new.tags == ["mine"]


def test_its_own_tag_is_still_its_own_when_renamed_or_moved(host, run, db):
    new = untagged(host)
    run()
    host.rename("bread", "loaves")
    host.edit(new, url="https://moved.example/")
    run()
    assert (stored(db)[new.url].tags, set(stored(db)[new.url].machine_tags)) == ((), {"loaves", "baking"})
    run("undo")
    assert new.tags == [] and "loaves" in host.bookmarks[1].tags


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([("a x", "b x"), ("a x", "b x")], {"a": "b"}),
        ([("a", "b"), ("a b", "b"), ("b", "b")], {"a": "b"}),
        ([("a", "b")], {}),
        ([("a", "b"), ("a", "b"), ("a", "a")], {}),
        ([("a", "b"), ("a", "c")], {}),
        ([("a x", "x"), ("a x", "x")], {}),
    ],
)
def test_a_rename_is_told_from_corrections(changes, expected):
    assert renames((set(before.split()), set(after.split())) for before, after in changes) == expected


@only("karakeep", "linkwarden")
def test_a_tag_that_the_person_has_taken_over_is_not_undone(kind, host, run):
    new = untagged(host)
    run()
    if kind == "karakeep":
        host.edit(new, by_ai={"baking"})
    else:
        host.edit(new, tags=[*new.tags, "Bread"])
    run("undo")
    assert {tag.lower() for tag in new.tags} == {"bread"}


@only("linkding", "shaarli")
def test_a_public_bookmark_gets_no_tag_that_stands_on_private_ones_alone(host, run):
    host.add("https://public.example/", "Scones", ["baking"], private=False)
    public = untagged(host, private=False)
    run()
    assert (public.tags, public.private) == (["baking"], False)


@only("linkding")
def test_denied_and_rejected_tags_are_left_out(host, run, db):
    new = untagged(host)
    run("preview")
    backlog.reject_tags(db, USER, new.url, ["baking"])
    run(deny=["bread"])
    assert not BREAD & set(new.tags)


@only("linkding", "shaarli", "wallabag")
def test_a_tag_that_the_host_would_split_is_not_written(kind, host, run, db):
    awkward = "slow food" if kind == "shaarli" else "salt,flour"
    elsewhere = [PostWrite(f"https://bread.example/x{n}", [awkward], title="Sourdough loaf") for n in range(20)]
    posts.write_posts(db, USER, elsewhere, default_private=True)
    new = untagged(host)
    run()
    assert new.tags and not {"slow", "food", "salt", "flour"} & set(new.tags)


@only("shaarli")
def test_a_note_stays_a_note_and_a_refused_link_holds_up_no_other(host, run):
    twin, note = host.add(host.bookmarks[1].url, "Sourdough loaf"), host.add("", "Sourdough loaf notes")
    outcome = run()
    assert (len(outcome.refusals), twin.tags, note.url, len(note.tags)) == (1, [], "", 2)


@only("linkding")
def test_the_threshold_decides_and_a_backlog_is_judged_again_when_it_changes(host, run):
    new = untagged(host)
    best = run("preview").tagged[0][1][0]["score"]
    assert not run(min_score=min(1, best + 0.01) + 1e-9).tagged
    assert run(min_score=best - 0.01).tagged and new.tags


@only("linkding")
def test_precision_is_measured_on_posts_that_the_trained_model_never_saw(host, run, db):
    fill(host, 14)
    # Each has a tag of its own, which only a look at the answer could supply.
    for number in range(10):
        host.add(f"https://bread.example/held-{number}", f"Sourdough loaf {number}", ["bread", f"secret{number}"])
    untagged(host)
    outcome = run("preview", trains=True)
    assert (outcome.held_out, outcome.precision) == (10, 0.5)
    assert len(stored(db)) == 51 and models.list_models(db)
    [connector] = connectors.list_connectors(db)
    assert connector["last_run"] == outcome.as_run() | {"finished_at": connector["last_run"]["finished_at"]}


@only("linkding")
def test_imported_posts_do_not_count_as_held_out(host, run, db):
    posts.write_posts(db, USER, [PostWrite(s.url, s.tags) for s in host.bookmarks.values()], default_private=True)
    untagged(host)
    outcome = run("preview")
    assert (outcome.held_out, outcome.precision) == (0, None)
