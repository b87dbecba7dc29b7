"""Text by surrogate id, and the way back, without a Python object for each entry."""

from collections.abc import Sequence

import numpy as np

from tagwise.core.library.pool import Pool, Ragged, bounds_of
from tagwise.core.numeric.arrays import Array, Ints
from tagwise.core.numeric.compiling import kernel

_HASH_BITS = 2**31 - 1


@kernel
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
    """Texts that can be looked up: by sorted hashes for those loaded in bulk, by a dict for later ones."""

    def __init__(self) -> None:
        super().__init__()
        self._loaded: list[tuple[Array, Array]] = []
        self._hashes = np.zeros(0, np.int32)
        self._ids = np.zeros(0, np.int32)
        self._later: dict[str, int] = {}

    def extend(self, ids: Array, texts: Sequence[str | None]) -> None:
        super().extend(ids, texts)
        hashes = np.fromiter(map(hash, texts), np.int64, len(texts)) & _HASH_BITS
        self._loaded.append((hashes.astype(np.int32), ids))

    def index(self) -> None:
        """Make the bulk-loaded names findable."""
        if self._loaded:
            hashes, ids = (np.concatenate(column) for column in zip(*self._loaded, strict=True))
            order = np.argsort(hashes)
            self._hashes, self._ids, self._loaded = hashes[order], ids[order].astype(np.int32), []

    def put(self, id: int, text: str | None) -> None:
        former = self.name(id)
        if former != text:
            if self._later.get(former) == id:
                del self._later[former]
            super().put(id, text)
            if text:
                self._later[text] = id

    def find(self, name: str) -> int:
        """The name's id, or -1."""
        if (later := self._later.get(name)) is not None:
            return later
        code, hashes = hash(name) & _HASH_BITS, self._hashes
        at = int(hashes.searchsorted(np.int32(code)))  # With any other type, numpy would convert the whole array.
        while at < len(hashes) and hashes.item(at) == code:
            id = self._ids.item(at)
            if self.name(id) == name:
                return id
            at += 1
        return -1

    def known(self, names: Sequence[str]) -> Ints:
        """The distinct ids of those names that have one, in their order."""
        return np.array([id for id in dict.fromkeys(map(self.find, names)) if id >= 0], np.int32)
