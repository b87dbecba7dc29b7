"""Reads a data set: a folder with `taggings.csv` (user, item, tag, timestamp) and `items.csv` (item, title, text)."""

import csv
import shelve
from collections import defaultdict
from pathlib import Path

import numpy as np

from tagwise.core.library.literal import LiteralPost
from tagwise.core.text.embeddings import Vector
from tagwise.services.meaning.encoder import Encoder


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_posts(folder: Path) -> list[LiteralPost]:
    """The tagged posts, oldest first, each with its item's title and text."""
    words = {row["item"]: (row["title"] or None, row["text"] or None) for row in _rows(folder / "items.csv")}
    tags, times = defaultdict(list), {}
    for row in _rows(folder / "taggings.csv"):
        if row["tag"]:
            tags[row["user"], row["item"]].append(row["tag"])
            times[row["user"], row["item"]] = float(row["timestamp"])
    posts = [LiteralPost(*key, tags[key], times[key], False, *words.get(key[1], ())) for key in tags]
    return sorted(posts, key=lambda post: post.time)


class RememberingEncoder:
    """Keeps vectors in a file, since encoding takes most of a first run."""

    def __init__(self, encoder: Encoder, vectors: shelve.Shelf[bytes]) -> None:
        self.width, self.spread, self._encoder, self._vectors = encoder.width, encoder.spread, encoder, vectors

    def encode(self, passage: str) -> Vector:
        key = f"{self._encoder.identity} {passage}"
        if key not in self._vectors:
            self._vectors[key] = self._encoder.encode(passage).tobytes()
        return np.frombuffer(self._vectors[key], np.int8)
