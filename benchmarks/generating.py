"""Tagging data of any size, with the skew and the topical structure of a social bookmarking site.

Ten million taggings come from about 100,000 users, on about a million items, with about 200,000 tags.
"""

from itertools import product
from pathlib import Path

import numpy as np
from scipy.special import ndtri

TAGS_A_POST = 3.2
TOPICS_A_FIELD = 20
INTERESTS = 24
FIRST_DAY, DAYS = 1_600_000_000, 1_800
SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]


def generate(folder: Path, taggings: int, seed: int = 0) -> None:
    """Write `taggings.csv` and `items.csv`. The seed decides them. A small set falls somewhat short of its size."""
    random = np.random.default_rng(seed)
    scale = taggings / 10_000_000
    topics = TOPICS_A_FIELD * max(1, round(50 * scale**0.5))
    vocabulary = round(212_000 * scale**0.7)

    sizes = _posts_by_user(taggings, scale, random)
    user = np.repeat(np.arange(len(sizes)), sizes)
    progress = random.random(len(user))
    joined = random.random(len(sizes)) * 0.9
    stay = (1 - joined) * random.beta(2, 1, len(sizes))
    time = (FIRST_DAY + (joined[user] + stay[user] * progress) * DAYS * 86_400).astype(np.int64)
    topic = _topics(user, progress, sizes, topics, random)
    famous = random.random(len(user)) < 0.08
    topic[famous] = _zipf(random.random(famous.sum()), topics)
    item, item_topic = _items(user, topic, famous, topics, random)
    wordiness = np.where(sizes == sizes.max(), 1, random.lognormal(0, 0.5, len(sizes)))
    lengths = 1 + random.poisson(2.35 * wordiness[user] * random.lognormal(0, 0.5, len(user)))
    post = np.repeat(np.arange(len(user)), np.minimum(lengths, 80))
    tag = _tags(user[post], item[post], topic[post], lengths[post], topics, vocabulary, random)
    post, tag = np.divmod(np.unique(post * vocabulary + tag), vocabulary)

    # Slightly too many were drawn. Whole posts go, at random, and the rest are written in order of time.
    kept = np.argsort(random.random(len(user))[post], kind="stable")[:taggings]
    kept = kept[np.argsort(time[post[kept]], kind="stable")]
    post, tag = post[kept], tag[kept]

    words = [_word(number) for number in range(vocabulary)]
    urls = [f"https://site{home}.example.org/{number}" for number, home in enumerate(item_topic.tolist())]
    folder.mkdir(parents=True, exist_ok=True)
    used = np.unique(item[post])
    subjects = [_item_tag(used, item_topic[used], place, topics, vocabulary).tolist() for place in (0, 1, 3)]
    fillers = [_zipf(random.random(len(used)), vocabulary).tolist() for _ in range(3)]
    with open(folder / "items.csv", "w") as file:
        file.write("item,title,text\n")
        for number, *title in zip(used.tolist(), *subjects, *fillers, strict=True):
            file.write(f"{urls[number]},{' '.join([words[word] for word in title]).capitalize()},\n")
    # The final name appears last, so an interrupted run is never mistaken for a finished one.
    with open(folder / "taggings.part", "w") as file:
        file.write("user,item,tag,timestamp\n")
        for part in np.array_split(np.arange(len(post)), 1 + len(post) // 500_000):
            columns = (user[post[part]], item[post[part]], tag[part], time[post[part]])
            rows = zip(*(column.tolist() for column in columns), strict=True)
            file.writelines(f"u{u},{urls[i]},{words[t]},{at}\n" for u, i, t, at in rows)
    (folder / "taggings.part").replace(folder / "taggings.csv")


def _posts_by_user(taggings, scale, random):
    """Log-normal activity, with five outliers who have 50,000 taggings each at full size."""
    users = max(20, taggings // 100)
    activity = np.exp(1.7 * ndtri((np.arange(users) + 0.5) / users))
    heaviest = 55_000 * scale**0.6 / TAGS_A_POST
    sizes = np.minimum(activity * (taggings / TAGS_A_POST - 4 * heaviest) / activity.sum(), heaviest)
    sizes[-5:] = heaviest
    return random.permutation(np.ceil(sizes).astype(np.int64))


def _topics(user, progress, sizes, topics, random):
    """Each user moves along a list of interests, most of them in one field. Heavy users get further."""
    fields = topics // TOPICS_A_FIELD
    shape = (len(sizes), INTERESTS)
    home = _zipf(random.random((len(sizes), 1)), fields)
    field = np.where(random.random(shape) < 0.7, home, _zipf(random.random(shape), fields))
    interests = field * TOPICS_A_FIELD + _zipf(random.random(shape), TOPICS_A_FIELD)
    current = (progress * np.log2(1 + sizes[user])).astype(np.int64) + random.geometric(0.55, len(user)) - 1
    lasting = random.random(len(user)) < 0.25
    return interests[user, np.where(lasting, 0, current % INTERESTS)]


def _items(user, topic, famous, topics, random):
    """Zipf's law within each topic, a few items that everyone meets, and many that only one user ever finds."""
    pools = np.bincount(topic, minlength=topics) // 9 + 2
    shared = (np.cumsum(pools) - pools)[topic] + _zipf(random.random(len(user)), np.where(famous, 2, pools[topic]))
    first = np.zeros(len(user), bool)
    first[np.unique(user * pools.sum() + shared, return_index=True)[1]] = True
    alone = ~first | (random.random(len(user)) < 0.06)
    _, example, item = np.unique(
        np.where(alone, pools.sum() + np.arange(len(user)), shared), return_index=True, return_inverse=True
    )
    shuffled = random.permutation(len(example))
    return np.argsort(shuffled)[item], topic[example[shuffled]]


def _tags(user, item, topic, length, topics, vocabulary, random):
    """A tag describes the item, or is the user's own word for the topic, or is a habit, or is a rare word."""
    source = random.random(len(user))
    place = np.minimum(random.geometric(1 / np.maximum(4, length)) - 1, 1023)
    tag = _item_tag(item, topic, place, topics, vocabulary)
    own = source < 0.25
    tag[own] = _topic_tag(_fixed(user[own] * topics + topic[own], place[own], 2), topic[own], topics, vocabulary)
    habit = source > 0.88
    tag[habit] = _zipf(_fixed(user[habit], place[habit], 3), vocabulary // 20)
    rare = source > 0.96
    tag[rare] = random.integers(vocabulary, size=rare.sum()) * random.random(rare.sum()) ** 0.7
    return tag


def _item_tag(item, topic, place, topics, vocabulary):
    return _topic_tag(_fixed(item, place, 4), topic, topics, vocabulary)


def _topic_tag(uniform, topic, topics, vocabulary):
    """A topic shares its broadest tags with its field, and has the rest to itself."""
    broad = 3
    rank = _zipf(uniform, vocabulary // topics - 1)
    of_field = topic // TOPICS_A_FIELD * broad + rank
    return np.where(rank < broad, of_field, (rank - broad + 1) * topics + topic)


def _zipf(uniform, size):
    """Ranks below `size`, with a chance that falls as 1 / (rank + 2)."""
    return np.minimum((2 * (size / 2 + 1) ** uniform - 2).astype(np.int64), size - 1)


def _fixed(owner, place, purpose):
    """A uniform number that is always the same for the same arguments, which saves a table of them."""
    mixed = ((owner * 1024 + place) * 8 + purpose).astype(np.uint64)
    for factor in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed *= np.uint64(factor)
        mixed ^= mixed >> np.uint64(31)
    return ((mixed >> np.uint64(12)) + 0.5) / 2**52


def _word(number):
    """A pronounceable word for each number. Common tags get the short ones."""
    number += len(SYLLABLES)
    word = ""
    while number:
        number, digit = divmod(number, len(SYLLABLES))
        word += SYLLABLES[digit]
    return word
