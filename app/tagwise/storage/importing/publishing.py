"""Carries out a plan, inside the transaction that made it."""

import time
from collections.abc import Callable

from tagwise.storage import names, schema
from tagwise.storage import posts as stored
from tagwise.storage.importing.planning import Plan
from tagwise.storage.importing.staging import analyse
from tagwise.storage.revisions import Write
from tagwise.storage.withdrawing import withdraw

MOST_LOGGED = 1000
"""Followers read this many changes one by one. After more, they reload."""

_NEW_ROWS = (
    """INSERT INTO users (id, name)
    SELECT i.id, s.name FROM import_users s CROSS JOIN import_user_ids i WHERE i.code = s.code AND i.fresh""",
    """INSERT INTO items (id, name, title, text, catalogued, hidden, time)
    SELECT i.id, s.name, e.title, e.text, e.id IS NOT NULL, false, e.time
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
    """INSERT INTO entry_tags (item_id, position, spelling_id)
    SELECT r.id, t.position, s.id FROM import_entry_tags t CROSS JOIN import_retagged r CROSS JOIN import_spelling_ids s
    WHERE r.code = t.item AND s.code = t.spelling""",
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
    UPDATE items SET title = e.title, text = e.text, time = e.time, catalogued = true
    FROM import_entry_edits e WHERE items.id = e.id"""

_MADE_PRIVATE = "SELECT e.id FROM import_edits e CROSS JOIN posts p WHERE p.id = e.id AND e.private AND NOT p.private"
_DROP_ENTRY_TAGS = "DELETE FROM entry_tags WHERE item_id IN (SELECT id FROM import_retagged) RETURNING spelling_id"

TABLES = (schema.users, schema.items, schema.tags, schema.spellings, schema.posts, schema.taggings, schema.entry_tags)


def publish(write: Write, plan: Plan, progress: Callable[[float], None]) -> None:
    connection = write.connection
    posts, entries = plan.new["post"] + plan.posts_updated, plan.entries_added + plan.entries_updated
    if not posts and not entries:
        return
    dropped = set(connection.exec_driver_sql(_DROP_ENTRY_TAGS).scalars())
    if plan.posts_updated:
        _withdraw(write)
    # Stored entries first, since new items are inserted with their words.
    statements = [_ENTRY_EDITS, *_NEW_ROWS, *(_POST_EDITS if plan.posts_updated else ())]
    for done, statement in enumerate(statements):
        progress(done / len(statements))
        connection.exec_driver_sql(statement)
    names.forget_unused_spellings(connection, dropped)
    for kind, count in plan.new.items():
        write.take_ids(kind, count)

    if posts + entries > MOST_LOGGED:
        announce_bulk(write, posts)
    else:
        changed = "SELECT id FROM import_post_ids WHERE fresh UNION ALL SELECT id FROM import_edits"
        write.log("post", connection.exec_driver_sql(changed).scalars())
        write.log("item", connection.exec_driver_sql("SELECT id FROM import_entry_edits").scalars())


def _withdraw(write: Write) -> None:
    """Posts that become private leave servers at once, not after a reload, and no older write publishes them again."""
    ids = write.connection.exec_driver_sql(_MADE_PRIVATE).scalars().all()
    stored.set_modified(write.connection, dict.fromkeys(ids, time.time()))
    withdraw(write, ids)
    write.log("post", ids)


def announce_bulk(write: Write, changed_posts: int) -> None:
    """Have followers reload, with statistics that fit the tables as they now are."""
    write.reload(changed_posts)
    for table in TABLES:
        analyse(write.connection, table.name)
