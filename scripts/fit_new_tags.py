"""Fits the model that scores new tags. The result holds weights alone, and no tag or word.

    python -m scripts.fit_new_tags FOLDER... [--held-out OUT]

The shipped weights come from the sets that `fit_blend.py` credits. Each is replayed as several young libraries, a post
at a time, and a phrase is right if the post got exactly that tag.
"""

import argparse
import shelve
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scripts.datasets import RememberingEncoder, read_posts
from tagwise.core.library.literal import LiteralPost
from tagwise.core.model.served import ServedModel
from tagwise.core.numeric.arrays import Array, Flags, Floats
from tagwise.core.tags.context import TagContext, case_of
from tagwise.core.tags.new import model
from tagwise.core.tags.new.features import proposals_for
from tagwise.core.text.embeddings import SPREAD, Embeddings, Vector, cosines, signs_of
from tagwise.core.text.folding import fold
from tagwise.core.text.passages import Page, tag_page
from tagwise.services.meaning.embedding import embedded_library
from tagwise.services.meaning.finding import find_encoder
from tagwise.settings import load_settings

LENGTHS = (40,) * 8 + (330,) * 5 + (1500,)
"""The libraries that are cut from each set. Past its first 330 posts, every third post of one is asked about."""
PENALTY = 3.0


class Example(NamedTuple):
    phrases: list[str]
    features: Floats
    right: Flags
    page: Vector


def replayed(posts: Sequence[LiteralPost], encoder: RememberingEncoder) -> Iterator[Example]:
    random = np.random.default_rng(0)
    for length in LENGTHS:
        start = random.integers(max(len(posts) - length, 1))
        window = [post._replace(user="me", private=True) for post in posts[start : start + length]]
        whole = embedded_library(encoder, window)
        library = whole.without(np.arange(len(window)))
        for id, post in enumerate(window):
            if id < 330 or id % 3 == 0:
                case = case_of(whole, id)._replace(page=Page(post.title, post.item, post.text))
                phrases, features, style = proposals_for(TagContext.of(library, ServedModel(), case))
                right = [fold(style.spell(phrase.words)) in set(map(fold, post.tags)) for phrase in phrases]
                if phrases and len(case.vector):
                    yield Example([" ".join(each.words) for each in phrases], features, np.array(right), case.vector)
            library.copy_post(whole, id)


def logistic_regression(features: Array, right: Array) -> Floats:
    """By Newton's method."""
    weights, ridge = np.zeros(features.shape[1]), PENALTY * np.eye(features.shape[1])
    for _ in range(12):
        chances = model.chances(features, weights)
        curvature = features.T * (chances * (1 - chances)) @ features + ridge
        weights -= np.linalg.solve(curvature, features.T @ (chances - right) + ridge @ weights)
    return weights.astype(np.float32)


def shortlists(examples: Sequence[Example], by_words: Floats, encoder: RememberingEncoder) -> tuple[Array, Array]:
    features, right = [], []
    for example in examples:
        if len(top := model.shortlist(example.features, by_words)):
            values = np.array([encoder.encode(tag_page(example.phrases[at].lower()).passage) for at in top])
            phrases = Embeddings(values, signs_of(values), SPREAD / encoder.spread)
            nearness = cosines(phrases, np.arange(len(top), dtype=np.int32), example.page)
            features.append(model.with_meaning(example.features[top], nearness))
            right.append(example.right[top])
    return np.vstack(features), np.concatenate(right)


def fit(examples: Sequence[Example], encoder: RememberingEncoder) -> model.Weights:
    features, right = np.vstack([each.features for each in examples]), np.concatenate([each.right for each in examples])
    by_words = logistic_regression(features, right)
    return model.Weights(by_words, logistic_regression(*shortlists(examples, by_words, encoder)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--held-out", type=Path, help="also write weights fitted without each set, into this folder")
    parser.add_argument("--vectors", type=Path, default=Path("vectors.db"), help="where to keep encoded texts")
    options = parser.parse_args()
    if (real := find_encoder(load_settings().encoder)) is None:
        raise SystemExit("The fit needs an encoder.")
    with shelve.open(options.vectors) as kept:
        encoder = RememberingEncoder(real, kept)
        examples = {folder.name: list(replayed(read_posts(folder), encoder)) for folder in options.folders}
        np.savez(model.WEIGHTS, **fit([each for part in examples.values() for each in part], encoder)._asdict())
        for name in examples if options.held_out else ():
            weights = fit([each for other, part in examples.items() if other != name for each in part], encoder)
            np.savez(options.held_out / f"new-tags-without-{name}.npz", **weights._asdict())
            features, right = shortlists(examples[name], weights.by_words, encoder)
            scores = model.chances(features, weights.by_meaning)
            likely = scores >= 0.15
            print(
                f"{name}, without it: {likely.sum()} phrases of {len(examples[name])} posts score 0.15 or more,"
                f" {scores[likely].mean():.2f} on average, and {right[likely].mean():.2f} of them are right"
            )


if __name__ == "__main__":
    main()
