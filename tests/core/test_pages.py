"""Variants of an address are one item."""

from random import Random

import numpy as np
import pytest

from tagwise.core.library import latest
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.library.tally import unpacked
from tests.core.support import USERS, Site, recommend, suggest, tags_of, untrained

PAGE, LONG, PLAIN = "https://example.org/p", "http://www.example.org/p/?utm_source=x#top", "http://example.org/p"
SPELLINGS = [address.replace("/p", f"/{path}") for path in "pqrstu" for address in (PAGE, LONG, PLAIN)]


def offered(engine, user):
    return [row["item"] for row in recommend(engine, user)["items"]]


def test_variants_share_their_tags_and_a_saved_page_is_not_recommended():
    engine = untrained([LiteralPost("a", PAGE, ["rare"]), LiteralPost("me", LONG, [], private=True)])
    assert tags_of(suggest(engine, "new", item=PLAIN)) == ["rare"]
    assert (offered(engine, "me"), offered(engine, "new")) == ([], [PAGE])


def test_a_page_is_shown_as_the_catalogue_has_it_or_else_as_most_users_do():
    posts = [LiteralPost("a", LONG, []), LiteralPost("b", PAGE, []), LiteralPost("c", PAGE, [])]
    posts += [LiteralPost(user, PLAIN, [], private=True) for user in "defg"]
    assert offered(untrained(posts), "new") == [PAGE]
    library = library_of(posts, {PLAIN: ("Title", None)})
    assert library.items.name(library.items.find(LONG)) == PLAIN


def test_many_variants_give_one_user_one_voice():
    library = library_of([LiteralPost("a", f"{PAGE}?utm_id={n}", ["x", f"t{n % 2}"]) for n in range(9)])
    page = library.items.find(PAGE)
    assert (library.savers[page], unpacked(library.item_tags[page])[1].tolist()) == (1, [1, 1, 1])
    assert library.corpus().user_items.sum() == 1


def test_hiding_or_dismissing_any_variant_covers_the_page():
    site = Site([LiteralPost("a", PAGE, ["x"])])
    page = site.library.items.find(PAGE)
    site.describe(LONG, None, True)
    site.dismiss("me", PLAIN, True)
    for library in site.library, site.rebuilt():
        assert library.catalogue.hidden[page]
        assert library.dismissed[site.user("me")].tolist() == [page]
    site.describe(LONG, None, False)
    assert not site.library.catalogue.hidden[page]


def change(site, random):
    roll, address = random.random(), random.choice(SPELLINGS)
    if roll < 0.55:
        tags, time = random.sample("wxyz", 2), random.choice([-np.inf, 1.0, 2.0, 3.0])
        site.write(LiteralPost(random.choice(USERS), address, tags, time, private=random.random() < 0.4))
    elif roll < 0.9 and site.posts:
        site.delete(random.choice(list(site.posts)))
    else:
        site.describe(address, "Title" if random.random() < 0.3 else None, random.random() < 0.2)


def shared(library):
    """What everyone can learn, by name."""
    pages = {page: library.items.addresses.name(page) for page in np.flatnonzero(library.public_items()).tolist()}
    facts = {
        name: (
            library.items.name(page),
            library.item_posts[page].tolist(),
            library.item_tags[page].tolist(),
            (library.savers[page], library.catalogue.hidden[page], library.stream.born[page]),
        )
        for page, name in pages.items()
    }
    return facts, library.stream.posts.tolist(), [pages[page] for page in library.stream.items.tolist()]


@pytest.mark.parametrize("seed", range(8))
def test_live_pages_equal_fresh_ones_and_owe_nothing_to_private_posts(seed, monkeypatch):
    monkeypatch.setattr(latest, "DEPTH", 2 if seed % 2 else 100)
    site, random = Site(), Random(seed)
    for _ in range(25):
        for _ in range(8):
            change(site, random)
        assert shared(site.library) == shared(site.rebuilt())
    before = shared(site.library)
    for id in [id for id, post in site.posts.items() if post.private]:
        site.delete(id)
    assert shared(site.library) == shared(site.rebuilt()) == before
