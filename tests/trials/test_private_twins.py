"""A state machine over two sites that differ only in one person's private posts. Everyone else gets the same bytes.

Both have the same model, which was learned with those posts. They give tags and items their ids first, and the others
then guess the same names, so any order or path that depends on an id shows.
"""

from itertools import count

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tagwise.services import backups
from tagwise.settings import load_settings
from tests.support.servers import Server
from tests.support.sites import ServedSite
from tests.support.waiting import eventually
from tests.trials.machines import run_machine
from tests.trials.questions import OWN_ITEMS, OWN_TAGS, TEXTS, TITLES, Question, operations, questions
from tests.trials.support import AT, ITEMS, LONG, SEED, TAGS, USERS, ok, on_both_when_long, populate, posts_of, retrain

KEEPER, OTHERS = "keeper", ["person-a", "person-b"]
EXAMPLES, STEPS = (12, 40) if LONG else (3, 5)
WRITTEN = 1_700_000_000

WRITES = {
    "write_post": lambda item, post: {"body": {"item": item} | post},
    "write_posts": lambda item, post: {"body": {"posts": [{"item": item} | post]}},
    "write_posts_of_users": lambda item, post: {"body": {"posts": [{"user": OTHERS[0], "item": item} | post]}},
    "replace_posts": lambda item, post: {"body": {"posts": [{"item": item} | post]}},
    "erase_user": lambda item, post: {},
    "reject_tags": lambda item, post: {"body": {"item": item, "tags": post["tags"]}},
    "write_items": lambda item, post: {"body": {"items": [{"item": item, "tags": post["tags"], "timestamp": WRITTEN}]}},
    "record_views": lambda item, post: {"body": {"items": [item]}},
    "forget_views": lambda item, post: {},
} | dict.fromkeys(
    ("delete_post", "forget_rejection", "delete_item", "hide_item", "unhide_item", "dismiss_item", "undismiss_item"),
    lambda item, post: {"query": {"item": item}},
)
NAMING_NO_TAG_OR_ITEM = {
    "create_key",
    "forget_connector",
    "start_connector_pass",
    "save_connector_pass",
    "prepare_backlog",
}

VARIANTS = [item.replace("https://", "http://www.") for item in OWN_ITEMS[:2]]
others, items = st.sampled_from(OTHERS), st.sampled_from(OWN_ITEMS + VARIANTS + ITEMS[:2])
tags = st.sampled_from(OWN_TAGS + [tag.upper() for tag in OWN_TAGS[:3]] + ["zq tag1", *TAGS[:2]])
posts = st.fixed_dictionaries(
    {
        "tags": st.lists(tags, max_size=4, unique_by=str.lower),
        "timestamp": st.sampled_from([WRITTEN, AT - 60]),
        "private": st.booleans(),
    },
    optional={"title": st.sampled_from(TITLES), "text": st.sampled_from(TEXTS)},
)
numbers = count()


class Twins(RuleBasedStateMachine):
    def __init__(self, knowing, copy, trainings):
        super().__init__()
        self.knowing, self.copy, self.trainings = knowing, copy, trainings
        self.part()

    def part(self):
        """Make the twin afresh: a copy, less the private posts."""
        self.twin = self.copy()
        for item, post in posts_of(self.twin.client, KEEPER).items():
            if post["private"]:
                ok(self.twin.client.delete(f"/users/{KEEPER}/posts", params={"item": item}))

    def same(self, question, **more):
        # The clock moves between two requests, and on rare occasions a score's last digit with it. A leak stays.
        for _ in range(3 if question.method == "GET" or "proposals" in question.path else 1):
            one, other = (question.ask(site.client, **more) for site in (self.knowing, self.twin))
            if one.content == other.content:
                break
        assert one.text.split("},") == other.text.split("},"), question
        assert one.status_code == other.status_code < 500
        return one

    @initialize(secrets=st.dictionaries(items, posts, min_size=4), guesses=st.dictionaries(items, posts, min_size=4))
    def begin(self, secrets, guesses):
        for item, post in secrets.items():
            self.keep_secret(item, post)
        for at, (item, post) in enumerate(guesses.items()):
            self.write("write_post", OTHERS[at % 2], item, post)

    @rule(item=items, post=posts)
    def keep_secret(self, item, post):
        ok(self.knowing.client.post(f"/users/{KEEPER}/posts", json={"item": item} | post | {"private": True}))

    @rule(item=items)
    def drop_secret(self, item):
        ok(self.knowing.client.delete(f"/users/{KEEPER}/posts", params={"item": item}))

    @rule(operation=st.sampled_from(["write_post"] * 8 + list(WRITES)), person=others, item=items, post=posts)
    def write(self, operation, person, item, post):
        route, parts = operations("write")[operation], WRITES[operation](item, post)
        self.same(Question(*route.methods, route.path.format(user=person), parts.get("query", {}), parts.get("body")))

    @rule(official=st.lists(st.sampled_from(OWN_TAGS[:3]), unique=True), blocked=st.sampled_from([[], OWN_TAGS[3:4]]))
    def curate(self, official, blocked):
        body = {"tags": [{"tag": tag} for tag in official], "blocked": blocked}
        self.same(Question("PUT", "/admin/vocabulary", {}, body))

    @rule()
    def retrain(self):
        if self.trainings:
            self.trainings -= 1
            number = retrain(self.knowing.client)
            eventually(lambda: ok(self.knowing.client.get("/rules"))["model"] == number)
            self.part()

    @invariant()
    def everyone_else_gets_the_same_bytes(self):
        for viewer in OTHERS:
            viewer = USERS[0] if (number := next(numbers)) % 5 == 4 else viewer
            for question in questions(viewer, f"{SEED} {number}"):
                reply = self.same(question)
                if "limit" in question.query and reply.is_success and reply.json()["next"]:
                    self.same(question, cursor=reply.json()["next"])


def guess_what_was_private_at_a_training(twins):
    """The walks that matter most, which a short random run might miss."""

    def guess(person, private):
        for item in OWN_ITEMS:
            post = {"tags": [*OWN_TAGS, TAGS[0]], "title": TITLES[0], "timestamp": WRITTEN, "private": private}
            twins.write("write_post", person, item, post)
        for _ in range(3 if LONG else 1):
            twins.everyone_else_gets_the_same_bytes()

    for item in [*VARIANTS, *OWN_ITEMS[::-2], ITEMS[0]]:
        twins.keep_secret(item, {"tags": [tag.upper() for tag in OWN_TAGS[::-2]], "title": TITLES[1]})
    twins.retrain()
    assert posts_of(twins.knowing.client, KEEPER) and not posts_of(twins.twin.client, KEEPER)
    guess(OTHERS[0], True)
    guess(OTHERS[1], False)
    # What a model knows is deleted and comes back, while only the private posts keep its names.
    twins.retrain()
    for person in OTHERS:
        twins.write("erase_user", person, None, None)
    twins.knowing.stop()
    twins.knowing.start()
    guess(OTHERS[0], True)
    guess(OTHERS[1], False)
    for person in OTHERS:
        twins.write("erase_user", person, None, None)
    retrain(twins.knowing.client)


def test_every_route_that_writes_is_in_the_machine():
    assert set(operations("write")) == WRITES.keys() | NAMING_NO_TAG_OR_ITEM


@on_both_when_long("sqlite")
def test_private_posts_change_no_byte_of_what_others_get(database_url, db, tmp_path):
    with Server(database_url, access_log=False) as server, ServedSite.create(server, "knowing") as knowing:
        populate(knowing.client)

        def copy():
            name, only = f"twin-{next(numbers)}", load_settings(database_url=database_url, site="knowing")
            backups.back_up(db, only, tmp_path / f"{name}.zip", lambda *_: None)
            backups.restore(db, only, tmp_path / f"{name}.zip", lambda *_: None, rename=name)
            return ServedSite(
                server, name, ok(server.client.post("/admin/keys", json={"scope": "admin", "site": name}))["key"]
            )

        guess_what_was_private_at_a_training(Twins(knowing, copy, 2))
        run_machine(lambda: Twins(knowing, copy, int(LONG)), EXAMPLES, STEPS)
