"""Fits the tag blend that Tagwise ships. The result holds weights alone, and no tag or word.

    python -m scripts.fit_blend FOLDER... [--held-out OUT]

The shipped weights come from these sets, and from crowds generated on their pages:

- JSer.info's links, tagged by its editors (github.com/jser/jser.info), CC BY 4.0
- the Delicious bookmarks of the owner of github.com/haroldcarr/delicious-bookmarks-to-rdf, BSD-3-Clause
- the bookmarks of the owner of github.com/pwnfan/my-tagmarks, MIT
- the questions of OnStartups Stack Exchange, tagged by their authors, CC BY-SA 3.0
"""

import argparse
import shelve
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from scripts.datasets import RememberingEncoder, read_posts
from scripts.scenarios import Embed, as_crowd, as_library, as_site
from tagwise.core.blend.network import Blend
from tagwise.core.library.literal import LiteralPost
from tagwise.core.tags.shipped import WEIGHTS
from tagwise.core.tags.signals import LAYOUT
from tagwise.core.training.calibration import calibrated
from tagwise.core.training.examples import Example, halved
from tagwise.core.training.fitting import outcome_of
from tagwise.core.training.networks import fit_probabilities
from tagwise.services.meaning.embedding import embedded_library
from tagwise.services.meaning.finding import find_encoder
from tagwise.settings import load_settings

_SHARED = ~np.isin(LAYOUT.names, ["others_uses", "breadth", "trend", "stickiness", "agreement", "exposure", "affinity"])
"""What these say about a tag differs from site to site, so only a site's own fit gives them weights."""


def examples_of(posts: Sequence[LiteralPost], foreign: Sequence[LiteralPost], embed: Embed) -> list[Example]:
    personal = len({post.user for post in posts}) == 1
    scenarios = [as_library] * (24 if personal else 12) + [as_site] * (0 if personal else 12) + [as_crowd] * 8
    runs = (scenario(posts, foreign, embed, np.random.default_rng(seed)) for seed, scenario in enumerate(scenarios))
    return [example for run in runs for example in run if len(example.right)]


def _transferable(example: Example, random: np.random.Generator) -> Example:
    """Silencing a few signals now and then makes the network use each one, and not only these sets' best."""
    evidence = example.evidence * _SHARED
    if random.random() < 0.3:
        evidence *= np.repeat(random.random(len(LAYOUT.signals)) < 0.8, np.diff(LAYOUT.starts)) | ~LAYOUT.rising
    return example._replace(halves=halved(evidence))


def fit(examples: Sequence[Example]) -> Blend:
    random = np.random.default_rng(0)
    network = fit_probabilities([_transferable(each, random) for each in examples], LAYOUT, None, seed=0)
    return calibrated(network, [each for each in examples if each.observed], LAYOUT)


def gather(folders: Sequence[Path], vectors: Path) -> dict[str, list[Example]]:
    sets = {folder.name: read_posts(folder) for folder in folders}
    encoder = find_encoder(load_settings().encoder)
    if encoder is None or len(sets) < 2:
        raise SystemExit("The fit needs an encoder, and two or more data sets.")
    with shelve.open(vectors) as kept:
        embed = partial(embedded_library, RememberingEncoder(encoder, kept))
        foreign = {name: [post for other in sets if other != name for post in sets[other]] for name in sets}
        return {name: examples_of(posts, foreign[name], embed) for name, posts in sets.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--held-out", type=Path, help="also write a blend fitted without each set, into this folder")
    parser.add_argument("--vectors", type=Path, default=Path("vectors.db"), help="where to keep encoded texts")
    options = parser.parse_args()
    with threadpool_limits(1):
        examples = gather(options.folders, options.vectors)
        np.savez(WEIGHTS, **fit([each for part in examples.values() for each in part])._asdict())
        for name in examples if options.held_out else ():
            blend = fit([each for other, part in examples.items() if other != name for each in part])
            np.savez(options.held_out / f"without-{name}.npz", **blend._asdict())
            print(f"{name}: nDCG@5 {outcome_of(blend, examples[name], LAYOUT, 5).gains.mean():.4f} without it")


if __name__ == "__main__":
    main()
