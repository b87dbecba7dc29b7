"""The least that PostgreSQL can do with the files: COPY them as they are, and index them."""

import csv
import time

import psycopg
from psycopg import sql

from benchmarks.databases import Site

INDEXES = {"taggings": '("user", item, tag)', "items": "(item)"}


def bare_copy(site: Site) -> dict[str, float]:
    url = site.postgres.recreate("bare_copy")
    start = time.perf_counter()
    with psycopg.connect(url) as connection:
        for path in site.data.files:
            with open(path, "rb") as file:
                header = next(csv.reader([file.readline().decode()]))
                columns = sql.SQL(", ").join(sql.SQL("{} text").format(sql.Identifier(name)) for name in header)
                connection.execute(sql.SQL("CREATE TABLE {} ({})").format(sql.Identifier(path.stem), columns))
                with connection.cursor().copy(f"COPY {path.stem} FROM STDIN (FORMAT csv)") as copy:
                    while block := file.read(1 << 20):
                        copy.write(block)
            connection.execute(f"CREATE INDEX ON {path.stem} {INDEXES[path.stem]}")
    seconds = time.perf_counter() - start
    site.postgres.drop("bare_copy")
    return {"seconds": seconds}
