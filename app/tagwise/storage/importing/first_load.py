"""A large import into a new database. With nothing stored to compare, codes are ids and rows go straight in."""

from collections.abc import Callable

from tagwise.storage import revisions
from tagwise.storage.importing import publishing, workbench
from tagwise.storage.importing.bulk import Connection, copy_rows, indexes_built_after
from tagwise.storage.importing.planning import Plan
from tagwise.storage.importing.workbench import WORDS, Workbench
from tagwise.storage.revisions import Counter, Write

LEAST_ROWS = 20_000

_KINDS: tuple[Counter, ...] = ("user", "item", "tag", "spelling", "post")
_COPIES = {
    "users (id, name)": workbench.TABLES["users"],
    "items (id, name, title, text, catalogued, hidden, time)": f"""
        SELECT code, name, a.title, b.text, item IS NOT NULL, false, time
        FROM items LEFT JOIN entries ON item = name {WORDS} ORDER BY code""",
    "tags (id, name)": workbench.TABLES["tags"],
    "spellings (id, tag_id, text)": workbench.TABLES["spellings"],
    "posts (id, user_id, item_id, time, private, title, text)": f"""
        SELECT code, pair >> 32, pair & 4294967295, time, private_if_new, a.title, b.text
        FROM posts {WORDS} ORDER BY code""",
    "taggings (post_id, position, spelling_id, machine)": """
        SELECT post, position, spelling, machine FROM taggings ORDER BY post, position""",
    "entry_tags (item_id, position, spelling_id)": workbench.TABLES["entry_tags"],
}


def applies(connection: Connection, bench: Workbench) -> bool:
    state = revisions.read_state(connection)
    return bench.rows >= LEAST_ROWS and not any(getattr(state, f"next_{kind}") for kind in _KINDS)


def load(write: Write, bench: Workbench, progress: Callable[[float], None]) -> Plan:
    """Only where `applies`, asked under the write lock."""
    new = {kind: bench.count(f"{kind}s") for kind in _KINDS}
    # Building the indexes is about a third of the work.
    total, done = 1.5 * (sum(new.values()) + bench.count("taggings") + bench.count("entry_tags")), 0.0
    with indexes_built_after(write.connection, publishing.TABLES):
        for table, query in _COPIES.items():
            for count in copy_rows(write.connection, table, bench, query):
                done += count
                progress(done / total)
    for kind, count in new.items():
        write.take_ids(kind, count)
    publishing.announce_bulk(write, new["post"])
    return Plan(new, 0, 0, bench.count("entries"), 0, bench.count("posts WHERE private_if_new"))
