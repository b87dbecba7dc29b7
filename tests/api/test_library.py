"""Finding one's own posts, and reviewing the untagged ones."""

import pytest

from tagwise.client import ApiError
from tagwise.services import backlog, listing, posts
from tests.api.support import bad_fields, connect
from tests.support.stored import dump, save


def items(found):
    return [post["item"].partition("/")[2] for post in found]


def test_every_word_is_sought_in_title_address_tags_and_text(api, server, user):
    api.write_items([{"item": f"{user}/listed", "title": "Grüße aus Köln"}])
    api.write_post(user, f"{user}/listed", ["travel"])
    api.write_post(user, f"{user}/bread", ["Sour-Dough"], title="ÉCLAIRS, 100% butter", private=True)
    api.write_post(user, f"{user}/notes", [], text="発酵の記録\nand butter")
    api.write_post(f"{user}-other", f"{user}/theirs", ["butter"])
    expected = {
        "": ["notes", "bread", "listed"],
        "butter": ["notes", "bread"],
        "eclair BUTTER": ["bread"],
        "sourdough": ["bread"],
        "GRÜSSE koln": ["listed"],
        "発酵": ["notes"],
        "/listed": ["listed"],
        "%": ["bread"],
        "butter travel": [],
    }
    with connect(server, api.create_key("read", user=user)["key"]) as own:
        assert {q: items(own.search_posts(user, q, page_size=1)) for q in expected} == expected
        assert [post["catalogue_title"] for post in own.search_posts(user)] == [None, None, "Grüße aus Köln"]
    assert not list(api.search_posts("nobody", "butter"))
    assert bad_fields(server.client.get(f"/users/{user}/library?cursor=x")) == ["cursor"]


def test_a_long_search_goes_on_from_its_cursor(db, monkeypatch):
    monkeypatch.setattr(listing, "SEARCHED_CHARACTERS", 25)
    monkeypatch.setattr(listing, "POSTS_A_READ", 2)
    for n in range(9):
        save(db, "u", f"item-{n}", title="needle" if n % 4 == 0 else "hay")
    pages = [listing.search_posts(db, "u", "needle", limit=10)]
    while pages[-1].next:
        pages.append(listing.search_posts(db, "u", "needle", limit=10, cursor=pages[-1].next))
    assert len(pages) == 3
    assert [entry.post.item for page in pages for entry in page.posts] == ["item-8", "item-4", "item-0"]


def test_a_rejection_sets_a_post_aside_until_it_is_forgotten(api, user):
    api.write_posts(user, [{"item": f"{user}/{n}", "machine_tags": ["guess"]} for n in "abc"])
    api.write_post(user, f"{user}/tagged", ["mine"])
    first = api.backlog(user, limit=2)
    assert (items(first["posts"]), first["waiting"], first["rejected"]) == (["c", "b"], 3, 0)
    assert items(api.backlog(user, cursor=first["next"])["posts"]) == ["a"]

    api.reject_tags(user, f"{user}/b", ["Wrong", "wrong ", "worse"])
    api.write_post(user, f"{user}/b", title="An edit keeps the rejection")
    assert items(api.backlog(user)["posts"]) == ["c", "a"]
    aside = api.backlog(user, rejected=True)
    assert ([post["rejected_tags"] for post in aside["posts"]], aside["waiting"]) == ([["Wrong", "worse"]], 2)
    api.forget_rejection(user, f"{user}/b")
    assert api.backlog(user)["waiting"] == 3
    with pytest.raises(ApiError, match="404"):
        api.reject_tags(user, f"{user}/unknown", [])


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda db: posts.delete_post(db, "u", "i"),
        lambda db: posts.replace_posts(db, "u", [], default_private=True),
        lambda db: posts.erase_user(db, "u"),
    ],
    ids=["delete", "replace", "erase"],
)
def test_a_rejection_goes_with_its_post(db, withdraw):
    for user in "u", "other":
        save(db, user, "i")
        backlog.reject_tags(db, user, "i", [f"secret of {user}"])
    withdraw(db)
    assert "secret of u" not in repr(dump(db))
    assert backlog.rejected_tags(db, "other") == {"i": ["secret of other"]}


def test_dismissals_have_public_titles_only(api, server, user):
    api.write_items([{"item": f"{user}/listed", "title": "Listed"}])
    for name, private in ("public", False), ("private", True):
        api.write_post(f"{user}-other", f"{user}/{name}", title=name, private=private)
    for name in "listed", "public", "private", "unknown":
        api.dismiss_item(user, f"{user}/{name}")
    answer = server.client.get(f"/users/{user}/dismissals").json()
    assert len(answer["items"]) == 4
    assert answer["titles"] == {f"{user}/listed": "Listed", f"{user}/public": "public"}
