"""The real encoder, with real databases."""

import asyncio
import shutil
import threading
from pathlib import Path

import pytest
import sqlalchemy as sa
from huggingface_hub import try_to_load_from_cache

from tagwise.core.library import meanings, vectors
from tagwise.core.tags.queries import TagQuery
from tagwise.records import CatalogueEntry, PostWrite
from tagwise.services import catalogue, catching_up, posts
from tagwise.services.jobs.training import train_now
from tagwise.services.meaning import finding, live
from tagwise.services.meaning.encoder import Encoder
from tagwise.services.meaning.threads import run_in_turn
from tagwise.services.serving.replica import Replica
from tagwise.settings import Settings, load_settings
from tagwise.storage import schema
from tagwise.storage.database import Database
from tests.support.waiting import soon

pytestmark = pytest.mark.anyio

DEFAULT = Settings.model_fields["encoder"].default
PAGES = {"garden": "Compost and tomato seeds", "music": "Guitar chords", "money": "Pension and taxes"}
ASKED = "Fertilising cucumbers in a greenhouse"


@pytest.fixture
def settings(settings):
    assert finding.find_encoder(DEFAULT), finding.search_for(DEFAULT).error
    return settings.model_copy(update={"encoder": DEFAULT})


@pytest.fixture
def encoded(monkeypatch):
    """The passages that are encoded. None may be on the event loop's thread."""
    passages, encode = [], Encoder.encode

    def counting(self, passage):
        assert threading.current_thread() is not threading.main_thread()
        passages.append(passage)
        return encode(self, passage)

    monkeypatch.setattr(Encoder, "encode", counting)
    return passages


@pytest.fixture
def folder(tmp_path):
    """The default model as a folder. A blank line makes it another encoder."""
    assert finding.find_encoder(DEFAULT)
    shutil.copy(try_to_load_from_cache(DEFAULT, finding.GRAPHS[0]), tmp_path / "model.onnx")
    tokenizer = Path(try_to_load_from_cache(DEFAULT, finding.TOKENIZER)).read_bytes()
    (tmp_path / finding.TOKENIZER).write_bytes(tokenizer + b"\n")
    return tmp_path


def save(db, user="me", pages=PAGES, private=True):
    writes = [PostWrite(f"{user}-{tag}", [tag], 1.0, title, private=private) for tag, title in pages.items()]
    posts.write_posts(db, user, writes, default_private=True)


def stored(db, column=schema.vectors.c.kind):
    with db.snapshot() as connection:
        return sorted(connection.scalars(sa.select(column)))


async def ask(replica, user="me", title=ASKED, **query):
    return (await replica.suggest_tags(TagQuery(user, 1e9, title=title, **query)))["tags"]


async def settled(replica, texts):
    await soon(lambda: (replica.meaning.status()["texts"], replica.meaning.status()["waiting"]) == (texts, 0))


async def test_a_post_counts_at_once_and_each_text_is_encoded_once(db, settings, encoded):
    async with Replica(db, settings) as replica:
        await replica.write(save)
        best = (await ask(replica))[0]
        assert best["tag"] == "garden"
        assert await ask(replica, prefix="g")
        await replica.committer.commit("me", PostWrite("new", ["garden"], title=ASKED))
        await replica.committer.commit("me", PostWrite("new", ["garden", "music"]))
        await replica.committer.commit("al", PostWrite("new", ["garden"], title=ASKED))
        assert await ask(replica, title=None, item="me-music")
    async with Replica(db, settings) as restarted:
        assert restarted.meaning.status()["texts"] == 8
        assert (await ask(restarted, title=PAGES["money"], item="me-money"))[0]["tag"] == "money"
    assert sorted(encoded) == sorted([*PAGES, *PAGES.values(), ASKED])


async def test_stored_texts_are_encoded_in_the_background_and_other_servers_read_them(db, settings, encoded):
    save(db)
    catalogue.write_entries(db, [CatalogueEntry("entry", "Pruning roses"), CatalogueEntry("bare")])
    async with Replica(db, settings) as first:
        await settled(first, 7)
        await soon(lambda: len(stored(db)) == 7)
        async with Replica(db, settings) as second:
            await first.committer.commit("me", PostWrite("new", ["music"], title="Piano"))
            await soon(lambda: second.meaning.status()["texts"] == 8)
            assert await ask(second, title=None, item="entry") == await ask(first, title=None, item="entry")
    assert set(encoded) == {*PAGES, *PAGES.values(), "Pruning roses", "Piano"}


async def test_more_changes_than_can_be_listed_are_encoded_all_the_same(db, settings, monkeypatch):
    monkeypatch.setattr(vectors, "MAX_FRESH", 2)
    async with Replica(db, settings) as replica:
        await replica.write(save)
        await settled(replica, 6)


@pytest.mark.parametrize("pages", [{}, PAGES])
async def test_a_connector_does_not_wait_for_posts_that_have_no_words(db, settings, pages):
    bare = [PostWrite(f"bare-{n}", ["garden"]) for n in range(100)]
    async with Replica(db, settings) as replica:
        await replica.write(save, pages=pages)
        await replica.write(posts.write_posts, "me", bare, default_private=True)
        await settled(replica, 2 * len(pages) or 1)
        assert await catching_up.has_caught_up(replica, "me")


async def test_a_vector_goes_with_its_words(db, settings):
    async with Replica(db, settings) as replica:
        await replica.write(save)
        await replica.write(catalogue.write_entries, [CatalogueEntry("entry", "Pruning roses")])
        await soon(lambda: len(stored(db)) == 7)
        for change, left in (
            (lambda db: posts.write_posts(db, "me", [PostWrite("me-music", title="")], default_private=True), 6),
            (lambda db: catalogue.delete_entry(db, "entry"), 5),
            (lambda db: posts.delete_post(db, "me", "me-money"), 3),
            (lambda db: posts.erase_user(db, "me"), 0),
        ):
            await replica.write(change)
            await soon(lambda left=left: len(stored(db)) == left)
        assert not (replica.library.vectors.rows[vectors.POST] >= 0).any()


async def test_private_posts_change_nobody_else_s_answers(db, settings):
    async with Replica(db, settings) as replica:
        await replica.write(save, "bo", PAGES, False)
        await replica.write(save, "eve", {"food": "Pickled cucumbers"})
        questions = {"new_tags": True}, {"item": "al-greenhouse", "title": None}, {"item": "al-greenhouse"}
        before = [await ask(replica, "eve", **question) for question in questions]
        await replica.write(save, "al", {"greenhouse": ASKED, "garden": "Cucumbers", "cucumbers": "Guitar chords"})
        assert [await ask(replica, "eve", **question) for question in questions] == before
        assert any(row.get("new") for row in before[0])


def test_training_ends_with_everything_encoded_and_a_new_encoder_replaces_the_old(db, settings, folder):
    save(db)
    encoders = []
    for name in DEFAULT, str(folder):
        train_now(db, settings.model_copy(update={"encoder": name}), lambda *_: None)
        encoders.append(stored(db, schema.vectors.c.encoder))
        assert encoders[-1] == [finding.find_encoder(name).identity] * 6
    assert encoders[0] != encoders[1]


async def test_only_the_newest_posts_have_vectors_past_the_bound(db, settings, monkeypatch):
    monkeypatch.setattr(meanings, "MAX_POSTS_A_USER", 2)
    save(db)
    async with Replica(db, settings) as replica:
        await settled(replica, 5)
        assert (replica.library.vectors.rows[vectors.POST][:3] >= 0).tolist() == [False, True, True]


async def test_without_its_encoder_a_server_answers_from_words_until_it_comes(sqlite_url, folder, caplog, monkeypatch):
    for module in finding, live:
        monkeypatch.setattr(module, "RETRY_SECONDS", 0)
    later = folder.with_name(f"{folder.name}-later")
    with Database(sqlite_url) as db:
        async with Replica(db, load_settings(database_url=sqlite_url, encoder=str(later))) as replica:
            await replica.write(save)
            assert (await ask(replica, title="Jazz guitar"))[0]["tag"] == "music"
            assert replica.meaning.status()["error"] == f"There is no folder {later}."
            assert "answers come from words alone" in caplog.text
            await asyncio.to_thread(folder.rename, later)
            await settled(replica, 6)
            assert (await ask(replica))[0]["tag"] == "garden"


async def test_requests_that_share_a_turn_get_their_own_results_and_errors():
    calls = [run_in_turn(lambda n=n: 60 // n) for n in range(-10, 10)]
    results = await asyncio.gather(*calls, return_exceptions=True)
    assert isinstance(results.pop(10), ZeroDivisionError)
    assert results == [60 // n for n in range(-10, 10) if n]
