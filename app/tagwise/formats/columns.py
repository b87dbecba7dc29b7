"""Which column of a table holds which field."""

import re
from collections.abc import Sequence, Set
from functools import partial

from tagwise import limits
from tagwise.errors import Invalid
from tagwise.formats.options import FIELDS
from tagwise.formats.reading import Reading, shown

_ADDRESSES = "url href link uri address contenturl bookmarkurl pageurl itemurl"

# Each field's usual names, likeliest first, without case, spaces or punctuation.
_NAMES = {
    "user": "user userid username uid owner ownerid owneruserid login memberid accountid",
    "item": f"item {_ADDRESSES} itemid resource resourceid movieid artistid bookid articleid documentid docid "
    "productid bookmarkid topicid postid questionid contentid objectid",
    "tags": "tags taglist tagnames labels keywords documenttags manualtags",
    "tag": "tag tagname tagvalue label keyword",
    "machine_tags": "machinetags automatictags",
    "time": "timestamp time createdat created timeadded dateadded adddate addedat added taggedat savedat saveddate "
    "postedat "
    "datecreated createddate creationdate createdon createdtime createtime date datetime ts",
    "private": "private isprivate privacy visibility",
    "public": "public ispublic shared isshared",
    "title": "title name",
    "text": "text description extended excerpt summary body content abstractnote",
    "note": "note notes",
    "folder": "folder collection",
}
_KNOWN = frozenset(" ".join(_NAMES.values()).split()) | {"id"}

HEADER_SEARCH_ROWS = 50


def no_header(reading: Reading) -> Invalid:
    return reading.error(
        "no header row names the columns. Expected names such as user,item,tag,timestamp or url,tags or "
        f"item,title,text; map others with {reading.options.named('column', 'FIELD=NAME')}."
    )


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def find_header(rows: Sequence[Sequence[str]], reading: Reading) -> int | None:
    """The first row with the most column names. A title above it may hold one or two by chance."""
    known = _KNOWN | {plain(name) for name in reading.options.columns.values() if name}
    counts = [len(known.intersection(map(plain, row))) for row in rows]
    complete = (at for at, row in enumerate(rows) if counts[at] >= 2 and _find("item", row, reading) is not None)
    return next(complete, counts.index(max(counts)) if any(counts) else None)


def map_columns(header: Sequence[str], reading: Reading) -> dict[str, int]:
    """The position of each field that the table has. Also settles whether it is a catalogue."""
    if len(header) > limits.MAX_COLUMNS:
        raise reading.error(f"the table has more than {limits.MAX_COLUMNS} columns.")
    names = [plain(name) for name in header]
    listing = ", ".join(shown(name) for name in header[:30] if name.strip()) or "none"
    columns = {field: at for field in FIELDS if (at := _find(field, header, reading)) is not None}
    column = partial(reading.options.named, "column")
    for field, name in reading.options.columns.items():
        if name and field not in columns:
            raise reading.error(f"{column()} names {shown(name)}, but the columns are {listing}.")
    # A person's notes and folders have ids and titles too, and must not be taken for a catalogue.
    if "item" not in columns and "id" in names and "title" in columns:
        owned = reading.personal or (reading.options.user and not reading.options.catalogue)
        if not owned or columns.keys() - {"title", "text"}:
            columns["item"] = names.index("id")
    if "item" not in columns:
        raise reading.error(
            f"no column holds the item or URL: they are {listing}. Say which with {column('item=NAME')}."
        )
    for at in columns.values():
        if names[at] and names.count(names[at]) > 1:
            raise reading.error(f"two columns are called {shown(header[at])}. Rename or remove one.")

    bookmarks = names[columns["item"]] in _ADDRESSES.split()
    reading.catalogue = _is_catalogue(columns.keys(), names[columns["item"]], reading)
    said = columns.keys() | reading.options.columns.keys()
    if not (reading.catalogue or bookmarks or said & {"tag", "tags"}):
        raise reading.error(
            f"no column holds tags: they are {listing}. Say which with {column('tag=NAME')} (one a row) or "
            f"{column('tags=NAME')} (a list), or that there is none with {column('tags=')}."
        )
    if unused := [shown(name) for at, name in enumerate(header) if name.strip() and at not in columns.values()]:
        reading.note(f"Columns not used: {', '.join(unused[:30])}.")
    return columns


def _is_catalogue(fields: Set[str], item_column: str, reading: Reading) -> bool:
    """Everyone sees the catalogue, so a table that could be somebody's bookmarks goes there only when asked."""
    options = reading.options
    if options.catalogue and "user" not in fields:
        if reading.personal or fields & {"private", "public"}:
            raise reading.error("this is a personal export or marks rows as private, so it cannot be a catalogue.")
        return True
    if reading.personal or item_column in _ADDRESSES.split():
        return False
    if item_column == "item" and "title" in fields and options.user is None and options.private is None:
        return fields <= {"item", "title", "text", "tags", "time"}
    return {"item"} < fields <= {"item", "title", "text"}


def _find(field: str, header: Sequence[str], reading: Reading) -> int | None:
    mapped = reading.options.columns
    if field in mapped:
        wanted = mapped[field].strip().casefold()
        return next((at for at, name in enumerate(header) if wanted and name.strip().casefold() == wanted), None)
    if field == "user" and reading.personal:
        return None
    names, taken = [plain(name) for name in header], {plain(name) for name in mapped.values()}
    return next((names.index(name) for name in _NAMES[field].split() if name in names and name not in taken), None)
