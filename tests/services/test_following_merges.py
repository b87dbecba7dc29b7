"""A server takes up merges and undos without loading its data again, and ends as a fresh one would."""

import random
from contextlib import suppress

import numpy as np
import pytest

from tagwise.core.engine import Engine
from tagwise.core.items.queries import ItemQuery
from tagwise.core.model.served import ServedModel
from tagwise.core.tags.queries import TagQuery
from tagwise.errors import TagwiseError
from tagwise.records import CatalogueEntry
from tagwise.services import catalogue, merges, posts
from tagwise.services.loading import load_library
from tagwise.services.serving.replica import Replica
from tests.support.stored import contents, save

USERS, TAGS = "abcde", ["x", "X", "y", "Y", "z", "w", "v"]
ITEMS = ["i", "j", "k", "https://example.org/p", "http://www.example.org/p/"]


def change(db, chance):
    user, item, tags = chance.choice(USERS), chance.choice(ITEMS), chance.sample(TAGS, chance.randrange(4))
    options = {"time": chance.uniform(1e9, 2e9), "private": chance.random() < 0.3, "machine_tags": TAGS[-2:]}
    changes = [
        *[lambda: save(db, user, item, tags, **options)] * 6,
        *[lambda: merges.merge_tags(db, tags, chance.choice([*TAGS, "New"]))] * 3,
        *[lambda: [merges.undo_merge(db, merge.id) for merge in merges.list_merges(db) if chance.random() < 0.5]] * 2,
        lambda: catalogue.write_entries(db, [CatalogueEntry(item, tags=tags, time=1e9)]),
        lambda: posts.delete_post(db, user, item),
        lambda: chance.random() < 0.3 and posts.erase_user(db, user),
    ]
    with suppress(TagwiseError):
        chance.choice(changes)()


def everything(library):
    engine, name = Engine(library, ServedModel.none()), library.lexicon.tags.name
    asked = [(user, item, tag) for user in USERS for item, tag in zip(ITEMS, TAGS, strict=False)]
    return {
        "posts": contents(library),
        "sizes": library.sizes(),
        "entries": {item: sorted(map(name, library.catalogue.tags[library.items.find(item)])) for item in ITEMS},
        "heard": {name(tag): library.vocabulary.heard[tag] for tag in np.flatnonzero(library.vocabulary.heard)},
        "tags": [engine.suggest_tags(TagQuery(user, 2e9, item, tags=[tag], n=10)) for user, item, tag in asked],
        "items": [engine.recommend(ItemQuery(user, 2e9)) for user in USERS],
    }


@pytest.mark.anyio
async def test_after_any_merges_and_writes_a_server_answers_as_a_fresh_one(db, settings):
    chance, seen = random.Random(0), set()
    async with Replica(db, settings) as replica:
        library = replica.library
        for _ in range(40):
            # These calls block the event loop, so the server takes up several changes at once.
            for _ in range(chance.randrange(1, 9)):
                change(db, chance)
            await replica.catch_up()
            await replica.settle()
            assert everything(library) == everything(load_library(db))
            seen.add(tuple(merges.list_merges(db)))
        assert replica.library is library
    assert len(seen) > 10
