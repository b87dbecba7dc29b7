"""An import that waits or runs while posts are deleted and users erased."""

import pytest

from tagwise.formats.options import ImportOptions
from tagwise.records import PostWrite
from tagwise.services import posts
from tagwise.services.jobs import queueing
from tagwise.services.jobs.leases import claim
from tagwise.services.jobs.process import run_job
from tagwise.services.jobs.uploads import queue_upload
from tagwise.storage.importing import first_load
from tests.support.stored import dump, query, save, store_model

ROWS = b"user,item,tag\nsecret,secret-item,Secret-tag\nsecret,shared,a\nbo,shared,a\nbo,own,b\n"


def run(db, settings, rows, meanwhile=lambda: None, name="posts.csv", **options):
    job = queue_upload(db, name, ImportOptions(**options), [rows])
    lease = claim(db, 60, lambda _: job)
    meanwhile()
    run_job(db, settings, lease)
    job = queueing.get_job(db, job.id)
    assert job.state == "succeeded", job.error
    return job.result


def standing(db, user):
    return {post.item: (post.tags, post.private) for post in posts.list_posts(db, user).posts}


@pytest.mark.parametrize("is_first", [True, False])
def test_an_erased_user_is_left_out_and_the_rest_goes_in(db, settings, monkeypatch, is_first):
    monkeypatch.setattr(first_load, "LEAST_ROWS", 1)
    if not is_first:
        save(db, "secret", "secret-old", ["a"])
    result = run(db, settings, ROWS, lambda: posts.erase_user(db, "secret"), "secret.csv")
    assert standing(db, "bo") == {"shared": (("a",), False), "own": (("b",), False)}
    assert (result["posts_added"], result["owners"]) == (2, ["bo"])
    assert result["files"][0]["notes"][-1].endswith("meanwhile: 2.")
    assert "secret" not in repr(dump(db)).lower()
    assert save(db, "cy", "later", ["c"]).tags == ("c",)


def test_only_what_was_withdrawn_after_the_request_is_left_out(db, settings):
    posts.erase_user(db, "secret")
    run(db, settings, ROWS, lambda: [posts.erase_user(db, "unknown"), posts.delete_post(db, "bo", "own")])
    assert (len(standing(db, "secret")), list(standing(db, "bo"))) == (2, ["shared"])


@pytest.mark.parametrize("replace", [True, False])
def test_the_erased_users_own_file_imports_nothing(db, settings, replace):
    rows = b"url,tags\nhttps://secret.example/,a\n"
    result = run(db, settings, rows, lambda: posts.erase_user(db, "secret"), user="secret", replace=replace)
    assert result["posts_added"] == 0
    assert "secret" not in repr(dump(db))


def test_an_import_does_not_publish_a_deleted_private_post(db, settings):
    save(db, "bo", "own", ["b"], private=True)
    posts.delete_post(db, "bo", "own")
    run(db, settings, ROWS)
    assert standing(db, "bo") == {"shared": (("a",), False), "own": (("b",), True)}


def test_what_an_import_makes_private_leaves_the_model_and_stays_private(db, settings):
    public = PostWrite("own", ["b"], private=False, modified=1e9)
    posts.write_posts(db, "bo", [public], default_private=False)
    store_model(db)
    run(db, settings, ROWS, private=True)
    assert query(db, "SELECT count(withdrawn_at) FROM models") == [(1,)]
    assert posts.write_posts(db, "bo", [public], default_private=False).ignored
