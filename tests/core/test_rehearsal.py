"""One set of defaults gives a forum fresh items and a music site lasting ones."""

from random import Random

import numpy as np
import pytest

from tagwise.core.items.scoring import say_of_built_in, steadied
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.training.holdout import holdouts
from tests.core.support import recommend, trained

GENRES = ["jazz", "folk", "punk", "soul"]


def site(answers_the_new):
    """Each hour somebody brings an item. Three others then save one of the newest, or a classic of their genre."""
    random, posts = Random(0), {}
    for hour in range(400):
        posts[f"author{hour}", f"item{hour}"] = [GENRES[hour % 4]], hour * 3600.0
        for minute, user in enumerate(random.sample(range(120), 3), 1):
            classic = 4 * random.randrange(min(hour // 4 + 1, 25)) + user % 4
            item = max(0, hour - int(random.expovariate(0.5))) if answers_the_new else min(classic, hour)
            posts.setdefault((f"u{user}", f"item{item}"), ([GENRES[item % 4]], hour * 3600.0 + minute * 60))
    return [LiteralPost(*pair, *rest) for pair, rest in posts.items()]


@pytest.mark.parametrize("forum", [True, False])
def test_the_feed_moves_as_fast_as_the_site(forum):
    engine = trained(site(forum))
    offered = [int(row["item"][4:]) for user in range(20) for row in recommend(engine, f"u{user}", n=5)["items"]]
    assert np.mean([item >= 385 if forum else item < 100 for item in offered]) > 0.9


def test_the_stream_is_the_latest_tenth_of_the_public_posts_and_is_held_out_once():
    posts = [LiteralPost(f"u{n % 9}", f"i{n}", ["x"], float(n), private=n >= 100) for n in range(120)]
    first, *others = holdouts(library_of(posts).corpus(), 0)
    assert first.posts[first.streamed].tolist() == list(range(90, 100))
    assert not any(other.streamed.any() for other in others)


def test_posts_that_share_one_date_are_no_stream():
    posts = [LiteralPost(f"u{n % 9}", f"i{n}", ["x"], 1.0) for n in range(120)]
    assert not any(holdout.streamed.any() for holdout in holdouts(library_of(posts).corpus(), 0))


def saved_at_once(arrange, time):
    random = Random(0)
    saved = {f"u{user}": arrange(random.sample(range(100, 140), 15)) for user in range(60)}
    return library_of([LiteralPost(user, f"i{item}", ["x"], time) for user in saved for item in saved[user]]).corpus()


@pytest.mark.parametrize("time", [-np.inf, 1e9])
@pytest.mark.parametrize("arrange", [sorted, lambda items: sorted(items, key=lambda item: -item * 7 % 41), list])
def test_the_end_of_a_sorted_file_is_not_taken_for_the_latest_saves(arrange, time):
    corpus = saved_at_once(arrange, time)
    held = np.concatenate([holdout.posts for holdout in holdouts(corpus, 0)])
    at_the_end = np.mean(held % 15 >= 8)
    assert at_the_end == 1 if arrange is list else 0.35 < at_the_end < 0.6


@pytest.mark.parametrize(("built_in", "say"), [(0.05, 0), (0.075, 0.25), (0.11, 0.5)])
def test_the_built_in_weights_keep_a_say_where_they_did_nearly_as_well(built_in, say):
    summary = {"quality": {"items": {"weights": "fitted", "built_in": built_in, "fitted": 0.1}}}
    assert say_of_built_in(summary) == pytest.approx(say)
    one = np.ones(1, np.float32)
    assert steadied(one / 2, 20 * one[None], one, say) == pytest.approx(0.5 ** (1 + say), rel=1e-3)
