"""Fits `implicit`'s alternating least squares on every core, and keeps the model for the peer server."""

import json
import sys
import time
from pathlib import Path

from implicit.cpu.als import AlternatingLeastSquares

from benchmarks.datasets import DataSet


def main(data: DataSet) -> None:
    user_items = data.corpus.user_items
    model = AlternatingLeastSquares(factors=128, random_state=0)
    start = time.perf_counter()
    model.fit(user_items, show_progress=False)
    seconds = time.perf_counter() - start
    model.save(data.folder / "als.part.npz")
    (data.folder / "als.part.npz").replace(data.folder / "als.npz")
    print(json.dumps({"seconds": seconds, "iterations": model.iterations}))


if __name__ == "__main__":
    main(DataSet(*map(Path, sys.argv[1:])))
