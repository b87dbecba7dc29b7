"""Turns a checkout of one of the three public libraries in docs/quality.md into a data set.

    python -m scripts.prepare_library general|javascript|security CHECKOUT FOLDER

The folder gets `taggings.csv` and `items.csv`, with each address's first tagged and dated bookmark, by the user `me`.
"""

import argparse
import csv
import json
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import lxml.html


class Bookmark(NamedTuple):
    item: str
    tags: list[str]
    time: float
    title: str
    text: str


def general(checkout: Path) -> Iterator[Bookmark]:
    page = (checkout / "test/test-data/delicious-2017-07-14.html").read_text(encoding="utf-8")
    for entry in (lxml.html.fragment_fromstring(part, create_parent="div") for part in page.split("<DT>")[1:]):
        link, text = entry.find("a"), (entry.findtext("dd") or "").strip()
        yield Bookmark(link.get("href"), link.get("tags", "").split(","), int(link.get("add_date")), link.text, text)


def javascript(checkout: Path) -> Iterator[Bookmark]:
    for month in sorted(checkout.glob("data/*/*/index.json")):
        for link in json.loads(month.read_bytes())["list"]:
            time = datetime.fromisoformat(link["date"]).timestamp()
            yield Bookmark(link["url"], link.get("tags") or [], time, link["title"], link["content"])


def security(checkout: Path) -> Iterator[Bookmark]:
    for mark in map(json.loads, (checkout / "data/tagmarks.jsonl").read_bytes().splitlines()):
        text = mark["comment"] or mark.get("github_repo_info", {}).get("description")
        yield Bookmark(mark["url"], mark["tags"], mark["time_added"], mark["title"], text)


READERS: dict[str, Callable[[Path], Iterator[Bookmark]]] = {
    reader.__name__: reader for reader in (general, javascript, security)
}


def write(bookmarks: Iterable[Bookmark], folder: Path) -> None:
    taggings: list[tuple[object, ...]] = [("user", "item", "tag", "timestamp")]
    items = {"": ("item", "title", "text")}
    for item, tags, time, title, text in bookmarks:
        if item not in items and time and (kept := dict.fromkeys(filter(None, map(str.strip, tags)))):
            taggings += [("me", item, tag, int(time)) for tag in kept]
            items[item] = item, title, text
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in ("taggings.csv", taggings), ("items.csv", items.values()):
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("library", choices=READERS)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    write(READERS[options.library](options.checkout), options.folder)


if __name__ == "__main__":
    main()
