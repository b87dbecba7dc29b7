from xml.etree import ElementTree

import pinboard
import pytest

from tests.api.support import log_lines, problem
from tests.support.servers import ADMIN_KEY
from tests.support.waiting import eventually


@pytest.fixture
def shelf(api, user):
    """A URL that two others tagged in public and one in private, and a user, with a colon, who has tags to reuse."""
    url, name = f"https://example.org/{user}?a=1&b=2", f"site:{user}"
    api.write_post(f"{user}-1", url, ["common", "<b>&rare", "a,b", "bell\x07", ".theirs"])
    api.write_post(f"{user}-2", url, ["common"])
    api.write_post(f"{user}-3", url, ["secret"], private=True)
    api.write_post(name, "elsewhere", ["mine"], private=True)
    return url, name, api.create_key("read", user=name)["key"]


def test_a_published_client_gets_suggestions(server, shelf, monkeypatch):
    url, name, key = shelf
    monkeypatch.setattr(pinboard.pinboard, "PINBOARD_API_ENDPOINT", f"{server.url}/v1/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    answer = pinboard.Pinboard(f"{name}:{key}").posts.suggest(url=url)
    assert answer == [{"popular": ["common", "<b>&rare"]}, {"recommended": ["mine"]}]
    with pytest.raises(pinboard.exceptions.PinboardAuthenticationError):
        pinboard.Pinboard(f"{name}:wrong").posts.suggest(url=url)
    with pytest.raises(pinboard.exceptions.PinboardForbiddenError):
        pinboard.Pinboard(f"somebody-else:{key}").posts.suggest(url=url)


def test_xml_is_the_default_and_the_token_stays_out_of_the_log(server, shelf):
    url, name, key = shelf
    response = server.client.get("/v1/posts/suggest", params={"url": url, "auth_token": f"{name}:{key}"})
    root = ElementTree.fromstring(response.content)
    assert (root.tag, response.headers["content-type"]) == ("suggested", "text/xml; charset=utf-8")
    assert [(e.tag, e.text) for e in root] == [("popular", "common"), ("popular", "<b>&rare"), ("recommended", "mine")]
    eventually(lambda: any(line.get("request_id") == response.headers["x-request-id"] for line in log_lines(server)))
    assert key not in server.output()


def test_an_item_without_public_tags_has_no_popular_ones(api, http, user):
    api.write_items([{"item": f"{user}/listed"}])
    api.write_post(user, f"{user}/private", ["mine"], private=True)
    for item in "listed", "private", "unknown":
        query = {"url": f"{user}/{item}", "format": "json", "auth_token": f"stranger:{ADMIN_KEY}"}
        assert http.get("/v1/posts/suggest", params=query).json() == [{"popular": []}, {"recommended": []}]


def test_basic_authentication_and_tags_with_spaces(api, http, user):
    api.write_post(user, f"{user}/a", [f"two {user}"])
    query = {"url": f"{user}/a", "format": "json"}
    challenge = http.get("/v1/posts/suggest", params=query)
    assert problem(challenge, 401) and challenge.headers["www-authenticate"].startswith("Basic")
    answer = http.get("/v1/posts/suggest", params=query, auth=(user, api.create_key("read")["key"])).json()
    assert answer[0] == {"popular": [f"two-{user}"]}
    assert not any(" " in tag for tag in answer[1]["recommended"])
