"""Requests generated from the OpenAPI document, valid and not: no 500, and no reply outside the document.

The servers have the default encoder.
"""

import subprocess
from pathlib import Path

from tests.api.support import metric
from tests.support.servers import ADMIN_KEY, COMMAND, Server
from tests.trials.support import LONG, SEED, USERS, assert_no_secret, on_both_when_long, populate, retrain

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
PINBOARD = "/v1/posts/suggest"
CONFIGURATION = f"""
[auth.openapi.key]
bearer = "{ADMIN_KEY}"

[auth.openapi.pinboardToken]
api_key = "{USERS[0]}:{ADMIN_KEY}"
"""


@on_both_when_long("postgresql")
def test_generated_requests_get_documented_replies(database_url, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION)
    with Server(database_url, access_log=False, encoder=None) as server:
        populate(server.client)
        retrain(server.client)
    # Without a worker, the generated files and requests to retrain stay in the queue.
    with Server(database_url, "--no-worker", access_log=False, encoder=None) as server:
        options = {
            "checks": CHECKS,
            "seed": SEED,
            "phases": "examples,coverage,fuzzing" if LONG else "examples,fuzzing",
            "max-examples": 50 if LONG else 4,
            "generation-database": "none",
            "suppress-health-check": "all",
            "request-timeout": 120,
        }
        command = [Path(COMMAND).with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--no-shrink"]
        command += [f"--{name}={value}" for name, value in options.items()]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout + run.stderr
        print(run.stdout.partition("SUMMARY")[2])
        assert metric(server, "tagwise_request_duration_seconds_count", route=PINBOARD, status="200")
        assert_no_secret(server.output(), database_url)
