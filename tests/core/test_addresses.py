import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagwise.core.text.addresses import page_address, page_code


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://example.org/p", "http://www.EXAMPLE.org/p/?utm_source=x#top"),
        ("https://example.org", "HTTP://example.org.:80/#"),
        ("https://example.org/p", " https://example.org:443/q/../p?fbclid=1&gclid=2#:~:text=a/b"),
        ("https://example.org/?a=1&b=2", "https://example.org?b=2&UTM_Medium=m&a=1&"),
        ("https://example.org/~al/é", "https://example.org/%7Eal/%c3%a9"),
        ("https://münchen.example/", "https://xn--mnchen-3ya.example"),
        ("https://example.org/#/a", "http://example.org#/a"),
        ("https://example.org/", "https://example.org/#/"),
        ("https://example.org/p", "https://example.org/p#xtor=RSS-1"),
    ],
)
def test_variants_are_one_page(one, other):
    assert page_address(one) == page_address(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://example.org/watch?v=a", "https://example.org/watch?v=b"),
        ("https://example.org/watch?v=a", "https://example.org/watch?v=A"),
        ("https://example.org/?a=1&a=2", "https://example.org/?a=2&a=1"),
        ("https://example.org/?ref=main", "https://example.org/"),
        ("https://example.org/P", "https://example.org/p"),
        ("https://example.org/a%2Fb", "https://example.org/a/b"),
        ("https://example.org/#/a", "https://example.org/#/b"),
        ("https://example.org/#!a", "https://example.org/#!b"),
        ("https://example.org/#inbox/1", "https://example.org/#inbox/2"),
        ("https://example.org/#gid=1", "https://example.org/#gid=2"),
        ("https://example.org:8080/", "https://example.org/"),
        ("https://m.example.org/", "https://example.org/"),
        ("https://www.com/", "https://com/"),
        ("https://al@example.org/", "https://example.org/"),
        ("ftp://example.org/p", "ftp://example.org/p/"),
        ("example.org/p", "https://example.org/p"),
        ("Notes#1", "Notes#2"),
        ("notes", "Notes"),
        ("http://[broken/", "https://[broken/"),
    ],
)
def test_other_ids_stay_apart(one, other):
    assert page_address(one) != page_address(other)


@settings(derandomize=True, max_examples=300)
@given(
    st.lists(st.sampled_from(["www.", "a", "B", "1", ".", "org", "/", "-", "~", "_", ".."]), max_size=9).map("".join)
)
def test_the_short_cut_for_plain_addresses_agrees_with_the_parser(rest):
    parsed = page_address(f"HTTP://{rest}")
    assert parsed in (page_address(f"http://{rest}"), f"HTTP://{rest}")


def test_a_code_never_changes_since_stored_views_hold_it():
    assert page_code("http://example.org/p/") == 2683165134651541176
