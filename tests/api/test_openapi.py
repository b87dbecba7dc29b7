import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin

import pytest
from jsonschema import Draft202012Validator

from tagwise.api.app import all_routes
from tagwise.api.openapi import describe
from tests.api.support import HEAVY

DOCUMENT = describe(all_routes())
OPERATIONS = {(method.upper(), path): op for path, ops in DOCUMENT["paths"].items() for method, op in ops.items()}
REFERENCE = (Path(__file__).parents[2] / "docs" / "api.md").read_text()


def check(value, schema):
    Draft202012Validator({**schema, "components": DOCUMENT["components"]}).validate(value)


def test_operation_ids_are_unique_and_in_the_reference():
    ids = [operation["operationId"] for operation in OPERATIONS.values()]
    assert len(set(ids)) == len(ids)
    for (method, path), operation in OPERATIONS.items():
        row = rf"\| `{method} {re.escape(path)}(\?[^`]*)?` \| `{operation['operationId']}` \| {operation['x-scope']}"
        assert re.search(row, REFERENCE), row


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=lambda operation: operation["operationId"])
def test_an_operation_is_described_with_its_errors_and_valid_examples(operation):
    assert operation["description"]
    assert bool(operation["security"]) == ("401" in operation["responses"]) == (operation["x-scope"] != "public")
    for status, response in operation["responses"].items():
        if int(status) >= 400:
            response = DOCUMENT["components"]["responses"][response["$ref"].rpartition("/")[2]]
            assert "application/problem+json" in response["content"]
        for content in response.get("content", {}).values():
            if "example" in content:
                check(content["example"], content["schema"])


def test_the_examples_of_requests_fit_their_schemas():
    examples = [
        (e, schema) for schema in DOCUMENT["components"]["schemas"].values() for e in schema.get("examples", ())
    ]
    assert len(examples) >= 8
    for example, schema in examples:
        check(example, schema)


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("POST", "/users/{user}/tags/predict"),
        ("GET", "/users/{user}/recommendations"),
        ("POST", "/users/{user}/recommendations"),
        ("GET", "/users/{user}/posts"),
        ("GET", "/admin/status"),
        ("GET", "/admin/jobs"),
    ],
)
def test_real_answers_fit_their_schemas(any_server, method, path):
    answer = any_server.client.request(method, path.format(user=HEAVY)).raise_for_status().json()
    check(answer, OPERATIONS[method, path]["responses"]["200"]["content"]["application/json"]["schema"])


def test_the_interactive_page_needs_no_other_host(any_server):
    page = any_server.client.get("/docs").text
    assets = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(assets) == 3 and "//" not in "".join(assets)
    for asset in assets:
        assert any_server.client.get(urljoin("/docs", asset)).status_code == 200
    assert any_server.client.get("/openapi.json").json()["paths"].keys() == DOCUMENT["paths"].keys()


@pytest.mark.parametrize("start", ["import tagwise.client", "from tagwise.cli.main import build_app; build_app()"])
def test_the_client_and_the_command_load_nothing_heavy(start):
    loaded = subprocess.check_output([sys.executable, "-c", f"{start}; import sys; print(*sys.modules)"], text=True)
    assert not {"numpy", "scipy", "numba", "sklearn", "sqlalchemy", "fastapi"} & set(loaded.split())
