"""Keeps a spreadsheet from running exported text as a formula, in a way that an import undoes."""

import re

POST_HEADER = ["user", "item", "tag", "timestamp", "private", "title", "text"]
CATALOGUE_HEADER = ["item", "title", "text", "tags", "timestamp"]
CATALOGUE_HEADERS = (CATALOGUE_HEADER, CATALOGUE_HEADER[:3])
HEADERS = (POST_HEADER, *CATALOGUE_HEADERS)

# Text that already begins like a guarded formula is guarded too, so that exactly one mark can always be taken off.
FORMULA = r"'*[ \t\r\n]*[=+\-@＝＋－＠\t\r]"
_needs_guard = re.compile(FORMULA).match


def guard(text: str) -> str:
    return f"'{text}" if _needs_guard(text) else text
