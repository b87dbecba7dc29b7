"""Learns everything in a model but its blends. Whatever users share comes from public posts alone."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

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
from tagwise.core.training.hearing import heard_of
from tagwise.core.training.mining import mine_rules
from tagwise.core.training.stereotypes import find_stereotypes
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


def fit_tables(
    library: Library,
    corpus: Corpus,
    with_own_rules: Flags,
    choices: Choices,
    options: TrainingOptions,
    progress: Progress,
    run: Runner,
) -> StoredModel:
    public, tagged, heard, seed = corpus.public, corpus.tagged, heard_of(corpus), options.seed
    user_codes, item_codes, tag_codes = library.users.codes, library.items.codes, library.lexicon.tags.codes
    progress("finding stereotypes", 0.0)
    stereotypes = find_stereotypes(public.user_tags, options.stereotypes, seed)
    progress("mining rules", 0.05)
    mine = partial(mine_rules, options=options.rules, run=run, codes=tag_codes)
    canonical = mine(heard.tags, np.zeros(len(heard), np.int32))
    stereotype = mine(heard.tags, stereotypes.labels[heard.user])
    individual = mine(tagged.tags, np.where(with_own_rules[tagged.user], tagged.user, -1))
    progress("finding communities", 0.3)
    iuf = inverse_user_frequency(public.user_tags)
    vectors = tf_iuf(corpus.user_tags, iuf)
    public_vectors = vectors if public is corpus else tf_iuf(public.user_tags, iuf)
    communities = find_communities(public_vectors, options.communities, seed)
    item_vectors = community_item_vectors(public, communities.labels, run)
    neighbours = links.similar_users(vectors, public_vectors, user_codes, tag_codes, run)
    progress("linking items", 0.55)
    statistics, entered = tag_statistics(tagged.public, heard), _entry_tags(library, corpus)
    profiles = links.item_profiles(public.item_tags + entered, statistics.rarity, tag_codes)
    by_tag = links.items_by_tag(
        profiles, heard.item_tags + entered, column_counts(tagged.public.user_items), item_codes
    )
    arrays = stored_arrays(
        stereotype_centroids=stereotypes.centroids,
        community_centroids=communities.centroids,
        tags=statistics,
        profiles=Sparse.of(profiles),
        items_by_tag=Sparse.of(by_tag),
        together=Sparse.of(links.saved_together(public, item_codes, user_codes, run)),
        sequence=Sparse.of(links.saved_in_sequence(public, item_codes)),
        factors=fit_factors(public, seed, run),
        tag_blend=Blend.built_in(),
        item_blend=Blend.built_in(),
    )
    progress("learning the signals' tables", 0.85)
    data = TrainingData(library, public, heard, seed, run)
    arrays |= stored_arrays(**{table.name: table.learn(data) for table in SIGNAL_TABLES})
    arrays["iuf"] = iuf
    arrays["pages"] = np.where(library.public_items(), library.items.codes, 0)
    arrays["merged"] = np.array(list(library.merged.items()), np.int32).reshape(-1, 2)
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
