"""Works out what a staged import would change, and writes only to temporary tables.

Joins are written with CROSS JOIN, which fixes their order on SQLite: from the import to the stored rows, so that a
small file is quick however much is stored. PostgreSQL chooses its own order.
"""

from collections.abc import Callable
from dataclasses import dataclass

import sqlalchemy as sa

from tagwise import limits
from tagwise.storage import former_ids
from tagwise.storage.importing.staging import analyse, create
from tagwise.storage.importing.workbench import too_many_tags
from tagwise.storage.revisions import Counter

_NAMES_AT_ONCE = 20_000


@dataclass(frozen=True)
class Plan:
    new: dict[Counter, int]
    """How many ids of each kind it takes."""
    posts_updated: int
    posts_unchanged: int
    entries_added: int
    entries_updated: int
    posts_private: int
    """Of the import's posts, once it is carried out."""


def plan_import(
    connection: sa.Connection, salt: str, next_id: Callable[[Counter], int], has_gaps: bool = False
) -> Plan:
    """Leaves the tables `import_<kind>_ids`, `import_news`, `import_edits`, `import_entry_edits` and
    `import_retagged`. `has_gaps` says that staged rows have been left out."""
    new: dict[Counter, int] = {}

    def assign(kind: Counter, stored: str, where: str = "true") -> None:
        new[kind] = _assign_ids(connection, salt, kind, stored, where, next_id(kind), has_gaps)

    assign("user", "LEFT JOIN users t ON t.name = s.name")
    assign("item", "LEFT JOIN items t ON t.name = s.name")
    assign("tag", "LEFT JOIN tags t ON t.name = s.name")
    assign(
        "post",
        """JOIN import_user_ids u ON u.code = s.owner JOIN import_item_ids i ON i.code = s.item
        LEFT JOIN posts t ON t.item_id = i.id AND t.user_id = u.id""",
    )
    known = count(connection, "import_posts") - new["post"]
    _compare_posts(connection, known > 0)
    # A post that has a tag keeps its own spelling of it, so the file's may be needed nowhere.
    needed = """s.code IN (
        SELECT spelling FROM import_news WHERE stored_position IS NULL
        UNION SELECT spelling FROM import_entry_tags
        UNION SELECT spelling FROM import_taggings t CROSS JOIN import_post_ids p WHERE p.code = t.post AND p.fresh)"""
    assign("spelling", "LEFT JOIN spellings t ON t.text = s.text", needed if known else "true")
    _compare_entries(connection)

    updated = count(connection, "import_edits")
    entries_added = count(connection, "import_entry_edits WHERE added")
    entries_updated = count(connection, "import_entry_edits") - entries_added
    private = count(
        connection,
        """import_posts s CROSS JOIN import_post_ids p LEFT JOIN posts o ON NOT p.fresh AND o.id = p.id
        WHERE p.code = s.code AND CASE WHEN p.fresh THEN s.private_if_new ELSE o.private OR s.private END"""
        if known
        else "import_posts WHERE private_if_new",
    )
    return Plan(new, updated, known - updated, entries_added, entries_updated, private)


def count(connection: sa.Connection, rows: str) -> int:
    return int(connection.exec_driver_sql(f"SELECT count(*) FROM {rows}").scalar_one())


def _fill(connection: sa.Connection, table: str, columns: str, query: str | None) -> None:
    create(connection, table, columns)
    if query:
        connection.exec_driver_sql(f"INSERT INTO {table} {query}")
    analyse(connection, table)


def _assign_ids(
    connection: sa.Connection, salt: str, kind: Counter, stored: str, where: str, first: int, has_gaps: bool
) -> int:
    """Give each code its stored id, else its former one, else the next new one, and count the new."""
    if first == 0 and not has_gaps:
        query = f"SELECT code, code, true FROM import_{kind}s"  # Nothing of the kind was ever stored.
    else:
        known = "t.id"
        if kind in ("item", "tag") and former_ids.any_kept(connection):
            _find_former_ids(connection, salt, kind, stored)
            known, stored = "coalesce(t.id, f.id)", f"{stored} LEFT JOIN import_former_{kind}s f ON f.code = s.code"
        query = f"""
            SELECT s.code, coalesce({known}, {first - 1} + count(*) FILTER (WHERE {known} IS NULL) OVER earlier),
                t.id IS NULL
            FROM import_{kind}s s {stored} WHERE {where} WINDOW earlier AS (ORDER BY s.code ROWS UNBOUNDED PRECEDING)"""
    _fill(connection, f"import_{kind}_ids", "code INTEGER, id INTEGER, fresh BOOLEAN", query)
    return count(connection, f"import_{kind}_ids WHERE id >= {first}")


def _find_former_ids(connection: sa.Connection, salt: str, kind: Counter, stored: str) -> None:
    table, after = f"import_former_{kind}s", -1
    create(connection, table, "code INTEGER, id INTEGER")
    unstored = f"""SELECT s.name, s.code FROM import_{kind}s s {stored}
        WHERE t.id IS NULL AND s.code > :after ORDER BY s.code LIMIT {_NAMES_AT_ONCE}"""
    while codes := {name: code for name, code in connection.execute(sa.text(unstored), {"after": after})}:
        found = former_ids.find(connection, salt, kind, codes)
        if pairs := ", ".join(f"({codes[name]}, {id})" for name, id in found.items()):
            connection.exec_driver_sql(f"INSERT INTO {table} VALUES {pairs}")
        after = max(codes.values())
    analyse(connection, table)


def _compare_posts(connection: sa.Connection, any_known: bool) -> None:
    stored = """
        SELECT p.code, i.code, g.position, g.machine
        FROM import_post_ids p CROSS JOIN taggings g CROSS JOIN spellings s CROSS JOIN import_tag_ids i
        WHERE NOT p.fresh AND g.post_id = p.id AND s.id = g.spelling_id AND i.id = s.tag_id"""
    # Tags that a stored post lacks, and its machine tags that a person has now confirmed.
    news = """
        SELECT p.id, t.position, t.spelling, t.machine, o.position
        FROM import_taggings t CROSS JOIN import_post_ids p
        LEFT JOIN import_stored o ON o.post = t.post AND o.tag = t.tag
        WHERE p.code = t.post AND NOT p.fresh AND (o.post IS NULL OR (o.machine AND NOT t.machine))"""
    later = "s.time IS NOT NULL AND (o.time IS NULL OR s.time > o.time)"
    title, text = (
        f"CASE WHEN {later} THEN coalesce(s.{words}, o.{words}) ELSE coalesce(o.{words}, s.{words}) END"
        for words in ("title", "text")
    )
    edits = f"""
        SELECT o.id, CASE WHEN {later} THEN s.time ELSE o.time END, o.private OR s.private, {title}, {text}
        FROM import_posts s CROSS JOIN import_post_ids p CROSS JOIN posts o
        LEFT JOIN (SELECT DISTINCT post_id FROM import_news) n ON n.post_id = o.id
        WHERE p.code = s.code AND NOT p.fresh AND o.id = p.id AND (
            ({later}) OR (s.private AND NOT o.private)
            OR (o.title IS NULL AND s.title IS NOT NULL) OR (o.text IS NULL AND s.text IS NOT NULL)
            OR n.post_id IS NOT NULL)"""
    for table, columns, query in (
        ("stored", "post INTEGER, tag INTEGER, position INTEGER, machine BOOLEAN", stored),
        ("news", "post_id INTEGER, position INTEGER, spelling INTEGER, machine BOOLEAN, stored_position INTEGER", news),
        ("edits", "id INTEGER PRIMARY KEY, time BIGINT, private BOOLEAN, title TEXT, text TEXT", edits),
    ):
        _fill(connection, f"import_{table}", columns, query if any_known else None)

    crowded = connection.exec_driver_sql(
        f"""
        SELECT i.name
        FROM (SELECT post_id, count(*) AS more FROM import_news WHERE stored_position IS NULL GROUP BY post_id) n
        CROSS JOIN posts p CROSS JOIN items i
        WHERE p.id = n.post_id AND i.id = p.item_id
            AND more + (SELECT count(*) FROM taggings g WHERE g.post_id = n.post_id) > {limits.MAX_TAGS_PER_POST}"""
    ).first()
    if crowded:
        raise too_many_tags(*crowded)


def _compare_entries(connection: sa.Connection) -> None:
    # The tags that a file gives an entry take the place of its stored ones.
    retagged = """
        SELECT i.code, i.id FROM import_entry_tags t CROSS JOIN import_item_ids i CROSS JOIN import_spelling_ids s
        LEFT JOIN entry_tags o ON o.item_id = i.id AND o.position = t.position AND o.spelling_id = s.id
        WHERE i.code = t.item AND s.code = t.spelling GROUP BY i.code, i.id
        HAVING count(o.item_id) < count(*) OR count(*) < (SELECT count(*) FROM entry_tags WHERE item_id = i.id)"""
    _fill(connection, "import_retagged", "code INTEGER, id INTEGER", retagged)
    edits = """
        SELECT i.id, i.code, coalesce(e.title, o.title), coalesce(e.text, o.text), coalesce(e.time, o.time),
            o.id IS NULL OR NOT o.catalogued
        FROM import_entries e CROSS JOIN import_item_ids i LEFT JOIN items o ON o.id = i.id
        LEFT JOIN import_retagged r ON r.code = i.code
        WHERE i.code = e.item AND (
            o.id IS NULL OR NOT o.catalogued OR e.title <> coalesce(o.title, '') OR e.text <> coalesce(o.text, '')
            OR e.time <> coalesce(o.time, e.time + 1) OR r.code IS NOT NULL)"""
    columns = "id INTEGER, code INTEGER, title TEXT, text TEXT, time BIGINT, added BOOLEAN"
    _fill(connection, "import_entry_edits", columns, edits)
