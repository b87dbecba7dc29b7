"""Keeps a spreadsheet from running exported text as a formula, in a way that an import undoes."""

import re

import pyarrow as pa
import pyarrow.compute as pc

POST_HEADER = ["user", "item", "tag", "timestamp", "private", "title", "text"]
CATALOGUE_HEADER = ["item", "title", "text"]
HEADERS = (POST_HEADER, CATALOGUE_HEADER)

# Text that already begins like a guarded formula is guarded too, so that exactly one mark can always be taken off.
_FORMULA = r"'*[ \t\r\n]*[=+\-@＝＋－＠\t\r]"
_needs_guard = re.compile(_FORMULA).match


def guard(text: str) -> str:
    return f"'{text}" if _needs_guard(text) else text


def unguard(batch: pa.Table) -> pa.Table:
    return pa.table(
        {
            name: column if name == "line" else pc.replace_substring_regex(column, rf"\A'({_FORMULA})", r"\1")
            for name, column in zip(batch.column_names, batch.columns, strict=True)
        }
    )
