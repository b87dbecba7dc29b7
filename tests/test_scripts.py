"""The scripts by which the published figures are reproduced."""

import json
import subprocess
import sys

import numpy as np
import pytest

from scripts import prepare_library
from scripts.datasets import read_posts
from tagwise.core.blend.network import Blend
from tagwise.core.tags.new.model import shipped
from tagwise.core.tags.signals import LAYOUT
from tagwise.storage.database import Database
from tests.support.servers import environment, tagwise
from tests.support.stored import save

LINKS = [("https://a.example", ["rye", " bread"]), ("https://b.example", []), ("https://a.example", ["again"])]
FILES = {
    "general": (
        "test/test-data/delicious-2017-07-14.html",
        "".join(f'<DT><A HREF="{url}" ADD_DATE="60" TAGS="{",".join(tags)}">T</A>\n<DD>x\n' for url, tags in LINKS),
    ),
    "javascript": (
        "data/2011/01/index.json",
        json.dumps(
            {
                "list": [
                    dict(url=url, tags=tags, date="1970-01-01T00:01Z", title="T", content="x") for url, tags in LINKS
                ]
            }
        ),
    ),
    "security": (
        "data/tagmarks.jsonl",
        "\n".join(json.dumps(dict(url=url, tags=tags, time_added=60, title="T", comment="x")) for url, tags in LINKS),
    ),
}


@pytest.mark.parametrize("library", FILES)
def test_a_checkout_becomes_the_first_tagged_bookmark_of_each_address(tmp_path, library):
    path, text = FILES[library]
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(text)
    prepare_library.write(prepare_library.READERS[library](tmp_path), tmp_path / "set")
    assert read_posts(tmp_path / "set") == [("me", "https://a.example", ["rye", "bread"], 60, False, "T", "x")]


def test_held_out_weights_take_the_place_of_the_shipped_ones(tmp_path, sqlite_url):
    with Database(sqlite_url) as db:
        for number in range(6):
            save(db, "me", f"page{number}", ["bread"] if number else [], title="Rye bread")
    np.savez(tmp_path / "without-set.npz", **Blend.blank(LAYOUT)._asdict())
    np.savez(tmp_path / "new-tags-without-set.npz", **shipped()._asdict())
    arguments = ["autotag", "--user", "me", "--min-score", "0.55"]
    command = [sys.executable, "-m", "scripts.held_out", tmp_path, "set", *arguments]
    blank = subprocess.check_output(command, env=environment(sqlite_url), text=True)
    assert "page0" in tagwise(sqlite_url, *arguments).stdout and "page0" not in blank
