"""A model follows the merges that are made and undone after its training."""

import numpy as np
import pytest

from tagwise.core.engine import Engine
from tagwise.core.insight.rules import list_rules
from tagwise.core.model.relabelling import Relabelling
from tagwise.core.model.rulebook import Rulebook
from tagwise.core.model.stored import Rules
from tagwise.core.numeric.arrays import Sparse
from tests.core.support import Site, learn, recommend, suggest, tags_of
from tests.core.test_voices import crowd

NAMES = ["python", "django", "bread", "rye", "jazz", "piano", "maps", "atlas", "loaves"]


def library_with(merges):
    """Tags keep their ids whatever is merged, as they do in the database."""
    site = Site()
    ids = {name: site.spelling(name) for name in NAMES}
    for post in crowd():
        site.write(post._replace(tags=[merges.get(tag, tag) for tag in post.tags]))
    site.library.merged = {ids[tag]: ids[into] for tag, into in merges.items()}
    return site.library


@pytest.fixture(scope="module")
def models():
    return {name: learn(library_with(merges)) for name, merges in (("plain", {}), ("renamed", {"rye": "loaves"}))}


def after(model, merges):
    library = library_with(merges)
    return Engine(library, model.after_merges(library.merged))


def said(engine, name):
    """Scores by tag or item, with a tag of this name called `rye`."""
    asked = {"title": "On bread"}, {"tags": ["bread"]}, {"tags": [name]}, {"item": "bread-1"}
    found = [
        {row["tag"].replace(name, "rye"): row["score"] for row in suggest(engine, user, n=10, **query)["tags"]}
        for user in ("u1", "u3", "nobody")
        for query in (*asked, {"tags": [name], "strategy": "rules", "min_score": 0.5})
    ]
    for user, query in ("u1", {}), ("u1", {"strategy": "recency"}), (None, {"tags": [name]}):
        found.append({row["item"]: row["score"] for row in recommend(engine, user, **query)["items"]})
    return [pytest.approx(scores, abs=1e-4) for scores in found], found


def test_a_renamed_tag_keeps_every_score(models):
    assert said(after(models["plain"], {"rye": "loaves"}), "loaves")[1] == said(after(models["plain"], {}), "rye")[0]


def test_so_does_one_whose_renaming_is_undone_after_a_training(models):
    model = models["renamed"]
    undone, renamed = said(after(model, {}), "rye")[1], said(after(model, {"rye": "loaves"}), "loaves")[0]
    assert undone[:-3] == renamed[:-3]
    assert all(item.startswith("bread") for item in list(undone[-1])[:5])


def test_a_tag_in_use_gains_the_evidence_of_one_merged_into_it(models):
    engine = after(models["plain"], {"rye": "piano"})
    for title, other in ("On bread", "bread"), ("On jazz", "jazz"):
        assert set(tags_of(suggest(engine, "nobody", title=title, n=2))) == {"piano", other}
    rules = {(*rule["antecedent"], rule["consequent"]) for rule in list_rules(engine)["rules"]}
    assert {("bread", "piano"), ("jazz", "piano")} <= rules


def ints(values):
    return np.array(values, np.int32)


def test_tables_by_hand():
    relabelling = Relabelling({}, {0: 2}, np.array([9, 1, 3, 0], np.float32))
    assert relabelling.values(np.array([5, 6, 7, 8], np.float32))[1:].tolist() == [6, 5, 8, 8]
    rows = Sparse(ints([0, 3, 3, 4]), ints([1, 2, 0, 0]), np.array([4, 1, 2, 5], np.float32))
    merged, strongest = relabelling.keys(rows)
    assert [column.tolist() for column in (*merged, strongest)] == [[0, 2, 2, 3], [1, 2, 2], [4, 3, 5], [0, 2, 3]]
    cues = [[0, -1, -1], [0, -1, -1], [0, 1, -1], [1, -1, -1], [1, -1, -1], [2, -1, -1]]
    rules = Rules(ints([0] * 6), ints(cues), ints([1, 2, 3, 0, 2, 3]), ints([9, 8, 7, 3, 5, 2]), np.ones(6, np.float32))
    _, cues, consequents, posts, _ = relabelling.rules(rules)
    assert list(zip(cues.tolist(), consequents, posts, strict=True)) == [
        ([1, -1, -1], 2, 5),
        ([1, 2, -1], 3, 7),
        ([2, -1, -1], 1, 9),
    ]


@pytest.mark.parametrize("seed", range(12))
def test_working_through_only_the_merged_tags_rules_gives_what_all_would(model, seed):
    def listed(book):
        owner, cues, consequent, posts, _ = book.rules(np.arange(len(book.posts)))
        rows = np.column_stack((owner, cues, consequent, posts)).tolist()
        assert rows == sorted(rows, key=lambda row: row[:4])
        return sorted(rows)

    random, book = np.random.default_rng(seed), Rulebook.of((model.canonical, model.individual)[seed % 2])
    tags = random.permutation(np.unique(book.consequent)).tolist()
    then, now = {tags[0]: tags[1]}, {tag: tags[random.integers(1, 4)] for tag in tags[4:9]}
    relabelling = Relabelling(then if seed % 3 else {}, now, random.random(len(model.arrays["iuf"]), np.float32))
    whole = Rulebook.of(relabelling.rules(book.rules(np.arange(len(book.posts)))))
    assert listed(relabelling.rulebook(book)) == listed(whole) != listed(book)
