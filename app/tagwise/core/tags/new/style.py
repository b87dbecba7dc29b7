"""How a person writes tags: their case, and what joins their words."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

_JOINT = re.compile(r"(?<=[^\W\d_])[ _-](?=[^\W\d_])")
_HUMP = re.compile(r"[a-z]{2}[A-Z][a-z]{2}")
_ENOUGH = 12
"""Someone with so many tags, none of which has a joint, writes words together."""


class Style(NamedTuple):
    case: Literal["lower", "upper", "title", "sentence"] = "lower"
    joint: str = "-"
    prefix: str = ""
    phrases: float = 0.2
    """The share of tags that have several words."""
    plurals: float = 0.2

    def spell(self, words: Sequence[str], spaces: bool = True) -> str:
        joint = self.joint if spaces or self.joint != " " else "-"
        if self.case in ("lower", "upper"):
            cased = [word.upper() if self.case == "upper" else word.replace("İ", "i").lower() for word in words]
        else:
            # `iPhone` and `NASA` are left as they are.
            cased = [word.lower() if word.istitle() and at else word for at, word in enumerate(words)]
            raised = len(words) if self.case == "title" else 1
            cased[:raised] = [word.capitalize() if word.islower() else word for word in cased[:raised]]
        return self.prefix + joint.join(cased)


def is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "is", "us", "js", "ics"))


def style_of(tags: Sequence[str]) -> Style:
    if not tags:
        return Style()
    prefix = "#" if 2 * sum(tag.startswith("#") for tag in tags) > len(tags) else ""
    cased = [tag.lstrip("#") for tag in tags if tag.lower() != tag.upper()]
    joints = Counter(found[0] for tag in tags if (found := _JOINT.search(tag)))
    joints[""] = sum(bool(_HUMP.search(tag)) for tag in tags if not _JOINT.search(tag))
    capitals = 2 * sum(tag[0].isupper() for tag in cased) > len(cased)
    if not capitals:
        joints[""] = 0
    joint, times = joints.most_common(1)[0]
    if not times:
        joint = "" if len(tags) >= _ENOUGH else " " if capitals else "-"
    shares = ((count + 1) / (len(tags) + 5) for count in (joints.total(), sum(map(is_plural, tags))))
    return Style(_case(cased) if capitals else "lower", joint, prefix, *shares)


def _case(tags: list[str]) -> Literal["upper", "title", "sentence"]:
    if 2 * sum(tag.isupper() and len(tag) > 4 for tag in tags) > len(tags):
        return "upper"
    later = [tag[joint.end()] for tag in tags if (joint := _JOINT.search(tag))]
    return "sentence" if 2 * sum(map(str.islower, later)) > len(later) else "title"
