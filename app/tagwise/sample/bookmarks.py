"""Simulated users who bookmark the sample's pages."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from tagwise.sample.pages import Page, pages_on
from tagwise.sample.topics import HABITS, RESPELLINGS, TOPICS

_DAY = 86_400
_START_OF_2026 = 1_767_225_600


class SamplePost(NamedTuple):
    user: str
    item: str
    tags: tuple[str, ...]
    time: float
    private: bool
    title: str


class Sample(NamedTuple):
    posts: list[SamplePost]
    """Oldest first."""
    catalogue: dict[str, str]
    """The title of each page that has a public post."""


def generate_sample(users: int = 150, seed: int = 0, until: float = _START_OF_2026) -> Sample:
    """Two years of bookmarks that end at `until`. `user-001` is the heaviest user and the last the lightest."""
    random = Random(seed)
    shelves = [pages_on(topic, random) for topic in TOPICS]
    posts: list[SamplePost] = []
    for rank in range(1, users + 1):
        size = max(1, round(170 * (1 - rank / (users + 1)) / (1 + rank / 12)))
        posts += _posts_of(f"user-{rank:03}", size, shelves, until, random)
    posts.sort(key=lambda post: post.time)
    return Sample(posts, {post.item: post.title for post in posts if not post.private})


def _posts_of(user: str, size: int, shelves: list[list[Page]], until: float, random: Random) -> Iterator[SamplePost]:
    spelling = {tag: random.choice(others) for tag, others in RESPELLINGS.items() if random.random() < 0.25}
    habit = random.choice(HABITS) if random.random() < 0.5 else None
    diligence = random.uniform(0.75, 1.25)
    secrecy = random.choice((0, 0, 0, 0.05, 0.3))
    span = min(730, 60 + 12 * size) * _DAY
    times = sorted(until - round(span * random.random()) for _ in range(size))
    for time, page in zip(times, _reading(size, shelves, random), strict=False):
        tags = [spelling.get(tag, tag) for tag, chance in page.tags.items() if random.random() < chance * diligence]
        if habit and random.random() < 0.3:
            tags.append(habit)
        if random.random() < 0.05:
            tags = []
        yield SamplePost(user, page.url, tuple(tags), float(time), random.random() < secrecy, page.title)


def _reading(size: int, shelves: list[list[Page]], random: Random) -> Iterator[Page]:
    """One interest lasts, while a second gives way to a third. A subject tends to hold a user for a few pages."""
    lasting = random.randrange(len(shelves))
    # Neighbouring topics are related, which gives the sample groups of similar users.
    fading = (lasting + random.choice((-1, 1))) % len(shelves)
    rising = random.choice([topic for topic in range(len(shelves)) if topic not in (lasting, fading)])
    unread = [(topic, page) for topic, shelf in enumerate(shelves) for page in shelf]
    subject = None
    for step in range(size):
        progress = (step + 0.5) / size
        interest = {lasting: 1.0, fading: 2 * (1 - progress) ** 2, rising: 2 * progress**3}
        weights = [
            interest.get(topic, 0.015) * page.appeal * (6 if page.subject == subject else 1) for topic, page in unread
        ]
        _, page = unread.pop(random.choices(range(len(unread)), weights)[0])
        subject = page.subject
        yield page
