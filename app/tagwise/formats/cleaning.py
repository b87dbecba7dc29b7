"""From a reader's rows to rows that can be stored. All work is on whole columns."""

from functools import partial, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tagwise import limits, records
from tagwise.formats.checking import Array, Checks, flags
from tagwise.formats.reading import Reading
from tagwise.formats.tag_lists import split_tags

Columns = dict[str, pa.Array]

_MARKER_TAGS = pa.array(["", "linkding:bookmarks.archived", "linkding:archived"])
_MARKER_TEXT = r"\[/?linkding-notes\]"


def clean(batch: pa.Table, reading: Reading, default_private: bool) -> pa.Table:
    """One row a tagging, and one with a null `tag` for a post with none or an entry of the catalogue.

    The columns are user (null in the catalogue), item, tag, machine, time (microseconds), private (null where the
    file does not say), private_if_new, title and text.
    """
    columns = _filled_rows(batch, reading)
    lines = columns["line"].to_numpy()
    reading.report.rows_read += len(lines)
    checks = Checks(lines, reading)
    nothing = pa.nulls(len(lines), pa.string())

    user = nothing if reading.catalogue else _users(columns, reading)
    checks.names(user, limits.MAX_USER_LENGTH, records.check_user)
    item = columns["item"].fill_null("")
    checks.names(item, limits.MAX_ITEM_LENGTH, records.check_item)
    for name, ids in (("user", user), ("item", item)):
        if len(ids) and pc.all(pc.ends_with(ids, ".0")).as_py():
            reading.note(f"Every {name} ends in .0, as if a program took the ids for decimals. They were kept so.")
    time = checks.times(columns["time"]) if "time" in columns else nothing.cast(pa.int64())
    private = _privacy(columns, checks, reading)
    rows, tags, machine = _taggings(columns, checks, reading)
    kept = checks.passed()[rows]
    rows, tags, machine = rows[kept], tags.filter(kept), machine[kept]

    if reading.options.private is not None:
        default_private = reading.options.private
    elif "user" not in columns and not reading.catalogue:
        default_private = True
        if private.null_count:
            reading.note("This is a personal export, so new posts that it does not mark are private. See --public.")
    # Words go with a row's first tag only, so that a long text is not copied for each.
    first = pa.array(rows, mask=np.diff(rows, prepend=-1) == 0)
    return pa.table(
        {
            "user": user.take(rows),
            "item": item.take(rows),
            "tag": tags,
            "machine": machine,
            "time": time.take(rows),
            "private": private.take(rows),
            "private_if_new": private.fill_null(default_private).take(rows),
            "title": _words(columns.get("title", nothing), limits.MAX_TITLE_LENGTH, reading).take(first),
            "text": _words(_text(columns, nothing, reading), limits.MAX_TEXT_LENGTH, reading).take(first),
        }
    )


def _filled_rows(batch: pa.Table, reading: Reading) -> Columns:
    columns = {name: batch[name].combine_chunks() for name in batch.column_names}
    filled = np.zeros(len(batch), np.bool_)
    for name, values in columns.items():
        if pa.types.is_string(values.type):
            columns[name] = values if reading.exact else pc.utf8_trim_whitespace(values)
            filled |= flags(pc.not_equal(columns[name], ""))
        elif pa.types.is_list(values.type):
            filled |= flags(pc.greater(pc.list_value_length(values), 0))
    return columns if filled.all() else {name: values.filter(filled) for name, values in columns.items()}


def _users(columns: Columns, reading: Reading) -> pa.Array:
    given = reading.options.user
    if "user" in columns:
        if given and not reading.options.replace:
            reading.note("The file names its users, so --user does not apply to it.")
        return columns["user"].fill_null("")
    if given:
        return pa.repeat(given, len(columns["line"]))
    if "owner" in columns and not columns["owner"].null_count:
        return columns["owner"]
    raise reading.error("the file names no users. Say whose it is with --user ID, or give --column user=NAME.")


def _privacy(columns: Columns, checks: Checks, reading: Reading) -> pa.Array:
    count = len(columns["line"])
    said = [checks.privacy(columns[field], field) for field in ("private", "public") if field in columns]
    if reading.options.private:
        return pa.repeat(True, count)
    if len(said) == 2:
        return pc.coalesce(pc.or_(*said), *said)
    return said[0] if said else pa.nulls(count, pa.bool_())


def _taggings(columns: Columns, checks: Checks, reading: Reading) -> tuple[Array, pa.Array, Array]:
    """The row, the tag and the machine flag of each tagging, in order. A row with no tags appears once, with null."""
    count = len(columns["line"])
    parts = [(np.zeros(0, np.int64), pa.array([], pa.string()), np.zeros(0, np.bool_))]
    for field in ("tag", "tags", "folder", "machine_tags"):
        if field in columns and (field != "folder" or reading.options.folders_as_tags):
            rows, tags = _listed(field, columns[field], reading)
            tags = pc.utf8_trim_whitespace(tags)
            real = flags(pc.is_valid(tags)) & ~flags(pc.is_in(tags, _MARKER_TAGS))
            parts.append((rows[real], tags.filter(real), np.full(real.sum(), field == "machine_tags")))
    counts = reduce(np.add, (np.bincount(part[0], minlength=count) for part in parts))
    for row in np.flatnonzero(counts > limits.MAX_TAGS_PER_POST).tolist():
        checks.fail(row, f"the row has more than {limits.MAX_TAGS_PER_POST:,} tags")
    untagged = np.flatnonzero(counts == 0)
    parts.append((untagged, pa.nulls(len(untagged), pa.string()), np.zeros(len(untagged), np.bool_)))

    rows, tags = np.concatenate([part[0] for part in parts]), pa.concat_arrays([part[1] for part in parts])
    check = partial(records.check_text, field="a tag", limit=limits.MAX_TAG_LENGTH)
    checks.names(tags, limits.MAX_TAG_LENGTH, check, rows)
    order = np.argsort(rows, kind="stable")
    return rows[order], tags.take(order), np.concatenate([part[2] for part in parts])[order]


def _listed(field: str, cells: pa.Array, reading: Reading) -> tuple[Array, pa.Array]:
    if field == "tag" and not reading.options.tag_separator:
        return np.arange(len(cells)), cells
    if field == "folder" and pa.types.is_string(cells.type):
        # Raindrop's name for no folder.
        lists = pc.split_pattern(pc.if_else(pc.equal(cells, "Unsorted"), "", cells), "/")
    else:
        lists = split_tags(cells, reading)
    return pc.list_parent_indices(lists).to_numpy(), pc.list_flatten(lists)


def _text(columns: Columns, nothing: pa.Array, reading: Reading) -> pa.Array:
    text = columns.get("text", nothing)
    if reading.exact:
        return text
    if "note" in columns:
        text = pc.binary_join_element_wise(text.fill_null(""), columns["note"].fill_null(""), "\n\n")
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(text, _MARKER_TEXT, "\n\n"))


def _words(words: pa.Array, limit: int, reading: Reading) -> pa.Array:
    """A title or text that can be stored. Its flaws are no reason to lose the post."""
    if words.null_count == len(words):
        return words
    words = pc.replace_substring(words, "\0", "")
    if pc.any(pc.greater(pc.utf8_length(words), limit)).as_py():
        reading.note(f"Some titles or texts were cut to {limit:,} characters.")
        words = pc.utf8_slice_codeunits(words, 0, limit)
    return pc.if_else(pc.equal(words, ""), pa.scalar(None, pa.string()), words)
