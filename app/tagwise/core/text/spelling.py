"""A page's letters, in which a tag can be found however it is spaced: `machinelearning`, `Node.js`, `猫`."""

import numpy as np

from tagwise.core.numeric.arrays import Ints
from tagwise.core.numeric.compiling import inlined, kernel
from tagwise.core.text.letters import UNSPACED, bare, begins_word, code_points, kind_of, kinds, normalised
from tagwise.core.text.plain import address_words, plain
from tagwise.core.text.words import mix, read_title

POINT = 2**21 - 1
"""A letter is a code point, with these flags above it."""
BEGINS, ALONE, IN_TEXT = 1 << 21, 1 << 22, 1 << 23
"""It begins a word; it is of a script without spaces, and so may be a word; it is in neither title nor address."""
TEXT_READ = 2000
_S = ord("s")


@kernel
def _marked(text: Ints, table: Ints) -> Ints:
    letters = np.empty(len(text), np.int32)
    total = size = former = parts = 0
    for at in range(len(text)):
        kind = kind_of(text, at, size, table)
        if kind == 0 or kind == UNSPACED or former == UNSPACED or begins_word(text, at, size, kind, former):
            size = 0
        parts += text[at] == 0
        if kind or text[at] == 0:
            flags = (size == 0) * BEGINS + (kind == UNSPACED) * ALONE + (parts == 2) * IN_TEXT
            letters[total], total = text[at] | flags, total + 1
            size += 0 < kind < UNSPACED
        former = kind
    return letters[:total]


def _letters(text: str) -> Ints:
    return _marked(code_points(bare(normalised(text).casefold())), kinds())


def page_letters(title: str | None, item: str | None, text: str | None) -> Ints:
    """Those of the title, the address and the start of the text, with a 0 between the parts."""
    parts = read_title(title or ""), address_words(item), plain((text or "")[:TEXT_READ])
    return _letters("\0".join(part.replace("\0", " ") for part in parts))


@inlined
def spelled(code: int, former: int, letter: int, size: int) -> int:
    """The hash that finds `size` letters, from their hash and that of all but the last. A final `s` does not count."""
    return former if letter == _S and size > 5 else code


@kernel
def _codes(letters: Ints, names: int) -> Ints:
    codes = np.zeros(names, np.int32)
    name = code = size = 0
    for letter in letters:
        if letter & POINT:
            former, code, size = code, mix(code, letter & POINT), size + 1
            codes[name] = spelled(code, former, letter & POINT, size)
        else:
            name, code, size = name + 1, 0, 0
    return codes


def spelling_codes(names: list[str]) -> Ints:
    """A hash of each name's letters."""
    return _codes(_letters("\0".join(names)), len(names))
