"""<tagwise-input> on a site of another origin, which has a strict content security policy of its own."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.console.support import button, chips, names, suggestions, tag_field, until
from tests.support.postgres import free_port

HEAVY = "user-001"
GUIDE = (Path(__file__).parents[2] / "docs" / "console.md").read_text()
WITH_KEY, WITH_PROXY = re.findall(r"```html\n(.*?)```", GUIDE, re.DOTALL)


@pytest.fixture
def show(page, site, server, api):
    """Serve a form of the manual, with further attributes on its tag input."""

    def show(attributes="", html=WITH_KEY, user=HEAVY, service=server.url):
        key = api.create_key("read", user=user, expires_in=600)["key"]
        for old, new in (("https://tagwise.example", service), ("USER", user), ("KEY", key)):
            html = html.replace(old, new)
        site.html, site.user = html.replace("<tagwise-input ", f"<tagwise-input {attributes} "), user
        page.goto(site.url)
        return tag_field(page)

    return show


def saved(page, site):
    expect(page.get_by_role("heading", name="Saved")).to_be_visible()
    return site.saved[-1]["tags"]


@pytest.mark.parametrize("html", [WITH_KEY, WITH_PROXY], ids=["key", "proxy"])
def test_suggestions_follow_the_form_and_are_submitted_with_it(page, site, api, show, html):
    show(html=html)
    title = "A first sourdough loaf"
    page.get_by_label("Title").fill(title)
    offered = names(api.predict(HEAVY, title=title))
    expect(suggestions(page)).to_have_text(offered)
    button(page, f"Add {offered[0]}").click()
    expect(chips(page)).to_have_text(offered[:1])
    expect(suggestions(page)).to_have_text(names(api.predict(HEAVY, title=title, tags=offered[:1])))
    tag_field(page).fill("not yet entered")
    button(page, "Save").press("Enter")
    assert saved(page, site) == [f"{offered[0]},not yet entered"]


def test_the_keyboard_alone_completes_removes_and_submits(page, site, api, show, user):
    api.write_posts(user, [{"item": f"{user}/{n}", "tags": ["zebrafish", "zebu"][: n + 1]} for n in (0, 1)])
    field = show(user=user)
    page.get_by_text("Tags", exact=True).click()
    expect(field).to_be_focused()
    page.keyboard.type("zeb")
    offered = names(api.predict(user, prefix="zeb", n=8))
    expect(page.get_by_role("option")).to_have_text(offered)
    expect(field).to_have_attribute("aria-expanded", "true")
    for key in ("ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    active = page.get_by_role("option", selected=True)
    expect(active).to_have_text(offered[0])
    expect(field).to_have_attribute("aria-activedescendant", active.get_attribute("id"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text(f"Added {offered[0]}")

    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("listbox")).to_be_visible()
    page.keyboard.press("Escape")
    expect(field).to_have_attribute("aria-expanded", "false")
    page.keyboard.type("two  words, TWO words,C++,last\n")
    expect(chips(page)).to_have_text([offered[0], "two words", "C++", "last"])
    for key in ("Backspace", "ArrowLeft", "ArrowLeft", "Delete"):
        page.keyboard.press(key)
    expect(field).to_be_focused()
    page.keyboard.press("Enter")
    assert saved(page, site) == [f"{offered[0]},C++"]


def test_an_input_method_keeps_its_keys_until_it_is_done(page, show):
    field = show()
    field.focus()
    chromium = page.context.new_cdp_session(page)
    chromium.send("Input.imeSetComposition", {"text": "りょう,り", "selectionStart": 5, "selectionEnd": 5})
    chromium.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    expect(field).to_have_value("りょう,り")
    expect(chips(page)).to_have_count(0)
    chromium.send("Input.insertText", {"text": "料理"})
    field.press("Enter")
    expect(chips(page)).to_have_text(["料理"])


def test_a_late_reply_is_ignored(page, show):
    field = show('count="0"')
    held = []
    page.route("**/suggest-tags", lambda route: held.append(route))
    page.locator("tagwise-input").evaluate("input => input.setAttribute('endpoint', '/suggest-tags')")
    field.fill("ear")
    until(page, lambda: len(held) == 1)
    field.fill("late")
    until(page, lambda: len(held) == 2)
    held[-1].fulfill(json={"tags": [{"tag": "later", "score": 0.5}]})
    expect(page.get_by_role("option")).to_have_text(["later"])
    held[0].fulfill(json={"tags": [{"tag": "earlier", "score": 0.5}]})
    page.wait_for_timeout(200)
    expect(page.get_by_role("option")).to_have_text(["later"])


def test_it_stays_an_input_when_the_service_does_not_answer(page, site, show):
    field = show(f'service="http://127.0.0.1:{free_port()}"')
    field.fill("one")
    status = page.evaluate("""new Promise((resolve) => {
        document.addEventListener("tagwise-error", (event) => resolve(event.detail.status));
        document.querySelector("tagwise-input").refresh();
    })""")
    assert status == 0
    field.press_sequentially(",two\n\n")
    assert saved(page, site) == ["one,two"]


def test_the_plain_input_serves_when_the_script_cannot_be_loaded(page, site, show):
    show(service=f"http://127.0.0.1:{free_port()}")
    page.get_by_role("textbox", name="Tags").fill("one,two")
    button(page, "Save").click()
    assert saved(page, site) == ["one,two"]


def test_an_expired_key_is_reported_and_can_be_replaced(page, api, show):
    show()
    expect(suggestions(page)).to_have_count(5)
    status = page.locator("tagwise-input").evaluate("""(input) => new Promise((resolve) => {
        input.addEventListener("tagwise-error", (event) => resolve(event.detail.status));
        input.setAttribute("api-key", "expired");
    })""")
    assert status == 401
    expect(suggestions(page)).to_have_count(0)
    key = api.create_key("read", user=HEAVY)["key"]
    page.locator("tagwise-input").evaluate("(input, key) => input.setAttribute('api-key', key)", key)
    expect(suggestions(page)).to_have_count(5)


@pytest.mark.parametrize(
    ("attributes", "typed", "sent"),
    [("multiple", "a b,c", ["a b", "c"]), ('separator=" "', "a b,c", ["a b,c"]), ('value="x, y"', "z", ["x,y,z"])],
)
def test_the_shapes_of_the_submitted_field(page, site, show, attributes, typed, sent):
    show(attributes).press_sequentially(typed)
    button(page, "Save").press("Enter")
    assert saved(page, site) == sent


def test_a_site_without_spaces_in_tags_is_offered_none(page, api, show, user):
    api.write_post(user, f"{user}/1", ["quokka watching"], private=True)
    show('separator=" "', user=user).fill("quokka")
    expect(page.get_by_role("option")).to_have_text(["quokka-watching"])


def test_it_takes_part_in_validation_reset_and_disabling(page, show):
    field = show('required value="first"')
    form = page.locator("form")
    button(page, "Remove first").click()
    assert not form.evaluate("form => form.checkValidity()")
    form.evaluate("form => form.reset()")
    expect(chips(page)).to_have_text(["first"])
    assert form.evaluate("form => form.checkValidity()")
    page.locator("tagwise-input").evaluate("input => input.toggleAttribute('disabled')")
    expect(field).to_be_disabled()
    assert not form.evaluate("form => new FormData(form).has('tags')")


def test_a_pasted_list_becomes_tags(page, show):
    field = show()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    field.focus()
    page.evaluate("navigator.clipboard.writeText('one\\r\\ntwo words, three\\n')")
    field.press("ControlOrMeta+v")
    expect(chips(page)).to_have_text(["one", "two words", "three"])
