"""Memory follows the posts that there are, and not all that there have been."""

import pytest

from tagwise.records import PostWrite
from tagwise.services import posts
from tagwise.services.serving import mirror
from tagwise.services.serving.replica import Replica

pytestmark = pytest.mark.anyio


async def names_after(db, settings, library_of):
    async with Replica(db, settings) as replica:
        first = replica.library
        for round in range(12):
            await replica.write(posts.replace_posts, "al", library_of(round), default_private=False)
            await replica.settle()
        return int((replica.library.lexicon.skeleton != 0).sum()), replica.library is first


async def test_the_names_of_posts_that_have_gone_are_let_go(db, settings, monkeypatch):
    monkeypatch.setattr(mirror, "SPARE_NAMES", 30)
    kept, _ = await names_after(db, settings, lambda n: [PostWrite(f"{n}-{at}", [f"t{n}-{at}"]) for at in range(10)])
    assert kept <= 40


async def test_a_library_that_only_grows_is_not_loaded_again(db, settings, monkeypatch):
    monkeypatch.setattr(mirror, "SPARE_NAMES", 30)
    grown = await names_after(db, settings, lambda n: [PostWrite(f"{at}", [f"t{at}"]) for at in range(10 * n)])
    assert grown == (110, True)


async def test_a_loaded_library_takes_many_new_posts_at_once(db, settings):
    """Its arrays by post have room to spare, and not all the same."""
    posts.write_posts(db, "al", [PostWrite(f"{at}", ["x"]) for at in range(200)], default_private=False)
    async with Replica(db, settings) as replica:
        first = replica.library
        for start in range(200, 700, 100):
            more = [PostWrite(f"{at}", ["x"]) for at in range(start, start + 100)]
            await replica.write(posts.write_posts, "al", more, default_private=False)
            assert replica.engine.library is first
