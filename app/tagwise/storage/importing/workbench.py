"""Groups the rows of an import into posts, on local disk.

DuckDB does it within a fixed amount of memory, and several times faster than either database would. Everything gets
a *code*: its rank by first appearance, from which its id follows if it turns out to be new.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from tagwise import limits
from tagwise.core.text.folding import fold
from tagwise.errors import TooLarge, Unavailable
from tagwise.records import UNDATED, PostWrite, from_micros

_BATCH = 100_000
_BATCH_BYTES = 32 << 20
_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "memory_limit": "600MB",
    "threads": 2,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}

_ROWS = """
CREATE TEMP TABLE rows (
    "user" TEXT, item TEXT, tag TEXT, machine BOOL, time BIGINT, private BOOL, private_if_new BOOL,
    has_title BOOL, has_text BOOL, seq INT
);
CREATE TEMP TABLE words (seq INT, title TEXT, text TEXT);
CREATE TEMP TABLE folded (text TEXT, seq INT, name TEXT);
"""

_CODE = "(row_number() OVER (ORDER BY min(seq)) - 1)::INT AS code"

_GROUP = f"""
CREATE TEMP TABLE users AS SELECT {_CODE}, "user" AS name FROM rows WHERE "user" IS NOT NULL GROUP BY "user";
CREATE TEMP TABLE items AS SELECT {_CODE}, item AS name FROM rows GROUP BY item;
CREATE TEMP TABLE entries AS
    SELECT item, max(seq) FILTER (has_title) AS title_seq, max(seq) FILTER (has_text) AS text_seq
    FROM rows WHERE "user" IS NULL GROUP BY item;
CREATE TEMP TABLE tags AS SELECT {_CODE}, name FROM folded WHERE name <> '' GROUP BY name;
CREATE TEMP TABLE spellings AS
    SELECT {_CODE}, t.code AS tag, text FROM folded JOIN tags t USING (name) GROUP BY t.code, text;

CREATE TEMP TABLE coded AS
    SELECT (u.code::BIGINT << 32) + i.code AS pair, s.tag, s.code AS spelling,
        machine, time, private, private_if_new, has_title, has_text, seq
    FROM rows r JOIN users u ON u.name = r."user" JOIN items i ON i.name = r.item
    LEFT JOIN spellings s ON s.text = r.tag;
DROP TABLE rows;
CREATE TEMP TABLE posts AS
    SELECT {_CODE}, pair, min(seq) AS seq, max(time) AS time, bool_or(private) AS private,
        bool_or(private_if_new) AS private_if_new,
        min(seq) FILTER (has_title) AS title_seq, min(seq) FILTER (has_text) AS text_seq
    FROM coded GROUP BY pair;

-- Of a post's spellings of one tag the first stays, and a person's comes before a machine's.
CREATE TEMP TABLE taggings AS
    SELECT p.code AS post, ((best >> 31) & 2147483647)::INT - p.seq AS position,
        (best & 2147483647)::INT AS spelling, t.tag, best >> 62 = 1 AS machine
    FROM (
        SELECT pair, tag, min((machine::BIGINT << 62) + (seq::BIGINT << 31) + spelling) AS best
        FROM coded WHERE tag IS NOT NULL GROUP BY pair, tag
    ) t JOIN posts p USING (pair);
DROP TABLE coded;
"""

# Codes may become ids as they are, so a spelling that always came second must leave no gap.
_DROP_UNUSED_SPELLINGS = """
CREATE TEMP TABLE used AS
    SELECT (row_number() OVER (ORDER BY code) - 1)::INT AS code, code AS old, tag, text
    FROM spellings WHERE code IN (SELECT spelling FROM taggings);
UPDATE taggings SET spelling = code FROM used WHERE spelling = old AND code <> old;
DROP TABLE spellings;
ALTER TABLE used RENAME TO spellings;
"""

WORDS = "LEFT JOIN words a ON a.seq = title_seq LEFT JOIN words b ON b.seq = text_seq"
_ITEM = "JOIN items i ON i.code = pair & 4294967295"

TABLES = {
    "users": "SELECT code, name FROM users ORDER BY code",
    "items": "SELECT code, name FROM items ORDER BY code",
    "entries": f"SELECT code, a.title, b.text FROM entries JOIN items ON name = item {WORDS}",
    "tags": "SELECT code, name FROM tags ORDER BY code",
    "spellings": "SELECT code, tag, text FROM spellings ORDER BY code",
    "posts": f"""SELECT code, pair >> 32, pair & 4294967295, time, coalesce(private, false), private_if_new,
        a.title, b.text FROM posts {WORDS} ORDER BY code""",
    "taggings": "SELECT post, position, spelling, tag, machine FROM taggings ORDER BY post, position",
}
"""What the database is given, with the columns of `staging.COLUMNS`."""


class Workbench:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self._connection.execute(_ROWS)
        self.rows = 0
        self._row_bytes = 1

    def add(self, batch: pa.Table) -> None:
        """Take cleaned rows, in the order of their files."""
        self._connection.register("batch", batch.append_column("seq", pa.array(np.arange(len(batch)) + self.rows)))
        self._connection.execute(
            """
            INSERT INTO rows SELECT "user", item, tag, machine, time, private, private_if_new,
                title IS NOT NULL, text IS NOT NULL, seq FROM batch;
            INSERT INTO words SELECT seq, title, text FROM batch WHERE title IS NOT NULL OR text IS NOT NULL
            """
        )
        self._connection.unregister("batch")
        self.rows += len(batch)
        self._row_bytes = max(self._row_bytes, batch.nbytes // len(batch))

    def group(self) -> None:
        """Call once, after the last rows."""
        self._fold_tags()
        self._connection.execute(_GROUP + _DROP_UNUSED_SPELLINGS)
        crowded = self._connection.execute(
            f"""SELECT i.name FROM posts p {_ITEM}
            WHERE p.code IN (SELECT post FROM taggings GROUP BY post HAVING count(*) > {limits.MAX_TAGS_PER_POST})"""
        ).fetchone()
        if crowded:
            raise too_many_tags(*crowded)

    def _fold_tags(self) -> None:
        self._connection.execute(
            f"CREATE TEMP TABLE typed AS SELECT {_CODE}, tag, min(seq) AS seq FROM rows WHERE tag NOT NULL GROUP BY tag"
        )
        for start in range(0, self.count("typed"), _BATCH):
            query = f"SELECT tag, seq FROM typed WHERE code >= {start} AND code < {start + _BATCH}"
            typed = self._connection.sql(query).to_arrow_table()
            names = pa.array(map(fold, typed["tag"].to_pylist()), pa.string())
            self._connection.register("named", typed.append_column("name", names))
            self._connection.execute("INSERT INTO folded SELECT * FROM named")

    def count(self, table: str) -> int:
        return int(self._connection.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0])

    def batches(self, query: str) -> Iterator[pa.RecordBatch]:
        yield from self._connection.sql(query).to_arrow_reader(min(_BATCH, _BATCH_BYTES // self._row_bytes + 1))

    def has_other_user(self, user: str) -> bool:
        return bool(self._connection.execute("SELECT 1 FROM users WHERE name <> ?", [user]).fetchone())

    def post_writes(self) -> list[PostWrite]:
        """The posts of an import that has one user. What a file does not say is left as it is stored."""
        rows = self._connection.execute(
            f"""
            SELECT i.name, coalesce(typed, []), time, a.title, b.text, private, guessed FROM posts p {_ITEM} {WORDS}
            LEFT JOIN (
                SELECT post, list(text ORDER BY position) FILTER (NOT machine) AS typed,
                    list(text ORDER BY position) FILTER (machine) AS guessed
                FROM taggings JOIN spellings ON code = spelling GROUP BY post
            ) ON post = p.code ORDER BY p.code
            """
        ).fetchall()
        return [
            PostWrite(item, tags, UNDATED if time is None else from_micros(time), *rest)
            for item, tags, time, *rest in rows
        ]

    def private_by_default(self) -> bool:
        return self.count("posts WHERE private IS NULL AND private_if_new") > 0


def too_many_tags(item: str) -> TooLarge:
    # The user is not named: a failed job's error is stored, and must not outlast their erasure.
    limit = limits.MAX_TAGS_PER_POST
    return TooLarge(f"A post on {item[:200]!r} would have more than {limit:,} tags. Nothing was imported.")


@contextmanager
def open_workbench() -> Iterator[Workbench]:
    with tempfile.TemporaryDirectory(prefix="tagwise-") as folder:
        try:
            with duckdb.connect(config={**_SETTINGS, "temp_directory": str(Path(folder, "spill"))}) as connection:
                connection.execute("SET enable_progress_bar = false")
                yield Workbench(connection)
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            reason = str(error).partition("\n")[0]
            raise Unavailable(f"There is no room to sort the import: {reason}. Nothing was imported.") from None
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # What DuckDB makes of Ctrl-C.
                raise KeyboardInterrupt from None
            raise
