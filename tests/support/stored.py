"""Short ways to put things in a database, and to look at what it holds."""

import numpy as np
import sqlalchemy as sa

from tagwise.core.model.stored import Groups, ItemVectors, Rules, StoredModel, UserWeights
from tagwise.records import PostWrite
from tagwise.services import posts
from tagwise.services.jobs.leases import claim
from tagwise.services.jobs.publishing import publish
from tagwise.services.jobs.queueing import queue_training
from tagwise.storage.revisions import read_state
from tagwise.storage.schema import metadata

NAMING_A_USER = """
    SELECT owner FROM rules WHERE granularity = 'individual' UNION SELECT user_id FROM user_vectors
    UNION SELECT user_id FROM neighbours UNION SELECT neighbour FROM neighbours UNION SELECT user_id FROM model_groups
"""


def save(db, user, item, tags=None, **fields):
    return posts.write_posts(db, user, [PostWrite(item, tags, **fields)], default_private=False).posts[0]


def save_community(db, users=12):
    """Enough overlapping posts to train on."""
    topics = [["python", "code", "web"], ["jazz", "music", "live"]]
    batch = [
        (f"user-{user}", PostWrite(f"item-{user % 2}-{(user + k) % 9}", topics[user % 2][: 2 + k % 2], 1e9 + 3600 * k))
        for user in range(users)
        for k in range(6)
    ]
    posts.write_batch(db, batch, default_private=False)


def query(db, statement):
    with db.snapshot() as connection:
        return [tuple(row) for row in connection.execute(sa.text(statement))]


def execute(db, statement):
    with db.transaction() as connection:
        connection.execute(sa.text(statement))


def dump(db):
    with db.snapshot() as connection:
        return {name: connection.execute(table.select()).all() for name, table in metadata.tables.items()}


def contents(library):
    """A library's posts by name: {(user, item): (folded tags, time, private)}."""
    corpus, found = library.corpus(), {}
    for at, (user, item) in enumerate(zip(corpus.user.tolist(), corpus.item.tolist(), strict=True)):
        tags = {library.vocabulary.spell(tag, user).casefold() for tag in corpus.tags[at].indices}
        found[library.users.name(user), library.items.name(item)] = tags, corpus.time[at], bool(corpus.private[at])
    return found


def random_model(users=4, each=3, seed=0):
    """Sorted columns of the right types, in which every user has rows and is everyone's neighbour."""
    random = np.random.default_rng(seed)
    owner = np.repeat(np.arange(users, dtype=np.int32), each)

    def ids(*shape):
        return random.integers(-1, 200_000, shape or len(owner), np.int32)

    def weights(size=users * each):
        return random.random(size, np.float32)

    def rules(owners):
        return Rules(owners, ids(len(owner), 3), ids(), ids(), weights())

    everyone = np.arange(users, dtype=np.int32)
    return StoredModel(
        canonical=rules(owner * 0),
        stereotype=rules(owner // 2),
        individual=rules(owner),
        groups=Groups(everyone, everyone // 2, everyone % 2 - 1),
        user_vectors=UserWeights(owner, ids(), weights()),
        neighbours=UserWeights(np.repeat(everyone, users), np.tile(everyone, users), weights(users * users)),
        item_vectors=ItemVectors(owner // 2, ids(), ids(), weights()),
        arrays={"matrix": random.random((3, 5)).T, "scalar": np.array(2), "empty": np.zeros((0, 4), np.int8)},
        summary={"notes": ["Made up."], "rules": np.int64(3)},
    )


def store_model(db, model=None, keep=3, progress=lambda *_: None, lease=None):
    """Publish a model as a training job would, and return its number."""
    lease = lease or claim(db, 60, queue_training)
    with db.snapshot() as connection:
        state = read_state(connection)
    totals = {"posts": state.next_post, "changed_posts": state.changed_posts, "erasures": state.erasures}
    return publish(lease, model or random_model(), **totals, keep=keep, progress=progress)["model"]
