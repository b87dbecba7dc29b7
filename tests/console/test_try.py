import time

import pytest
from playwright.sync_api import expect

from tests.console.support import button, card, chips, names, offer, settled, suggestions, tag_field, title_field, until

HEAVY = "user-001"


def address(page):
    return page.get_by_label("Address or item id")


def titles(answer):
    return [entry["title"] for entry in answer["items"]]


def test_suggestions_change_with_title_tags_and_method_and_give_their_reasons(page, api, visit):
    visit()
    page.get_by_label("User", exact=True).fill("user-003")
    page.keyboard.press("Enter")
    page.wait_for_url("**user=user-003")
    title = "Profiling a slow Python web service"
    expect(page.get_by_text(f"{api.profile('user-003')['posts']} posts")).to_be_visible()
    title_field(page).fill(title)
    answer = api.predict("user-003", title=title, n=6, new_tags=True)
    expect(suggestions(page)).to_have_text(names(answer))
    best = answer["tags"][0]
    first = offer(page, best["tag"])
    expect(first).to_contain_text(best["reason"]["text"])
    assert abs(int(first.locator("[part=score]").inner_text().rstrip("%")) - 100 * best["score"]) <= 1
    first.click()
    asked = {"title": title, "tags": [best["tag"]], "n": 6, "new_tags": True}
    expect(suggestions(page)).to_have_text(names(api.predict("user-003", **asked)))
    page.get_by_role("radio", name="Rules only").check()
    expect(page.get_by_text("not by the title or address")).to_be_visible()
    expect(suggestions(page)).to_have_text(names(api.predict("user-003", **asked, strategy="rules")))


def test_a_saved_post_is_learned_from_and_can_be_undone(page, api, visit, user):
    visit(f"try?user={user}")
    expect(page.get_by_text("A new user")).to_be_visible()
    button(page, "Save post").click()
    expect(page.get_by_role("alert")).to_have_text("A post needs an address or a title.")
    address(page).fill("https://example.org/axolotl")
    tag_field(page).fill("axolotls")
    button(page, "Save post").press("Enter")
    expect(offer(page, "axolotls")).to_be_visible()
    expect(chips(page)).to_have_count(0)
    expect(page.get_by_text("1 post, 1 tagging")).to_be_visible()
    assert [(post["tags"], post["private"]) for post in api.posts(user)] == [(["axolotls"], True)]
    button(page, "Undo").click()
    expect(offer(page, "axolotls")).to_have_count(0)
    assert not list(api.posts(user))


@pytest.mark.parametrize(("flags", "private"), [([True, True], True), ([True, False, False], False), ([], True)])
def test_the_private_box_starts_as_most_of_the_users_posts_are(page, api, visit, user, flags, private):
    api.write_posts(user, [{"item": f"{user}/{n}", "private": flag} for n, flag in enumerate(flags)])
    visit(f"try?user={user}")
    for name in ("first", "second"):
        expect(page.get_by_label("Private")).to_be_checked(checked=private)
        address(page).fill(f"{user}/{name}")
        button(page, "Save post").click()
        expect(address(page)).to_have_value("")
        assert api.get_post(user, f"{user}/{name}")["private"] == private
    api.erase_user(user)


def test_enter_in_the_address_and_the_title_moves_on_and_saves_nothing(page, api, visit, user):
    visit(f"try?user={user}")
    address(page).press_sequentially("notes/1\n")
    page.keyboard.type("A diary\n")
    expect(tag_field(page)).to_be_focused()
    page.keyboard.type("secret\n\n")
    expect(page.get_by_text("Saved a private post with 1 tag")).to_be_visible()
    assert [(post["title"], post["tags"]) for post in api.posts(user)] == [("A diary", ["secret"])]


def test_an_address_loads_its_post_and_ticking_private_keeps_the_tags(page, api, visit, user):
    before = api.write_post(user, f"{user}/1", ["one", "Smith, John"], title="Stored", private=False)
    visit(f"try?user={user}")
    tag_field(page).fill("typed")
    address(page).fill(f"{user}/1")
    expect(chips(page)).to_have_text(["one", "Smith, John", "typed"])
    address(page).fill(f"{user}/12")
    expect(chips(page)).to_have_text(["typed"])
    expect(title_field(page)).to_have_value("")
    address(page).fill(f"{user}/1")
    expect(title_field(page)).to_have_value("Stored")
    page.get_by_label("Private").check()
    button(page, "Save post").click()
    expect(page.get_by_text("Saved a private post with 3 tags")).to_be_visible()
    button(page, "Undo").click()
    until(page, lambda: api.get_post(user, f"{user}/1") == before)
    api.erase_user(user)


def test_a_post_that_was_never_on_show_is_loaded_and_not_saved_over(page, api, visit, user):
    visit(f"try?user={user}")
    with page.expect_response("**/posts?item=notes*"):
        address(page).fill("notes/1")
    api.write_post(user, "notes/1", ["old"], private=True)
    tag_field(page).press_sequentially("new\n\n")
    expect(chips(page)).to_have_text(["old", "new"])
    assert api.get_post(user, "notes/1")["tags"] == ["old"]


def test_changes_carry_their_time_even_from_a_slow_clock_and_one_that_loses_says_so(page, api, visit, user):
    sent = []
    page.on("request", lambda it: it.method != "GET" and "/posts" in it.url and sent.append(it))
    page.add_init_script("{ const now = Date.now; Date.now = () => now() - 86_400_000; }")
    began = time.time()
    visit(f"try?user={user}")
    address(page).fill("notes/1")
    button(page, "Save post").click()
    button(page, "Undo").click()
    until(page, lambda: len(sent) == 2 and not list(api.posts(user)))
    assert began - 60 < sent[0].post_data_json["modified"] <= float(sent[1].url.partition("modified=")[2])

    address(page).fill("notes/2")
    page.route("**/posts", lambda route: route.continue_(post_data=route.request.post_data_json | {"modified": 1}))
    api.write_post(user, "notes/2", ["newer"], private=True)
    address(page).fill("notes/2 ")
    expect(chips(page)).to_have_text(["newer"])
    button(page, "Remove newer").click()
    button(page, "Save post").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was changed")


def test_the_form_and_the_user_outlast_other_users_and_pages(page, visit, user):
    held = []
    page.route("**/users?n=1", lambda route: held.append(route), times=1)
    visit(f"try?user={HEAVY}")
    title_field(page).fill("Half done")
    # The first page's answer comes only after that page was left.
    until(page, lambda: held)
    with page.expect_response("**/users?n=1"):
        held[0].continue_()
    tag_field(page).fill("draft")
    card(page, "Recommendations").get_by_role("button", name="Tag ").first.click()
    button(page, "Cancel").click()
    page.get_by_label("User", exact=True).fill(f" {user} ")
    page.keyboard.press("Enter")
    page.wait_for_url(f"**user={user}")
    for name in ("Operations", "Try it"):
        page.get_by_role("link", name=name, exact=True).click()
        settled(page, name)
    expect(page.get_by_label("User", exact=True)).to_have_value(user)
    expect(title_field(page)).to_have_value("Half done")
    expect(chips(page)).to_have_text(["draft"])


def test_a_dismissal_counts_once_keeps_the_place_and_can_be_brought_back_later(page, api, visit):
    user = "user-004"
    visit(f"try?user={user}")
    rows = card(page, "Recommendations").locator("ol > li")
    button(page, "Show more").click()
    expect(rows).to_have_count(18)
    gone = api.recommend(user, n=18)["items"][11]
    rows.nth(11).get_by_role("button", name="Dismiss").dblclick(delay=100)
    expect(page.get_by_text("Dismissed (1)")).to_be_visible()
    expect(rows.nth(11).locator(".item")).not_to_have_attribute("href", gone["item"])
    expect(rows).to_have_count(18)
    expect(rows.nth(11).get_by_role("button", name="Dismiss")).to_be_focused()
    assert api.dismissed_items(user) == [gone["item"]]
    page.reload()
    page.get_by_text("Dismissed (1)").click()
    button(page, f"Bring back {gone['title']}").click()
    expect(page.get_by_text("Nothing is dismissed")).to_be_visible()
    assert api.dismissed_items(user) == []


def test_recommendations_switch_method_grow_and_can_be_dismissed_or_tagged(page, api, visit):
    visit(f"try?user={HEAVY}")
    shown = card(page, "Recommendations").locator("ol .item")
    methods = {"Tag recency": {"strategy": "recency"}, "No recency": {"strategy": "recency", "alpha": 1}, "Blend": {}}
    for label, method in methods.items():
        card(page, "Recommendations").get_by_role("radio", name=label).check()
        expect(shown).to_have_text(titles(api.recommend(HEAVY, n=9, **method)))
    first, second = api.recommend(HEAVY, n=2)["items"]
    button(page, f"Tag {second['title']}").first.click()
    expect(address(page)).to_have_value(second["item"])
    button(page, f"Dismiss {first['title']}").first.click()
    expect(shown.first).not_to_have_attribute("href", first["item"])
    button(page, "Undo").click()
    expect(shown.first).to_have_attribute("href", first["item"])
    button(page, "Show more").click()
    expect(shown).to_have_count(18)
