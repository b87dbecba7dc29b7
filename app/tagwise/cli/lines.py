"""Lines that hold users' text."""

import json
from collections.abc import Sequence

from tagwise.core.tags.queries import TagSuggestion


def proposal_line(item: str, tags: Sequence[TagSuggestion], as_json: bool) -> str:
    if as_json:
        return json.dumps({"item": item, "tags": tags})
    return printable(item) + "\t" + ", ".join(f"{printable(tag['tag'])} ({tag['score']:.2f})" for tag in tags)


def printable(text: str) -> str:
    """Another user's tag must not steer the terminal, or break a line in two."""
    return text if text.isprintable() else repr(text)
