"""The vectors last made, so that typing tags for a page and then saving it encodes the page once."""

from collections.abc import Iterable

from tagwise.core.text.embeddings import Vector

KEPT = 1024


class RecentVectors:
    def __init__(self) -> None:
        self._kept: dict[int, tuple[Vector, set[str | None]]] = {}

    def put(self, user: str | None, digest: int, vector: Vector) -> None:
        _, askers = self._kept.pop(digest, (vector, set()))
        self._kept[digest] = vector, askers | {user} if len(askers) < 16 else {user}
        if len(self._kept) > KEPT:
            del self._kept[next(iter(self._kept))]

    def of(self, user: str, digest: int) -> Vector | None:
        """Only what this user asked about, since a quick answer would tell that someone else had the same words."""
        vector, askers = self._kept.get(digest, (None, ()))
        return vector if user in askers else None

    def among(self, digests: Iterable[int]) -> dict[int, bytes]:
        return {digest: self._kept[digest][0].tobytes() for digest in digests if digest in self._kept}

    def forget(self, digest: int) -> None:
        self._kept.pop(digest, None)

    def clear(self) -> None:
        self._kept.clear()
