"""Why a tag or an item was offered."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, NamedTuple, NotRequired

from typing_extensions import TypedDict

from tagwise.core.model.granularity import Granularity


class Reason(TypedDict):
    kind: str
    text: str
    granularity: NotRequired[Granularity]


class Explanation(NamedTuple):
    """How one kind of evidence is put into words."""

    kind: str
    text: str
    """What is said when nothing more exact can be."""
    detail: Callable[[Any, Any, Any], Sequence["str | Explanation | None"]] | None = None
    """`detail(context, keys, records)` gives each key a text that names its evidence, a truer explanation, or None. The
    records have every signal's columns. It may name only what the asker may see."""
    granularity: Granularity | None = None

    def reason(self, text: str | None = None) -> Reason:
        reason: Reason = {"kind": self.kind, "text": text or self.text}
        if self.granularity:
            reason["granularity"] = self.granularity
        return reason


def reasons_for(context: Any, keys: Any, records: Any, explanations: Sequence[Explanation]) -> list[Reason]:
    """A reason for each key, from its record and its explanation. A run with one explanation is worded at once."""
    reasons: list[Reason] = []
    for explanation, run in groupby(explanations):
        part = slice(len(reasons), len(reasons) + len(list(run)))
        detail = explanation.detail
        texts = detail(context, keys[part], records[part]) if detail else [None] * (part.stop - part.start)
        made = {
            text: text.reason() if isinstance(text, Explanation) else explanation.reason(text) for text in set(texts)
        }
        reasons += map(made.__getitem__, texts)
    return reasons
