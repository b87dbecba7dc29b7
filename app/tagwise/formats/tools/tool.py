"""What is known of one tool's records, in its exports and in its API alike."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from tagwise import limits
from tagwise.records import UNDATED, PostWrite

Record = Mapping[str, Any]


@dataclass(frozen=True)
class Bookmark:
    item: str | None
    tags: Sequence[str] = ()
    machine_tags: Sequence[str] = ()
    time: str | None = None
    """As the tool writes it."""
    private: bool | None = None
    """None where the tool does not say."""
    title: str | None = None
    text: str | None = None
    folder: Sequence[str] = ()
    """The folders that it lies in, outermost first."""
    owner: str | None = None

    def post_write(self) -> PostWrite:
        """For a record of an API, whose time is ISO 8601. Raises ValueError."""
        moment = datetime.fromisoformat(self.time) if self.time else None
        return PostWrite(
            item=self.item or "",
            tags=self.tags,
            time=moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment else UNDATED,
            title=(self.title or "").replace("\0", "").strip()[: limits.MAX_TITLE_LENGTH],
            text=(self.text or "").replace("\0", "").strip()[: limits.MAX_TEXT_LENGTH],
            private=self.private is not False,
            machine_tags=self.machine_tags,
        )


@dataclass(frozen=True)
class Tool:
    name: str
    wrote: Callable[[Set[str]], bool]
    """Whether records with these keys are the tool's. A nested key is named as `content.url`."""
    bookmark: Callable[[Record], Bookmark]
    """Raises ValueError for a malformed record."""
    unpack: Callable[[Record], Iterable[Record] | None] = lambda document: None
    """The records, if a JSON document is the tool's and nests them in folders."""
    hides_dotted_tags: bool = False
    note: Callable[[Set[str]], str | None] = lambda keys: None


def value_at(record: Record, path: str) -> Any:
    value: Any = record
    for key in path.split("."):
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def text_at(record: Record, *paths: str) -> str | None:
    """The first of these values that is not empty."""
    return next(filter(None, (as_text(value_at(record, path), path) for path in paths)), None)


def as_text(value: Any, name: str) -> str | None:
    if isinstance(value, list | dict):
        raise ValueError(f"{name} is a list or an object where text is expected")
    if isinstance(value, bool):
        return "true" if value else "false"
    return None if value is None else str(value).encode().decode()  # A lone surrogate fails here.


def flag_at(record: Record, path: str) -> bool | None:
    word = (text_at(record, path) or "").strip().lower()
    if word and word not in YES + NO:
        raise ValueError(f"{path} is {word[:60]!r}, not true or false")
    return word in YES if word else None


YES = ("1", "1.0", "true", "t", "yes", "y", "on", "x")
NO = ("0", "0.0", "false", "f", "no", "n", "off")


def tag_names(tags: Any, separator: str | None = ",") -> list[str]:
    """From one text, or a list of texts or of objects. A separator of None is white space."""
    if not isinstance(tags, list):
        tags = (as_text(tags, "tags") or "").split(separator)
    return [name for tag in tags if (name := (as_text(_name(tag), "a tag") or "").strip())]


def _name(tag: Any) -> Any:
    return next((tag[key] for key in ("name", "tag", "label") if key in tag), tag) if isinstance(tag, dict) else tag


def split_by(tags: Any, by_machine: Callable[[Record], bool]) -> tuple[list[str], list[str]]:
    """The names of a person's tags, and of a machine's."""
    if not isinstance(tags, list):
        return tag_names(tags), []
    marked = [(tag, isinstance(tag, dict) and by_machine(tag)) for tag in tags]
    return tag_names([tag for tag, mark in marked if not mark]), tag_names([tag for tag, mark in marked if mark])


def objects_at(record: Record, path: str) -> list[Record]:
    values = value_at(record, path)
    return [value for value in values if isinstance(value, dict)] if isinstance(values, list) else []


def paragraphs(*texts: str | None) -> str | None:
    return "\n\n".join(filter(None, texts)) or None


def made_up_id(tool: str, *content: str | None) -> str:
    """For a note or a picture, which has no address. It comes from the content, so that a second import finds it."""
    return f"{tool}:{hashlib.sha256(ascii(content).encode()).hexdigest()[:16]}"
