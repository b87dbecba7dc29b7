"""Generated users who save real pages. No set whose terms allow any use has items with many savers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tagwise.core.library.literal import LiteralPost
from tagwise.core.numeric.arrays import Doubles
from tagwise.core.text.folding import fold

Random = np.random.Generator


def _subject(pages: Sequence[LiteralPost], holders: dict[str, list[int]], random: Random) -> Doubles:
    """A weight for each page, by the tags that it shares with a random one."""
    weights = np.full(len(pages), 0.1)
    for tag in pages[random.integers(len(pages))].tags:
        weights[holders[fold(tag)]] += len(pages) / len(holders[fold(tag)]) / 2
    return weights


def _posts_of(
    user: str,
    pages: Sequence[LiteralPost],
    holders: dict[str, list[int]],
    appeal: Doubles,
    obviousness: list[Doubles],
    conformity: float,
    random: Random,
) -> Iterator[LiteralPost]:
    """A user has a liking for each tag, tags that only they write beside others, and tags of their own.

    A long pause tends to change their subject.
    """
    liking = dict(zip(holders, random.beta(0.6, 0.3 / conformity**2, len(holders)), strict=True))
    names = list(holders)
    companions = {tag: names[random.integers(len(names))] for tag in names if random.random() > conformity}
    habit, repeating = random.uniform(0, 0.8) * (1 - conformity), random.beta(1, 3)
    unread, time, tags, own = appeal.copy(), random.uniform(0, 3e7), list[str](), 0
    subject = _subject(pages, holders, random)
    for _ in range(min(200, int(4 * random.pareto(1.1)) + 1)):
        pause = min(random.lognormal(9, 4), 6e7)
        if random.random() < 0.02 + 0.9 * pause / (pause + 1e6):
            subject, tags, own = _subject(pages, holders, random), [], own + int(random.integers(3))
        at = random.choice(len(pages), p=unread * subject / (unread @ subject))
        unread[at], time = 0, time + pause
        tags = [tag for tag in tags[:4] if random.random() < repeating]
        tags += [
            tag
            for tag, obvious in zip(pages[at].tags, obviousness[at], strict=True)
            if random.random() < max(liking[fold(tag)], obvious) and tag not in tags
        ]
        tags += [companions[tag] for tag in map(fold, tags) if tag in companions and random.random() < 0.85]
        if not tags or random.random() < habit:
            tags.append(f"u{user}x{abs(own - random.zipf(2) + 1)}")
        tags = list(dict.fromkeys(tags))
        yield pages[at]._replace(user=user, tags=tags, time=time)


def crowd_on(pages: Sequence[LiteralPost], random: Random) -> list[LiteralPost]:
    """Oldest first. There must be over 200 pages."""
    holders = defaultdict(list)
    for at, page in enumerate(pages):
        for tag in page.tags:
            holders[fold(tag)].append(at)
    # Some tags of a page are so obvious that nearly everyone writes them.
    conformity = random.uniform(0.3, 0.95)
    obviousness = [random.beta(0.3 * conformity, 0.5, len(page.tags)) for page in pages]
    site = pages, holders, random.pareto(1.2, len(pages)) + 0.1, obviousness, conformity, random
    posts = [post for user in range(random.integers(30, 300)) for post in _posts_of(str(user), *site)]
    return sorted(posts, key=lambda post: post.time)
