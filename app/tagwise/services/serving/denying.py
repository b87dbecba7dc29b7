"""A long `deny` list, read in slices. One character may fold into eighteen, so a full one would stall others."""

import asyncio
from dataclasses import replace

from tagwise.core.library.lexicon import Lexicon, skeleton_code
from tagwise.core.tags.queries import TagQuery
from tagwise.core.text.folding import skeleton

_CHARACTERS_AT_ONCE = 20_000
_TAGS_A_TURN = 100
_LONG_LETTERS = 100
"""No new tag is this long, so these need only be compared with existing ones."""


async def with_long_denials_read(query: TagQuery, lexicon: Lexicon) -> TagQuery:
    if not query.deny or sum(map(len, query.deny)) <= _CHARACTERS_AT_ONCE:
        return query
    short, barred = [], list(query.barred)
    for at, tag in enumerate(query.deny):
        if len(skeleton(tag)) <= _LONG_LETTERS:
            short.append(tag)
        else:
            barred += [skeleton_code(tag), *lexicon.skeleton[lexicon.known([tag])].tolist()]
        if at % _TAGS_A_TURN == 0:
            await asyncio.sleep(0)
    return replace(query, deny=short, barred=barred)
