"""Parquet tables."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from tagwise.formats.columns import map_columns
from tagwise.formats.reading import Reading, shown
from tagwise.formats.rows import BATCH_ROWS, Batches
from tagwise.formats.source import Source, check_unpacked


def read_parquet(source: Source, reading: Reading) -> Batches:
    reading.report.format, reading.report.unit = "Parquet", "row"
    try:
        yield from _batches(source, reading)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise reading.error(f"the Parquet file is damaged ({shown(str(error))}).") from None


def _batches(source: Source, reading: Reading) -> Batches:
    metadata = pyarrow.parquet.read_metadata(source.path)
    packed = source.path.stat().st_size
    groups = (metadata.row_group(at) for at in range(metadata.num_row_groups))
    check_unpacked(sum(group.total_byte_size for group in groups) + metadata.num_rows, reading, packed)
    # Text is read as dictionaries, so that one long value repeated a million times is measured before it is copied.
    leaves = [metadata.schema.column(at).path for at in range(metadata.num_columns)]
    with pyarrow.parquet.ParquetFile(source.path, read_dictionary=leaves) as file:
        header = file.schema_arrow.names
        names = {field: header[at] for field, at in map_columns(header, reading).items()}
        done = unpacked = 0
        for batch in file.iter_batches(BATCH_ROWS, columns=sorted(set(names.values()))):
            unpacked += sum(map(_unpacked_size, batch.columns))
            check_unpacked(unpacked, reading, packed)
            fields = {field: _text(batch[name], field, name, reading) for field, name in names.items()}
            yield pa.table({"line": np.arange(done, done + len(batch)) + 1, **fields})
            done += len(batch)
            reading.progress(done / max(metadata.num_rows, 1))


def _is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind))


def _unpacked_size(column: pa.Array) -> int:
    if _is_list(column.type):
        return _unpacked_size(column.flatten())
    if pa.types.is_dictionary(column.type):
        return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    return len(column)


def _text(column: pa.Array, field: str, name: str, reading: Reading) -> pa.Array:
    kind = pa.list_(pa.string()) if _is_list(column.type) and field in ("tags", "machine_tags") else pa.string()
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us"), safe=False)  # Arrow's times are UTC whatever zone they are shown in.
    elif pa.types.is_floating(column.type) and pc.all(pc.equal(pc.floor(column), column)).as_py():
        column = column.cast(pa.int64(), safe=False)  # pandas stores whole numbers so when some are missing.
    try:
        text = column.cast(kind)
        text.validate(full=True)
    except pa.ArrowException:
        raise reading.error(f"the column {shown(name)} cannot be read as {field}: it is not text.") from None
    return text
