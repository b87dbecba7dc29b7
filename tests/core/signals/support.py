"""Reading single columns of evidence by name, on libraries and models that are written out by hand."""

import numpy as np
import pytest
import scipy.sparse as sp

from tagwise.core.engine import Engine
from tagwise.core.items.signals import LAYOUT as ITEM_LAYOUT
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.served import ServedModel
from tagwise.core.numeric.arrays import Sparse
from tagwise.core.tags.answers import case_for
from tagwise.core.tags.limits import TagLimits
from tagwise.core.tags.queries import TagQuery
from tagwise.core.tags.signals import LAYOUT as TAG_LAYOUT


def site(*posts):
    """Each post is (user, item, tags separated by spaces), and then any of time, private and title."""
    return library_of([LiteralPost(user, item, tags.split(), *rest) for user, item, tags, *rest in posts])


def weights(rows, row_names, key_names):
    """{row: {key: weight}}, by name, as a model's sparse rows."""
    matrix = sp.dok_matrix((64, 64), np.float32)
    for row, entries in rows.items():
        for key, weight in entries.items():
            matrix[row_names.find(row), key_names.find(key)] = weight
    return Sparse.of(matrix.tocsr().sorted_indices())


def _by_column(names, evidence, layout):
    """{column: {name: value}}, without the zeros."""
    return {
        column: {name: value for name, value in zip(names, values.tolist(), strict=True) if value}
        for column, values in zip(layout.names, evidence.T, strict=True)
    }


def tag_columns(library, user, model=None, at=0.0, **query):
    ranker = Engine(library, model or ServedModel()).tags
    case = case_for(library, TagQuery(user, at, **query))
    tags, evidence = ranker.shortlist(ranker.context(case), TagLimits(), 5)
    return _by_column(library.lexicon.tags.many(tags), evidence, TAG_LAYOUT)


def item_columns(library, user, model=None):
    ranker = Engine(library, model or ServedModel()).items
    context = ranker.context(library.users.find(user))
    items, evidence = ranker.shortlist(context, ranker.undismissed(context), 20)
    return _by_column(library.items.many(items), evidence, ITEM_LAYOUT)


def about(**values):
    return pytest.approx(values, rel=1e-4)


def common(column):
    """The one value that every candidate has."""
    (value,) = set(column.values())
    return pytest.approx(value, rel=1e-4)
