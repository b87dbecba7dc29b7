"""Parquet tables."""

import duckdb

from tagwise.formats.columns import map_columns
from tagwise.formats.reading import Reading, shown
from tagwise.formats.rows import Batches, literal
from tagwise.formats.source import Source, check_unpacked

_BATCH_ROWS = 250_000


def read_parquet(source: Source, reading: Reading) -> Batches:
    reading.report.format, reading.report.unit = "Parquet", "row"
    try:
        yield from _batches(source, reading)
    except duckdb.OutOfMemoryException:
        raise reading.error("the Parquet file is damaged, or its row groups are too large to read.") from None
    except (duckdb.Error, UnicodeError) as error:
        raise reading.error(f"the Parquet file is damaged ({shown(str(error))}).") from None


def _batches(source: Source, reading: Reading) -> Batches:
    link = reading.scratch / "table.parquet"  # DuckDB would read `*` and `[` in the file's own name as a pattern.
    link.symlink_to(source.path.resolve())
    sql, path, packed = reading.sql, literal(str(link)), source.path.stat().st_size
    sizes = f"SELECT coalesce(sum(total_uncompressed_size + num_values), 0) FROM parquet_metadata({path})"
    check_unpacked(sql.execute(sizes).fetchall()[0][0], reading, packed)

    table = f"read_parquet({path}, binary_as_string = true, hive_partitioning = false)"
    described = sql.sql(f"FROM {table}")
    header, kinds = described.columns, [str(kind) for kind in described.types]
    fields = {field: _text(header[at], kinds[at], field, reading) for field, at in map_columns(header, reading).items()}
    # One long value may be repeated a million times, so the text is measured before it is copied.
    lengths = (
        f"list_sum([strlen(name) + 1 FOR name IN {text}])" if text.endswith("[]") else f"strlen({text})"
        for text in fields.values()
    )
    sums = ", ".join(f"coalesce(sum({length}), 0)" for length in lengths)
    count, *unpacked = sql.execute(f"SELECT count(*), {sums} FROM {table}").fetchall()[0]
    check_unpacked(sum(unpacked), reading, packed)

    columns = ", ".join(f'{text} AS "{field}"' for field, text in fields.items())
    for done in range(0, count, _BATCH_ROWS):
        sql.execute(
            f"""CREATE OR REPLACE TEMP TABLE part AS SELECT file_row_number + 1 AS line, {columns} FROM {table}
            WHERE file_row_number >= {done} AND file_row_number < {done + _BATCH_ROWS}"""
        )
        yield sql.table("part")
        reading.progress(min((done + _BATCH_ROWS) / count, 1))


def _text(name: str, kind: str, field: str, reading: Reading) -> str:
    column = '"' + name.replace('"', '""') + '"'
    listed = kind.endswith("]") and field in ("tags", "machine_tags")
    inner = kind.rpartition("[")[0] if listed else kind
    if inner.endswith("]") or inner.startswith(("STRUCT", "MAP", "UNION")):
        raise reading.error(f"the column {shown(name)} cannot be read as {field}: it is not text.")
    if kind in ("FLOAT", "DOUBLE"):  # pandas stores whole numbers so when some are missing.
        return f"coalesce(try_cast(if({column} = floor({column}), {column}, NULL) AS BIGINT)::TEXT, {column}::TEXT)"
    return f"{column}::TEXT[]" if listed else f"{column}::TEXT"
