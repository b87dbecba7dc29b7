"""<tagwise-input> on a site of another origin, which has a strict content security policy of its own."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.console.support import button, chips, names, offer, suggestions, tag_field, title_field, until
from tests.support.postgres import free_port

HEAVY = "user-001"
GUIDE = (Path(__file__).parents[2] / "docs" / "console.md").read_text()
WITH_KEY, WITH_PROXY = re.findall(r"```html\n(.*?)```", GUIDE, re.DOTALL)
# WebDriver BiDi has no input method, and Playwright sends it a double click as two single ones.
only_in_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


@pytest.fixture(params=["chromium", "firefox"])
def browser(request, browsers):
    return browsers(request.param)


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
    title_field(page).fill(title)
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


@only_in_chromium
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
    [
        ("multiple", "a b,c", ["a b", "c"]),
        ('separator=" "', "a b,c", ["a b,c"]),
        ('value="x, y"', "z", ["x,y,z"]),
        ("multiple", "料理、パン，酵母", ["料理", "パン", "酵母"]),
        ('separator=" "', "料理\u3000パン", ["料理 パン"]),
        ('multiple value="句、点"', "z", ["句、点", "z"]),
    ],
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
    field = show(html=WITH_KEY + '<textarea aria-label="List"></textarea>')
    page.get_by_label("List").fill("one\ntwo words, three\n")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+c")
    field.press("ControlOrMeta+v")
    expect(chips(page)).to_have_text(["one", "two words", "three"])


def element(page):
    return page.locator("tagwise-input")


def test_what_is_typed_survives_a_click_on_a_suggestion_unless_it_is_its_start(page, api, show):
    field = show()
    first = names(api.predict(HEAVY))[0]
    field.fill("levain")
    offer(page, first).click()
    expect(chips(page)).to_have_text(["levain", first])
    following = names(api.predict(HEAVY, tags=["levain", first]))
    expect(suggestions(page)).to_have_text(following)
    field.fill(following[0][:2].upper())
    expect(page.get_by_role("listbox")).to_be_visible()
    offer(page, following[0]).click()
    expect(chips(page)).to_have_text(["levain", first, following[0]])
    expect(field).to_have_value("")


def test_tab_takes_the_highlighted_completion(page, site, api, show, user):
    api.write_post(user, f"{user}/1", ["wombats"], private=True)
    show(user=user).fill("womb")
    expect(page.get_by_role("option")).to_have_text(["wombats"])
    for key in ("ArrowDown", "Tab", "Enter"):
        page.keyboard.press(key)
    assert saved(page, site) == ["wombats"]


@pytest.mark.parametrize("html", [WITH_KEY, WITH_PROXY], ids=["key", "proxy"])
def test_back_after_saving_finds_the_form_as_it_was(page, site, show, html):
    field = show(html=html)
    title_field(page).fill("A first sourdough loaf")
    field.press_sequentially("rye,spelt")
    button(page, "Save").click()
    assert saved(page, site) == ["rye,spelt"]
    page.go_back()
    expect(title_field(page)).to_have_value("A first sourdough loaf")
    expect(chips(page)).to_have_text(["rye", "spelt"])


@only_in_chromium
def test_a_double_click_counts_once(page, api, show):
    show('value="aa,bb,cc"')
    offered = names(api.predict(HEAVY, tags=["bb", "cc"]))
    button(page, "Remove aa").dblclick()
    expect(suggestions(page)).to_have_text(offered)
    offer(page, offered[0]).dblclick(position={"x": 10, "y": 10})
    expect(chips(page)).to_have_text(["bb", "cc", offered[0]])


def test_the_open_list_leaves_save_within_reach_of_one_click(page, site, show):
    show().fill("a")
    expect(page.get_by_role("listbox")).to_be_visible()
    listbox, save = page.get_by_role("listbox").bounding_box(), button(page, "Save").bounding_box()
    assert listbox["y"] + listbox["height"] <= save["y"]
    page.mouse.click(save["x"] + 5, save["y"] + 5, delay=50)
    assert saved(page, site) == ["a"]


def test_a_tag_that_holds_the_separator_is_never_submitted_as_two(page, site, show):
    show()
    element(page).evaluate("input => input.tags = ['Smith, John']")
    assert not page.locator("form").evaluate("form => form.checkValidity()")
    assert "Smith, John" in element(page).evaluate("input => input.validationMessage")
    element(page).evaluate("input => input.multiple = true")
    button(page, "Save").press("Enter")
    assert saved(page, site) == ["Smith, John"]


def test_new_tags_are_offered_on_request_and_marked(page, api, show, user):
    title = "Axolotl care: feeding an axolotl"
    new = [it["tag"] for it in api.predict(user, title=title, new_tags=True)["tags"] if it.get("new")]
    assert new
    show(f'item-title="{title}"', html=WITH_KEY.replace(' title-field="title"', ""), user=user)
    expect(suggestions(page)).to_have_text(names(api.predict(user, title=title)))
    element(page).evaluate("input => input.toggleAttribute('new-tags')")
    expect(page.locator("[part=tag]:has(+ [part=new])")).to_have_text(new)


def test_a_tag_past_the_limit_stops_no_suggestion(page, api, show):
    first = names(api.predict(HEAVY))[0]
    show(f'value="{"x" * 201},{first}"')
    expect(suggestions(page)).to_have_text(names(api.predict(HEAVY, tags=[first])))


def test_its_properties_act_as_those_of_an_input(page, show):
    show(html=WITH_KEY.replace("<button>", '<input id="plain" name="plain"><button>'))
    script = """(input) => {
        const state = () => [
            input.name, input.disabled, input.readOnly, input.required, input.willValidate, input.checkValidity(),
            input.willValidate && input.validity.valueMissing, input.validity.customError,
            new FormData(input.form).getAll("renamed"),
        ];
        const steps = [
            { name: "renamed" }, { required: true }, { readOnly: true }, { readOnly: false, value: "x" },
            { disabled: true }, { disabled: false },
        ];
        const seen = steps.map((step) => Object.assign(input, step) && state());
        for (const message of ["No", ""]) {
            input.setCustomValidity(message);
            seen.push(state(), input.validationMessage);
        }
        input.name = "done";
        return seen;
    }"""
    assert element(page).evaluate(script) == page.locator("#plain").evaluate(script)


def test_a_read_only_field_is_submitted_and_cannot_be_changed(page, site, show):
    field = show(html=WITH_KEY.replace('name="tags"', 'name="tags" value="kept" readonly'))
    expect(chips(page)).to_have_text(["kept"])
    expect(button(page, "Remove kept")).to_be_hidden()
    for key in ("x", "Backspace", "Backspace", "ArrowDown"):
        field.press(key)
    expect(suggestions(page)).to_have_count(0)
    field.press("Enter")
    assert saved(page, site) == ["kept"]
