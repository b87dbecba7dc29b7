import subprocess
from pathlib import Path

import pytest

from tagwise.errors import Invalid
from tagwise.records import CatalogueEntry
from tagwise.services import catalogue, keys, merges, posts
from tagwise.services.jobs import queueing
from tagwise.services.jobs.leases import claim
from tagwise.storage.database import Database
from tests.support.stored import NAMING_A_USER, dump, query, random_model, save, store_model


def test_erasing_leaves_no_text_of_the_user_in_any_table(db):
    save(db, "secret-user", "secret-item", ["Secret-Tag", "shared"], title="secret title", machine_tags=["secret-m"])
    save(db, "secret-user", "listed", ["SHARED"], text="secret text")
    save(db, "secret-user", "secret-deleted", ["secret-old"])
    posts.delete_post(db, "secret-user", "secret-deleted")
    save(db, "other", "theirs", ["shared"])
    catalogue.write_entries(db, [CatalogueEntry("listed", "Listed")])
    catalogue.dismiss_item(db, "secret-user", "secret-dismissed")
    keys.create_key(db, "read", user="secret-user")
    finished = queueing.request_import(db, {"name": "secret.csv"}, [b"secret bytes"])
    lease = claim(db, 60, lambda _: finished)
    with db.transaction() as connection:
        lease.complete(connection, {"rejected": [{"line": 2, "reason": "secret-user has a bad date"}]})
    queued = queueing.request_import(db, {"user": "secret-user"}, [b"secret bytes"], user="secret-user")

    assert posts.erase_user(db, "secret-user")
    claim(db, 60, lambda _: queued).fail(Invalid("Line 1 holds 'secret'."))

    assert "secret" not in repr(dump(db)).lower()
    assert query(db, "SELECT text FROM spellings") == [("shared",)]
    assert query(db, "SELECT * FROM changes WHERE kind = 'dismissal'") == []
    assert posts.get_post(db, "other", "theirs").tags == ("shared",)
    assert catalogue.get_item(db, "listed").title == "Listed"
    assert not posts.erase_user(db, "secret-user")


def test_erasing_reaches_every_model_and_both_sides_of_neighbours(db):
    for n in range(12):
        save(db, f"u{n}", "i")
    for _ in range(2):
        store_model(db, random_model(users=12))
    others = "SELECT * FROM neighbours WHERE user_id != 1 AND neighbour != 1 ORDER BY 1, 2, 3"
    before = query(db, others)
    posts.erase_user(db, "u1")
    assert sorted(query(db, NAMING_A_USER)) == [(n,) for n in range(12) if n != 1]
    assert query(db, others) == before


@pytest.mark.parametrize("step", [0, 3, 6])
def test_a_user_erased_during_training_is_not_in_its_model(db, step):
    for n in range(4):
        save(db, f"u{n}", "i")
    steps = iter(range(100))
    store_model(db, progress=lambda *_: next(steps) == step and posts.erase_user(db, "u2"))
    assert sorted(query(db, NAMING_A_USER)) == [(0,), (1,), (3,)]


def test_erasing_blanks_what_reports_quote(db):
    failed = queueing.request_import(db, {}, [b""])
    claim(db, 60, lambda _: failed).fail(Invalid("A post on 'https://secret.example' has too many tags."))
    done = queueing.request_import(db, {}, [b""])
    report = {"name": "Secret_bookmarks.csv", "encoding": "secret", "rows_read": 2, "notes": ["Line 1 is a title."]}
    lease = claim(db, 60, lambda _: done)
    with db.transaction() as connection:
        lease.complete(connection, report)

    posts.erase_user(db, "secret")

    assert queueing.get_job(db, failed.id).error == "[erased]"
    assert queueing.get_job(db, done.id).result == report | {"name": "[erased]"}


def test_erasing_takes_the_users_tags_out_of_merges_unless_others_posts_need_them(db):
    save(db, "u", "i", ["secret-1", "secret-2", "secret-3", "secret-4", "Secret-5", "link", "end", "shared"])
    save(db, "other", "i", ["js", "shared"])
    merges.merge_tags(db, ["secret-1", "shared", "not yet used"], "common")
    merges.merge_tags(db, ["secret-2"], "secret-3")
    merges.merge_tags(db, ["secret-4"], "common")
    save(db, "other", "gone", ["unused"])
    merges.merge_tags(db, ["unused"], "secret-5")
    posts.delete_post(db, "other", "gone")
    merges.merge_tags(db, ["js"], "link")
    merges.merge_tags(db, ["link"], "end")

    posts.erase_user(db, "u")

    left = [(merge.tags, merge.into) for merge in merges.list_merges(db)]
    assert left == [(("not yet used", "shared"), "common"), (("js",), "link"), (("link",), "end")]
    assert "secret" not in repr(dump(db)).lower()


def test_a_user_who_comes_back_gets_a_new_id(db):
    save(db, "u", "i", ["t"])
    posts.erase_user(db, "u")
    save(db, "u", "i", ["t"])
    assert query(db, "SELECT id, user_id, item_id FROM posts") == [(1, 1, 1)]


def test_erasing_leaves_nothing_in_a_sqlite_file_or_its_log(sqlite_url):
    with Database(sqlite_url) as db:
        save(db, "other", "i", ["kept"])
        for n in range(20):
            save(db, "secret-user", f"secret-item-{n}", [f"secret-{n}"], text="secret text " * 2000)
        posts.erase_user(db, "secret-user")
        path = Path(sqlite_url.removeprefix("sqlite:///"))
        # By another process, since closing the file here would drop SQLite's locks on it.
        stored = subprocess.check_output(["cat", path, f"{path}-wal"])
    assert b"kept" in stored
    assert b"secret" not in stored
