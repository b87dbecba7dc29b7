"""What a model knows of a withdrawn page does not depend on which variants of it others keep in private."""

import pytest

from tagwise.core.items.queries import ItemQuery
from tagwise.core.tags.queries import TagQuery
from tagwise.services import posts
from tagwise.services.jobs.training import train_now
from tagwise.services.serving.replica import Replica
from tests.support.stored import save, save_community

pytestmark = pytest.mark.anyio

PAGE, VARIANT = "https://example.org/sourdough", "http://www.example.org/sourdough/"


def answers(replica):
    engine = replica.engine
    return engine.recommend(ItemQuery("me", now=2e9)), engine.suggest_tags(TagQuery("me", 2e9, PAGE))


@pytest.mark.parametrize(("kept", "mine"), [(VARIANT, PAGE), (PAGE, VARIANT)])
async def test_a_private_variant_changes_no_answer_after_a_restart(db, settings, kept, mine):
    save(db, "keeper", kept, ["secret"], private=True)
    save_community(db)
    for user in "abc":
        save(db, user, PAGE, ["bread"], private=False)
        save(db, user, "https://example.org/rye", ["sourdough"], private=False)
    train_now(db, settings, lambda *_: None)
    for user in "abc":
        posts.delete_post(db, user, PAGE)
    save(db, "me", mine, [], private=True)
    async with Replica(db, settings) as restarted:
        knowing = answers(restarted)
    posts.delete_post(db, "keeper", kept)
    async with Replica(db, settings) as restarted:
        assert answers(restarted) == knowing
        restarted.reload()
        await restarted.settle()
        assert answers(restarted) == knowing
        await restarted.write(save, "a", PAGE, ["bread"], private=False)
        assert restarted.library.items.name(restarted.library.items.find(VARIANT)) == PAGE
