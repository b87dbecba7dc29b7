"""The snippets of docs/integration.md, run in order against a real server."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.servers import ADMIN_KEY, environment

GUIDE = (Path(__file__).parents[2] / "docs" / "integration.md").read_text()


def snippets(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE)


def test_the_python_snippets_end_in_a_working_save_form(server, monkeypatch):
    monkeypatch.setenv("TAGWISE_URL", server.url)
    monkeypatch.setenv("TAGWISE_KEY", ADMIN_KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    names = {"__name__": "guide"}
    for snippet in snippets("python"):
        exec(snippet, names)
    with names["admin"], names["tagwise"] as tagwise:
        browser = httpx.Client(transport=httpx.WSGITransport(names["save_form"]), base_url="http://127.0.0.1")
        bookmark = {"url": "https://example.org/rye", "title": 'Rye "sourdough" <b>bread'}
        page = browser.get("/", params=bookmark).text
        assert 'value="sourdough"' in page and "<b>" not in page
        browser.post("/", data={**bookmark, "tag": ["sourdough"], "more": "rye, whole grain"})
        assert tagwise.get_post("member-1", bookmark["url"])["tags"] == ["sourdough", "rye", "whole grain"]
        tagwise.erase_user("member-1")


@pytest.mark.skipif(not shutil.which("curl"), reason="the shell snippets need curl")
def test_the_shell_snippets(any_server):
    variables = environment(any_server.database_url) | {
        "TAGWISE_URL": any_server.url,
        "TAGWISE_KEY": ADMIN_KEY,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "no_proxy": "127.0.0.1",
    }
    script = "".join(snippets("sh"))
    done = subprocess.run(["sh", "-e", "-c", script], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count('{"tags":[{"tag":') == script.count("curl ") > 0
