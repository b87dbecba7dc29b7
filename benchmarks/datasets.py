"""A benchmark's input: a folder with `taggings.csv` and perhaps `items.csv`, given by path or generated."""

import csv
import re
from array import array
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import orjson
import scipy.sparse as sp

from benchmarks.generating import generate
from tagwise.core.library.corpus import UNDATED, Corpus
from tagwise.core.text.folding import fold


def generated_size(name: str) -> int | None:
    """The number of taggings that a name such as `50k` or `10m` stands for."""
    match = re.fullmatch(r"([1-9]\d*)([km])", name)
    return match and int(match[1]) * {"k": 1_000, "m": 1_000_000}[match[2]]


@dataclass
class DataSet:
    source: Path
    folder: Path
    """Where all that is derived from the source is kept."""

    @classmethod
    def prepare(cls, size_or_path: str, work: Path) -> "DataSet":
        size = generated_size(size_or_path)
        folder = work / (size_or_path if size else Path(size_or_path).resolve().name)
        folder.mkdir(parents=True, exist_ok=True)
        if size and not (folder / "taggings.csv").exists():
            generate(folder, size)
        data = cls(folder if size else Path(size_or_path).resolve(), folder)
        if not (folder / "names.json").exists():
            data._number()
        return data

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def files(self) -> list[Path]:
        return [path for name in ("taggings.csv", "items.csv") if (path := self.source / name).exists()]

    @cached_property
    def names(self) -> dict[str, list[str]]:
        """The `users`, `items` and `tags` that the corpus's numbers stand for, and the items' `titles`."""
        return orjson.loads((self.folder / "names.json").read_bytes())

    @cached_property
    def corpus(self) -> Corpus:
        """The posts as the peers get them: read here, so that none of their figures depends on our importer."""
        user, item, tag = np.load(self.folder / "taggings.npy")
        items = int(item.max()) + 1
        _, first, post = np.unique(user.astype(np.int64) * items + item, return_index=True, return_inverse=True)
        tags = sp.csr_matrix((np.ones(len(post), np.float32), (post, tag))).sign()
        count = len(first)
        columns = np.arange(count, dtype=np.int32), user[first], item[first], np.full(count, UNDATED)
        return Corpus(*columns, np.zeros(count, bool), tags, int(user.max()) + 1, items)

    def sizes(self) -> dict[str, int]:
        corpus = self.corpus
        counts = {"taggings": corpus.tags.nnz, "posts": len(corpus), "users": corpus.user_limit}
        heaviest = int(corpus.user_tags.sum(axis=1).max())
        return counts | {"items": corpus.item_limit, "tags": corpus.tag_limit, "heaviest": heaviest}

    def _number(self) -> None:
        users, items, tags = {}, {}, {}
        numbers = array("i")
        for row in self._rows("taggings.csv"):
            if row["tag"].strip():
                for known, name in ((users, row["user"]), (items, row["item"]), (tags, fold(row["tag"]))):
                    numbers.append(known.setdefault(name, len(known)))
        np.save(self.folder / "taggings.npy", np.array(numbers, np.int32).reshape(-1, 3).T)
        titles = {row["item"]: row["title"] for row in self._rows("items.csv")}
        names = {"users": [*users], "items": [*items], "tags": [*tags], "titles": [titles.get(i) for i in items]}
        (self.folder / "names.json").write_bytes(orjson.dumps(names))

    def _rows(self, name: str):
        if self.source / name in self.files:
            with open(self.source / name, newline="", encoding="utf-8") as file:
                yield from csv.DictReader(file)
