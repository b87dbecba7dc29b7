import json

from tests.support.servers import tagwise


def test_autotag_proposes_and_writes_machine_tags_only_when_asked(api, server, user):
    def autotag(*options):
        done = tagwise(server.database_url, "autotag", "--user", user, *options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    tagged = [{"item": f"{user}/{n}", "title": f"Quokka sighting {n}", "tags": ["quokka"]} for n in range(6)]
    backlog = [
        {"item": f"{user}/[new]", "title": "Another quokka sighting"},
        {"item": f"{user}/guessed", "title": "A quokka", "machine_tags": ["from the host"]},
    ]
    api.write_posts(user, [post | {"private": True} for post in tagged + backlog])
    before = list(api.posts(user))
    best = api.predict(user, **backlog[0])["tags"][0]
    options = "--n", 1, "--min-score", best["score"] / 2

    assert f"{user}/[new]\tquokka (" in autotag(*options)
    assert list(api.posts(user)) == before

    [line] = map(json.loads, autotag(*options, "--write", "--json").splitlines())
    assert (line["item"], line["tags"][0]["tag"]) == (f"{user}/[new]", "quokka")
    assert list(api.posts(user)) == [
        p | {"machine_tags": ["quokka"]} if p["item"] == line["item"] else p for p in before
    ]
