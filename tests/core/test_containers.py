"""The core's compact containers against plain Python ones."""

from collections import Counter, defaultdict
from random import Random

import numpy as np
import pytest

from tagwise.core.library import tally
from tagwise.core.library.leaders import Leaders
from tagwise.core.library.names import Names
from tagwise.core.library.pool import Pool
from tagwise.core.library.variants import Variants
from tagwise.core.numeric.arrays import floors_into, lengthened
from tagwise.core.numeric.selection import best, best_by_code

pytestmark = pytest.mark.parametrize("seed", range(4))


def ints(values):
    return np.array(values, np.int32)


def test_a_pool_is_a_dictionary_of_lists_whose_garbage_stays_bounded(seed):
    random, pool, plain = Random(seed), Pool.of(ints([2, 0, 1]), ints([7, 8, 9])), {0: [7, 8], 2: [9]}
    for _ in range(1500):
        row, action = random.randrange(100), random.random()
        if action < 0.6:
            plain[row] = random.choices(range(1000), k=random.randrange(40))
            pool[row] = ints(plain[row])
        elif action < 0.8:
            pool.make_room(row, random.randrange(20))
        else:
            plain.pop(row, None)
            pool.clear(row)
        asked = random.randrange(-1, 300)
        assert pool[asked].tolist() == plain.get(asked, [])
    lengths, entries = pool.take(ints(list(plain)))
    assert lengths.tolist() == list(map(len, plain.values()))
    assert entries.tolist() == [entry for row in plain.values() for entry in row]
    assert len(pool.rows.data) < 2 * 100 * 40


def test_a_tally_is_a_counter_for_each_row(seed):
    random, pool, plain, added = Random(seed), Pool(np.int64), defaultdict(Counter), []
    for _ in range(1500):
        if added and random.random() < 0.45:
            (row, keys), step = added.pop(random.randrange(len(added))), -1
        else:
            row, keys, step = random.randrange(20), random.sample([*range(60), 2**31 - 1], random.randrange(8)), 1
            added.append((row, keys))
        tally.count(pool, row, ints(keys), step)
        plain[row].update(dict.fromkeys(keys, step))
        for asked in row, random.randrange(20):
            assert list(zip(*tally.unpacked(pool[asked]), strict=True)) == sorted((+plain[asked]).items())
        key = random.randrange(60)
        assert tally.rows_with(pool, key).tolist() == [row for row in range(20) if plain[row][key]]


def test_variants_are_a_list_for_each_post(seed):
    random, variants, plain = Random(seed), Variants.of(ints([1, 1, 70]), ints([4, 5, 6])), {1: [4, 5], 70: [6]}
    for _ in range(600):
        post, asked = random.randrange(200), random.randrange(300)
        plain[post] = random.sample(range(9), random.randrange(3))
        variants[post] = ints(plain[post])
        assert variants[asked].tolist() == plain.get(asked, [])
    pairs = sorted((post, spelling) for post, row in plain.items() for spelling in row)
    assert sorted(zip(*variants.matrix(200, 9).nonzero(), strict=True)) == pairs


def test_best_is_a_sort_by_score_and_key_without_the_negative(seed):
    random = Random(seed)
    for _ in range(300):
        size, n = random.randrange(40), random.randrange(45)
        scores = random.choices([-1, -0.0, 0, 1e-30, 0.5, 0.5, 3, np.inf], k=size)
        keys = random.sample([*range(50), 2**31 - 1], size)
        expected = sorted((at for at in range(size) if scores[at] >= 0), key=lambda at: (-scores[at], keys[at]))
        assert best(np.array(scores, np.float32), ints(keys), n).tolist() == expected[:n]


def test_names_are_a_dictionary_both_ways(seed):
    random, names = Random(seed), Names()
    choices = [f"{stem}{n}" for stem in ("a", "A", "é", "名", "😀/") for n in range(8)]
    plain = dict(enumerate(random.sample(choices, 20)))
    names.extend(ints(list(plain)), list(plain.values()))
    names.index()
    for id in range(20, 300):
        if plain and random.random() < 0.5:
            names.put(gone := random.choice(list(plain)), None)
            del plain[gone]
        elif (name := random.choice(choices)) not in plain.values():
            names.put(id, plain.setdefault(id, name))
        ids = {name: id for id, name in plain.items()}
        assert [names.find(name) for name in choices] == [ids.get(name, -1) for name in choices]
    assert names.many(ints(range(-1, 400))) == [plain.get(id, "") for id in range(-1, 400)]


def test_leaders_are_the_head_of_a_full_sort(seed):
    random, leaders, counts = Random(seed), Leaders(5), np.zeros(12, np.int32)
    codes = np.array(random.sample(range(-50, 50), len(counts)))
    for _ in range(1500):
        id = random.randrange(len(counts))
        step = -1 if counts[id] and random.random() < 0.65 else 1
        counts[id] += step
        leaders.changed(id, int(counts[id]), step)
        if random.random() < 0.5:
            head = [id for id in np.lexsort((codes, -counts))[:5] if counts[id]]
            assert leaders.of(counts, codes).tolist() == sorted(head, key=codes.item)


def test_a_lengthened_array_keeps_what_lies_between_pages_of_zeros(seed):
    random = np.random.default_rng(seed)
    for shape, kind in ((0,), "i4"), ((9001,), "?"), ((5000,), "f8"), ((3001, 2), "i4"), ((4, 0), "i1"):
        array = (random.random(shape) < 0.001).astype(kind)
        longer = lengthened(array, len(array) + 7)
        assert longer.dtype == array.dtype and len(longer) == len(array) + 7
        assert np.array_equal(longer[: len(array)], array) and not longer[len(array) :].any()


@pytest.mark.parametrize("n", [1, 17, 128, 2000])
def test_the_best_of_many_are_those_of_a_full_sort(n, seed):
    random = np.random.default_rng(seed)
    drawn = random.lognormal(0, seed % 6 * 4, 3000), random.integers(-2, 3, 3000), random.choice([0, np.inf, -1], 3000)
    scores = np.choose(random.choice(3, 3000, p=random.dirichlet([0.3] * 3)), drawn).astype(np.float32)
    keys, codes = random.permutation(3000).astype(np.int32), random.permutation(3000)
    order = np.lexsort((codes[keys], -scores))
    assert best_by_code(scores, keys, codes, n).tolist() == order[scores[order] >= 0][:n].tolist()


@pytest.mark.parametrize("size", [0, 1, 2, 7, 300])
def test_searches_in_step_find_each_floor(size, seed):
    ordered, values = np.sort(np.random.default_rng(seed).permutation(2 * size)[:size]), np.arange(2 * size + 2)
    floors_into(places := np.ones_like(values), ordered, values)
    assert places.tolist() == np.maximum(ordered.searchsorted(values, "right") - 1, 0).tolist()
