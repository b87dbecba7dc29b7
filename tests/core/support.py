"""Small sites for the core's tests."""

from dataclasses import replace
from random import Random

from tagwise.core.blend.network import Blend
from tagwise.core.engine import Engine
from tagwise.core.items.queries import ItemQuery
from tagwise.core.library.builder import LibraryBuilder
from tagwise.core.library.corpus import UNDATED
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.options import TrainingOptions
from tagwise.core.model.served import ServedModel
from tagwise.core.model_format import open_model
from tagwise.core.tags.queries import TagQuery
from tagwise.core.text.folding import fold
from tagwise.core.training.run import train

DAY = 86_400.0
NOW = 1_767_225_600.0
HEAVY, MIDDLING, LIGHT = "user-001", "user-060", "user-150"


def untrained(posts, catalogue=None):
    return Engine(library_of(posts, catalogue), ServedModel.none())


def learn(library, **options):
    return open_model(train(library, TrainingOptions(**options)), 1)


def trained(posts, catalogue=None, **options):
    library = library_of(posts, catalogue)
    return Engine(library, learn(library, **options))


def with_built_in_weights(learned):
    return replace(
        learned, tables={name: table for name, table in learned.tables.items() if not isinstance(table, Blend)}
    )


def posts_of(user, *tag_lists, start=0, private=False):
    """One post a day, each on an item of its own. A post's tags are separated by commas."""
    return [
        LiteralPost(user, f"{user}-{day}", tags.split(",") if tags else [], day * DAY, private)
        for day, tags in enumerate(tag_lists, start)
    ]


def suggest(engine, user, **query):
    return engine.suggest_tags(TagQuery(user, **{"at": NOW, **query}))


def recommend(engine, user, **query):
    return engine.recommend(ItemQuery(user, **{"now": NOW, **query}))


def tags_of(answer):
    return [entry["tag"] for entry in answer["tags"]]


def items_of(answer):
    return [entry["item"] for entry in answer["items"]]


def scores_of(answer):
    return [entry["score"] for entry in answer.get("tags", answer.get("items"))]


def delete(library, keep):
    """Remove each post for whose user, item and tags `keep` is false."""
    for post in library.corpus().post.tolist():
        user, item = library.users.name(library.posts.user[post]), library.items.name(library.posts.item[post])
        if not keep(user, item, library.lexicon.tags.many(library.posts.tags[post])):
            library.remove_post(post)


class Site:
    """A live library, and beside it the plain records from which another can be built with the same ids."""

    def __init__(self, posts=()):
        self.library = LibraryBuilder().build()
        self.users, self.items, self.tags, self.spellings, self.post_ids = {}, {}, {}, {}, {}
        self.posts, self.entries, self.dismissals = {}, {}, set()
        for post in posts:
            self.write(post)

    def user(self, name):
        if name not in self.users:
            self.library.put_user(self.users.setdefault(name, len(self.users)), name)
        return self.users[name]

    def item(self, name):
        if name not in self.items:
            self.describe(name, None, False)
        return self.items[name]

    def spelling(self, text):
        if text not in self.spellings:
            tag = self.tags.setdefault(fold(text), len(self.tags))
            self.library.put_spelling(self.spellings.setdefault(text, len(self.spellings)), tag, text)
        return self.spellings[text]

    def describe(self, name, title, hidden):
        self.entries[name] = title, None, title is not None, hidden
        self.library.put_item(self.items.setdefault(name, len(self.items)), name, *self.entries[name])

    def write(self, post):
        id = self.post_ids.setdefault((post.user, post.item), len(self.post_ids))
        self.posts[id] = post
        owner, spellings = (self.user(post.user), self.item(post.item)), list(map(self.spelling, post.tags))
        self.library.put_post(id, *owner, post.time, post.private, spellings, post.title, post.text)

    def delete(self, id):
        del self.posts[id]
        self.library.remove_post(id)

    def dismiss(self, user, item, dismissed):
        pair = self.user(user), self.item(item)
        (self.dismissals.add if dismissed else self.dismissals.discard)(pair)
        self.library.dismiss(*pair, dismissed)

    def erase(self, name):
        """The name comes back under a new id, as it would from the database."""
        id = self.user(name)
        self.library.remove_user(id)
        self.users = {(f"erased-{id}" if user == name else user): at for user, at in self.users.items()}
        self.posts = {at: post for at, post in self.posts.items() if post.user != name}
        self.dismissals = {pair for pair in self.dismissals if pair[0] != id}

    def rebuilt(self):
        builder, ids, posts = LibraryBuilder(), list(self.posts), list(self.posts.values())
        builder.add_taggings(
            [id for id, post in self.posts.items() for _ in post.tags],
            [self.spellings[tag] for post in posts for tag in post.tags],
        )
        users, items = [self.users[post.user] for post in posts], [self.items[post.item] for post in posts]
        builder.add_posts(ids, users, items, [post.time for post in posts], [post.private for post in posts])
        builder.add_post_words(ids, [post.title for post in posts], [post.text for post in posts])
        builder.add_users(list(self.users.values()), list(self.users))
        for name, entry in self.entries.items():
            builder.add_items([self.items[name]], [name], *([value] for value in entry))
        for text, id in self.spellings.items():
            builder.add_spellings([id], [self.tags[fold(text)]], [text])
        builder.add_dismissals([user for user, _ in self.dismissals], [item for _, item in self.dismissals])
        return builder.build()


USERS = [f"u{n}" for n in range(6)]
ITEMS = [f"https://example.org/{word}/{n}" for word in ("python", "bread", "maps") for n in range(8)]
TAGS = ["python", "Python", "web dev", "web-dev", "bread", "breads", "café", "CAFE", "料理", "C++", "C#"]
TAGS += [f"tag{n}" for n in range(30)]
_TITLES = [None, "Python for the web", "Baking bread", "料理の基本", "Café maps"]


def random_post(random: Random, users=USERS):
    tags = random.choices(TAGS, [1 / (rank + 3) for rank in range(len(TAGS))], k=random.randrange(5))
    time = random.choice([UNDATED, NOW + 999 * DAY, *(NOW - DAY * random.randrange(30) for _ in range(8))])
    words = random.choice(_TITLES), random.choice(_TITLES)
    return LiteralPost(random.choice(users), random.choice(ITEMS), tags, time, random.random() < 0.3, *words)


def change_at_random(site, random, steps):
    for _ in range(steps):
        action = random.random()
        if action < 0.68 or not site.posts:
            site.write(random_post(random))
        elif action < 0.86:
            site.delete(random.choice(list(site.posts)))
        elif action < 0.92:
            site.describe(random.choice(ITEMS), random.choice(_TITLES), random.random() < 0.3)
        elif action < 0.99:
            site.dismiss(random.choice(USERS), random.choice(ITEMS), random.random() < 0.7)
        else:
            site.erase(random.choice(USERS))
        # Asking fills the caches that a later change must empty.
        site.library.popular_items()
        site.library.vocabulary.popular()
    return site
