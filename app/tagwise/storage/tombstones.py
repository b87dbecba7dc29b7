"""What is remembered of deleted posts and erased users, so that a late or repeated write cannot bring them back.

A tombstone is found by a salted digest and holds no name.
"""

import hashlib
from collections.abc import Collection, Mapping
from typing import NamedTuple

import sqlalchemy as sa

from tagwise.storage import dialects
from tagwise.storage.schema import tombstones

KEPT_SECONDS = 30 * 86_400
ROWS_EXPIRED_AT_ONCE = 20_000

_STONES = sa.select(*tombstones.c["digest", "modified", "private", "time"])


class Tombstone(NamedTuple):
    modified: float
    private: bool = False
    time: float | None = None
    """A private post's own date."""


def digest(salt: str, user: str, item: str = "") -> int:
    """Of a post, or without an item of a user. No name holds a NUL."""
    return int.from_bytes(hashlib.blake2b(f"{salt}\0{user}\0{item}".encode(), digest_size=8).digest(), signed=True)


def find(connection: sa.Connection, digests: Collection[int]) -> dict[int, Tombstone]:
    if not digests:
        return {}
    return {key: Tombstone(*stone) for key, *stone in dialects.where_among(connection, _STONES, digest=digests)}


def save(connection: sa.Connection, stones: Mapping[int, Tombstone]) -> None:
    if stones:
        delete(connection, stones)
        now = dialects.now(connection)
        dialects.bulk_insert(connection, tombstones, [(key, *stone, now) for key, stone in stones.items()])


def delete(connection: sa.Connection, digests: Collection[int]) -> None:
    if digests:
        connection.execute(tombstones.delete().where(dialects.among(connection, tombstones.c.digest, digests)))


def made_since(connection: sa.Connection, moment: float) -> set[int]:
    return set(connection.scalars(sa.select(tombstones.c.digest).where(tombstones.c.created_at >= moment)))


def of_private_posts(connection: sa.Connection) -> set[int]:
    return set(connection.scalars(sa.select(tombstones.c.digest).where(tombstones.c.private)))


def expired(connection: sa.Connection) -> list[int]:
    old = tombstones.c.created_at < dialects.now(connection) - KEPT_SECONDS
    return list(connection.scalars(sa.select(tombstones.c.digest).where(old).limit(ROWS_EXPIRED_AT_ONCE)))
