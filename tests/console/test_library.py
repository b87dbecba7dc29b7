"""Finding and editing posts, and the review queue."""

import pytest
from playwright.sync_api import expect

from tests.console.support import JOB_MS, agree, button, card, chips, tag_field, until


def test_a_post_is_found_edited_made_public_and_deleted(page, api, visit, user):
    api.write_items([{"item": f"{user}/listed", "title": "Crème brûlée"}])
    api.write_post(user, f"{user}/listed", ["dessert"], text="With vanilla", private=True)
    api.write_posts(user, [{"item": f"{user}/{n}", "private": True} for n in range(25)])
    visit("library", api.create_key("write", user=user)["key"])
    page.get_by_label("Search posts").fill("creme VANILLA")
    expect(card(page, "Posts").locator(".item")).to_have_text(["Crème brûlée"])
    edit = button(page, "Edit Crème brûlée")
    edit.click()
    expect(chips(page)).to_have_text(["dessert"])
    page.keyboard.type("custard\n")
    page.get_by_role("checkbox", name="Private").uncheck()
    button(page, "Save post").click()
    button(page, "Make public").click()
    expect(card(page, "Posts").locator(".tag")).to_have_text(["dessert", "custard"])
    expect(edit).to_be_focused()
    post = api.get_post(user, f"{user}/listed")
    assert (post["private"], post["title"], post["text"]) == (False, None, "With vanilla")

    edit.click()
    button(page, "Delete").click()
    button(page.get_by_role("dialog", name="Delete this post?"), "Delete").click()
    expect(page.get_by_text("No post matches")).to_be_visible()
    assert api.get_post(user, f"{user}/listed") is None
    api.delete_item(f"{user}/listed")


@pytest.fixture
def backlog(api, user):
    """The items of the untagged posts, in the order of review."""
    topics = {"otters": "Otters along the river", "lichen": "Lichen on granite"}
    tagged = [{"title": f"{title} {n}", "tags": [tag]} for n in range(10) for tag, title in topics.items()]
    untagged = [{"title": title} for title in ("Zzz", "Granite lichen again", "River otters again")]
    posts = [post | {"item": f"{user}/{n}", "private": True} for n, post in enumerate(tagged + untagged)]
    api.write_posts(user, posts)
    return [post["item"] for post in posts[:-4:-1]]


def test_searching_by_meaning_shows_the_services_ranking_of_ones_own_posts(page, server, visit, user, backlog):
    visit(f"library?user={user}")
    page.get_by_role("radio", name="Meaning").check()
    page.get_by_label("Search posts").fill("what grows on granite")
    asked = {"title": "what grows on granite", "user": user, "own_only": True, "n": 20}
    titles = [entry["title"] for entry in server.client.post("/items/similar", json=asked).json()["items"]]
    assert "granite" in titles[0].lower()
    expect(card(page, "Posts").locator(".item")).to_have_text(titles)


def reviewing(page, title):
    expect(page.get_by_role("heading", level=3)).to_have_text(title)


def offered(page):
    return page.get_by_role("group", name="Suggested tags").locator("bdi")


def proposed(server, user, item, title, **options):
    asked = {"pages": [{"item": item, "title": title}], "new_tags": True, **options}
    return [
        entry["tag"]
        for entry in server.client.post(f"/users/{user}/backlog/proposals", json=asked).json()["tags"][item]
    ]


def tick_only(page, tag):
    for at, box in enumerate(page.get_by_role("checkbox").all(), 1):
        if box.is_checked() != (box.get_attribute("value") == tag):
            page.keyboard.press(str(at))


def test_the_keyboard_accepts_rejects_skips_and_undoes(page, api, server, visit, user, backlog):
    otters, lichen, other = backlog
    visit(f"library/review?user={user}")
    reviewing(page, "River otters again")
    expect(offered(page)).to_have_text(proposed(server, user, otters, "River otters again", min_score=0))
    tick_only(page, "otters")
    page.keyboard.type("tmy own\n\n")
    reviewing(page, "Granite lichen again")
    assert api.get_post(user, otters)["tags"] == ["otters", "my own"]

    shown = offered(page).all_inner_texts()
    page.keyboard.press("r")
    reviewing(page, "Zzz")
    expect(page.get_by_text("Post 1 of 1")).to_be_visible()
    assert [(post["item"], post["rejected_tags"]) for post in api.backlog(user, rejected=True)["posts"]] == [
        (lichen, shown)
    ]
    page.keyboard.press("j")
    expect(page.get_by_text("You skipped 1 post")).to_be_visible()
    page.keyboard.press("k")
    reviewing(page, "Zzz")
    tick_only(page, None)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Tick or type a tag")
    for title in ("Granite lichen again", "River otters again"):
        page.keyboard.press("u")
        reviewing(page, title)
    assert [post["item"] for post in api.backlog(user)["posts"]] == [otters, lichen, other]


def test_a_rejected_tag_is_not_offered_again_nor_kept_as_a_machine_tag(page, api, visit, user, backlog):
    api.write_post(user, backlog[0], machine_tags=["a guess"])
    visit(f"library/review?user={user}")
    expect(offered(page).last).to_have_text("a guess")
    shown = offered(page).all_inner_texts()
    button(page, "Reject").click()
    page.get_by_role("link", name="1 set aside").click()
    expect(card(page, "Posts set aside").get_by_role("heading", level=3)).to_have_text("River otters again")
    assert not set(offered(page).all_inner_texts()) & set(shown)
    assert api.get_post(user, backlog[0])["machine_tags"] == []


def test_accepting_all_asks_first_spares_newer_changes_and_can_be_undone(page, api, server, visit, user, backlog):
    otters, lichen, _ = backlog
    expected = proposed(server, user, otters, "River otters again", min_score=0.1)
    assert expected
    visit(f"library/review?user={user}&score=0.1")
    reviewing(page, "River otters again")
    page.keyboard.press("A")
    expect(page.get_by_role("dialog")).to_contain_text("Granite lichen again", timeout=JOB_MS)
    assert api.backlog(user)["waiting"] == 3
    api.write_post(user, lichen, ["tagged elsewhere"])
    agree(page, "Accept all")
    expect(card(page, "Likely tags")).to_contain_text("Tagged")
    assert [api.get_post(user, item)["tags"] for item in (otters, lichen)] == [expected, ["tagged elsewhere"]]
    expect(button(page, "Undo")).to_be_enabled()
    page.keyboard.press("u")
    until(page, lambda: api.backlog(user)["waiting"] == 2)
    assert api.get_post(user, lichen)["tags"] == ["tagged elsewhere"]


def test_a_post_that_is_deleted_during_its_review_stays_deleted(page, api, visit, user, backlog):
    visit(f"library/review?user={user}")
    reviewing(page, "River otters again")
    api.delete_post(user, backlog[0])
    tag_field(page).press_sequentially("late\n\n")
    reviewing(page, "Granite lichen again")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was changed")
    assert api.get_post(user, backlog[0]) is None
