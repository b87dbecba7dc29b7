"""Examples for the shipped blend: real posts, replayed as the many kinds of site that it has to serve."""

import zlib
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from scripts.crowds import crowd_on
from tagwise.core.library.library import Library
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.options import TrainingOptions
from tagwise.core.model.served import ServedModel
from tagwise.core.model_format import open_model
from tagwise.core.numeric.shards import run_locally
from tagwise.core.tags.context import case_of
from tagwise.core.tags.ranking import TagRanker
from tagwise.core.training.choices import Choices
from tagwise.core.training.examples import Example
from tagwise.core.training.tables import fit_tables
from tagwise.core.training.tag_examples import moments, observed_example, saved_again

Random = np.random.Generator
Embed = Callable[[Sequence[LiteralPost]], Library]
"""Builds a library with vectors."""

_ASKED = 330
_STRANGERS = 25


def _wordless(posts: Sequence[LiteralPost]) -> list[LiteralPost]:
    """As on a site that sends ids alone."""
    return [post._replace(item=f"{zlib.crc32(post.item.encode())}", title=None, text=None) for post in posts]


def _varied(posts: Sequence[LiteralPost], random: Random) -> list[LiteralPost]:
    """Many libraries are sparser than the public ones: they have titles only, or one or two tags a post. Others
    are denser."""
    if random.random() < 0.4:
        posts = [post._replace(text=None) for post in posts]
    if random.random() < 0.4:
        # A person has tags that they never use, and forgets others now and then.
        unused = {tag for tag in sorted({tag for post in posts for tag in post.tags}) if random.random() < 0.3}
        kept = random.uniform(0.5, 1)
        thinned = ([tag for tag in post.tags if tag not in unused and random.random() < kept] for post in posts)
        posts = [post._replace(tags=tags or post.tags[:1]) for post, tags in zip(posts, thinned, strict=True)]
    elif random.random() < 0.4:
        # Some people add a broader tag or two to most of the ones that they write.
        names, kept = sorted({tag for post in posts for tag in post.tags}), random.uniform(0.7, 1)
        broader = {tag: [f"q{random.zipf(1.3) % 97}z" for _ in range(random.integers(1, 3))] for tag in names}
        added = ([each for tag in post.tags for each in broader[tag] if random.random() < kept] for post in posts)
        posts = [post._replace(tags=[*post.tags, *more][:12]) for post, more in zip(posts, added, strict=True)]
    return list(posts)


def _model_of(library: Library, random: Random) -> ServedModel:
    """The blend serves before the first training too."""
    corpus = library.corpus()
    if len(corpus) < 20 or random.random() < 0.3:
        return ServedModel.none()
    everyone = np.ones(corpus.user_limit, np.bool_)
    return open_model(fit_tables(library, corpus, everyone, Choices(), TrainingOptions(), lambda *_: None, run_locally))


def _replayed(
    posts: list[LiteralPost], known: int, strangers: list[LiteralPost], embed: Embed, random: Random
) -> Iterator[Example]:
    """Ask about each post after the known ones. A backlog is asked about without being written.

    Strangers are pages from another field. Their own tags are right, in the rare case that this site has them.
    """
    whole = (embed if random.random() < 0.85 else library_of)(posts + strangers)
    library = whole.without(np.arange(known, len(posts) + len(strangers)))
    ranker, backlog = TagRanker(library, _model_of(library, random)), known > 100 and random.random() < 0.3
    moment_of = dict(zip(random.permutation(range(known, len(posts))).tolist(), range(len(strangers)), strict=False))
    for post in range(known, len(posts)):
        cases = [(case, post) for case in moments(whole, post, random)]
        if post in moment_of:
            stranger = len(posts) + moment_of[post]
            cases.append((case_of(whole, stranger)._replace(user=cases[0][0].user, at=cases[0][0].at), stranger))
        for case, answer in cases:
            yield observed_example(ranker, post, case, whole.posts.tags[answer].tolist())
        if random.random() < 0.03:
            yield from saved_again(ranker, cases[0][0], post, random)
        if not backlog:
            library.copy_post(whole, post)


def _window(posts: Sequence[LiteralPost], size: int, random: Random) -> list[LiteralPost]:
    start = random.integers(max(1, len(posts) - size + 1))
    return list(posts[start : start + size])


def _strangers(foreign: Sequence[LiteralPost], like: LiteralPost, random: Random) -> list[LiteralPost]:
    chosen = random.choice(len(foreign), _STRANGERS, replace=False).tolist()
    return [foreign[at]._replace(user=like.user, private=True, text=like.text and foreign[at].text) for at in chosen]


def as_library(
    posts: Sequence[LiteralPost], foreign: Sequence[LiteralPost], embed: Embed, random: Random
) -> Iterator[Example]:
    """A stretch of the posts as one person's, from their first day or after up to all the rest."""
    most = len(posts) - _ASKED
    known = int(random.choice([0, 30, np.exp(random.uniform(np.log(100), np.log(most)))], p=[0.2, 0.25, 0.55]))
    private = bool(random.random() < 0.8)
    stretch = _window(posts, known + _ASKED, random)
    if random.random() < 0.3:  # People come back after years, to other subjects.
        pause = known + int(random.integers(_ASKED // 2))
        stretch = sorted(stretch[:pause] + _window(posts, len(stretch) - pause, random), key=lambda post: post.time)
    own = {post.item: post._replace(user="me", private=private) for post in stretch}
    window = _varied(list(own.values()), random)
    return _replayed(window, max(0, len(window) - _ASKED), _strangers(foreign, window[0], random), embed, random)


def as_site(
    posts: Sequence[LiteralPost], foreign: Sequence[LiteralPost], embed: Embed, random: Random
) -> Iterator[Example]:
    """A stretch of a site's posts, by their real authors."""
    known = int(np.exp(random.uniform(np.log(30), np.log(len(posts) - _ASKED))))
    window = _varied(_window(posts, known + _ASKED, random), random)
    return _replayed(window, known, _strangers(foreign, window[0], random), embed, random)


def as_crowd(
    posts: Sequence[LiteralPost], foreign: Sequence[LiteralPost], embed: Embed, random: Random
) -> Iterator[Example]:
    crowd = crowd_on(_window(posts, int(random.integers(300, 1500)), random), random)
    crowd = _wordless(crowd) if random.random() < 0.4 else crowd
    known = max(0, int(random.uniform(0.2, 1) * (len(crowd) - _ASKED)))
    return _replayed(crowd[: known + _ASKED], known, _strangers(foreign, crowd[0], random), embed, random)
