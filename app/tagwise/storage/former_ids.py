"""The ids of forgotten tags and items, kept by a salted digest of the name for as long as a model may know them.

A name that comes back gets its id again, and with it what the model has learned. It would anyway if somebody's private
post had kept it alive meanwhile, and the difference would give that post away.
"""

from collections.abc import Collection, Sequence

import sqlalchemy as sa

from tagwise.storage import dialects, tombstones
from tagwise.storage.revisions import Counter, Write, read_state
from tagwise.storage.schema import former_ids, models

_IDS = sa.select(former_ids.c.digest, former_ids.c.id)


def _digest(salt: str, counter: Counter, name: str) -> int:
    return tombstones.digest(salt, counter, name)


def remember(connection: sa.Connection, counter: Counter, forgotten: Sequence[sa.Row[int, str]]) -> None:
    if forgotten and (state := read_state(connection)).active_model is not None:
        ids = {_digest(state.salt, counter, name): id for id, name in forgotten}
        connection.execute(former_ids.delete().where(dialects.among(connection, former_ids.c.digest, ids)))
        dialects.bulk_insert(connection, former_ids, [(digest, id, state.next_model) for digest, id in ids.items()])


def recall(write: Write, counter: Counter, names: Collection[str]) -> dict[str, int]:
    if not names or counter not in ("tag", "item") or write.state["active_model"] is None:
        return {}
    return find(write.connection, write.state["salt"], counter, names)


def find(connection: sa.Connection, salt: str, counter: Counter, names: Collection[str]) -> dict[str, int]:
    wanted = {_digest(salt, counter, name): name for name in names}
    return {wanted[digest]: id for digest, id in dialects.where_among(connection, _IDS, digest=wanted)}


def any_kept(connection: sa.Connection) -> bool:
    return connection.execute(_IDS.limit(1)).first() is not None


def expire(write: Write) -> None:
    oldest = sa.select(sa.func.min(models.c.id)).filter_by(state="ready").scalar_subquery()
    write.connection.execute(former_ids.delete().where(former_ids.c.last_model < oldest))
