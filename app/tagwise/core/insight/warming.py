"""Runs this package's compiled loops once, so that no request waits for the compiler."""

import numpy as np

from tagwise.core.insight.duplicates import duplicate_tags
from tagwise.core.insight.paging import highest
from tagwise.core.insight.profile import profile_of
from tagwise.core.insight.related import related_tags
from tagwise.core.insight.search import list_tags, list_users
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.served import ServedModel
from tagwise.core.model.state import State


def warm_up_insight() -> None:
    library = library_of([LiteralPost("a", "b", ["x", "y"], 1.0)])
    scratch = State(library, ServedModel.none())
    list_tags(scratch, "x")
    list_users(scratch, "a")
    related_tags(scratch, "x")
    highest(np.zeros(100), np.zeros(100), library.users, 1)
    duplicate_tags(scratch)
    profile_of(scratch, "a", 2.0)
