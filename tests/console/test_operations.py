import re

from playwright.sync_api import expect

from tests.api.support import bearer
from tests.console.support import button, card, figure, offer, settled, upload
from tests.support.servers import Server

JOB_MS = 300_000


def test_the_overview_then_retraining_with_progress_and_rolling_back(page, api, visit):
    visit("operations")
    status = api.status()
    old, quality = status["model"]["id"], status["model"]["summary"]["quality"]["tags"]
    model = card(page, "Active model")
    expect(figure(page, "Posts")).to_have_text(f"{status['data']['posts']:,}")
    expect(model).to_contain_text(f"Model {old}")
    assert abs(float(model.locator("tbody tr").first.locator("td").nth(2).inner_text()) - quality["built_in"]) < 1e-3
    for name, users in status["users_by_granularity"].items():
        row = card(page, "Users by granularity").get_by_role("row", name=re.compile(name, re.IGNORECASE))
        expect(row.get_by_role("cell").nth(2)).to_have_text(str(users))

    button(page, "Retrain").click()
    expect(model.get_by_role("progressbar")).to_be_visible()
    expect(model).to_contain_text(f"Model {old + 1}", timeout=JOB_MS)
    expect(model.get_by_role("progressbar")).to_have_count(0)
    button(page, f"Roll back: model {old}").click()
    button(page, "Roll back").click()
    expect(model).to_contain_text(f"Model {old}")
    assert api.status()["model"]["id"] == old


def test_a_failed_training_shows_its_error(page, api, visit):
    failed = api.jobs()[0] | {"kind": "train", "state": "failed", "error": "The disk is full.", "result": None}
    page.route("**/admin/jobs?*", lambda route: route.fulfill(json={"jobs": [failed]}))
    visit("operations")
    expect(page.get_by_role("alert")).to_have_text("The last training failed: The disk is full.")


def test_a_dry_run_lists_rejected_rows_and_a_failure_gives_its_cause(page, api, visit, user):
    visit("operations/import")
    upload(page, "posts.csv", f"user,item,tag,timestamp\n{user},a,x,1700000000\n{user},,y,1700000000\n")
    button(page, "Dry run").click()
    summary = card(page, "Summary")
    expect(summary).to_contain_text("nothing was written", timeout=JOB_MS)
    expect(figure(summary, "Posts added")).to_have_text("1")
    expect(summary.get_by_role("cell").first).to_have_text("line 3")
    page.get_by_text("More options").click()
    page.get_by_label("Import nothing if a row is rejected").check()
    button(page, "Import").click()
    expect(summary.get_by_role("alert")).to_contain_text("line 3", timeout=JOB_MS)
    assert not list(api.posts(user))


def test_creating_and_revoking_a_key(page, server, visit, user):
    visit("operations/keys")
    page.get_by_label("Label").fill(f"for {user}")
    page.get_by_label("Only for user").fill(user)
    page.get_by_label("Scope").select_option("admin")
    button(page, "Create key").click()
    expect(page.get_by_role("alert")).to_contain_text("bound")
    page.get_by_label("Scope").select_option("write")
    page.get_by_label("Expires").select_option("3600")
    button(page, "Create key").click()
    key = bearer(page.get_by_label("The new key").input_value())
    made = server.client.get("/key", headers=key).json()
    assert (made["scope"], made["user"], bool(made["expires_at"])) == ("write", user, True)
    button(page, f"Revoke for {user}").click()
    button(page, "Revoke").click()
    expect(button(page, f"Revoke for {user}")).to_have_count(0)
    assert server.client.get("/key", headers=key).status_code == 401


def test_an_empty_database_shows_how_to_begin_and_takes_a_first_file(page, sqlite_url, visit):
    with Server(sqlite_url) as empty:
        visit(url=empty.url)
        expect(card(page, "Nothing is stored yet")).to_be_visible()
        for name in ("Users", "Tags", "Operations"):
            page.get_by_role("link", name=name, exact=True).click()
            settled(page, name)
            expect(page.get_by_role("alert")).to_have_count(0)
        page.get_by_role("link", name="Import a file").click()
        bookmark = '<DT><A HREF="https://example.org/" ADD_DATE="1700000000" TAGS="herons">Birds</A>'
        upload(page, "bookmarks.html", f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n{bookmark}\n</DL>")
        page.get_by_label("Owner", exact=True).fill("me")
        button(page, "Import").click()
        expect(figure(page, "Posts added")).to_have_text("1", timeout=JOB_MS)
        page.get_by_role("link", name="try them now").click()
        expect(offer(page, "herons")).to_be_visible()
        page.get_by_role("link", name="Operations").click()
        expect(page.get_by_text("No model yet")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("The service did not answer")
