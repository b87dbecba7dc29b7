import pytest

from tagwise.core.engine import Engine
from tagwise.core.insight.duplicates import duplicate_tags
from tagwise.core.model.served import ServedModel
from tests.core.support import Site, posts_of, tags_of, untrained


def groups_of(engine, **query):
    return [tags_of(group) for group in duplicate_tags(engine, **query)["groups"]]


@pytest.mark.parametrize(
    ("kind", "tags"),
    [
        ("spelling", "ad tech,ad-tech,ad_tech,adtech"),
        ("spelling", "café,cafe"),
        ("spelling", "node.js,nodejs,node js"),
        ("spelling", "ci/cd,ci-cd"),
        ("spelling", "80's,80s"),
        ("spelling", "children's,childrens"),
        ("spelling", "機械 学習,機械学習"),
        ("spelling", "#bread,bread"),
        ("plural", "книга,книги"),
        ("plural", "tool,tools"),
        ("plural", "api,APIs"),
        ("plural", "library,libraries"),
        ("plural", "movie,movies"),
        ("plural", "box,boxes"),
        ("plural", "class,classes"),
        ("plural", "cache,caches"),
        ("plural", "search,searches"),
        ("plural", "hero,heroes"),
        ("plural", "video game,video-games"),
    ],
)
def test_likely_duplicates(kind, tags):
    [group] = duplicate_tags(untrained(posts_of("a", tags, "other")))["groups"]
    assert (tags_of(group), group["reason"]["kind"]) == (sorted(tags.split(","), key=str.casefold), kind)


def test_tags_that_only_look_alike_stay_apart():
    tags = "C,C++,C#,.net,net,io,ios,cs,css,j,js,new,news,http,https,web 2.0,web20,80,80s,plan,plane,-,_,はし,ばし"
    tags += ",book,booking,electron,electronics,window,windows"
    assert duplicate_tags(untrained(posts_of("a", tags))) == {"groups": [], "total": 0, "next": None}


def test_the_most_used_group_and_tag_lead_and_pages_join_up():
    engine = untrained(posts_of("a", "map,maps,ad tech", "ad-tech,adtech", "adtech"))
    first, second = duplicate_tags(engine, n=1), duplicate_tags(engine, n=1, offset=1)
    assert first["groups"][0]["into"] == "adtech"
    assert [use["posts"] for use in first["groups"][0]["tags"]] == [2, 1, 1]
    assert (first["total"], first["next"], second["next"]) == (2, 1, None)
    assert tags_of(second["groups"][0]) == ["map", "maps"]


def test_groups_follow_writes_deletes_and_privacy():
    site = Site(posts_of("a", "map"))
    engine = Engine(site.library, ServedModel.none())
    assert groups_of(engine) == []
    site.write(*posts_of("b", "maps", private=True))
    assert (groups_of(engine), groups_of(engine, user="a"), groups_of(engine, user="b")) == ([], [], [["map", "maps"]])
    site.write(*posts_of("b", "maps"))
    assert groups_of(engine) == [["map", "maps"]]
    site.delete(0)
    assert groups_of(engine) == []
