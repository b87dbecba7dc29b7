import json

import pytest

from tagwise.errors import Invalid
from tests.formats.reading import Found, read


def netscape(body):
    return f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<TITLE>Bookmarks</TITLE>\n<DL><p>\n{body}\n</DL><p>\n"


BROWSER = netscape("""
<DT><A HREF="place:sort=8">Most visited</A>
<DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Toolbar</H3>
<DL><p>
  <DT><H3>Home  cooking</H3>
  <DD>About the folder
  <DL><p>
    <DT><H3>Empty</H3>
    <DL><p>
    </DL><p>
    <DT><A HREF="https://a.example/" ADD_DATE="1700000000" TAGS="sour dough">Flour &amp; water</A>
    <DD>Line one
line two, see <a href="https://inner.example/">this</a>
  </DL><p>
  <HR><DT><A HREF="https://b.example/" ADD_DATE="0" TAGS="rye bread">B</A>
</DL><p>""")


def test_a_browser_export_is_private_and_keeps_phrases(posts_in):
    assert posts_in(BROWSER, user="u") == {
        ("u", "https://a.example/"): Found(
            ["sour dough"], 1700000000, True, "Flour & water", "Line one\nline two, see this"
        ),
        ("u", "https://b.example/"): Found(["rye bread"], None, True, "B"),
    }


def test_folders_become_tags_on_request(posts_in):
    posts = posts_in(BROWSER, user="u", folders_as_tags=True)
    assert [post.tags for post in posts.values()] == [["sour dough", "Home cooking"], ["rye bread"]]


def test_a_long_list_with_unescaped_titles(posts_in):
    titles = ["The <script> tag", "List<T>", "a<b", "<table> & <title>"] * 300
    content = netscape("\n".join(f'<DT><A HREF="{n}">{title}</A>' for n, title in enumerate(titles)))
    assert [post.title for post in posts_in(content, user="u").values()] == titles


def test_a_cut_off_export_is_refused(posts_in):
    with pytest.raises(Invalid, match="cut off"):
        posts_in(BROWSER[: BROWSER.index("<HR>")], user="u")


def test_a_web_page_is_not_an_export(posts_in):
    with pytest.raises(Invalid, match="not a bookmark export"):
        posts_in('<html><body><a href="/login">Sign in</a></body></html>', user="u")


@pytest.mark.parametrize("query", ["a=1&region=eu", "a=1&reg_id=2&copy", "a&not&sect=1", "a=1&timestamp;b", "é=%20"])
def test_addresses_come_through_unchanged(posts_in, query):
    url = f"https://a.example/?{query}"
    for written in (url, url.replace("&", "&amp;")):
        assert list(posts_in(netscape(f'<DT><A HREF="{written}">A</A>'), user="u")) == [("u", url)]


def test_linkding_markers_are_neither_tags_nor_text(posts_in):
    body = """<DT><A HREF="a" PRIVATE="0" TOREAD="0" TAGS="x,linkding:bookmarks.archived">A</A>
    <DD>About[linkding-notes]Mine[/linkding-notes]"""
    assert posts_in(netscape(body), user="u") == {("u", "a"): Found(["x"], None, False, "A", "About\n\nMine")}


def test_old_services_separate_tags_by_spaces(posts_in):
    content = netscape('<DT><A HREF="a" PRIVATE="1" TAGS="x y">A</A>\n<DT><A HREF="b" PRIVATE="0" TAGS="y z">B</A>')
    assert posts_in(content, user="u")["u", "a"].tags == ["x", "y"]
    assert posts_in(content, user="u", tag_separator=",")["u", "a"].tags == ["x y"]


def test_a_bad_bookmark_is_rejected_by_line(file):
    _, report = read(file(netscape('<DT><A HREF="a">A</A>\n<DT><A HREF="">B</A>\n<DT><A HREF="c">C</A>')), user="u")
    assert [rejection.line for rejection in report.rejections] == [5]


EXPORTS = {
    "Pocket HTML": '<html><ul><li><a href="a" time_added="1700000000" tags="x y,z">A</a></li></ul></html>',
    "Pocket CSV": "title,url,time_added,tags,status\nA,a,1700000000,x y|z,unread\n",
    "Raindrop CSV": "id,title,note,excerpt,url,folder,tags,created,cover,highlights,favorite\n"
    '9,A,,,a,Unsorted,"x y, z",2023-11-14T22:13:20.000Z,,,false\n',
    "Delicious JSON": '[{"title": "A", "tags": ["x y", "z", ""], "url": "a", "description": "", '
    '"created": "1700000000", "others": 3, "owner": "somebody", "private": "1"}]',
    "Karakeep JSON": '{"bookmarks": [{"createdAt": 1700000000, "title": "A", "tags": ["x y", "z"], '
    '"content": {"type": "link", "url": "a"}, "note": null}], "lists": []}',
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_each_tool_gives_the_same_post(file, tool):
    posts, report = read(file(EXPORTS[tool]), user="u", folders_as_tags=True)
    assert (report.format, posts) == (tool, {("u", "a"): Found(["x y", "z"], 1700000000, True, "A")})


def test_delicious_names_its_owner(posts_in):
    assert list(posts_in(EXPORTS["Delicious JSON"])) == [("somebody", "a")]


def test_raindrop_notes_and_folders(posts_in):
    content = EXPORTS["Raindrop CSV"].replace("9,A,,,a,Unsorted", "9,A,Mine,About,a,Home / Cooking")
    post = posts_in(content, user="u", folders_as_tags=True)["u", "a"]
    assert (post.tags, post.text) == (["x y", "z", "Home", "Cooking"], "About\n\nMine")


def test_pinboard(posts_in):
    record = {"href": "a", "description": "A", "extended": "More", "time": "2023-11-14T22:13:20Z", "tags": "x y,z"}
    content = json.dumps([record | {"shared": "no"}, record | {"href": "b", "shared": "yes", "tags": ""}])
    assert posts_in(content, user="u") == {
        ("u", "a"): Found(["x", "y,z"], 1700000000, True, "A", "More"),
        ("u", "b"): Found([], 1700000000, False, "A", "More"),
    }


def test_karakeep_notes_get_ids_that_do_not_depend_on_their_order(posts_in):
    notes = [{"createdAt": 1700000000, "tags": ["idea"], "content": {"type": "text", "text": text}} for text in "xy"]
    posts = posts_in(json.dumps({"bookmarks": notes}), user="u")
    assert [post.text for post in posts.values()] == ["x", "y"]
    assert posts_in(json.dumps({"bookmarks": notes[::-1]}), user="u") == posts
