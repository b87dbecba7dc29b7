import json
import ssl

from prometheus_client.parser import text_string_to_metric_families

from tagwise.client import Client
from tests.support.servers import ADMIN_KEY

ORIGIN = "https://bookmarks.example"
HEAVY = "user-001"
# Loading the certificate store for every client takes longer than most tests, and these speak plain HTTP.
NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def connect(server, key=ADMIN_KEY):
    return Client(server.url, key, timeout=120, trust_env=False, verify=NO_CERTIFICATES)


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def sample_posts(sample):
    return [
        {"user": p.user, "item": p.item, "tags": list(p.tags), "timestamp": p.time, "private": p.private}
        | {"title": p.title}
        for p in sample.posts
    ]


def tags_of(answer):
    return [entry["tag"] for entry in answer["tags"]]


def items_of(answer):
    return [entry["item"] for entry in answer["items"]]


def problem(response, status):
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    body = response.json()
    assert body["status"] == status
    assert body["request_id"] == response.headers["x-request-id"]
    return body


def bad_fields(response):
    return [error["field"] for error in problem(response, 422)["errors"]]


def metric(server, name, **labels):
    """The sum over the samples that have these labels. A new connection may reach another process."""
    text = server.client.get("/metrics", headers={"Connection": "close"}).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def log_lines(server):
    lines = server.output().splitlines(keepends=True)
    return [json.loads(line) for line in lines if line.startswith("{") and line.endswith("\n")]
