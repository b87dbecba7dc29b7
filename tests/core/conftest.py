"""The generated sample, trained once."""

import pytest

from tagwise.core.engine import Engine
from tagwise.core.learned import Learned
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.training import train
from tagwise.sample.bookmarks import generate_sample


@pytest.fixture(scope="session")
def bookmarks():
    return [LiteralPost(*post) for post in generate_sample().posts]


@pytest.fixture(scope="session")
def model(bookmarks):
    return train(library_of(bookmarks))


@pytest.fixture(scope="session")
def learned(model):
    return Learned.of(model, 7)


@pytest.fixture
def engine(bookmarks, learned):
    """Its library is the test's own to change."""
    return Engine(library_of(bookmarks), learned)
