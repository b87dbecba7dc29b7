"""Asks for a held-out post's tags in the ways that people do."""

from collections.abc import Iterator

import numpy as np

from tagwise.core.blend.network import Scoring
from tagwise.core.library.library import Library
from tagwise.core.numeric.arrays import Floats
from tagwise.core.tags.context import TagCase, case_of
from tagwise.core.tags.ranking import TagRanker
from tagwise.core.tags.shipped import shipped_blend
from tagwise.core.tags.signals import LAYOUT
from tagwise.core.text.embeddings import quantised
from tagwise.core.text.words import split
from tagwise.core.training.examples import Example, halved

_AS_NEWCOMER = 0.06
_WHOLE_POSTS = 600
"""About so many keep their whole shortlists, on which a fit can be checked."""
_AMPLE_POSTS = 2000
"""With fewer to ask about, each post is asked about in more ways."""
_TAUGHT_POSTS, _TAUGHT_WEIGHT, _THINNED_ROWS, _THINNINGS = 400, 0.5, 3, 8
_STRANGE_WEIGHT = 2.0
"""With less, one known word on a strange page can make a tag as likely as not."""
_LETTERS = np.array(list("bcdfghjklmnpqrstvwxz"))


def observed_example(ranker: TagRanker, group: int, case: TagCase, written: list[int]) -> Example:
    tags, evidence = ranker.shortlist(ranker.context(case), ranker.unchosen(case), 5)
    right = np.array([tag in written for tag in tags.tolist()], np.bool_)
    return Example(group, halved(evidence), right, len(written) - len(case.chosen))


def moments(whole: Library, post: int, random: np.random.Generator, thoroughness: float = 1.0) -> Iterator[TagCase]:
    """Before any tag, and after some, with the item or without it; and now and then as someone with no posts."""
    tags, first = random.permutation(whole.posts.tags[post]).tolist(), case_of(whole, post)
    yield first
    if len(tags) > 1 or random.random() < 0.2:
        yield case_of(whole, post, tags[:1], with_item=False)
    if random.random() < 0.4 * thoroughness:
        if random.random() < 0.5:  # People tend to begin with the broadest tag, or with the first suggestion.
            tags.sort(key=whole.vocabulary.uses.item, reverse=True)
        yield case_of(whole, post, tags[: random.geometric(0.5)], with_item=random.random() < 0.9)
    if random.random() < _AS_NEWCOMER * thoroughness:
        yield first._replace(user=-1)


def saved_again(ranker: TagRanker, first: TagCase, group: int, random: np.random.Generator) -> list[Example]:
    """The words of one of the user's posts, under another address. That post's tags are the right ones."""
    history = ranker.context(first).history
    if not len(history):
        return []
    post = int(history[-min(random.zipf(1.5), len(history))])
    case = case_of(ranker.library, post)._replace(item=-1, at=first.at)
    example = observed_example(ranker, group, case, ranker.library.posts.tags[post].tolist())
    return [example._replace(weight=_TAUGHT_WEIGHT, observed=False)] if len(case.words) else []


def _strange_page(known: TagCase, random: np.random.Generator) -> TagCase:
    """A page of made-up words, with a trace of a known one's words and meaning."""
    made_up = split(" ".join(map("".join, random.choice(_LETTERS, (random.integers(2, 8), 7)))))
    words = np.append(made_up, random.permutation(known.words)[: random.integers(3)])
    case = TagCase(known.user, -1, known.at, known.chosen, words)
    if not len(known.vector):
        return case
    noise = random.standard_normal(len(known.vector)) * known.vector.std()
    return case._replace(vector=quantised((noise + random.uniform(0, 0.4) * known.vector).astype(np.float32)))


def _taught(group: int, evidence: Floats, weight: float = _TAUGHT_WEIGHT) -> Example:
    scores = Scoring(evidence, LAYOUT, shipped_blend()).scores
    return Example(group, halved(evidence), scores, 0, weight, observed=False)


def _some_signals(evidence: Floats, random: np.random.Generator) -> Floats:
    """The best candidates' evidence, several times over, with random signals and a few single columns silent."""
    evidence = evidence[:_THINNED_ROWS].repeat(_THINNINGS, axis=0)
    heard = random.random((len(evidence), len(LAYOUT.signals))) < random.uniform(0.2, 0.8, (len(evidence), 1))
    return evidence * np.repeat(heard, np.diff(LAYOUT.starts), axis=1) * (random.random(evidence.shape) < 0.9)


def tag_examples(
    ranker: TagRanker, whole: Library, post: int, quizzed: int, random: np.random.Generator
) -> list[Example]:
    """The post is in `whole`, and not yet in the ranker's library. It is one of `quizzed`.

    A site's own posts never show some requests, such as one for a strange page or for a tag that is newer than the
    model, and a network fitted to them alone answers those at random. There the shipped blend's scores are the lesson.
    """
    written = whole.posts.tags[post].tolist()
    if not written:
        return []
    cases = list(moments(whole, post, random, min(2.5, max(1, _AMPLE_POSTS / quizzed))))
    examples = [observed_example(ranker, post, case, written) for case in cases]
    if random.random() < _TAUGHT_POSTS / quizzed:
        examples.append(_taught(post, _some_signals(examples[-1].evidence, random)))
        examples += saved_again(ranker, cases[0], post, random) if random.random() < 0.3 else []
        if len(cases[0].words):
            strange = observed_example(ranker, post, _strange_page(cases[0], random), [])
            examples.append(_taught(post, strange.evidence, _STRANGE_WEIGHT))
    return examples if random.random() < _WHOLE_POSTS / quizzed else [each.sampled(random) for each in examples]
