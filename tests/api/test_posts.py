from datetime import UTC, datetime

import pytest

from tagwise import limits
from tagwise.client import ApiError
from tests.api.support import HEAVY, items_of, tags_of


def test_a_write_replaces_the_tags_and_keeps_what_it_leaves_out(api, user):
    first = api.write_post(user, "i", ["A", "b"], timestamp=0, title="T", text="X", private=True, machine_tags=["m"])
    assert first == {
        "item": "i",
        "tags": ["A", "b"],
        "timestamp": "1970-01-01T00:00:00Z",
        "title": "T",
        "text": "X",
        "private": True,
        "machine_tags": ["m"],
    }
    assert api.write_post(user, "i", ["c"]) == first | {"tags": ["c"]} == api.get_post(user, "i")
    assert api.write_post(user, "i", title="") == first | {"tags": ["c"], "title": None}
    assert api.get_post(user, "other") is None


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("2026-01-05T11:00:00+01:00", "2026-01-05T10:00:00Z"),
        ("2026-01-05T10:00:00.25", "2026-01-05T10:00:00.250000Z"),
        (datetime(2026, 1, 5, 10, tzinfo=UTC), "2026-01-05T10:00:00Z"),
        (1767607200, "2026-01-05T10:00:00Z"),
        (-86400.5, "1969-12-30T23:59:59.500000Z"),
        (32503680000, "3000-01-01T00:00:00Z"),
    ],
)
def test_times(api, user, given, stored):
    assert api.write_post(user, "i", timestamp=given, private=True)["timestamp"] == stored


@pytest.mark.parametrize("odd", ["a/posts", "a%2Fb", "../x", "q?x=1&y#z", " a+b ", "日本😀", "a\nb", "{user}", "..."])
def test_any_id_can_be_read_and_deleted_again(api, odd):
    api.write_post(odd, odd, ["t"], private=True)
    api.write_post(odd, "second", private=True)
    assert [post["item"] for post in api.posts(odd)] == ["second", odd]
    assert api.delete_post(odd, odd) and not api.delete_post(odd, odd)
    assert api.erase_user(odd) and not api.erase_user(odd)


@pytest.mark.parametrize("letter", ["%", "é", "語", "😀"])
def test_the_longest_item_that_is_accepted_can_be_deleted(api, user, letter):
    for length in range(limits.MAX_ITEM_LENGTH, 0, -1024):
        try:
            api.write_post(user, letter * length, private=True)
        except ApiError as error:
            assert error.status == 422
        else:
            break
    assert api.delete_post(user, letter * length)


def test_erasing_a_user_with_a_slash_touches_no_other_user(api, user):
    api.write_post(user, "i")
    api.write_post(f"{user}/posts", "i")
    api.erase_user(f"{user}/posts")
    assert api.get_post(user, "i") and not api.get_post(f"{user}/posts", "i")


def test_batches_and_pages(api, user):
    posts = [{"item": f"{user}/{n}", "tags": ["t"] * (n % 2), "private": True} for n in range(7)]
    assert api.write_posts(user, posts) == {"added": 7, "updated": 0, "unchanged": 0}
    assert [post["item"] for post in api.posts(user, page_size=3)] == [post["item"] for post in posts[::-1]]
    assert len(list(api.posts(user, untagged=True, page_size=3))) == 4


def test_a_batch_with_one_bad_post_writes_none(api, user):
    with pytest.raises(ApiError) as refusal:
        api.write_posts_of_users([{"user": user, "item": "good"}, {"user": "..", "item": "bad"}])
    assert refusal.value.status == 422
    assert list(api.posts(user)) == []


def test_replace_and_its_dry_run(api, user):
    api.write_posts(user, [{"item": item, "tags": ["t"], "private": True} for item in ("same", "changed", "gone")])
    before = list(api.posts(user))
    wanted = [{"item": "same", "tags": ["t"]}, {"item": "changed", "tags": ["u"]}, {"item": "new", "private": True}]
    report = {"added": 1, "updated": 1, "unchanged": 1, "deleted": 1, "deleted_items": ["gone"]}
    assert api.replace_posts(user, wanted, dry_run=True) == report | {"dry_run": True}
    assert list(api.posts(user)) == before
    assert api.replace_posts(user, wanted) == report | {"dry_run": False}
    assert {post["item"]: post["tags"] for post in api.posts(user)} == {"same": ["t"], "changed": ["u"], "new": []}
    assert api.replace_posts(user, api.posts(user))["unchanged"] == 3


def test_writes_and_deletes_show_in_the_next_answer(api, user):
    tag, item = f"fresh-{user}", f"https://example.org/{user}"

    def shown():
        tags, items = api.predict(HEAVY, item=item, allow=[tag]), api.recommend(HEAVY, require_tags=[tag])
        return tags_of(tags), items_of(items)

    api.write_post(user, item, [tag])
    assert shown() == ([tag], [item])
    api.write_post(user, item, private=True)
    assert shown() == ([], [])
    assert tag in tags_of(api.predict(user))
    api.write_post(user, item, private=False)
    assert shown() == ([tag], [item])
    api.erase_user(user)
    assert shown() == ([], [])
    assert tag not in tags_of(api.predict(user))


def test_machine_tags_are_not_learned(api, user):
    api.write_post(user, "i", [], machine_tags=[f"guess-{user}"])
    assert tags_of(api.predict(user, item="i", allow=[f"guess-{user}"])) == []


def test_a_merge_applies_to_later_writes_and_can_be_undone(api, user):
    old, new = f"colour{user}", f"hue{user}"
    api.write_posts(user, [{"item": "a", "tags": [old]}, {"item": "b", "tags": [new]}])
    merge = api.merge_tags([old], new)
    api.write_post(user, "c", [old])
    assert merge in api.merges()
    assert tags_of(api.predict(user, own_only=True)) == [new]
    with pytest.raises(ApiError, match="409"):
        api.merge_tags([new], old)
    api.undo_merge(merge["id"])
    assert set(tags_of(api.predict(user, own_only=True))) == {old, new}
    assert merge not in api.merges()


def test_the_catalogue(api, user):
    item = f"https://example.org/{user}"
    api.write_post(user, item, [user], title="A post's title")
    api.write_items([{"item": item, "title": "Title", "text": "Text"}])
    api.write_items([{"item": item, "text": ""}])
    stored = {"item": item, "title": "Title", "text": None, "tags": [], "catalogued": True, "hidden": False}
    assert api.get_item(item).items() > stored.items()
    assert api.recommend(HEAVY, require_tags=[user])["items"][0]["title"] == "Title"
    assert api.delete_item(item) and not api.delete_item(item)
    with pytest.raises(ApiError, match="404"):
        api.get_item(item)
