"""Text by surrogate id, and the way back, without a Python object for each entry."""

from collections.abc import Sequence

import numpy as np

from tagwise.core.library.pool import Pool, Ragged, bounds_of, grown
from tagwise.core.numeric.arrays import NO_IDS, Array, Ints, Longs
from tagwise.core.numeric.compiling import fixed_kernel
from tagwise.core.text.addresses import code_of


@fixed_kernel
def _joined(rows: Ragged, wanted: Ints) -> Array:
    (spans, data), size = rows, 0
    for row in wanted:
        start, end = bounds_of(spans, row)
        size += end - start + 1
    joined = np.zeros(size, np.uint8)
    at = 0
    for row in wanted:
        start, end = bounds_of(spans, row)
        for position in range(end - start):
            joined[np.uint64(at + position)] = data[np.uint64(start + position)]
        at += end - start + 1
    return joined


class Texts:
    """Text that is absent reads as the empty string. None of it holds a NUL."""

    def __init__(self) -> None:
        self.pool = Pool(np.uint8)

    def extend(self, ids: Array, texts: Sequence[str | None]) -> None:
        encoded = [(text or "").encode() for text in texts]
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        self.pool.extend(ids, lengths, np.frombuffer(b"".join(encoded), np.uint8))

    def put(self, id: int, text: str | None) -> None:
        if text:
            self.pool[id] = np.frombuffer(text.encode(), np.uint8)
        else:
            self.pool.clear(id)

    def name(self, id: int) -> str:
        return self.pool[id].tobytes().decode()

    def many(self, ids: Ints) -> list[str]:
        return _joined(self.pool.rows, ids).tobytes().decode().split("\0")[:-1]


class Names(Texts):
    """Texts that can be looked up: by sorted codes for those loaded in bulk, by a dict for later ones."""

    def __init__(self) -> None:
        super().__init__()
        self.codes: Longs = np.zeros(0, np.int64)
        """A hash of each name, which breaks ties. Ids must not: their order tells what was first written in private."""
        self._sorted_codes, self._sorted_ids = self.codes, NO_IDS
        self._later: dict[str, int] = {}

    def cover(self, size: int) -> None:
        self.codes = grown(self.codes, size)

    def extend(self, ids: Array, texts: Sequence[str | None]) -> None:
        super().extend(ids, texts)
        self.cover(len(self.pool.rows.spans))
        self.codes[ids] = np.fromiter((code_of(text or "") for text in texts), np.int64, len(texts))

    def index(self) -> None:
        """Make the bulk-loaded names findable."""
        ids = np.flatnonzero(self.pool.lengths()).astype(np.int32)
        self._sorted_ids = ids[np.argsort(self.codes[ids])]
        self._sorted_codes = self.codes[self._sorted_ids]

    def put(self, id: int, text: str | None) -> None:
        former = self.name(id)
        if former != text:
            if self._later.get(former) == id:
                del self._later[former]
            super().put(id, text)
            if text:
                self.cover(len(self.pool.rows.spans))
                self._later[text], self.codes[id] = id, code_of(text)

    def find(self, name: str) -> int:
        """The name's id, or -1."""
        if (later := self._later.get(name)) is not None:
            return later
        at = int(self._sorted_codes.searchsorted(code_of(name)))
        id = self._sorted_ids.item(at) if at < len(self._sorted_ids) else -1
        return id if name and self.name(id) == name else -1

    def known(self, names: Sequence[str]) -> Ints:
        """The distinct ids of those names that have one, in their order."""
        return np.array([id for id in dict.fromkeys(map(self.find, names)) if id >= 0], np.int32)
