"""Keeps a staged import from bringing back a user who was erased, or publishing a private post that was deleted."""

import sqlalchemy as sa

from tagwise.storage import tombstones
from tagwise.storage.dialects import bulk_insert
from tagwise.storage.importing.bulk import Connection
from tagwise.storage.importing.staging import analyse, create

_LEAVE_OUT = (
    "DELETE FROM import_users WHERE code IN (SELECT code FROM import_erased)",
    """DELETE FROM import_taggings WHERE post IN (
        SELECT p.code FROM import_posts p JOIN import_erased e ON e.code = p.owner)""",
    "DELETE FROM import_posts WHERE owner IN (SELECT code FROM import_erased)",
    """DELETE FROM import_items WHERE code IN (
        SELECT code FROM import_items EXCEPT SELECT item FROM import_posts EXCEPT SELECT item FROM import_entries)""",
    """DELETE FROM import_spellings WHERE code IN (
        SELECT code FROM import_spellings EXCEPT SELECT spelling FROM import_taggings)""",
    "DELETE FROM import_tags WHERE code IN (SELECT code FROM import_tags EXCEPT SELECT tag FROM import_spellings)",
)
_PUBLIC = """
    SELECT p.code, u.name, i.name FROM import_posts p CROSS JOIN import_users u CROSS JOIN import_items i
    WHERE u.code = p.owner AND i.code = p.item AND NOT p.private_if_new"""
_KEEP_PRIVATE = "UPDATE import_posts SET private_if_new = true WHERE code IN (SELECT code FROM import_deleted)"


def leave_out_erased(connection: Connection, salt: str, since: float) -> int:
    """Drop the rows of users who have been erased since the import was asked for, and count those users."""
    if not (recent := tombstones.made_since(connection, since)):
        return 0
    users = connection.exec_driver_sql("SELECT code, name FROM import_users")
    if erased := [code for code, name in users if tombstones.digest(salt, name) in recent]:
        _note(connection, "import_erased", erased)
        for statement in _LEAVE_OUT:
            connection.exec_driver_sql(statement)
    return len(erased)


def keep_private(connection: Connection, salt: str) -> None:
    if not (private := tombstones.of_private_posts(connection)):
        return
    with connection.exec_driver_sql(_PUBLIC, execution_options={"yield_per": 10_000}) as public:
        deleted = [code for code, user, item in public if tombstones.digest(salt, user, item) in private]
    if deleted:
        _note(connection, "import_deleted", deleted)
        connection.exec_driver_sql(_KEEP_PRIVATE)


def _note(connection: Connection, table: str, codes: list[int]) -> None:
    create(connection, table, "code INTEGER")
    bulk_insert(connection, sa.Table(table, sa.MetaData(), sa.Column("code")), [(code,) for code in codes])
    analyse(connection, table)
