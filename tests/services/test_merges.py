import pytest

from tagwise.errors import Conflict, Invalid, NotFound
from tagwise.services import merges, posts
from tagwise.services.loading import load_library
from tests.support.stored import contents, query, save


def tags(db):
    return {item: found[0] for (_, item), found in contents(load_library(db)).items()}


def test_a_merge_covers_later_writes_rewrites_no_post_and_can_be_undone(db):
    save(db, "u", "old", ["Ad Tech", "adtech"])
    merge = merges.merge_tags(db, ["ad tech", "ad-tech", "ADTECH"], "adtech")
    save(db, "u", "new", ["AD-TECH"])
    assert merges.list_merges(db) == [merge]
    assert merge.unused == ("ad-tech",)
    assert merge.tags == ("ad tech", "ad-tech")
    assert tags(db) == {"old": {"adtech"}, "new": {"adtech"}}
    library = load_library(db)
    assert library.vocabulary.find("Ad Tech") == library.vocabulary.find("adtech") >= 0
    assert posts.get_post(db, "u", "old").tags == ("Ad Tech", "adtech")
    merges.undo_merge(db, merge.id)
    assert tags(db) == {"old": {"ad tech", "adtech"}, "new": {"ad-tech"}}


def test_merges_chain_but_never_loop(db):
    save(db, "u", "i", ["a"])
    merges.merge_tags(db, ["a"], "b")
    second = merges.merge_tags(db, ["b"], "c")
    assert tags(db) == {"i": {"c"}}
    for sources, into in ((["c"], "a"), (["a"], "d")):
        with pytest.raises(Conflict, match="Undo merge"):
            merges.merge_tags(db, sources, into)
    merges.undo_merge(db, second.id)
    assert tags(db) == {"i": {"b"}}
    assert sorted(query(db, "SELECT name FROM tags")) == [("a",), ("b",)]


def test_empty_and_unknown_merges_are_refused(db):
    for sources, into in (([], "a"), (["A"], "a"), (["a"], " "), (["\0"], "a")):
        with pytest.raises(Invalid):
            merges.merge_tags(db, sources, into)
    save(db, "u", "i", ["python"])
    with pytest.raises(NotFound, match="'pyhton'"):
        merges.merge_tags(db, ["pyhton"], "python")
    for id in (1, -1, 10**30):
        with pytest.raises(NotFound):
            merges.undo_merge(db, id)
