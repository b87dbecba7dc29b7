"""One file on its way in, and what its reader has learned about it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from duckdb import DuckDBPyConnection

from tagwise import limits
from tagwise.errors import Invalid
from tagwise.formats.options import DateStyle, ImportOptions
from tagwise.formats.report import FileReport, Rejection


@dataclass
class Reading:
    path: Path
    options: ImportOptions
    scratch: Path
    """An empty folder for unpacked and decoded copies."""
    report: FileReport
    sql: DuckDBPyConnection
    progress: Callable[[float], None] = field(default=lambda fraction: None)

    catalogue: bool = False
    """The file lists items, not posts."""
    companion: bool = False
    """The file is read as a part of another."""
    personal: bool = False
    """A known tool wrote the file for one person, so that it is no catalogue and no column of it names users."""
    hides_dotted_tags: bool = False
    """Only its owner may see a tag that begins with a dot."""
    exact: bool = False
    """A program wrote the values, so that space around them is meant."""
    tag_separator: str | None = None
    dates: DateStyle | None = None

    def error(self, message: str, line: int | None = None) -> Invalid:
        place = "" if line is None else f", {self.report.unit} {line}"
        return Invalid(f"{self.report.name}{place}: {message}")

    def reject(self, line: int, reason: str) -> None:
        """Leave out a row that has been counted as read."""
        if self.options.strict:
            raise self.error(f"{reason}. Nothing was imported.", line)
        if self.options.replace:
            replace = self.options.named("replace", True)
            raise self.error(f"{reason}. Nothing was imported, because {replace} would delete this row's post.", line)
        self.report.rows_rejected += 1
        if len(self.report.rejections) < limits.MAX_LISTED_REJECTIONS:
            self.report.rejections.append(Rejection(line, reason))

    def unreadable(self, line: int, reason: str) -> None:
        """Leave out a row that the reader cannot hand on."""
        self.report.rows_read += 1
        self.reject(line, reason)

    def note(self, note: str) -> None:
        if note not in self.report.notes:
            self.report.notes.append(note)


def shown(value: str) -> str:
    """A value from a file, short and harmless enough to print."""
    return repr(value if len(value) <= 60 else value[:60] + "…")
