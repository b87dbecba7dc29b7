"""The pages on users and on tags."""

from playwright.sync_api import expect

from tests.console.support import agree, button, card, figure, names, settled, until

HEAVY = "user-001"


def test_finding_a_user_and_reading_their_profile(page, api, visit):
    visit("users")
    page.get_by_label("Search users").fill("nobody has this id")
    expect(page.get_by_text("No user matches")).to_be_visible()
    page.get_by_label("Search users").fill(HEAVY)
    expect(page.get_by_role("row")).to_have_count(2)
    page.get_by_role("link", name=HEAVY).click()
    profile = api.profile(HEAVY)
    expect(figure(page, "Tag count")).to_have_text(f"{profile['tag_count']:,}")
    expect(page.locator("[aria-current=step]")).to_contain_text(profile["granularity"], ignore_case=True)
    expect(card(page, "Groups")).to_contain_text(f"Stereotype {profile['stereotype']['id']}")
    expect(card(page, "Groups")).to_contain_text(f"Community {profile['community']['id']}")
    expect(card(page, "Own rules").locator(".tag:last-child")).to_have_text([r["consequent"] for r in profile["rules"]])

    canvas = card(page, "Interests over time").locator("canvas[width]")
    drawn = canvas.evaluate("canvas => Chart.getChart(canvas).data.datasets.map((set) => set.data)")
    assert drawn == [series["posts"] for series in profile["timeline"]["series"]]
    button(card(page, "Posts"), "Show more").click()
    expect(card(page, "Posts").get_by_role("listitem")).to_have_count(16)
    page.go_back()
    settled(page, "Users")
    expect(page.get_by_label("Search users")).to_have_value(HEAVY)
    assert page.evaluate("Object.keys(Chart.instances)") == []


def test_searching_tags_and_following_related_ones(page, api, visit):
    tag = api.tags()["tags"][3]["tag"]
    visit("tags")
    page.get_by_label("Search tags").fill(tag)
    found = card(page, "All tags").locator("button bdi")
    expect(found).to_have_text(names(api.tags(tag, n=60)))
    found.first.click()
    related = names(api.related_tags(tag, n=8))
    expect(card(page, tag).locator(".tag")).to_have_text(related)
    card(page, tag).locator(".tag").first.click()
    expect(card(page, related[0])).to_be_visible()


def test_rules_at_each_granularity(page, api, visit):
    def expect_rules(**query):
        rules = api.rules(n=20, **query)["rules"]
        assert rules
        expect(page.locator(".tag:last-child")).to_have_text([rule["consequent"] for rule in rules])
        return rules

    visit("tags/rules")
    tag = expect_rules(granularity="canonical")[5]["consequent"]
    expect(page.get_by_text("As counted at the last training")).to_be_visible()
    page.get_by_label("Rules with the tag").fill(tag)
    expect_rules(granularity="canonical", tag=tag)
    page.get_by_label("Rules with the tag").clear()
    page.get_by_role("radio", name="Stereotype").check()
    last = max(
        id for id in range(api.rules()["stereotypes"]) if api.rules(granularity="stereotype", stereotype=id)["rules"]
    )
    page.get_by_role("combobox", name="Stereotype").select_option(str(last))
    expect_rules(granularity="stereotype", stereotype=last)
    page.get_by_role("radio", name="Individual").check()
    expect(page.get_by_text("Name a user")).to_be_visible()
    page.get_by_label("As seen by").fill(HEAVY)
    page.keyboard.press("Enter")
    expect_rules(granularity="individual", user=HEAVY)


def test_merging_duplicates_into_a_chosen_spelling_and_undoing_it(page, api, visit, user):
    spellings = ["tide pool"] * 60 + ["tide-pool"] * 50
    api.write_posts(user, [{"item": f"{user}/{n}", "tags": [tag], "private": True} for n, tag in enumerate(spellings)])
    visit(f"tags/duplicates?user={user}")
    group = card(page, "Likely duplicates").get_by_role("listitem").filter(has_text="tide pool")
    group.get_by_role("radio", name="tide-pool").check()
    button(group, "Merge").click()
    expect(page.get_by_role("dialog")).to_contain_text("“tide pool” is on 60 posts")
    assert api.merges() == []
    agree(page, "Merge")
    expect(group).to_have_count(0)
    assert [(merge["tags"], merge["into"]) for merge in api.merges()] == [(["tide pool"], "tide-pool")]
    expect(card(page, "Merges in force")).to_contain_text(f"Merge {api.merges()[0]['id']}")
    button(page, "Undo the merge into tide-pool").click()
    expect(group).to_have_count(1)

    page.get_by_label("Tag", exact=True).fill("tide-pool")
    page.get_by_label("Becomes").fill("rock pool")
    button(page, "Merge tags").click()
    agree(page, "Merge")
    button(page, "Undo the merge into rock pool").click()
    expect(page.get_by_text("No merges")).to_be_visible()
    api.erase_user(user)


def test_merging_a_tag_that_does_not_exist_fails(page, api, visit):
    visit("tags/duplicates")
    page.get_by_label("Tag", exact=True).fill("no such tag")
    page.get_by_label("Becomes").fill("python")
    button(page, "Merge tags").click()
    agree(page, "Merge")
    expect(page.get_by_role("alert")).to_contain_text("no such tag")
    assert api.merges() == []


def test_private_posts_are_promised_only_of_a_user_who_has_some(page, api, visit, user):
    visit(f"tags?user={user}")
    expect(page.locator(".page-head p")).to_have_text(f"The tags of public posts. “{user}” has no posts.")
    api.write_post(user, "notes/1", ["mine"], private=True)
    page.reload()
    expect(page.locator(".page-head p")).to_contain_text("this user's private ones")


def test_editing_the_vocabulary_keeps_what_others_changed_meanwhile(page, server, visit):
    def stored():
        return server.client.get("/admin/vocabulary").json()

    visit("tags/vocabulary")
    official = card(page, "Official tags")
    expect(official).to_contain_text("No official tags")
    server.client.put("/admin/vocabulary", json={"tags": [{"tag": "theirs"}]}).raise_for_status()
    try:
        page.get_by_text("Add many").click()
        page.get_by_label("Tags to add").fill("newts\tSmall amphibians\n\nTheirs\ntoads")
        button(page, "Add tags").click()
        expect(official.locator(".tag")).to_have_count(3)
        button(page, "Remove toads").click()
        expect(official.locator(".tag")).to_have_count(2)
        button(page, "Edit newts").click()
        page.get_by_label("Description").fill("Salamanders of ponds")
        button(page, "Save tag").click()
        expect(official).to_contain_text("Salamanders of ponds")
        page.get_by_label("Tags to block").fill("newts")
        button(page, "Block").click()
        expect(page.get_by_role("alert")).to_have_text("“newts” is also blocked")
        page.get_by_label("Tags to block").fill("spam\njunk")
        button(page, "Block").click()
        button(page, "Unblock junk").click()
        expect(button(page, "Unblock junk")).to_have_count(0)
        page.get_by_label("Suggest only official tags").check()
        until(page, lambda: stored()["closed"])
        entries = {entry["tag"].lower(): entry["description"] for entry in stored()["tags"]}
        assert (entries, stored()["blocked"]) == ({"theirs": None, "newts": "Salamanders of ponds"}, ["spam"])
    finally:
        server.client.put("/admin/vocabulary", json={"tags": []}).raise_for_status()
