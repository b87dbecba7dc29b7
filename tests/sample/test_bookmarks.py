from collections import Counter
from urllib.parse import urlsplit

import pytest

from tagwise.core.text.folding import fold, skeleton
from tagwise.sample.bookmarks import generate_sample
from tagwise.sample.topics import TOPICS


@pytest.fixture(scope="module")
def sample():
    return generate_sample()


def test_the_seed_decides_the_sample():
    assert generate_sample(users=10, seed=1) == generate_sample(users=10, seed=1)
    assert generate_sample(users=10, seed=1) != generate_sample(users=10, seed=2)


def test_no_address_can_belong_to_anyone(sample):
    assert all(urlsplit(post.item).hostname.endswith(".example.org") for post in sample.posts)


def test_a_user_posts_an_item_once(sample):
    assert len({(post.user, post.item) for post in sample.posts}) == len(sample.posts)


def test_it_has_what_a_real_site_has(sample):
    sizes = Counter(post.user for post in sample.posts)
    tags = {fold(tag) for post in sample.posts for tag in post.tags}
    assert min(sizes.values()) == 1 and max(sizes.values()) > 100
    assert max(Counter(post.item for post in sample.posts).values()) > 20
    assert any(post.private for post in sample.posts)
    assert any(not post.tags for post in sample.posts)
    assert len({skeleton(tag) for tag in tags}) < len(tags)


def test_the_catalogue_tells_nothing_about_private_posts():
    sample = generate_sample(users=12)
    assert set(sample.catalogue) == {post.item for post in sample.posts if not post.private}
    assert set(sample.catalogue) != {post.item for post in sample.posts}


def test_interests_drift(sample):
    broad = {topic.tag for topic in TOPICS}

    def favourite(posts):
        return Counter(tag for post in posts for tag in post.tags if tag in broad).most_common(1)[0][0]

    histories = [[post for post in sample.posts if post.user == f"user-{rank:03}"] for rank in range(1, 11)]
    assert sum(favourite(posts[:25]) != favourite(posts[-25:]) for posts in histories) >= 7
