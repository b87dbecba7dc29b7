"""The generated sample, trained once."""

from collections import Counter

import pytest

from tagwise.core.engine import Engine
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model_format import open_model
from tagwise.core.training.run import train
from tagwise.sample.bookmarks import generate_sample


@pytest.fixture(scope="session")
def history():
    """Posts to train on, and the latest fifth of each user's, which no model has seen."""
    posts = [LiteralPost(*post) for post in generate_sample().posts]
    totals, seen = Counter(post.user for post in posts), Counter()
    earlier, later = [], []
    for post in posts:
        (later if seen[post.user] >= 0.8 * totals[post.user] else earlier).append(post)
        seen[post.user] += 1
    return earlier, later


@pytest.fixture(scope="session")
def bookmarks(history):
    return history[0]


@pytest.fixture(scope="session")
def model(bookmarks):
    return train(library_of(bookmarks))


@pytest.fixture(scope="session")
def learned(model):
    return open_model(model, 7)


@pytest.fixture
def engine(bookmarks, learned):
    """Its library is the test's own to change."""
    return Engine(library_of(bookmarks), learned)
