"""What an import tells its user."""

from dataclasses import dataclass, field


@dataclass(frozen=True, order=True)
class Rejection:
    line: int
    reason: str


@dataclass
class FileReport:
    name: str
    format: str = ""
    encoding: str | None = None
    unit: str = "line"
    """What a rejection's number counts: a file without lines has rows or records."""
    rows_read: int = 0
    rows_rejected: int = 0
    rejections: list[Rejection] = field(default_factory=list)
    """The first few of the rejected rows."""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ImportSummary:
    files: list[FileReport]
    dry_run: bool
    posts_added: int
    posts_updated: int
    posts_unchanged: int
    posts_removed: int
    items_added: int
    """Entries that are new to the catalogue."""
    items_updated: int
    posts_public: int
    """Of the files' posts, as they stand after the import."""
    posts_private: int
    owners: list[str]
    """The first few of the users whose posts they are, those with the most first."""
    owner_count: int
