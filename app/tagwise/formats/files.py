"""Reads a file of any known format."""

from collections.abc import Callable
from pathlib import Path

from duckdb import DuckDBPyConnection

from tagwise.formats.cleaning import clean
from tagwise.formats.options import ImportOptions
from tagwise.formats.reading import Reading
from tagwise.formats.recognition import reader_for
from tagwise.formats.report import FileReport
from tagwise.formats.rows import Batches
from tagwise.formats.source import open_source
from tagwise.scratch import scratch_folder


def read_file(
    path: Path,
    options: ImportOptions,
    report: FileReport,
    sql: DuckDBPyConnection,
    default_private: bool = False,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Batches:
    """The file's rows, as `cleaning.clean` describes them. The report is complete once the last has been taken."""
    sql.execute("SET TimeZone = 'UTC'; SET pandas_analyze_sample = 0")  # An array of objects holds text.
    with scratch_folder() as scratch:
        reading = Reading(path, options, scratch, report, sql, progress)
        try:
            source = open_source(path, reading)
            for batch in reader_for(source, reading)(source, reading):
                yield clean(batch, reading, default_private)
        except OSError as error:
            raise reading.error(f"{error.strerror or error}.") from None
    report.rejections.sort()
    if report.rows_read and report.rows_rejected == report.rows_read:
        first = report.rejections[0]
        raise reading.error(f"{first.reason}. No other row could be read either.", first.line)
    if not report.rows_read and not reading.companion:
        reading.note("The file holds no rows.")
