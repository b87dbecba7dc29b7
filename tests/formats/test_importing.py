"""Imports and exports against both databases."""

import csv
import io
import json
import random
from dataclasses import replace

import pytest
import sqlalchemy as sa

from tagwise.errors import Invalid
from tagwise.formats.options import ExportFormat, ImportOptions
from tagwise.records import UNDATED, Post, PostWrite
from tagwise.services import posts
from tagwise.services.exporting import export_catalogue, export_posts
from tagwise.services.importing import import_files
from tagwise.storage import revisions, schema
from tagwise.storage.exporting import all_entries, all_posts
from tagwise.storage.importing import first_load, publishing
from tests.formats import test_tools

HEADER = "user,item,tag,timestamp,private,title\n"


@pytest.fixture
def load(db, settings, file):
    def run(*contents, **options):
        paths = [file(content, f"file{number}") for number, content in enumerate(contents)]
        return import_files(db, settings, paths, ImportOptions(**options))

    return run


def stored(db):
    with db.snapshot() as connection:
        return list(all_posts(connection, None))


def everything(db):
    with db.snapshot() as connection:
        tables = (*publishing.TABLES, schema.state, schema.changes)
        return {table.name: connection.execute(sa.select(table).order_by(*table.primary_key)).all() for table in tables}


def counts(summary):
    return summary.posts_added, summary.posts_updated, summary.posts_unchanged, summary.posts_removed


def test_rows_join_into_posts_in_file_order_and_a_second_run_changes_nothing(db, load):
    content = HEADER + "v,z,Web,20,,\nu,a,b,,,\nv,z,web,30,yes,Z\nv,z,art,10,,\nu,c,,,,\n"
    assert counts(load(content)) == (3, 0, 0, 0)
    assert stored(db) == [Post("v", "z", ("Web", "art"), 30, "Z", private=True), Post("u", "a", ("b",)), Post("u", "c")]
    before = everything(db)
    assert counts(load(content)) == (0, 0, 3, 0)
    assert everything(db) == before


def test_an_import_joins_tags_takes_the_later_time_and_never_makes_public(db, load):
    old = [PostWrite(item, ["Web"], 20, "Old", private=item == "a", machine_tags=["guess"]) for item in "abc"]
    posts.write_posts(db, "u", old, default_private=False)
    summary = load(HEADER + "u,a,WEB,10,no,New\nu,a,art,,no,\nu,b,guess,30,yes,New\nu,c,web,,,\n", private=False)
    assert counts(summary) == (0, 2, 1, 0)
    assert stored(db) == [
        Post("u", "a", ("Web", "art"), 20, "Old", None, True, ("guess",)),
        Post("u", "b", ("Web", "guess"), 30, "New", None, True),
        Post("u", "c", ("Web",), 20, "Old", None, False, ("guess",)),
    ]
    assert {row.text for row in everything(db)["spellings"]} == {"Web", "guess", "art"}


def test_default_privacy_is_for_new_posts_only(db, settings, file, load):
    load("user,item,tag\nu,a,t\n")
    load("url,tags\na,t\nb,t\n", user="u")
    import_files(db, settings.model_copy(update={"default_private": True}), [file("user,item,tag\nu,a,t\nu,c,t\n")])
    assert [post.private for post in stored(db)] == [False, True, True]


def test_the_catalogue_takes_what_a_file_gives_and_nothing_from_posts(db, load):
    load(HEADER + "u,a,t,,,Mine\nu,p,t,,,Mine\n", "item,title,text\nb,B,about b\n")
    summary = load("item,title,text\na,A,\nb,,more\nc,C,\n")
    assert (summary.items_added, summary.items_updated) == (2, 1)
    with db.snapshot() as connection:
        entries = [(entry.item, entry.title, entry.text) for entry in all_entries(connection)]
    assert entries == [("a", "A", None), ("b", "B", "more"), ("c", "C", None)]
    assert load("item,title,text\na,A,\n").items_updated == 0


@pytest.mark.parametrize("direct", [False, True])
def test_random_imports_match_a_simple_model(db, load, monkeypatch, direct):
    monkeypatch.setattr(first_load, "LEAST_ROWS", 0 if direct else 10**9)
    rng, model = random.Random(0), {}
    for _ in range(4):
        lines = []
        for _ in range(40):
            user, item, tag = rng.choice("uvw"), rng.choice("abcdefgh"), rng.choice(["", *"xXyYzZpq"])
            time, private = rng.choice([None, rng.randint(1, 99)]), rng.random() < 0.1
            lines.append(f"{user},{item},{tag},{time or ''},{private},\n")
            old = model.get((user, item), Post(user, item))
            tags = (*old.tags, tag) if tag and tag.lower() not in map(str.lower, old.tags) else old.tags
            latest = max(time or 0, old.time or 0) or None
            model[user, item] = Post(user, item, tags, latest, private=private or old.private)
        load(HEADER + "".join(lines))
        assert stored(db) == list(model.values())
        tables = everything(db)
        for kind in ("user", "item", "tag", "spelling", "post"):
            assert [row.id for row in tables[f"{kind}s"]] == list(range(getattr(tables["state"][0], f"next_{kind}")))
        assert {row.id for row in tables["spellings"]} == {row.spelling_id for row in tables["taggings"]}


def indexes(db):
    inspector = sa.inspect(db.engine)
    found = [(inspector.get_indexes(t.name), inspector.get_pk_constraint(t.name)) for t in publishing.TABLES]
    return json.dumps(found, default=str)  # On SQLite, a partial index's condition is an object with no equality.


def test_a_first_load_leaves_the_schema_as_it_was(db, load, monkeypatch):
    monkeypatch.setattr(first_load, "LEAST_ROWS", 0)
    before = indexes(db)
    summary = load(HEADER + 'u,a,t,,,"A ""b""\n\\.\nc"\n', "item,title\nb,B\n")
    assert (summary.posts_added, summary.items_added, stored(db)[0].title) == (1, 1, 'A "b"\n\\.\nc')
    assert indexes(db) == before


def test_a_first_load_does_not_wait_for_readers(db, load, monkeypatch):
    monkeypatch.setattr(first_load, "LEAST_ROWS", 0)
    with db.snapshot() as reader:
        reader.execute(sa.select(schema.posts)).all()
        load(HEADER + "u,a,t,,,\n")
    assert stored(db) == [Post("u", "a", ("t",))]


def test_a_first_load_notices_a_write_made_while_it_waited(db, settings, file, monkeypatch):
    monkeypatch.setattr(first_load, "LEAST_ROWS", 0)

    def write_first(stage, _):
        if stage == "Writing" and not written:
            written.append(posts.write_posts(db, "v", [PostWrite("a", ["s"], 1)], default_private=False))

    written = []
    import_files(db, settings, [file(HEADER + "u,a,t,,,\n")], progress=write_first)
    assert stored(db) == [Post("v", "a", ("s",), 1), Post("u", "a", ("t",))]


def test_a_dry_run_gives_the_same_summary_and_writes_nothing(db, load):
    load(HEADER + "u,a,t,,,\nu,b,t,,,\n")
    before, content = everything(db), HEADER + "u,a,s,,,\nu,b,t,,,\nv,c,t,,,\n"
    assert counts(load(content, dry_run=True)) == (1, 1, 1, 0)
    assert everything(db) == before
    assert counts(load(content)) == (1, 1, 1, 0)


@pytest.mark.parametrize("direct", [False, True])
def test_a_failed_import_leaves_nothing(db, settings, file, load, monkeypatch, direct):
    monkeypatch.setattr(first_load, "LEAST_ROWS", 0 if direct else 10**9)
    before, good = (everything(db), indexes(db)), HEADER + "u,a,t,,,\n"
    with pytest.raises(Invalid, match="file1"):
        load(good, "nonsense")
    with pytest.raises(Invalid, match="line 3"):
        load(good + "u,,t,,,\n", strict=True)
    with pytest.raises(ZeroDivisionError):
        import_files(db, settings, [file(good)], before_commit=lambda *_: 1 / 0)
    assert (everything(db), indexes(db)) == before


def test_a_post_cannot_outgrow_the_limit_on_tags(load):
    first, second = ("".join(f"u,a,{letter}{n},,,\n" for n in range(600)) for letter in "xy")
    with pytest.raises(Invalid, match="more than 1,000 tags"):
        load(HEADER + first + second)
    load(HEADER + first)
    with pytest.raises(Invalid, match="more than 1,000 tags"):
        load(HEADER + second)


def test_followers_are_told_of_few_changes_one_by_one_and_of_many_at_once(db, load):
    load(HEADER + "u,a,t,,,\n", "item,title\nb,B\n")
    load(HEADER + "".join(f"u,{n},t,,,\n" for n in range(publishing.MOST_LOGGED + 1)))
    assert [(row.kind, row.subject) for row in everything(db)["changes"]] == [("item", 1), ("post", 0), ("reload", 0)]
    with db.snapshot() as connection:
        assert revisions.read_state(connection).changed_posts == publishing.MOST_LOGGED + 2


def test_replace_makes_one_users_posts_equal_to_the_file(db, load):
    load(HEADER + "u,a,old,5,,\nu,b,t,,,\nv,b,t,,,\n")
    before, content = everything(db), "url,tags,time\na,new,4\nc,,\n"
    assert counts(load(content, user="u", replace=True, dry_run=True)) == (1, 1, 0, 1)
    for unsafe in (content + "b,t,soon\n", "url,tags\n", HEADER + "v,a,t,,,\n", "item,title\na,A\n"):
        with pytest.raises(Invalid, match="--replace"):
            load(unsafe, user="u", replace=True)
    assert everything(db) == before
    assert counts(load(content, user="u", replace=True)) == (1, 1, 0, 1)
    assert stored(db) == [Post("u", "a", ("new",), 4), Post("v", "b", ("t",)), Post("u", "c", private=True)]


AWKWARD = [
    PostWrite("https://a.example/?a=1&copy=2", ["C++", "=1+1", "a b"], 1700000000, '<b>"x"</b>', "-1\n'@", True),
    PostWrite("javascript:alert(1)", [], UNDATED, "'=x"),
    PostWrite("007", ["x y"], 86400),
]
ONLY_IN_JSON = [
    PostWrite(" a\r\n", ["a,b"], 0, " t ", "[linkding-notes]\u2028", False, ["m"]),
    PostWrite("e", [], 1.25),
]


@pytest.mark.parametrize("format", ExportFormat)
def test_an_export_imports_as_the_same_posts(db, load, format):
    posts.write_posts(db, "+u", AWKWARD + (ONLY_IN_JSON if format == "jsonl" else []), default_private=False)
    before, out = stored(db), io.StringIO()
    export_posts(db, out, format)
    posts.erase_user(db, "+u")
    load(out.getvalue())
    assert stored(db) == before


def test_exported_text_stays_text(db):
    posts.write_posts(db, "+u", AWKWARD, default_private=False)
    posts.write_posts(db, "other", [PostWrite("theirs")], default_private=False)
    table, page = io.StringIO(), io.StringIO()
    export_posts(db, table, ExportFormat.CSV, "+u")
    export_posts(db, page, ExportFormat.HTML, "+u")
    cells = [cell for row in csv.reader(io.StringIO(table.getvalue())) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert not [text for text in ("<b>", 'HREF="javascript', "theirs") if text in page.getvalue()]


@pytest.mark.parametrize("format", [ExportFormat.JSONL, ExportFormat.CSV])
def test_an_exported_catalogue_imports_unchanged(db, load, format):
    load("item,title,text\na,=A,\nb,B,words\n")
    export_catalogue(db, out := io.StringIO(), format)
    summary = load(out.getvalue())
    assert (summary.files[0].rows_read, summary.items_added, summary.items_updated, summary.posts_added) == (2, 0, 0, 0)


@pytest.mark.parametrize("direct", [False, True])
def test_catalogue_entries_carry_tags_and_a_time(db, load, monkeypatch, direct):
    def entries():
        with db.snapshot() as connection:
            return [(entry.item, entry.tags, entry.time) for entry in all_entries(connection)]

    monkeypatch.setattr(first_load, "LEAST_ROWS", 0 if direct else 10**9)
    load("item,title,tags,timestamp\na,A,x|X|y,5\nb,B,x|z,\nc,C,,7\n")
    assert entries() == [("a", ("x", "y"), 5), ("b", ("x", "z"), None), ("c", (), 7)]
    assert load("url,tags,time\na,x,\nb,,6\nc,,7\nd,w|x,\n", catalogue=True).items_updated == 2
    assert entries() == [("a", ("x",), 5), ("b", ("x", "z"), 6), ("c", (), 7), ("d", ("w", "x"), None)]
    assert {row.text for row in everything(db)["spellings"]} == {"x", "z", "w"}
    for format in (ExportFormat.JSONL, ExportFormat.CSV):
        export_catalogue(db, out := io.StringIO(), format)
        summary = load(out.getvalue(), catalogue=True)
        assert (summary.files[0].rows_read, summary.items_added, summary.items_updated) == (4, 0, 0)


@pytest.mark.parametrize("direct", [False, True])
def test_the_summary_says_who_owns_the_posts_and_who_will_see_them(load, monkeypatch, direct):
    def audience(*contents, **options):
        dry, real = load(*contents, **options, dry_run=True), load(*contents, **options)
        assert replace(dry, dry_run=False) == real
        return real.posts_public, real.posts_private, real.owners, real.owner_count

    monkeypatch.setattr(first_load, "LEAST_ROWS", 0 if direct else 10**9)
    assert audience(HEADER + "v,a,t,,,\nu,a,t,,yes,\nu,b,t,,,\nu,c,t,,,\n") == (3, 1, ["u", "v"], 2)
    assert audience("url,private\na,no\nb,\nc,yes\nd,\n", user="u") == (1, 3, ["u"], 1)
    assert audience("url,private\nb,\ne,\n", user="u", replace=True) == (1, 1, ["u"], 1)
    assert audience("item,title\na,A\n") == (0, 0, [], 0)


@pytest.mark.parametrize("format", ExportFormat)
def test_a_dotted_tag_stays_private_through_an_export(db, load, format):
    load("user,item,tag\nu,a,.y\n")
    load(test_tools.DOTTED["Pinboard JSON"], user="u")
    export_posts(db, out := io.StringIO(), format)
    posts.erase_user(db, "u")
    load(out.getvalue())
    assert [(post.tags, post.private) for post in stored(db)] == [((".y", "x"), True), (("x", "a.b"), False)]


@pytest.mark.parametrize(
    ("content", "options", "named"),
    [
        ("url,tags\na,t\n", {}, "`user=ID`"),
        ("url,time\na,01/02/2024\n", {"user": "u"}, "`dates=day-first`"),
        ('url,tags\na,"t\n', {"user": "u"}, "`quotes=false`"),
        ("url,time\na,soon\n", {"user": "u", "replace": True}, "`replace=true`"),
        ("a,b\n1,2\n", {}, "`column=FIELD=NAME`"),
    ],
)
def test_over_http_messages_name_parameters_and_not_flags(load, content, options, named):
    with pytest.raises(Invalid, match=named) as error:
        load(content, **options, over_http=True)
    assert "--" not in str(error.value)
