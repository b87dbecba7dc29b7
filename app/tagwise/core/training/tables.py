"""Learns everything in a model but its blends. Whatever users share comes from public posts alone."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tagwise.core.blend.network import Blend
from tagwise.core.library.corpus import Corpus
from tagwise.core.library.library import Library
from tagwise.core.model.options import TrainingOptions
from tagwise.core.model.stored import Groups, StoredModel, UserWeights
from tagwise.core.model.tables import TrainingData, stored_arrays
from tagwise.core.model_format import SIGNAL_TABLES
from tagwise.core.numeric.arrays import Flags, Sparse
from tagwise.core.numeric.matrices import column_counts
from tagwise.core.numeric.shards import Runner
from tagwise.core.training import links
from tagwise.core.training.als import fit_factors
from tagwise.core.training.choices import Choices
from tagwise.core.training.communities import find_communities
from tagwise.core.training.mining import mine_rules
from tagwise.core.training.stereotypes import find_stereotypes
from tagwise.core.training.tag_statistics import tag_statistics
from tagwise.core.training.weighting import community_item_vectors, inverse_user_frequency, tf_iuf

Progress = Callable[[str, float], None]


def _rows(matrix: Any) -> UserWeights:
    users = np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))
    return UserWeights(users, matrix.indices.astype(np.int32), matrix.data.astype(np.float32))


def fit_tables(
    library: Library,
    corpus: Corpus,
    with_own_rules: Flags,
    choices: Choices,
    options: TrainingOptions,
    progress: Progress,
    run: Runner,
) -> StoredModel:
    public, seed = corpus.public, options.seed
    progress("finding stereotypes", 0.0)
    stereotypes = find_stereotypes(public.user_tags, options.stereotypes, seed)
    progress("mining rules", 0.05)
    canonical = mine_rules(public.tags, np.zeros(len(public), np.int32), options.rules, run)
    stereotype = mine_rules(public.tags, stereotypes.labels[public.user], options.rules, run)
    individual = mine_rules(corpus.tags, np.where(with_own_rules[corpus.user], corpus.user, -1), options.rules, run)
    progress("finding communities", 0.3)
    iuf = inverse_user_frequency(public.user_tags)
    vectors = tf_iuf(corpus.user_tags, iuf)
    public_vectors = vectors if public is corpus else tf_iuf(public.user_tags, iuf)
    communities = find_communities(public_vectors, options.communities, seed)
    item_vectors = community_item_vectors(public, communities.labels, run)
    neighbours = links.similar_users(vectors, public_vectors, run)
    progress("linking items", 0.55)
    statistics = tag_statistics(public)
    profiles = links.item_profiles(public, statistics.rarity)
    arrays = stored_arrays(
        stereotype_centroids=stereotypes.centroids,
        community_centroids=communities.centroids,
        tags=statistics,
        profiles=Sparse.of(profiles),
        items_by_tag=Sparse.of(links.items_by_tag(profiles, column_counts(public.user_items))),
        together=Sparse.of(links.saved_together(public, run)),
        sequence=Sparse.of(links.saved_in_sequence(public)),
        factors=fit_factors(public, seed, run),
        tag_blend=Blend.built_in(),
        item_blend=Blend.built_in(),
    )
    progress("learning the signals' tables", 0.85)
    data = TrainingData(library, public, seed, run)
    arrays |= stored_arrays(**{table.name: table.learn(data) for table in SIGNAL_TABLES})
    arrays["iuf"] = iuf
    arrays["limits"] = np.array([corpus.user_limit, corpus.item_limit, corpus.tag_limit])
    placed = np.flatnonzero((stereotypes.labels >= 0) | (communities.labels >= 0)).astype(np.int32)
    rules = {"canonical": canonical, "stereotype": stereotype, "individual": individual}
    summary = choices._asdict() | {
        "stereotypes": stereotypes.count,
        "communities": communities.count,
        "rules": {name: len(table.owner) for name, table in rules.items()},
    }
    groups = Groups(placed, stereotypes.labels[placed], communities.labels[placed])
    return StoredModel(
        canonical, stereotype, individual, groups, _rows(vectors), _rows(neighbours), item_vectors, arrays, summary
    )
