"""A state machine over everything that changes posts, against a real server and a dictionary.

Every tag, item, title and text that it writes is a word that starts with `zq`, so a leak shows in any reply.
"""

import re
from itertools import count

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.support.servers import Server
from tests.support.sites import ServedSite
from tests.support.stored import NAMING_A_USER, dump, query
from tests.trials.machines import run_machine
from tests.trials.questions import OWN_ITEMS, OWN_TAGS, questions
from tests.trials.support import ITEMS, LONG, SEED, TAGS, answers, ok, populate, posts_of, retrain

PEOPLE = ["person-a", "person-b", "person-c"]
EXAMPLES, STEPS = (12, 40) if LONG else (2, 12)
NEW_POST = {"tags": [], "title": None, "text": None, "private": False}

numbers = count()
people, items = st.sampled_from(PEOPLE), st.sampled_from(OWN_ITEMS + ITEMS[:2])
tags = st.sampled_from(OWN_TAGS + [tag.upper() for tag in OWN_TAGS[:3]] + TAGS[:2])
fields = st.fixed_dictionaries(
    {"tags": st.lists(tags, max_size=4, unique_by=str.lower)},
    optional={"private": st.booleans()}
    | {name: st.sampled_from([f"zq{name}{n}" for n in range(4)]) for name in ("title", "text")},
)


def words(value):
    return set(re.findall(r"zq[a-z]+\d", str(value), re.IGNORECASE))


class Site(RuleBasedStateMachine):
    def __init__(self, server, db, slow_steps, was_private):
        super().__init__()
        self.server, self.http, self.db = server, server.client, db
        self.slow_steps, self.was_private = slow_steps, was_private
        self.posts = {person: {} for person in PEOPLE}

    def teardown(self):
        for person in PEOPLE:
            ok(self.http.delete(f"/users/{person}"))
        while self.merges():
            self.undo_merge()

    @initialize(libraries=st.tuples(*[st.dictionaries(items, fields, min_size=2)] * len(PEOPLE)))
    def begin(self, libraries):
        for person, posts in zip(PEOPLE, libraries, strict=True):
            self.replace(person, posts)

    @rule(person=people, item=items, change=fields)
    def write(self, person, item, change):
        ok(self.http.post(f"/users/{person}/posts", json={"item": item} | change))
        self.posts[person][item] = self.changed(person, item, change)

    @rule(person=people, posts=st.dictionaries(items, fields, max_size=4))
    def replace(self, person, posts):
        ok(self.http.put(f"/users/{person}/posts", json={"posts": [{"item": i} | post for i, post in posts.items()]}))
        self.posts[person] = {item: self.changed(person, item, post) for item, post in posts.items()}

    @rule(person=people, item=items)
    def delete(self, person, item):
        deleted = ok(self.http.delete(f"/users/{person}/posts", params={"item": item}))["deleted"]
        assert deleted == (self.posts[person].pop(item, None) is not None)

    @rule(person=people)
    def make_private(self, person):
        for item in self.posts[person]:
            self.write(person, item, {"private": True})

    @rule(person=people)
    def erase(self, person):
        ids = query(self.db, f"SELECT id FROM users WHERE name = '{person}'")
        ok(self.http.delete(f"/users/{person}"))
        theirs, self.posts[person] = words(self.posts[person]), {}
        assert not set(ids) & set(query(self.db, NAMING_A_USER))
        everything = dump(self.db)
        assert person not in str(everything)
        assert words(everything) & theirs <= self.with_merges(words(self.posts))

    @rule(tag=st.sampled_from(OWN_TAGS), into=st.sampled_from(OWN_TAGS))
    def merge(self, tag, into):
        assert self.http.post("/admin/tags/merge", json={"tags": [tag], "into": into}).status_code in (
            201,
            404,
            409,
            422,
        )

    @rule()
    def undo_merge(self):
        for merge in self.merges()[:1]:
            assert self.http.delete(f"/admin/tags/merges/{merge['id']}").status_code == 204

    @rule()
    def retrain(self):
        if self.may("retrain"):
            retrain(self.http)

    @rule()
    def roll_back(self):
        assert self.http.post("/admin/models/rollback").status_code in (200, 409)

    @rule()
    def restart(self):
        if self.may("restart"):
            before = answers(self.http, PEOPLE)
            self.server.stop()
            self.server.start()
            assert answers(self.http, PEOPLE) == before

    @invariant()
    def stored_posts_are_the_dictionarys(self):
        for person, posts in self.posts.items():
            stored = posts_of(self.http, person)
            assert {item: {name: post[name] for name in NEW_POST} for item, post in stored.items()} == posts

    @invariant()
    def nobody_is_told_what_they_may_not_see(self):
        for viewer in (*PEOPLE, "stranger"):
            seen = [
                (item, post)
                for person, posts in self.posts.items()
                for item, post in posts.items()
                if person == viewer or not post["private"]
            ]
            allowed = self.with_merges(words(seen))
            for question in questions(viewer, f"{SEED} {next(numbers)}"):
                reply = question.ask(self.http)
                assert reply.status_code < 500
                assert words(reply.text) <= allowed | words(question), (question, reply.text)
        for path in "/metrics", "/admin/status", "/admin/models", "/admin/jobs":
            assert not words(self.http.get(path).text)

    def changed(self, person, item, change):
        """A private post that was deleted comes back private, unless the write says otherwise."""
        post = (
            self.posts[person].get(item, NEW_POST | {"private": self.was_private.get((person, item), False)}) | change
        )
        self.was_private[person, item] = post["private"]
        return post

    def may(self, step):
        if allowed := step in self.slow_steps:
            self.slow_steps.remove(step)
        return allowed

    def merges(self):
        return ok(self.http.get("/admin/tags/merges"))["merges"]

    def with_merges(self, seen):
        """A tag's folded name, and what an administrator has merged it into, are as visible as the tag."""
        seen, merges = seen | {word.lower() for word in seen}, self.merges()
        for merge in merges * len(merges):
            if seen & set(merge["tags"]):
                seen.add(merge["into"])
        return seen


def withdraw_what_a_model_learned(site):
    """The walk that matters most, which a short random run might miss."""
    for person in PEOPLE:
        site.replace(person, {item: {"tags": OWN_TAGS[:4] + TAGS[:1], "title": "zqtitle0"} for item in OWN_ITEMS})
    site.write("person-c", ITEMS[0], {"tags": ["ZQTAG0", "zqtag5"], "text": "zqtext1", "private": True})
    site.retrain()
    assert words(ok(site.http.post("/users/stranger/tags/predict", json={"item": OWN_ITEMS[0]})))
    for step, *arguments in (
        (site.merge, "zqtag5", "zqtag1"),
        (site.make_private, "person-a"),
        (site.replace, "person-b", {}),
        (site.erase, "person-c"),
        (site.restart,),
    ):
        step(*arguments)
        site.stored_posts_are_the_dictionarys()
        site.nobody_is_told_what_they_may_not_see()
    assert site.merges() == []
    site.teardown()


def test_posts_match_a_dictionary_and_nothing_private_or_deleted_is_served(database_url, db):
    with Server(database_url, access_log=False) as default, ServedSite.create(default, "acme") as server:
        populate(default.client)
        populate(server.client)
        withdraw_what_a_model_learned(Site(default, db, ["retrain", "restart"], {}))
        # The machine runs in another site, while the same people have all the words in public next door.
        for person in PEOPLE:
            public = [{"item": item, "tags": OWN_TAGS, "title": "zqtitle0 zqtext0"} for item in OWN_ITEMS + ITEMS[:2]]
            ok(default.client.put(f"/users/{person}/posts", json={"posts": public}))
        db = server.database(db)
        slow_steps, was_private = ["retrain", "retrain", "restart"] if LONG else [], {}
        run_machine(lambda: Site(server, db, list(slow_steps), was_private), EXAMPLES, STEPS)
        assert not words(server.output())
