"""Keeps a staged import from undoing a deletion or an erasure, and from publishing a deleted private post."""

import sqlalchemy as sa

from tagwise.storage import tombstones
from tagwise.storage.dialects import bulk_insert
from tagwise.storage.importing.bulk import Connection
from tagwise.storage.importing.staging import analyse, create

_POSTS = """
    SELECT p.code, u.name, i.name FROM import_posts p CROSS JOIN import_users u CROSS JOIN import_items i
    WHERE u.code = p.owner AND i.code = p.item"""
_KEEP_PRIVATE = "UPDATE import_posts SET private_if_new = true WHERE code IN (SELECT code FROM import_private)"
_LEAVE_OUT = (
    "DELETE FROM import_taggings WHERE post IN (SELECT code FROM import_left_out)",
    "DELETE FROM import_posts WHERE code IN (SELECT code FROM import_left_out)",
)
_USES = {
    "users": ["owner FROM import_posts"],
    "items": ["item FROM import_posts", "item FROM import_entries"],
    "spellings": ["spelling FROM import_taggings", "spelling FROM import_entry_tags"],
    "tags": ["tag FROM import_spellings"],
}


def respect_withdrawals(connection: Connection, salt: str, since: float) -> int:
    """Leave out what has been deleted or erased since the import was asked for, and count those posts."""
    recent, private = tombstones.made_since(connection, since), tombstones.of_private_posts(connection)
    if not (recent or private):
        return 0
    users = connection.exec_driver_sql("SELECT name FROM import_users").scalars()
    erased = {name for name in users if tombstones.digest(salt, name) in recent}
    left_out, kept_private = [], []
    with connection.exec_driver_sql(_POSTS, execution_options={"yield_per": 10_000}) as posts:
        for code, user, item in posts:
            digest = tombstones.digest(salt, user, item)
            if user in erased or digest in recent:
                left_out.append(code)
            elif digest in private:
                kept_private.append(code)
    if kept_private:
        _note(connection, "import_private", kept_private)
        connection.exec_driver_sql(_KEEP_PRIVATE)
    if left_out:
        _note(connection, "import_left_out", left_out)
        for statement in _LEAVE_OUT:
            connection.exec_driver_sql(statement)
        for names, uses in _USES.items():
            unused = " EXCEPT SELECT ".join([f"SELECT code FROM import_{names}", *uses])
            connection.exec_driver_sql(f"DELETE FROM import_{names} WHERE code IN ({unused})")
    return len(left_out)


def remaining_users(connection: Connection, limit: int) -> list[str]:
    """Those with the most posts first."""
    query = f"""SELECT u.name FROM import_posts p JOIN import_users u ON u.code = p.owner
        GROUP BY u.code, u.name ORDER BY count(*) DESC, u.code LIMIT {limit}"""
    return list(connection.exec_driver_sql(query).scalars())


def _note(connection: Connection, table: str, codes: list[int]) -> None:
    create(connection, table, "code INTEGER")
    bulk_insert(connection, sa.Table(table, sa.MetaData(), sa.Column("code")), [(code,) for code in codes])
    analyse(connection, table)
