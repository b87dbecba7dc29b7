"""The README's two ways in, run as they are written."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.connectors.support import TOPICS, fill, untagged
from tests.support.hosts import SERVERS
from tests.support.hosts.server import TOKEN
from tests.support.servers import ADMIN_KEY, Server, environment

README = (Path(__file__).parents[1] / "README.md").read_text()
OWN_BOOKMARKS, ON_A_SITE = re.findall(r"^```sh\n(.*?)^```", README, re.DOTALL | re.MULTILINE)


def run(script, database_url, folder, **settings):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = environment(database_url, **settings) | {"PATH": path, "no_proxy": "127.0.0.1"}
    done = subprocess.run(["sh", "-e", "-c", script], env=variables, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_tagging_ones_own_bookmarks(sqlite_url, tmp_path):
    links = [(f"{title} {number}", ",".join(tags)) for number in range(6) for title, tags in TOPICS.items()]
    rows = [
        f'<DT><A HREF="https://example.org/{at}" ADD_DATE="{1_700_000_000 + at * 86400}" TAGS="{tags}">{title}</A>'
        for at, (title, tags) in enumerate([*links, ("One more quokka sighting", "")])
    ]
    (tmp_path / "bookmarks.html").write_text("\n".join(["<!DOCTYPE NETSCAPE-Bookmark-file-1>", "<DL>", *rows, "</DL>"]))
    with SERVERS["linkding"]() as host:
        fill(host)
        new = untagged(host)
        printed = run(OWN_BOOKMARKS.replace("https://links.example", host.url), sqlite_url, tmp_path, host_token=TOKEN)
    assert re.search(r"https://example.org/12\b.*quokka", printed)
    assert set(new.tags) == {"bread", "baking"}


def test_adding_it_to_a_site(sqlite_url, tmp_path):
    with Server(sqlite_url) as server:
        script = ON_A_SITE.replace("localhost:8000", server.url).replace("\ncurl", "\necho; curl")
        printed = run(script, sqlite_url, tmp_path, key=ADMIN_KEY).strip()
    _, tags, items = map(json.loads, printed.splitlines())
    assert tags["tags"][0]["tag"] == "bread" and items["items"][0]["item"] == "42"
