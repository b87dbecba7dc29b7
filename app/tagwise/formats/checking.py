"""Leaves out the rows that cannot be stored, and says why. SQL finds the few suspects, and `records` judges them."""

from collections.abc import Mapping
from typing import Any

from tagwise import limits, records
from tagwise.errors import Invalid
from tagwise.formats.cells import Cells
from tagwise.formats.reading import Reading, shown
from tagwise.formats.rows import among
from tagwise.formats.tools.tool import NO, YES

_HIDDEN, _SHOWN = ("private", "unlisted", "hidden"), ("public", "shared")
PRIVACY_FIELDS = ("private", "public")


def marked_private(field: str) -> str:
    """By the `private` or the `public` cell. Null where that does not say."""
    hidden, visible = (YES, NO) if field == "private" else (NO, YES)
    word = f'lower(trim("{field}"))'
    return f"CASE WHEN {word} {among(hidden + _HIDDEN)} THEN true WHEN {word} {among(visible + _SHOWN)} THEN false END"


def _suspect(name: str, limit: int) -> str:
    return f"(strlen({name}) > {limit} OR {name} IN ('', '.', '..') OR contains({name}, chr(0)))"


def reject_faulty(cells: Cells, user: str, tags: str, single: bool, bad_time: str, reading: Reading) -> None:
    """The arguments are SQL. `tags` gives a row's list of tags, or with `single` its one tag."""
    said = {"time": f"CASE WHEN {bad_time} THEN time END"} if "time" in cells.fields else {}
    for field in PRIVACY_FIELDS:
        if field in cells.fields:
            said[field] = f"""CASE WHEN trim("{field}") <> '' AND {marked_private(field)} IS NULL THEN "{field}" END"""
    long_tag = _suspect(tags if single else "name", limits.MAX_TAG_LENGTH)
    bad_list = f"len({tags}) > {limits.MAX_TAGS_PER_POST} OR len([name FOR name IN {tags} IF {long_tag}]) > 0"
    suspects = (
        _suspect(user, limits.MAX_USER_LENGTH),
        _suspect("item", limits.MAX_ITEM_LENGTH),
        long_tag if single else bad_list,
        *(f"{value} IS NOT NULL" for value in said.values()),
    )
    columns = ", ".join(("rowid", "line", user, "item", f"[{tags}]" if single else tags, *said.values()))
    faulty = []
    for id, line, name, item, listed, *unread in cells.rows(
        f"SELECT {columns} FROM cells WHERE {' OR '.join(suspects)}"
    ):
        if reason := _fault(name, item, listed, dict(zip(said, unread, strict=True))):
            reading.reject(line, reason)
            faulty.append(id)
    cells.drop(faulty)


def _fault(user: str | None, item: str, tags: list[str | None], unread: Mapping[str, Any]) -> str | None:
    try:
        if user is not None:
            records.check_user(user)
        records.check_item(item)
        for tag in tags:
            records.check_text(tag or "", "a tag", limits.MAX_TAG_LENGTH)
    except Invalid as error:
        return f"{error.field} {error.message}"
    if unread.get("time"):
        return f"the time {shown(unread['time'])} is not a date that can be read, such as 2024-01-31"
    for field in PRIVACY_FIELDS:
        if unread.get(field):
            return f"{field} is {shown(unread[field])}, not true or false"
    return f"the row has more than {limits.MAX_TAGS_PER_POST:,} tags" if len(tags) > limits.MAX_TAGS_PER_POST else None
