from playwright.sync_api import expect

from tests.console.support import button, card, chips, names, offer, suggestions, tag_field

HEAVY = "user-001"


def titles(answer):
    return [entry["title"] for entry in answer["items"]]


def test_suggestions_change_with_title_tags_and_method_and_give_their_reasons(page, api, visit):
    visit()
    page.get_by_label("User", exact=True).fill("user-003")
    page.keyboard.press("Enter")
    page.wait_for_url("**user=user-003")
    title = "Profiling a slow Python web service"
    expect(page.get_by_text(f"{api.profile('user-003')['posts']} posts")).to_be_visible()
    page.get_by_label("Title").fill(title)
    answer = api.predict("user-003", title=title, n=6)
    expect(suggestions(page)).to_have_text(names(answer))
    best = answer["tags"][0]
    first = offer(page, best["tag"])
    expect(first).to_contain_text(best["reason"]["text"])
    assert abs(int(first.locator("[part=score]").inner_text().rstrip("%")) - 100 * best["score"]) <= 1
    first.click()
    asked = {"title": title, "tags": [best["tag"]], "n": 6}
    expect(suggestions(page)).to_have_text(names(api.predict("user-003", **asked)))
    page.get_by_role("radio", name="Rules only").check()
    expect(suggestions(page)).to_have_text(names(api.predict("user-003", **asked, strategy="rules")))


def test_a_saved_post_is_learned_from_and_can_be_undone(page, api, visit, user):
    visit(f"try?user={user}")
    expect(page.get_by_text("A new user")).to_be_visible()
    button(page, "Save post").click()
    expect(page.get_by_role("alert")).to_have_text("A post needs an address or a title.")
    page.get_by_label("Address or item id").fill("https://example.org/axolotl")
    page.get_by_label("Private").check()
    tag_field(page).fill("axolotls")
    button(page, "Save post").press("Enter")
    expect(offer(page, "axolotls")).to_be_visible()
    expect(chips(page)).to_have_count(0)
    expect(page.get_by_text("1 post, 1 tagging")).to_be_visible()
    assert [(post["tags"], post["private"]) for post in api.posts(user)] == [(["axolotls"], True)]
    button(page, "Undo").click()
    expect(offer(page, "axolotls")).to_have_count(0)
    assert not list(api.posts(user))


def test_saving_over_a_post_asks_first_and_keeps_it_private(page, api, visit, user):
    api.write_post(user, "notes/1", ["old"], private=True)
    visit(f"try?user={user}")
    page.get_by_label("Address or item id").fill("notes/1")
    tag_field(page).press_sequentially("new\n\n")
    button(page, "Cancel").click()
    assert api.get_post(user, "notes/1")["tags"] == ["old"]
    button(page, "Save post").click()
    button(page, "Replace").click()
    expect(page.get_by_text("Saved a private post")).to_be_visible()
    assert api.get_post(user, "notes/1")["tags"] == ["new"]


def test_recommendations_switch_method_grow_and_can_be_dismissed_or_tagged(page, api, visit):
    visit(f"try?user={HEAVY}")
    shown = card(page, "Recommendations").locator(".item")
    methods = {"Tag recency": {"strategy": "recency"}, "No recency": {"strategy": "recency", "alpha": 1}, "Blend": {}}
    for label, method in methods.items():
        card(page, "Recommendations").get_by_role("radio", name=label).check()
        expect(shown).to_have_text(titles(api.recommend(HEAVY, n=9, **method)))
    first, second = api.recommend(HEAVY, n=2)["items"]
    button(page, f"Tag {second['title']}").first.click()
    expect(page.get_by_label("Address or item id")).to_have_value(second["item"])
    button(page, f"Dismiss {first['title']}").first.click()
    expect(shown.first).not_to_have_attribute("href", first["item"])
    button(page, "Undo").click()
    expect(shown.first).to_have_attribute("href", first["item"])
    button(page, "Show more").click()
    expect(shown).to_have_count(18)
