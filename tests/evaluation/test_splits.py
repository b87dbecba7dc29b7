import numpy as np

from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.evaluation import splits
from tagwise.evaluation.splits import global_split, latest_post_split, per_user_split


def corpus_of(*sizes):
    """Each user's posts are stored newest first, at times that say whose and which they are."""
    posts = [
        LiteralPost(f"u{user}", f"i{step}", ["tag"], 100.0 * user + step)
        for user, size in enumerate(sizes)
        for step in reversed(range(size))
    ]
    return library_of(posts).corpus()


def test_per_user_split_holds_out_the_latest_fifth_but_never_an_only_post():
    split = per_user_split(corpus_of(10, 1, 3), 0)
    assert split.held.time.tolist() == [8, 9, 202]
    assert split.tag_cases.tolist() == [0, 1, 2]
    assert split.item_users.tolist() == [0, 2]
    assert split.notes == []


def test_global_split_holds_out_the_latest_tenth():
    split = global_split(corpus_of(12, 7, 1), 0)
    assert split.held.time.tolist() == [106, 200]
    assert split.item_users.tolist() == [1, 2]


def test_many_users_are_sampled_and_asked_about_their_last_post(monkeypatch):
    monkeypatch.setattr(splits, "MAX_USERS", 4)
    split = latest_post_split(corpus_of(*[10] * 9), 0)
    assert np.array_equal(split.held.time[split.tag_cases], 100 * split.item_users + 9)
    assert split.notes == ["The latest post split takes a random sample of 4 of the 9 users."]


def test_the_first_posts_after_the_cut_are_asked_about(monkeypatch):
    monkeypatch.setattr(splits, "MAX_TAG_CASES", 3)
    assert global_split(corpus_of(*[10] * 9), 0).tag_cases.tolist() == [0, 1, 2]


def test_a_files_order_does_not_choose_among_posts_of_one_moment():
    corpus = library_of([LiteralPost(f"u{n // 4}", f"i{n % 4}", ["tag"], 5.0) for n in range(160)]).corpus()
    assert set(latest_post_split(corpus, 0).held.item.tolist()) == {0, 1, 2, 3}


def test_an_order_that_time_does_not_decide_is_pointed_out():
    assert splits.order_notes(corpus_of(10, 10)) == []
    tied = library_of([LiteralPost("ann", f"i{n}", [], 5.0) for n in range(4)]).corpus()
    assert splits.order_notes(tied)[0].startswith("3 posts have the same time")
