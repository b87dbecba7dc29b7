"""Groups of tags that probably mean the same."""

from weakref import WeakKeyDictionary

import numpy as np

from tagwise.core.blend.reasons import Reason
from tagwise.core.insight.paging import next_offset
from tagwise.core.insight.shapes import DuplicatePage, Duplicates
from tagwise.core.insight.view import View
from tagwise.core.library.lexicon import Lexicon
from tagwise.core.model.state import State
from tagwise.core.numeric.arrays import Ints, Longs
from tagwise.core.text.folding import skeleton

MAX_GROUP = 50

_SPELLING: Reason = {"kind": "spelling", "text": "They differ only in separators, signs or accents"}
_PLURAL: Reason = {"kind": "plural", "text": "They look like the singular and plural of one word"}


def _shared(codes: Longs, tags: Ints) -> tuple[Longs, Ints]:
    """Those entries whose code another has too. The codes are rising."""
    same = np.zeros(len(codes) + 1, np.bool_)
    same[1:-1] = codes[1:] == codes[:-1]
    kept = np.flatnonzero(same[1:] | same[:-1])
    return codes[kept], tags[kept]


_KNOWN: WeakKeyDictionary[Lexicon, tuple[int, Longs, Ints]] = WeakKeyDictionary()


def _with_kin(lexicon: Lexicon) -> tuple[Longs, Ints]:
    """The rising codes that several tags share, and those tags. They are sorted again only when there are new tags."""
    if lexicon not in _KNOWN or _KNOWN[lexicon][0] != lexicon.changes:
        tags = np.flatnonzero(lexicon.skeleton).astype(np.int32)
        tags = tags[np.argsort(lexicon.kin[tags])]
        _KNOWN[lexicon] = lexicon.changes, *_shared(lexicon.kin[tags], tags)
    return _KNOWN[lexicon][1:]


def _group(view: View, tags: Ints) -> Duplicates:
    tags = tags[view.top(tags, view.uses[tags], MAX_GROUP)]
    uses = view.counted(tags, view.uses[tags])
    words = {"".join(filter(str.isalnum, skeleton(use["tag"]))) for use in uses}
    return {"tags": uses, "into": uses[0]["tag"], "reason": _PLURAL if len(words) > 1 else _SPELLING}


def duplicate_tags(state: State, user: str | None = None, n: int = 50, offset: int = 0) -> DuplicatePage:
    """The most used groups first. Each suggests its most used tag as the one to keep."""
    view = View.of(state.library, user)
    codes, tags = _with_kin(state.library.lexicon)
    seen = view.sees(tags)
    codes, tags = _shared(codes[seen], tags[seen])
    if not len(tags):
        return {"groups": [], "total": 0, "next": None}
    bounds = np.flatnonzero(np.concatenate(([True], codes[1:] != codes[:-1], [True])))
    starts = bounds[:-1]
    # A group ties with another by the name of one of its tags, which their codes choose.
    named_by = tags[np.lexsort((state.library.lexicon.tags.codes[tags], codes))[starts]]
    page = view.top(named_by, np.add.reduceat(view.uses[tags], starts), n, offset)
    groups = [_group(view, tags[bounds[at] : bounds[at + 1]]) for at in page.tolist()]
    return {"groups": groups, "total": len(starts), "next": next_offset(len(starts), n, offset)}
