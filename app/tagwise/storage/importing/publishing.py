"""Carries out a plan, inside the transaction that made it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from tagwise.storage import schema
from tagwise.storage.dialects import is_postgres
from tagwise.storage.importing.planning import Plan
from tagwise.storage.importing.staging import analyse
from tagwise.storage.revisions import Write

MOST_LOGGED = 1000
"""Followers read this many changes one by one. After more, they reload."""
BULK = 20_000
"""A first import of this many posts builds the indexes afterwards."""

_NEW_ROWS = (
    """INSERT INTO users (id, name)
    SELECT i.id, s.name FROM import_users s CROSS JOIN import_user_ids i WHERE i.code = s.code AND i.fresh""",
    """INSERT INTO items (id, name, title, text, catalogued, hidden)
    SELECT i.id, s.name, e.title, e.text, e.id IS NOT NULL, false
    FROM import_items s CROSS JOIN import_item_ids i LEFT JOIN import_entry_edits e ON e.code = s.code
    WHERE i.code = s.code AND i.fresh""",
    """INSERT INTO tags (id, name)
    SELECT i.id, s.name FROM import_tags s CROSS JOIN import_tag_ids i WHERE i.code = s.code AND i.fresh""",
    """INSERT INTO spellings (id, tag_id, text)
    SELECT i.id, t.id, s.text FROM import_spellings s CROSS JOIN import_spelling_ids i CROSS JOIN import_tag_ids t
    WHERE i.code = s.code AND i.fresh AND t.code = s.tag""",
    """INSERT INTO posts (id, user_id, item_id, time, private, title, text)
    SELECT p.id, u.id, i.id, s.time, s.private_if_new, s.title, s.text
    FROM import_posts s CROSS JOIN import_post_ids p CROSS JOIN import_user_ids u CROSS JOIN import_item_ids i
    WHERE p.code = s.code AND p.fresh AND u.code = s.owner AND i.code = s.item""",
    """INSERT INTO taggings (post_id, position, spelling_id, machine)
    SELECT p.id, t.position, s.id, t.machine
    FROM import_taggings t CROSS JOIN import_post_ids p CROSS JOIN import_spelling_ids s
    WHERE p.code = t.post AND p.fresh AND s.code = t.spelling""",
)

_POST_EDITS = (
    """UPDATE posts SET time = e.time, private = e.private, title = e.title, text = e.text
    FROM import_edits e WHERE posts.id = e.id""",
    """UPDATE taggings SET machine = false
    WHERE (post_id, position) IN (
        SELECT post_id, stored_position FROM import_news WHERE stored_position IS NOT NULL)""",
    """INSERT INTO taggings (post_id, position, spelling_id, machine)
    SELECT n.post_id,
        (SELECT coalesce(max(g.position), -1) FROM taggings g WHERE g.post_id = n.post_id)
            + row_number() OVER (PARTITION BY n.post_id ORDER BY n.position),
        s.id, n.machine
    FROM import_news n CROSS JOIN import_spelling_ids s WHERE s.code = n.spelling AND n.stored_position IS NULL""",
)

_ENTRY_EDITS = """
    UPDATE items SET title = e.title, text = e.text, catalogued = true
    FROM import_entry_edits e WHERE items.id = e.id"""

_TABLES = (schema.users, schema.items, schema.tags, schema.spellings, schema.posts, schema.taggings)


def publish(write: Write, plan: Plan, progress: Callable[[float], None]) -> None:
    connection = write.connection
    posts, entries = plan.new["post"] + plan.posts_updated, plan.entries_added + plan.entries_updated
    if not posts and not entries:
        return
    # Stored entries first, since new items are inserted with their words.
    statements = [_ENTRY_EDITS, *_NEW_ROWS, *(_POST_EDITS if plan.posts_updated else ())]
    first = plan.new["post"] >= BULK and connection.execute(sa.select(schema.posts.c.id).limit(1)).first() is None
    with _indexes_built_after(connection, (schema.posts, schema.taggings) if first else ()):
        for done, statement in enumerate(statements):
            progress(done / (len(statements) + 2))
            connection.exec_driver_sql(statement)
    for kind, count in plan.new.items():
        write.take_ids(kind, count)

    if posts + entries > MOST_LOGGED:
        write.reload(posts)
        for table in _TABLES:
            analyse(connection, table.name)
    else:
        changed = "SELECT id FROM import_post_ids WHERE fresh UNION ALL SELECT id FROM import_edits"
        write.log("post", connection.exec_driver_sql(changed).scalars())
        write.log("item", connection.exec_driver_sql("SELECT id FROM import_entry_edits").scalars())


@contextmanager
def _indexes_built_after(connection: sa.Connection, tables: tuple[sa.Table, ...]) -> Iterator[None]:
    """Sorting once is several times quicker than growing an index row by row. A rollback restores the indexes."""
    indexes = [index for table in tables for index in table.indexes]
    if indexes and not _drop(connection, tables):
        indexes = []
    yield
    for index in indexes:
        index.create(connection)


def _drop(connection: sa.Connection, tables: tuple[sa.Table, ...]) -> bool:
    """PostgreSQL allows it only to the tables' owner, and only while nobody reads them."""
    try:
        with connection.begin_nested():
            for table in tables:
                if is_postgres(connection):
                    connection.exec_driver_sql(f"LOCK TABLE {table.name} NOWAIT")
                for index in table.indexes:
                    index.drop(connection)
    except sa.exc.DBAPIError as error:
        if getattr(error.orig, "sqlstate", None) not in ("42501", "55P03"):  # Not permitted, or locked.
            raise
        return False
    return True
