"""examples/typescript, compiled with the types of a real server's OpenAPI document and run against it."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.api.support import connect
from tests.api.test_openapi import DOCUMENT

EXAMPLE = Path(__file__).parents[2] / "examples" / "typescript"


def test_no_optional_field_has_a_default_that_would_make_it_required():
    fields = [
        field
        for schema in DOCUMENT["components"]["schemas"].values()
        for field in schema.get("properties", {}).values()
    ]
    assert [field for field in fields if "default" in field] == []
    assert DOCUMENT["components"]["schemas"]["Prediction"]["properties"]["n"]["description"] == "Default: `5`."


@pytest.mark.skipif(
    not (EXAMPLE / "node_modules").is_dir() and not os.environ.get("CI"),
    reason="run `npm ci` in examples/typescript first",
)
def test_the_example_compiles_and_runs(any_server, tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "example", ignore=shutil.ignore_patterns("node_modules", "dist"))
    (folder / "node_modules").symlink_to(EXAMPLE / "node_modules")
    with connect(any_server) as api:
        key = api.create_key("write", site=api.create_site("typescript")["site"])["key"]
    variables = os.environ | {"TAGWISE_URL": any_server.url, "TAGWISE_KEY": key, "npm_config_update_notifier": "false"}
    done = subprocess.run(["npm", "start", "--silent"], cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "\nsourdough (" in f"\n{done.stdout}"
