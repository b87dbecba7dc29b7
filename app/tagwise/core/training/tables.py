"""Learns everything in a model but its blends. Whatever users share comes from public posts alone."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from tagwise.core.blend.network import Blend
from tagwise.core.library.corpus import Corpus
from tagwise.core.library.library import Library
from tagwise.core.model.options import TrainingOptions
from tagwise.core.model.stored import Groups, ItemVectors, Rules, StoredModel, UserWeights
from tagwise.core.model.tables import TrainingData, stored_arrays
from tagwise.core.model_format import SIGNAL_TABLES
from tagwise.core.numeric.arrays import Array, Flags, Floats, Sparse
from tagwise.core.numeric.matrices import column_counts
from tagwise.core.numeric.shards import Runner, usable_cores
from tagwise.core.training import links
from tagwise.core.training.als import fit_factors
from tagwise.core.training.choices import Choices
from tagwise.core.training.communities import Communities, find_communities
from tagwise.core.training.hearing import heard_of
from tagwise.core.training.mining import mine_rules
from tagwise.core.training.stereotypes import Stereotypes, find_stereotypes
from tagwise.core.training.tag_statistics import tag_statistics
from tagwise.core.training.weighting import community_item_vectors, inverse_user_frequency, tf_iuf

Progress = Callable[[str, float], None]


def within(progress: Progress, start: float, end: float, label: str = "") -> Progress:
    return lambda stage, fraction: progress(label + stage, start + fraction * (end - start))


def _rows(matrix: Any) -> UserWeights:
    users = np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))
    return UserWeights(users, matrix.indices.astype(np.int32), matrix.data.astype(np.float32))


def _entry_tags(library: Library, corpus: Corpus) -> Any:
    """Items by tags: the catalogue's, which has one voice."""
    catalogue = library.catalogue
    items = np.flatnonzero(catalogue.tags.lengths())
    items = items[catalogue.listed[items]]
    lengths, tags = catalogue.tags.take(items)
    ones, shape = np.ones(len(tags), np.float32), (corpus.item_limit, corpus.tag_limit)
    return sp.csr_matrix((ones, (np.repeat(items, lengths), tags)), shape)


class _Rules(NamedTuple):
    stereotypes: Stereotypes
    by_level: dict[str, Rules]


class _Likeness(NamedTuple):
    iuf: Floats
    vectors: Any
    communities: Communities
    neighbours: Any
    item_vectors: ItemVectors


def _rules(data: TrainingData, tagged: Corpus, with_own_rules: Flags, options: TrainingOptions) -> _Rules:
    """The first paper's tables."""
    heard, stereotypes = data.heard, find_stereotypes(data.public.user_tags, options.stereotypes, data.seed)
    mine = partial(mine_rules, options=options.rules, run=data.run, codes=data.library.lexicon.tags.codes)
    by_level = {
        "canonical": mine(heard.tags, np.zeros(len(heard), np.int32)),
        "stereotype": mine(heard.tags, stereotypes.labels[heard.user]),
        "individual": mine(tagged.tags, np.where(with_own_rules[tagged.user], tagged.user, -1)),
    }
    return _Rules(stereotypes, by_level)


def _likeness(data: TrainingData, corpus: Corpus, options: TrainingOptions) -> _Likeness:
    """The second paper's tables."""
    library, public, _, seed, run = data
    iuf = inverse_user_frequency(public.user_tags)
    vectors = tf_iuf(corpus.user_tags, iuf)
    public_vectors = vectors if public is corpus else tf_iuf(public.user_tags, iuf)
    communities = find_communities(public_vectors, options.communities, seed)
    neighbours = links.similar_users(vectors, public_vectors, library.users.codes, library.lexicon.tags.codes, run)
    return _Likeness(iuf, vectors, communities, neighbours, community_item_vectors(public, communities.labels, run))


def _item_links(data: TrainingData, tagged: Corpus) -> dict[str, Array]:
    library, public, heard, seed, run = data
    codes, statistics, entered = library.items.codes, tag_statistics(tagged.public, heard), _entry_tags(library, public)
    profiles = links.item_profiles(public.item_tags + entered, statistics.rarity, library.lexicon.tags.codes)
    by_tag = links.items_by_tag(profiles, heard.item_tags + entered, column_counts(tagged.public.user_items), codes)
    return stored_arrays(
        tags=statistics,
        profiles=Sparse.of(profiles),
        items_by_tag=Sparse.of(by_tag),
        together=Sparse.of(links.saved_together(public, codes, library.users.codes, run)),
        sequence=Sparse.of(links.saved_in_sequence(public, codes)),
        factors=fit_factors(public, seed, run),
    )


def _signal_tables(data: TrainingData) -> dict[str, Array]:
    return stored_arrays(**{table.name: table.learn(data) for table in SIGNAL_TABLES})


def _side_by_side(stages: dict[str, Callable[[], Any]], progress: Progress) -> Iterator[Any]:
    """Each stage's result. None of them keeps all cores busy by itself."""
    threads = ThreadPoolExecutor(usable_cores(), "tagwise-train")
    try:
        for done, (stage, future) in enumerate({name: threads.submit(work) for name, work in stages.items()}.items()):
            progress(stage, done / len(stages))
            yield future.result()
    finally:
        threads.shutdown(cancel_futures=True)


def fit_tables(
    library: Library,
    corpus: Corpus,
    with_own_rules: Flags,
    choices: Choices,
    options: TrainingOptions,
    progress: Progress,
    run: Runner,
) -> StoredModel:
    data = TrainingData(library, corpus.public, heard_of(corpus), options.seed, run)
    stages: dict[str, Callable[[], Any]] = {
        "learning the signals' tables": partial(_signal_tables, data),
        "mining rules": partial(_rules, data, corpus.tagged, with_own_rules, options),
        "linking items": partial(_item_links, data, corpus.tagged),
        "finding communities": partial(_likeness, data, corpus, options),
    }
    arrays, (stereotypes, rules), linked, likeness = _side_by_side(stages, progress)
    iuf, vectors, communities, neighbours, item_vectors = likeness
    arrays |= linked | stored_arrays(
        stereotype_centroids=stereotypes.centroids,
        community_centroids=communities.centroids,
        tag_blend=Blend.built_in(),
        item_blend=Blend.built_in(),
    )
    arrays["iuf"] = iuf
    arrays["pages"] = np.where(library.public_items(), library.items.codes, 0)
    arrays["merged"] = np.array(list(library.merged.items()), np.int32).reshape(-1, 2)
    arrays["limits"] = np.array([corpus.user_limit, corpus.item_limit, corpus.tag_limit])
    placed = np.flatnonzero((stereotypes.labels >= 0) | (communities.labels >= 0)).astype(np.int32)
    summary = choices._asdict() | {
        "stereotypes": stereotypes.count,
        "communities": communities.count,
        "rules": {name: len(table.owner) for name, table in rules.items()},
    }
    groups = Groups(placed, stereotypes.labels[placed], communities.labels[placed])
    return StoredModel(
        **rules,
        groups=groups,
        user_vectors=_rows(vectors),
        neighbours=_rows(neighbours),
        item_vectors=item_vectors,
        arrays=arrays,
        summary=summary,
    )
