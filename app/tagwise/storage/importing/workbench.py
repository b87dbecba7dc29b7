"""Groups the rows of an import into posts, on local disk.

DuckDB does it within a fixed amount of memory, and several times faster than either database would. Everything gets
a *code*: its rank by first appearance, from which its id follows if it turns out to be new.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from tagwise import limits
from tagwise.core.text.folding import fold
from tagwise.errors import TooLarge, Unavailable
from tagwise.records import UNDATED, PostWrite, from_micros
from tagwise.scratch import scratch_folder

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
    SELECT item, max(seq) FILTER (has_title) AS title_seq, max(seq) FILTER (has_text) AS text_seq, max(time) AS time
    FROM rows WHERE "user" IS NULL GROUP BY item;
CREATE TEMP TABLE tags AS SELECT {_CODE}, name FROM folded WHERE name <> '' GROUP BY name;
CREATE TEMP TABLE spellings AS
    SELECT {_CODE}, t.code AS tag, text FROM folded JOIN tags t USING (name) GROUP BY t.code, text;
CREATE TEMP TABLE entry_tags AS
    SELECT item, (row_number() OVER (PARTITION BY item ORDER BY seq) - 1)::INT AS position, spelling FROM (
        SELECT i.code AS item, min(seq) AS seq, arg_min(s.code, seq) AS spelling
        FROM rows r JOIN items i ON i.name = r.item JOIN spellings s ON s.text = r.tag
        WHERE "user" IS NULL GROUP BY i.code, s.tag);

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
    FROM spellings WHERE code IN (SELECT spelling FROM taggings UNION SELECT spelling FROM entry_tags);
UPDATE taggings SET spelling = code FROM used WHERE spelling = old AND code <> old;
UPDATE entry_tags SET spelling = code FROM used WHERE spelling = old AND code <> old;
DROP TABLE spellings;
ALTER TABLE used RENAME TO spellings;
"""

WORDS = "LEFT JOIN words a ON a.seq = title_seq LEFT JOIN words b ON b.seq = text_seq"
_ITEM = "JOIN items i ON i.code = pair & 4294967295"

TABLES = {
    "users": "SELECT code, name FROM users ORDER BY code",
    "items": "SELECT code, name FROM items ORDER BY code",
    "entries": f"SELECT code, a.title, b.text, time FROM entries JOIN items ON name = item {WORDS}",
    "entry_tags": "SELECT item, position, spelling FROM entry_tags ORDER BY item, position",
    "tags": "SELECT code, name FROM tags ORDER BY code",
    "spellings": "SELECT code, tag, text FROM spellings ORDER BY code",
    "posts": f"""SELECT code, pair >> 32, pair & 4294967295, time, coalesce(private, false), private_if_new,
        a.title, b.text FROM posts {WORDS} ORDER BY code""",
    "taggings": "SELECT post, position, spelling, tag, machine FROM taggings ORDER BY post, position",
}
"""What the database is given, with the columns of `staging.COLUMNS`."""


class Workbench:
    def __init__(self, connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
        self.sql, self._folder = connection, folder
        self.sql.execute(_ROWS)
        self.rows = 0

    def add(self, batch: duckdb.DuckDBPyRelation) -> None:
        """Take cleaned rows, in the order of their files."""
        self.sql.register("cleaned", batch)
        first = self.rows
        numbered = f"(SELECT *, row_number() OVER () + {first - 1} AS seq FROM cleaned)"
        self.rows += self.sql.execute(
            f"""INSERT INTO rows SELECT "user", item, tag, machine, time, private, private_if_new,
                title IS NOT NULL, text IS NOT NULL, seq FROM {numbered}"""
        ).fetchall()[0][0]
        if self.count(f"rows WHERE seq >= {first} AND (has_title OR has_text)"):
            worded = "title IS NOT NULL OR text IS NOT NULL"
            self.sql.execute(f"INSERT INTO words SELECT seq, title, text FROM {numbered} WHERE {worded}")

    def group(self) -> None:
        """Call once, after the last rows."""
        self._fold_tags()
        self.sql.execute(_GROUP + _DROP_UNUSED_SPELLINGS)
        crowded = self.sql.execute(
            f"""SELECT i.name FROM posts p {_ITEM}
            WHERE p.code IN (SELECT post FROM taggings GROUP BY post HAVING count(*) > {limits.MAX_TAGS_PER_POST})
            UNION ALL SELECT name FROM entry_tags JOIN items ON code = item
            WHERE position = {limits.MAX_TAGS_PER_POST}"""
        ).fetchone()
        if crowded:
            raise too_many_tags(*crowded)

    def _fold_tags(self) -> None:
        for texts, firsts in self.columns("SELECT tag, min(seq) FROM rows WHERE tag NOT NULL GROUP BY tag"):
            named = {
                "text": np.array(texts, object),
                "seq": np.array(firsts),
                "name": np.array([*map(fold, texts)], object),
            }
            self.sql.register("folding", named)
            self.sql.execute("INSERT INTO folded SELECT * FROM folding")

    def count(self, table: str) -> int:
        return int(self.sql.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0])

    def columns(self, query: str) -> Iterator[list[list[Any]]]:
        """The query's result, a batch at a time. Booleans come as numbers."""
        self.sql.execute(f"CREATE OR REPLACE TEMP TABLE result AS {query}")
        widths = " + ".join(
            f'coalesce(avg(strlen("{name}")), 0)' if str(kind) == "VARCHAR" else "8"
            for name, kind in zip(self.sql.table("result").columns, self.sql.table("result").types, strict=True)
        )
        count, width = self.sql.execute(f"SELECT count(*), {widths} FROM result").fetchall()[0]
        step = min(_BATCH, int(_BATCH_BYTES / (width + 1)) + 1)
        for start in range(0, count, step):
            batch: Any = self.sql.execute(f"FROM result WHERE rowid >= {start} AND rowid < {start + step}").fetchnumpy()
            yield [(array.astype(np.int8) if array.dtype == bool else array).tolist() for array in batch.values()]
        self.sql.execute("DROP TABLE result")

    def as_csv(self, query: str) -> Iterator[tuple[bytes, float]]:
        """The query's result in pieces, each with about how many rows it holds."""
        path = self._folder / "result.csv"
        count = self.sql.execute(f"COPY ({query}) TO ? (FORMAT csv, HEADER false)", [str(path)]).fetchall()[0][0]
        with path.open("rb") as file:
            while piece := file.read(1 << 20):
                yield piece, count * len(piece) / path.stat().st_size
        path.unlink()

    def owners(self, most: int) -> list[str]:
        """Those with the most posts first."""
        query = f"""SELECT name FROM users JOIN (SELECT pair >> 32 AS code, count(*) AS posts FROM posts GROUP BY 1)
            USING (code) ORDER BY posts DESC, code LIMIT {most}"""
        return [name for (name,) in self.sql.execute(query).fetchall()]

    def has_other_user(self, user: str) -> bool:
        return bool(self.sql.execute("SELECT 1 FROM users WHERE name <> ?", [user]).fetchone())

    def post_writes(self) -> list[PostWrite]:
        """The posts of an import that has one user. What a file does not say is left as it is stored."""
        rows = self.sql.execute(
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
    with scratch_folder() as folder:
        try:
            with duckdb.connect(config={**_SETTINGS, "temp_directory": str(folder / "spill")}) as connection:
                connection.execute("SET enable_progress_bar = false")
                yield Workbench(connection, Path(folder))
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            reason = str(error).partition("\n")[0]
            raise Unavailable(f"There is no room to sort the import: {reason}. Nothing was imported.") from None
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # What DuckDB makes of Ctrl-C.
                raise KeyboardInterrupt from None
            raise
