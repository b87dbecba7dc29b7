"""Exports in the shapes that each tool's own source writes."""

import json

import pytest

from tagwise.errors import Invalid
from tagwise.formats.tools import karakeep
from tests.formats.reading import Found, read
from tests.formats.test_bookmarks import netscape
from tests.formats.test_tables import workbook

ISO = "2023-11-14T22:13:20Z"
LINK = {
    "id": 1,
    "name": "A",
    "type": "url",
    "collectionId": 2,
    "url": "a",
    "importDate": ISO,
    "createdAt": "2025-01-01",
}
LINK["tags"] = [{"name": "x y", "aiGenerated": False}, {"name": "z"}]
ENTRY = {"is_archived": 0, "is_starred": 0, "title": "A", "url": "a", "created_at": ISO, "tags": ["x y", "z"]}
KARAKEEP = {"id": "k", "userId": "u7", "createdAt": ISO, "content": {"type": "link", "url": "a", "title": "A"}}
ZOTERO = [
    ["Key", "Item Type", "Title", "DOI", "Url", "Abstract Note", "Date", "Date Added", "Notes", "Manual Tags"],
    ["K1", "book", "A", "10.1/a", "a", "", "1999", "2023-11-14 22:13:20", "", "x y; z"],
]


def table(rows):
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


def firefox(*nodes, tags=()):
    roots = [{"title": "toolbar", "root": "toolbarFolder", "children": nodes}, {"root": "tagsFolder", "children": tags}]
    return json.dumps({"id": 1, "title": "", "type": "text/x-moz-place-container", "children": roots})


def linkwarden(*collections):
    return json.dumps({"username": "other", "collections": collections, "pinnedLinks": [LINK]})


EXPORTS = {
    "wallabag JSON": json.dumps([ENTRY | {"is_public": True, "uid": "65e19a0c.123"}]),
    "wallabag JSON, from its API": json.dumps(
        {"_embedded": {"items": [ENTRY | {"user_id": 4, "tags": [{"label": "x y"}, {"label": "z"}]}]}}
    ),
    "wallabag CSV": "Title;URL;Content;Tags;MIME Type;Language;Creation date\nA;a;;x y, z;;;14/11/2023 22:13:20\n",
    "Karakeep JSON": json.dumps({"bookmarks": [KARAKEEP | {"tags": [{"name": "x y"}, {"name": "z"}]}]}),
    "Linkwarden JSON": linkwarden({"id": 2, "name": "Unorganized", "isPublic": False, "links": [LINK]}),
    "Linkwarden JSON, from its API": json.dumps({"response": [LINK | {"collection": {"isPublic": False}}]}),
    "Firefox JSON": firefox(
        {"uri": "place:sort=8"},
        {"type": "text/x-moz-place-separator"},
        {"title": "z", "children": [{"uri": "a", "title": "A", "tags": "x y", "dateAdded": 1700000000000000}]},
    ),
    "Chrome JSON": """{"version": 1, "roots": {"bookmark_bar": {"name": "Bar", "children": [{"name": "x y", "children":
        [{"name": "z", "children": [{"name": "A", "url": "a", "date_added": "13344473600000000"}]}]}]}}}""",
    "Shaarli JSON": json.dumps([{"url": "a", "shorturl": "s", "title": "A", "tags": ["x y", "z"], "created": ISO}]),
    "Zotero CSV": table(ZOTERO),
    "Zotero xlsx": workbook(items=ZOTERO),
    "CSV, from Readwise": f"Title,URL,ID,Document tags,Saved date,Location\nA,a,1,\"['x y', 'z']\",{ISO},new\n",
    "Raindrop HTML": netscape(
        '<DT><H3>Unsorted</H3><DL><DT><A HREF="a" ADD_DATE="1700000000" TAGS="x y,z">A</A></DL>'
    ).replace("<TITLE>", "<TITLE>Raindrop.io "),
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_each_export_gives_the_same_private_post_of_the_named_user(file, tool):
    posts, report = read(file(EXPORTS[tool]), user="u", folders_as_tags=True)
    assert (report.format, posts) == (tool.partition(",")[0], {("u", "a"): Found(["x y", "z"], 1700000000, True, "A")})


@pytest.mark.parametrize("tool", EXPORTS)
def test_no_export_finds_an_owner_by_itself(posts_in, tool):
    with pytest.raises(Invalid, match="--user"):
        posts_in(EXPORTS[tool])


def test_wallabag_1_names_no_user_and_its_articles_become_text(posts_in):
    entry = {"url": "a", "is_read": "0", "is_fav": "1", "user_id": "1", "tags": "x,y"}
    content = json.dumps([entry | {"content": "<h1>One</h1><script>no()</script><p>Two &amp; <b>thr</b>ee</p>"}])
    assert posts_in(content, user="u") == {("u", "a"): Found(["x", "y"], None, True, None, "One\nTwo & three")}
    assert list(posts_in(content, user="u", columns={"text": ""})) == [("u", "a")]


def test_an_ais_tags_are_machine_tags(posts_in):
    record = KARAKEEP | {"tags": [{"name": "x", "attachedBy": "human"}, {"name": "y", "attachedBy": "ai"}]}
    links = [
        LINK | {"url": url, "aiTagged": seen, "tags": [{"name": "x"}, {"name": "y", "aiGenerated": True}]}
        for url, seen in (("b", True), ("c", False))
    ]
    posts = posts_in(json.dumps([record]), user="u") | posts_in(linkwarden({"links": links}), user="u")
    assert [(post.tags, post.machine_tags) for post in posts.values()] == [(["x"], ["y"])] * 2 + [(["x", "y"], [])]
    write = karakeep.bookmark(record).post_write()
    assert (write.tags, write.machine_tags, write.time, write.private) == (["x"], ["y"], 1700000000, True)


def test_karakeeps_export_is_said_to_lack_the_mark(file):
    exported = [{"createdAt": 1700000000, "title": "Scan", "tags": ["x"], "content": None, "note": "", "archived": 0}]
    assert "AI" in read(file(json.dumps({"bookmarks": exported})), user="u")[1].notes[0]
    assert "AI" not in str(read(file(EXPORTS["Karakeep JSON"]), user="u")[1].notes)


def test_linkwardens_collections_give_privacy_and_folders(posts_in):
    content = linkwarden(
        {"id": 1, "name": "P"}, {"id": 2, "name": "Q", "parentId": 1, "isPublic": True, "links": [LINK]}
    )
    post = posts_in(content, user="u", folders_as_tags=True)["u", "a"]
    assert (post.tags, post.private) == (["x y", "z", "P", "Q"], False)
    assert posts_in(linkwarden({"id": 1, "name": "Empty", "links": []}), user="u") == {}


def test_old_firefox_backups_list_tags_as_folders(posts_in):
    content = firefox({"uri": "a"}, tags=[{"title": tag, "children": [{"uri": "a"}]} for tag in "xy"])
    assert posts_in(content, user="u") == {("u", "a"): Found(["x", "y"], private=True)}


def test_zotero_items_need_no_address(posts_in):
    rows = [
        [*ZOTERO[0], "Automatic Tags"],
        ["K1", "", "", "10.1/a", "", "About", "", "", "<p>Mine</p>", "a, b", "M; N"],
    ]
    assert posts_in(table([*rows, ["K2", "book", *[""] * 9]]), user="u") == {
        ("u", "https://doi.org/10.1/a"): Found(["a, b"], None, True, None, "About\n\nMine", ["M", "N"]),
        ("u", "zotero:K2"): Found(private=True),
    }


def test_readwise_quotes_each_tag_as_python_does(posts_in):
    assert posts_in('URL,Document tags\na,"[""it\'s"", \'a, b\']"\n', user="u")["u", "a"].tags == ["it's", "a, b"]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ('[{"id": 1, "name": "Health", "children": [{"url": "a"}]}]', {}),
        ('[{"id": 1, "title": "My diagnosis", "content": "…"}]', {"user": "u"}),
        ("id,title,body\n1,My diagnosis,…\n", {"user": "u"}),
        (EXPORTS["wallabag JSON"], {"catalogue": True}),
        ("item,title,private\na,A,yes\n", {"catalogue": True}),
    ],
)
def test_a_personal_file_never_becomes_a_catalogue(posts_in, content, options):
    with pytest.raises(Invalid):
        posts_in(content, **options)


LINKS = '<DT><A HREF="a" PRIVATE="0" TAGS="x,.y">A</A>\n<DT><A HREF="b" PRIVATE="0" TAGS="x,a.b">B</A>'
PINS = [{"href": "a", "tags": "x .y"}, {"href": "b", "tags": "x a.b"}]
PINS = [pin | {"description": "", "hash": "0", "shared": "yes"} for pin in PINS]
DOTTED = {
    "Pinboard JSON": json.dumps(PINS),
    "Pinboard XML": '<posts user="p"><post href="a" tag="x .y" shared="yes"/><post href="b" tag="x a.b" shared="yes"/>'
    "</posts>",
    "Pinboard HTML": netscape(LINKS).replace("<TITLE>", "<TITLE>Pinboard "),
    "Shaarli HTML": netscape(LINKS).replace("<DL>", "<H1>Shaarli export of all bookmarks on Sat</H1><DL>"),
    "old Shaarli HTML": netscape(LINKS).replace("<TITLE>", "<!-- Shaarli all bookmarks export on 2014 --><TITLE>"),
    "Shaarli JSON": json.dumps(
        [{"url": pin["href"], "shorturl": "s", "tags": pin["tags"].split(), "private": False} for pin in PINS]
    ),
}


@pytest.mark.parametrize("options", [{}, {"private": False}, {"columns": {"text": ""}}])
@pytest.mark.parametrize("tool", DOTTED)
def test_a_dotted_tag_makes_its_post_private(posts_in, tool, options):
    posts = posts_in(DOTTED[tool], user="u", **options).values()
    assert [(post.tags, post.private) for post in posts] == [(["x", ".y"], True), (["x", "a.b"], False)]


@pytest.mark.parametrize("content", [netscape(LINKS.replace(">A<", ">Shaarli<")), "url,tags,private\na,.net,no\n"])
def test_elsewhere_a_dotted_tag_is_ordinary(posts_in, content):
    assert not posts_in(content, user="u")["u", "a"].private


def test_only_pinboards_html_repeats_its_read_later_mark_as_a_tag(posts_in):
    content = netscape('<DT><A HREF="a" TOREAD="1" TAGS="x,toread">A</A><DT><A HREF="b" TOREAD="0" TAGS="toread">B</A>')
    pinboard = posts_in(content.replace("<TITLE>", "<TITLE>Pinboard "), user="u")
    assert [post.tags for post in pinboard.values()] == [["x"], ["toread"]]
    assert posts_in(content, user="u")["u", "a"].tags == ["x", "toread"]


def test_declared_latin_1_is_windows_1252(posts_in):
    meta = '<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=ISO-8859-1"><TITLE>'
    content = netscape('<DT><A HREF="a">L’œuf – 5 €</A>').replace("<TITLE>", meta).encode("cp1252")
    assert posts_in(content, user="u")["u", "a"].title == "L’œuf – 5 €"
