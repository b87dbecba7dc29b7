"""A person edits at random between passes, over a host that fails at random."""

import random
from collections import defaultdict

import pytest

from tagwise.connectors import retrying
from tests.connectors.support import stored, untagged
from tests.support.hosts.server import HANG_UP

WORDS = ["bread", "baking", "quokka", "rye"]


@pytest.mark.parametrize("seed", range(2))
def test_a_persons_tags_are_kept_and_alone_learned_and_a_removed_one_stays_away(host, connector, db, seed, monkeypatch):
    monkeypatch.setattr(retrying, "PAUSES", (0,) * 20)
    chance = random.Random(seed)
    theirs = defaultdict(set, {id: set(saved.tags) for id, saved in host.bookmarks.items()})
    removed = defaultdict(set)
    connectors = [connector("write"), connector("write", n=3), connector("preview"), connector("undo")]
    connectors[0].run()
    failed = False

    def flaky(request):
        nonlocal failed
        if failed := not failed and chance.random() < 0.2:
            return chance.choice([lambda: (503, {}), lambda: host.answer(request) and HANG_UP])()

    host.interfere = flaky
    for _ in range(25):
        saved = chance.choice(list(host.bookmarks.values())[-4:])
        action, word = chance.choice(["save", "save", "add", "remove", "remove", "move"]), chance.choice(WORDS)
        if action == "save":
            untagged(host)
        elif action == "add" and word not in saved.tags:
            host.edit(saved, tags=[*saved.tags, word], by_ai=saved.by_ai - {word})
            theirs[saved.id].add(word)
        elif action == "remove" and saved.tags:
            word = chance.choice(saved.tags)
            host.edit(saved, tags=[tag for tag in saved.tags if tag != word])
            theirs[saved.id].discard(word)
            removed[saved.id].add(word)
        elif action == "move":
            host.edit(saved, url=saved.url + "/moved")
        running = chance.choice(connectors)
        outcome, posts = running.run(), stored(db)
        assert not outcome.error and posts.keys() == {saved.url for saved in host.bookmarks.values()}
        for id, saved in host.bookmarks.items():
            own = set(saved.tags) - theirs[id]
            assert theirs[id] <= set(saved.tags) and not own & removed[id]
            assert (set(posts[saved.url].tags), set(posts[saved.url].machine_tags)) == (theirs[id], own)
            assert not (own and outcome.mode == "undo")
