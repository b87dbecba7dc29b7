"""Examples for the item blend, from two kinds of question that are asked while held-out posts are written back.

The *stream* is the site's own latest posts: before each, its user is asked for a feed. A *turn* is one user's latest
posts, however long ago, and that user is asked from the site's present. Turns teach taste where items last. They would
teach a forum to offer stale threads, so they count less the faster the site moves.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from tagwise.core.items.pace import PACE
from tagwise.core.items.ranking import ItemRanker
from tagwise.core.library.records import Posts
from tagwise.core.numeric.arrays import Ints
from tagwise.core.training.examples import Example, halved
from tagwise.core.training.holdout import Holdout

NEWEST, FAST = 32, 0.25
"""Turns stop counting where this many of the newest items draw this share of all saves."""
_ASKED_IF_SLOW, _ASKED_IF_FAST, _ASKED_A_USER = 1500, 4000, 30
"""Questions in the stream."""
_SITTING, _SITTING_POSTS = 3600, 4
"""What a user saves this soon after the post that was asked about is a right answer too."""


class _Question(NamedTuple):
    posts: list[int]
    """Those whose items are right."""
    weight: float
    now: float = np.inf


def by_user(posts: Posts, ids: Ints) -> dict[int, list[int]]:
    found = defaultdict(list)
    for user, post in zip(posts.user[ids].tolist(), ids.tolist(), strict=True):
        found[user].append(post)
    return found


def _turns(posts: Posts, ids: Ints, weight: float) -> list[_Question]:
    """Each user is asked twice: before their turn, and halfway through."""
    questions = []
    for own in by_user(posts, ids).values():
        half = (len(own) + 1) // 2
        questions += [_Question(part, weight) for part in (own[:half], own[half:]) if part]
    return questions


def _stream(posts: Posts, ids: Ints, most: int, random: np.random.Generator) -> list[_Question]:
    """No user has more than a few, so that one account cannot teach the site its taste."""
    # A file may sort the posts of one date by item, which would pass for a rush on each item in turn.
    in_a_run = set(ids[1:][(np.diff(posts.time[ids]) == 0) & (np.diff(posts.item[ids]) == 0)].tolist())
    questions = []
    for own in by_user(posts, ids).values():
        for at in [at for at in random.permutation(len(own)).tolist() if own[at] not in in_a_run][:_ASKED_A_USER]:
            now = posts.time.item(own[at])
            sitting = [post for post in own[at : at + _SITTING_POSTS] if posts.time[post] - now <= _SITTING]
            questions.append(_Question(sitting, 1.0, now))
    return [questions[at] for at in random.permutation(len(questions))[:most].tolist()]


class ItemRehearsal:
    def __init__(self, ranker: ItemRanker, posts: Posts, holdout: Holdout, seed: int) -> None:
        """`posts` has the held-out ones, which the ranker's library lacks."""
        self.examples: list[Example] = []
        self._ranker, self._posts = ranker, posts
        speed = min(1.0, float(ranker.model[PACE].by_age[:NEWEST].sum()) / FAST)
        most = round(_ASKED_IF_SLOW + speed * (_ASKED_IF_FAST - _ASKED_IF_SLOW))
        questions = _stream(posts, holdout.posts[holdout.streamed], most, np.random.default_rng(seed))
        if speed < 1:
            questions += _turns(posts, holdout.posts[~holdout.streamed], 1 - speed)
        self._questions = {question.posts[0]: question for question in questions}

    def before(self, post: int) -> None:
        """Ask what there is to ask just before a post is written back."""
        if (question := self._questions.get(post)) is None:
            return
        ranker, user, wanted = self._ranker, self._posts.user.item(post), self._posts.item[question.posts]
        # Nobody can be offered an item that they are about to bring.
        if (ranker.library.savers[wanted] + ranker.library.catalogue.listed[wanted]).any():
            context = ranker.context(user, question.now)
            items, evidence = ranker.shortlist(context, ranker.undismissed(context), 20)
            right = (items[:, None] == wanted).any(1)
            # A list with no right answer says nothing about order. It only counts as a miss.
            kept = len(right) if right.any() else 0
            self.examples.append(Example(user, halved(evidence[:kept]), right[:kept], len(wanted), question.weight))
