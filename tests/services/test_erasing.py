import pytest

from tagwise.errors import LeaseLost
from tagwise.records import CatalogueEntry
from tagwise.services import catalogue, jobs, keys, posts
from tagwise.services.leases import claim
from tests.support.stored import dump, query, random_model, save, store_model

NAMING_A_USER = """
    SELECT owner FROM rules WHERE granularity = 'individual' UNION SELECT user_id FROM user_vectors
    UNION SELECT user_id FROM neighbours UNION SELECT neighbour FROM neighbours UNION SELECT user_id FROM model_groups
"""


def test_erasing_leaves_no_text_of_the_user_in_any_table(db):
    save(db, "secret-user", "secret-item", ["Secret-Tag", "shared"], title="secret title", machine_tags=["secret-m"])
    save(db, "secret-user", "listed", ["SHARED"], text="secret text")
    save(db, "secret-user", "secret-deleted", ["secret-old"])
    posts.delete_post(db, "secret-user", "secret-deleted")
    save(db, "other", "theirs", ["shared"])
    catalogue.write_entries(db, [CatalogueEntry("listed", "Listed")])
    catalogue.dismiss_item(db, "secret-user", "secret-dismissed")
    keys.create_key(db, "read", user="secret-user")
    finished = jobs.request_import(db, {"name": "secret.csv"}, [b"secret bytes"])
    lease = claim(db, 60, lambda _: finished)
    with db.transaction() as connection:
        lease.complete(connection, {"rejected": [{"line": 2, "reason": "secret-user has a bad date"}]})
    jobs.request_import(db, {"user": "secret-user"}, [b"secret bytes"], user="secret-user")

    assert posts.erase_user(db, "secret-user")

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


def test_a_running_import_of_an_erased_user_cannot_publish(db):
    job = jobs.request_import(db, {}, [b"x"], user="u")
    lease = claim(db, 60, lambda _: job)
    posts.erase_user(db, "u")
    with pytest.raises(LeaseLost), db.transaction() as connection:
        lease.complete(connection, {})


def test_a_user_who_comes_back_gets_a_new_id(db):
    save(db, "u", "i", ["t"])
    posts.erase_user(db, "u")
    save(db, "u", "i", ["t"])
    assert query(db, "SELECT id, user_id, item_id FROM posts") == [(1, 1, 1)]
