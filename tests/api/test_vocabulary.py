import pytest

from tagwise.client import ApiError
from tests.api.support import HEAVY, bad_fields, connect, tags_of
from tests.api.test_openapi import OPERATIONS, check


@pytest.mark.parametrize(
    ("path", "query", "filled"),
    [
        ("/tags", {}, "tags"),
        ("/tags/related", {"tag": "python"}, "tags"),
        ("/tags/duplicates", {}, "groups"),
        ("/rules", {"granularity": "stereotype", "stereotype": 0}, "rules"),
        ("/users/{user}/profile", {}, "rules"),
        ("/users", {}, "users"),
    ],
)
def test_real_answers_fit_their_schemas(any_server, path, query, filled):
    answer = any_server.client.get(path.format(user=HEAVY), params=query).raise_for_status().json()
    check(answer, OPERATIONS["GET", path]["responses"]["200"]["content"]["application/json"]["schema"])
    assert answer[filled]


def test_duplicates_are_found_merged_and_found_again_once_undone(api, user):
    def groups():
        return [group for group in api.duplicate_tags(n=1000)["groups"] if "zorb" in group["into"]]

    api.write_posts(
        user, [{"item": f"{user}/{n}", "tags": [t]} for n, t in enumerate(["zorbing x", *["zorbingx"] * 2])]
    )
    [group] = groups()
    assert (tags_of(group), group["into"]) == (["zorbingx", "zorbing x"], "zorbingx")
    merge = api.merge_tags(tags_of(group)[1:], group["into"])
    assert groups() == []
    assert api.tags("zorbing")["tags"] == [{"tag": "zorbingx", "posts": 3}]
    assert api.related_tags("zorbing x")["posts"] == 3
    api.undo_merge(merge["id"])
    assert groups() == [group]
    api.erase_user(user)


def test_a_write_and_a_delete_show_in_the_next_answer(api, user):
    name = f"{user}/profile"
    api.write_post(name, "an item", ["quokka", "wombat"])
    assert tags_of(api.related_tags("quokka")) == ["wombat"]
    assert api.profile(name)["tag_count"] == 2
    assert api.users(name)["users"] == [{"user": name, "posts": 1, "tag_count": 2, "granularity": "canonical"}]
    api.delete_post(name, "an item")
    assert api.related_tags("quokka") == {"posts": 0, "sampled": None, "tags": []}
    assert api.users(name)["total"] == api.profile(name)["tag_count"] == 0


def test_a_bound_key_sees_its_users_private_tags_and_nobody_elses(api, server, user):
    api.write_post(user, "an item", ["numbat", "numbats"], private=True)
    with (
        connect(server, api.create_key("read", user=user)["key"]) as own,
        connect(server, api.create_key("read", user=HEAVY)["key"]) as other,
    ):
        assert tags_of(own.tags("numbat")) == ["numbat", "numbats"]
        assert tags_of(own.related_tags("numbat")) == ["numbats"]
        assert "numbat" in str(own.duplicate_tags(n=1000))
        assert other.rules("individual") == api.rules("individual", user=HEAVY)
        for client in api, other:
            assert "numbat" not in str([client.tags("numbat"), client.related_tags("numbat"), client.duplicate_tags()])
        for path, query in ("/tags", {}), ("/tags/related", {"tag": "a"}), ("/tags/duplicates", {}), ("/rules", {}):
            with pytest.raises(ApiError, match="403"):
                other.request(object, "GET", path, user=user, **query)
    api.erase_user(user)


@pytest.mark.parametrize(
    ("address", "field"),
    [
        ("/tags?n=0", "n"),
        ("/tags?offset=-1", "offset"),
        ("/tags?search=a", "search"),
        (f"/tags?q={'a' * 201}", "q"),
        ("/tags/related", "tag"),
        ("/tags/related?tag=a&n=101", "n"),
        ("/rules?granularity=mine", "granularity"),
        ("/rules?granularity=individual", "user"),
        ("/rules?granularity=stereotype", "user"),
        ("/rules?stereotype=0", "stereotype"),
        ("/rules?offset=10001", "offset"),
    ],
)
def test_a_bad_query_names_its_field(any_server, address, field):
    assert bad_fields(any_server.client.get(address)) == [field]


@pytest.mark.parametrize("text", ["", " ", "\0", "%", "\N{PILE OF POO}", "\N{COMBINING ACUTE ACCENT}"])
def test_odd_text_is_an_ordinary_search(any_server, text):
    for path, name in ("/tags", "q"), ("/users", "q"), ("/tags/related", "tag"), ("/rules", "tag"):
        assert any_server.client.get(path, params={name: text}).status_code == 200
