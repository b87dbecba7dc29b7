"""A name that comes back has its id again, for as long as a model may know it."""

from tagwise.formats.options import ImportOptions
from tagwise.records import PostWrite
from tagwise.services import posts
from tagwise.services.importing import import_files
from tagwise.storage import models
from tagwise.storage.importing import planning
from tagwise.storage.revisions import writing
from tests.support.stored import dump, query, save


def activate_a_model(db):
    with writing(db) as write:
        models.activate(write, models.stage(write, 0, {}, 2e9), 0)
        models.discard_old(write, 1, 2e9)


def test_a_forgotten_name_gets_its_id_back_until_no_model_knows_it(db):
    def write_and_delete():
        posts.write_posts(db, "al", [PostWrite("zq-item", ["zq-tag"])], default_private=False)
        ids = query(db, "SELECT id FROM items"), query(db, "SELECT id FROM tags")
        posts.delete_post(db, "al", "zq-item")
        assert "zq-" not in str(dump(db))
        return ids

    activate_a_model(db)
    first = write_and_delete()
    assert write_and_delete() == first
    for _ in range(2):
        activate_a_model(db)
    assert query(db, "SELECT id FROM former_ids") == []
    assert write_and_delete() != first


def test_an_import_gives_names_their_former_ids(db, settings, tmp_path, monkeypatch):
    def ids():
        return [dict(query(db, f"SELECT name, id FROM {table}")) for table in ("items", "tags")]

    monkeypatch.setattr(planning, "_NAMES_AT_ONCE", 2)
    activate_a_model(db)
    for name in "abc":
        save(db, "al", name, [name])
    for name in "ac":
        posts.delete_post(db, "al", name)
    (tmp_path / "posts.csv").write_text("user,item,tag\n" + "".join(f"bo,{name},{name}\n" for name in "dcbea"))
    import_files(db, settings, [tmp_path / "posts.csv"], ImportOptions())
    save(db, "al", "f", ["f"])
    assert ids() == [{name: id for id, name in enumerate("abcdef")}] * 2
