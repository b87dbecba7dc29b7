"""What a user may say about the files they import."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from tagwise.errors import Invalid
from tagwise.records import check_text, check_user

FIELDS = ("user", "item", "tags", "tag", "machine_tags", "time", "private", "public", "title", "text", "note", "folder")


class DateStyle(StrEnum):
    """How to read dates that can be read in two ways."""

    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    UNIX_SECONDS = "unix-seconds"
    UNIX_MILLISECONDS = "unix-milliseconds"
    SPREADSHEET_DAYS = "spreadsheet-days"


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    HTML = "html"


@dataclass(frozen=True)
class ImportOptions:
    user: str | None = None
    """Owns a file that names no users."""
    private: bool | None = None
    """True makes every post private. False makes public the new posts that their file does not mark private."""
    replace: bool = False
    dry_run: bool = False
    strict: bool = False
    """Import nothing if any row is rejected."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The column that holds each field, where its name is not a usual one. An empty name means that none does."""
    tag_separator: str | None = None
    folders_as_tags: bool = False
    dates: DateStyle | None = None
    encoding: str | None = None
    sheet: str | None = None
    quotes: bool = True
    """Whether quotation marks enclose the cells of a text table."""
    catalogue: bool = False
    """The tables that name no users list items for the catalogue."""
    over_http: bool = False
    """Messages name the options as query parameters, and not as flags."""

    def __post_init__(self) -> None:
        if self.user is not None:
            check_user(self.user, self.named("user"))
        elif self.replace:
            raise Invalid(f"{self.named('replace', True)} needs {self.named('user')}, to say whose posts to replace.")
        for name in self.columns:
            if name not in FIELDS:
                raise Invalid(f"{name[:60]!r} is not one of the fields {', '.join(FIELDS)}.", self.named("column"))
        for text in (self.tag_separator, self.encoding, self.sheet, *self.columns.values()):
            check_text(text or "", "An option", 200)

    def named(self, option: str, value: str | bool | None = None) -> str:
        """An option as the user would give it, for a message."""
        if self.over_http:
            return (
                f"`{option}`" if value is None else f"`{option}={str(value).lower() if type(value) is bool else value}`"
            )
        if value is False:
            return "--public" if option == "private" else f"--no-{option}"
        return f"--{option.replace('_', '-')}" + (f" {value}" if isinstance(value, str) else "")


def parse_columns(pairs: Iterable[str]) -> dict[str, str]:
    """`ImportOptions.columns` from texts such as `item=address`."""
    columns = {}
    for pair in pairs:
        name, equals, column = pair.partition("=")
        if not equals:
            raise Invalid("write it as FIELD=NAME, such as item=address.", "column")
        name = name.strip().lower()
        columns["time" if name == "timestamp" else name] = column
    return columns
