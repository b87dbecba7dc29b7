"""Signing in, the states that all pages share, and what keeps a page safe."""

from urllib.parse import quote

import pytest
from playwright.sync_api import Error, expect

from tests.api.support import problem
from tests.console.proxy import PrefixProxy
from tests.console.support import button, card, chips, offer, settled, suggestions, tag_field, until
from tests.support.servers import ADMIN_KEY

PLACES = {
    "try": "Try it",
    "users": "Users",
    "users?user=user-001": "user-001",
    "tags": "Tags",
    "operations": "Operations",
    "tags/rules": "Tags",
    "operations/import": "Operations",
    "tags/duplicates": "Tags",
    "operations/keys": "Operations",
    "library": "Library",
    "operations/connectors": "Operations",
    "library/review": "Library",
    "operations/sites": "Operations",
    "tags/vocabulary": "Tags",
}
CLIPPED = """() => [...document.querySelectorAll("main button, .item")]
    .filter((it) => it.scrollWidth > it.clientWidth || it.getBoundingClientRect().right > innerWidth - 14)
    .map((it) => it.textContent)"""


def test_a_link_signs_in_and_its_key_leaves_the_address(page, visit):
    visit()
    settled(page, "Try it")
    assert ADMIN_KEY not in page.url
    assert ADMIN_KEY not in page.content()
    page.reload()
    settled(page, "Try it")
    button(page, "Sign out").click()
    page.reload()
    expect(page.get_by_label("Key")).to_have_value("")


def test_signing_in_by_hand_keeps_the_page_that_was_asked_for(page, server):
    page.goto(f"{server.url}/console/#/tags")
    for key, message in (("wrong", "unknown, revoked or expired"), ("ключ", "not a key")):
        page.get_by_label("Key").fill(key)
        button(page, "Sign in").click()
        expect(page.get_by_role("alert")).to_contain_text(message)
    page.get_by_label("Key").fill(f" {ADMIN_KEY} ")
    button(page, "Sign in").click()
    settled(page, "Tags")


def test_a_bound_read_key_gets_only_what_it_may_do_until_it_is_revoked(page, api, visit):
    key = api.create_key("read", user="user-002")
    visit("try?user=user-001", key["key"])
    expect(suggestions(page)).to_have_text([it["tag"] for it in api.predict("user-002", n=6, new_tags=True)["tags"]])
    expect(button(page, "Save post")).to_be_disabled()
    pages = page.get_by_role("navigation", name="Pages").get_by_role("link")
    expect(pages).to_have_text(["Try it", "Library", "Users", "Tags"])
    pages.nth(2).click()
    settled(page, "user-002")
    expect(page.get_by_role("alert")).to_have_count(0)
    api.revoke_key(key["id"])
    pages.nth(3).click()
    expect(page.get_by_role("alert")).to_have_text("The key was revoked or has expired.")


def test_loading_then_an_error_then_recovery(page, visit):
    visit("tags")
    settled(page, "Tags")
    held = []
    page.route("**/users?*", lambda route: held.append(route), times=1)
    page.get_by_role("link", name="Users", exact=True).click()
    expect(page.get_by_role("img", name="Loading")).to_be_visible()
    until(page, lambda: held)
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("The service did not answer")
    button(page, "Try again").click()
    expect(page.get_by_role("link", name="user-001")).to_be_visible()


def test_every_page_fits_a_phone_and_loads_nothing_from_elsewhere(page, api, server, visit, user):
    api.create_key("write", user=f"{user}-with-a-rather-long-name", label="A long label " * 4, expires_in=90_000)
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.set_viewport_size({"width": 360, "height": 740})
    visit()
    for place, heading in PLACES.items():
        page.goto(f"{server.url}/console#/{place}")
        settled(page, heading)
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, place
        assert page.evaluate(CLIPPED) == [], place
    assert all(address.startswith(f"{server.url}/") for address in addresses)


def test_it_works_behind_a_proxy_that_adds_a_prefix(page, api, server, user):
    api.write_post(f"{user}/slash", "notes/1", title="Untagged", private=True)
    with PrefixProxy(server.url, "/tags-app") as proxy:
        for start in ("/", "/console/"):
            page.goto(f"{proxy.url}{start}#key={ADMIN_KEY}")
            expect(suggestions(page)).to_have_count(6)
            assert page.url.partition("#")[0] == f"{proxy.url}/console"
        for place, heading in PLACES.items():
            page.goto(f"{proxy.url}/console#/{place}")
            settled(page, heading)
            expect(page.get_by_role("alert")).to_have_count(0)
        page.goto(f"{proxy.url}/console#/library/review?user={user}%2Fslash")
        tag_field(page).press_sequentially("through\n\n")
        expect(page.get_by_text("Nothing waits for review")).to_be_visible()
        assert page.get_by_role("link", name="API").evaluate("link => link.href") == f"{proxy.url}/docs"
    assert proxy.outside == []
    assert api.get_post(f"{user}/slash", "notes/1")["tags"] == ["through"]


def test_ids_that_differ_by_a_space_are_told_apart(page, api, visit, user):
    for name in (user, f"{user} "):
        api.write_post(name, "notes/1", private=True)
    visit(f"users?q={user}")
    page.get_by_role("link", name=f"{user}␣").click()
    settled(page, f"{user}␣")
    page.get_by_role("link", name="Library", exact=True).click()
    expect(page.locator(".picker .badge")).to_have_text(f"{user}␣")


def test_the_theme_follows_the_system_until_it_is_switched(page, visit):
    light, dark = "rgb(246, 246, 243)", "rgb(17, 21, 20)"
    page.emulate_media(color_scheme="dark")
    visit("operations")
    expect(page.locator("html")).to_have_css("background-color", dark)
    button(page, "Switch between light and dark").click()
    page.reload()
    expect(button(page, "Sign out")).to_be_visible()
    expect(page.locator("html")).to_have_css("background-color", light)
    button(page, "Switch between light and dark").click()
    assert page.evaluate("localStorage.length") == 0


def test_what_people_wrote_stays_text_and_only_web_addresses_are_links(page, api, visit, user):
    markup = "<img src=x onerror=alert(1)>"
    user = f"{user}/{markup}?#&%"
    items = ["javascript:alert(1)", "data:text/html,x", "//example.org/", "HTTPS://example.org/?a=1&region=eu"]
    api.write_posts(user, [{"item": item, "title": markup, "tags": [markup], "private": True} for item in items])
    visit(f"users?user={quote(user, safe='')}")
    settled(page, user)
    posts = card(page, "Posts")
    expect(posts.locator(".item")).to_have_text([markup] * 4)
    assert posts.locator("a.item").get_attribute("href") == items[-1]
    posts.locator("a.tag").first.click()
    expect(card(page, markup)).to_contain_text("On 4 posts")
    page.go_back()
    page.get_by_role("link", name="Try as this user").click()
    offer(page, markup).click()
    expect(chips(page)).to_have_text([markup])
    expect(page.locator("main img")).to_have_count(0)
    with pytest.raises(Error, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>'")


def test_files_come_with_the_policy_and_only_from_the_consoles_folder(server):
    http = server.client
    for path in ("/console", "/console/main.js"):
        policy = http.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
    unchanged = {"If-None-Match": http.get("/console/main.js").headers["etag"]}
    assert http.get("/console/main.js", headers=unchanged).status_code == 304
    for name in ("nothing.js", "pages", "%2E%2E/settings.py", "..%2Fsettings.py", "%00", "x" * 5000):
        problem(http.get(f"/console/{name}"), 404)
    problem(http.get("/console/" + quote(__file__, safe="")), 404)
