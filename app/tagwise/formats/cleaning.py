"""From a reader's rows to rows that can be stored. The work is DuckDB's: each function here gives a piece of SQL."""

from tagwise import limits
from tagwise.formats import times
from tagwise.formats.cells import Cells, trimmed
from tagwise.formats.checking import PRIVACY_FIELDS, marked_private, reject_faulty
from tagwise.formats.reading import Reading
from tagwise.formats.rows import Batch, among, literal
from tagwise.formats.tag_lists import split_tags

_MARKER_TAGS = among(["", "linkding:bookmarks.archived", "linkding:archived"])
_MARKER_TEXT = r"'\[/?linkding-notes\]'"
_NO_TEXT, _NO_TAGS = "NULL::TEXT", "[]::TEXT[]"


def clean(batch: Batch, reading: Reading, default_private: bool) -> Batch:
    """One row a tagging, and one with a null `tag` for a post or an entry of the catalogue that has none.

    The columns are user (null in the catalogue), item, tag, machine, time (microseconds), private (null where the
    file does not say), private_if_new, title and text. The rows last until the next batch is cleaned.
    """
    dated = "time" in batch.columns
    cells = Cells(batch, reading, times.DERIVED if dated else "NULL")
    reading.report.rows_read += cells.count
    user = _NO_TEXT if reading.catalogue else _user(cells, reading)
    for name, ids in (("user", user), ("item", "item")):
        if cells.count and ids != _NO_TEXT and not cells.any(f"NOT ends_with({ids}, '.0')"):
            reading.note(f"Every {name} ends in .0, as if a program took the ids for decimals. They were kept so.")
    time, bad_time = times.read_times(cells, reading) if dated else ("NULL::BIGINT", "false")

    typed = _tags(cells, ("tag", "tags", "folder") if reading.options.folders_as_tags else ("tag", "tags"), reading)
    tags = f"({typed} || {_tags(cells, ('machine_tags',), reading)})"
    # One tag a row is how the largest files come, and it needs no lists.
    single = cells.fields & {"tag", "tags", "folder", "machine_tags"} == {"tag"} and not reading.options.tag_separator
    tag = trimmed("tag") if reading.exact else "tag"
    tag = f"CASE WHEN {tag} NOT {_MARKER_TAGS} THEN {tag} END"
    reject_faulty(cells, user, tag if single else tags, single, bad_time, reading)

    private = _privacy(cells, tags, reading)
    posts = f"""{user} AS "user", item, {time} AS time, {private} AS private,
        coalesce({private}, {_private_by_default(cells, private, default_private, reading)}) AS private_if_new,
        {_words(cells, "title" if "title" in cells.fields else None, limits.MAX_TITLE_LENGTH, reading)} AS title,
        {_words(cells, _text(cells, reading), limits.MAX_TEXT_LENGTH, reading)} AS text"""
    if single:
        return reading.sql.sql(f"SELECT {posts}, {tag} AS tag, false AS machine FROM cells")
    # Words go with a row's first tag only, so that a long text is not copied for each.
    return reading.sql.sql(
        f"""SELECT "user", item, time, private, private_if_new, if(nth = 1, title, NULL) AS title,
            if(nth = 1, text, NULL) AS text, tag, nth > typed AND tag IS NOT NULL AS machine
        FROM (SELECT *, unnest(listed) AS tag, unnest(range(1, greatest(len(listed), 1) + 1)) AS nth
            FROM (SELECT {posts}, {tags} AS listed, len({typed}) AS typed FROM cells))"""
    )


def _user(cells: Cells, reading: Reading) -> str:
    options = reading.options
    if "user" in cells.fields:
        if options.user and not options.replace:
            reading.note(f"The file names its users, so {options.named('user')} does not apply to it.")
        return '"user"'
    if options.user:
        return literal(options.user)
    if "owner" in cells.fields and not cells.any("owner = ''"):
        return "owner"
    raise reading.error(
        f"the file names no users. Say whose it is with {options.named('user', 'ID')}, "
        f"or name their column with {options.named('column', 'user=NAME')}."
    )


def _tags(cells: Cells, fields: tuple[str, ...], reading: Reading) -> str:
    lists = [_listed(cells, field, reading) for field in fields if field in cells.fields]
    names = f"[{trimmed('name')} FOR name IN {' || '.join(lists)}]"
    return f"[name FOR name IN {names} IF name NOT {_MARKER_TAGS}]" if lists else _NO_TAGS


def _listed(cells: Cells, field: str, reading: Reading) -> str:
    if field in cells.lists:
        return field
    if field == "tag" and not reading.options.tag_separator:
        return "[tag]"
    if field == "folder":
        return "string_split(if(folder = 'Unsorted', '', folder), '/')"  # Raindrop's name for no folder.
    return split_tags(cells, field, reading)


def _privacy(cells: Cells, tags: str, reading: Reading) -> str:
    if reading.options.private:
        return "true"
    said = [marked_private(field) for field in PRIVACY_FIELDS if field in cells.fields]
    private = f"coalesce({' OR '.join(said)}, {', '.join(said)})" if said else "NULL::BOOL"
    dotted = f"len([name FOR name IN {tags} IF starts_with(name, '.')]) > 0"
    if reading.hides_dotted_tags and cells.any(dotted):
        reading.note("A tag that begins with a dot is private in this format, so posts that have one are private.")
        return f"if({dotted}, true, {private})"
    return private


def _private_by_default(cells: Cells, private: str, default: bool, reading: Reading) -> bool:
    if reading.options.private is not None:
        return reading.options.private
    if "user" in cells.fields or reading.catalogue:
        return default
    if cells.any(f"{private} IS NULL"):
        public = reading.options.named("private", False)
        reading.note(f"This is a personal export, so new posts that it does not mark are private. See {public}.")
    return True


def _text(cells: Cells, reading: Reading) -> str | None:
    parts = [field for field in ("text", "note") if field in cells.fields]
    if reading.exact or not parts:
        return "text" if "text" in parts else None
    return trimmed(f"regexp_replace(concat_ws('\n\n', {', '.join(parts)}), {_MARKER_TEXT}, '\n\n', 'g')")


def _words(cells: Cells, words: str | None, limit: int, reading: Reading) -> str:
    """A title or text that can be stored. Its flaws are no reason to lose the post."""
    if words is None:
        return _NO_TEXT
    words = f"replace({words}, chr(0), '')"
    if cells.any(f"length({words}) > {limit}"):
        reading.note(f"Some titles or texts were cut to {limit:,} characters.")
        words = f"left({words}, {limit})"
    return f"nullif({words}, '')"
