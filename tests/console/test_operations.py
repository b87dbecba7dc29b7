import re

from playwright.sync_api import expect

from tests.api.support import bearer, connect
from tests.console.support import JOB_MS, agree, button, card, figure, settled, upload
from tests.support.servers import Server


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
    running = api.jobs()[0] | {"state": "running"}
    page.route("**/admin/jobs?*", lambda route: route.fulfill(json={"jobs": [running]}))
    expect(model.get_by_role("progressbar")).to_be_visible()
    button(page, f"Roll back: model {old}").click()
    expect(page.get_by_role("dialog")).to_contain_text("The training that is under way is cancelled")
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
    page.get_by_label("Only for user").fill(f"{user} ")
    page.get_by_label("Scope").select_option("admin")
    button(page, "Create key").click()
    expect(page.get_by_role("alert")).to_contain_text("bound")
    page.get_by_label("Scope").select_option("write")
    page.get_by_label("Expires").select_option("3600")
    button(page, "Create key").click()
    key = bearer(page.get_by_label("The new key").input_value())
    made = server.client.get("/key", headers=key).json()
    assert (made["scope"], made["user"], bool(made["expires_at"])) == ("write", user, True)
    revoke = button(page, f"Revoke “for {user}” (key {made['id']})")
    revoke.click()
    agree(page, "Revoke")
    expect(revoke).to_have_count(0)
    assert server.client.get("/key", headers=key).status_code == 401


def test_keys_with_one_label_differ_and_the_one_in_use_is_marked(page, api, visit, user):
    own, other = (api.create_key("admin", label=user) for _ in range(2))
    visit("operations/keys", own["key"])
    rows = card(page, "Keys").get_by_role("listitem").filter(has_text=user)
    expect(rows.filter(has_text="In use here")).to_contain_text(f"Key {own['id']} ")
    expect(rows.filter(has_not_text="In use here")).to_contain_text(f"Key {other['id']} ")


def test_an_imports_summary_outlasts_a_reload_and_jobs_tell_all_that_it_did(page, api, visit, user):
    api.write_posts(user, [{"item": f"{user}/{n}", "private": True} for n in range(4)])
    visit("operations/import")
    upload(page, "mine.csv", f"url,tags\n{user}/new,x\n,y\n")
    page.get_by_label("Owner", exact=True).fill(f"{user} ")
    button(page, "Import").click()
    expect(figure(page, "Rows rejected")).to_have_text("1", timeout=JOB_MS)
    upload(page, "mine.csv", f"url,tags\n{user}/other,x\n")
    page.get_by_text("More options").click()
    page.get_by_label("Delete the owner's posts").check()
    button(page, "Import").click()
    agree(page, "Replace")
    expect(figure(page, "Deleted")).to_have_text("5", timeout=JOB_MS)
    page.reload()
    expect(figure(page, "Deleted")).to_have_text("5")
    expect(card(page, "Summary")).to_contain_text("1 post private, 0 public.")
    page.get_by_role("link", name="Overview").click()
    expect(card(page, "Jobs")).to_contain_text("1 post added, 5 deleted")
    page.get_by_role("link", name="1 post added, 1 row rejected", exact=True).first.click()
    expect(figure(page, "Rows rejected")).to_have_text("1")


def test_an_imports_error_names_the_fields_of_the_form(page, visit):
    visit("operations/import")
    upload(page, "mine.csv", "url,tags\na,x\n")
    button(page, "Dry run").click()
    expect(page.get_by_role("alert")).to_contain_text("Say whose it is with “Owner”", timeout=JOB_MS)
    expect(page.get_by_role("alert")).to_contain_text("“user=NAME” under Columns")
    page.get_by_role("link", name="Import", exact=True).click()
    expect(page.get_by_text("No file yet")).to_be_visible()


def test_a_site_is_made_given_a_key_signed_in_to_and_deleted(page, server, visit):
    visit("operations/sites")
    page.get_by_label("Name").fill("acme.org")
    button(page, "Create site").click()
    page.get_by_label("Scope").select_option("admin")
    button(page, "Create key").click()
    key = page.get_by_label("The new key").input_value()
    visit("operations", key)
    expect(page.locator(".account")).to_contain_text("acme.org")
    expect(card(page, "Nothing is stored yet")).to_be_visible()
    expect(page.get_by_role("link", name="Sites")).to_have_count(0)
    visit("operations/sites")
    button(page, "Delete acme.org").click()
    for typed in ("acme-org", "acme.org"):
        assert server.client.get("/key", headers=bearer(key)).status_code == 200
        page.get_by_label("The site's name").fill(typed)
        agree(page, "Delete")
    expect(page.get_by_text("Only the default site")).to_be_visible()
    assert server.client.get("/key", headers=bearer(key)).status_code == 401


def test_a_connectors_last_run_is_shown_until_it_is_forgotten(page, server, visit, user):
    path, times = (
        f"/users/{user}/connectors/links/pass",
        dict.fromkeys(("started_at", "finished_at"), "2026-01-05T10:00:00Z"),
    )
    counts = {"bookmarks": 1200, "mirrored": 5, "deleted": 1, "skipped": 0, "untagged": 40, "tagged": 31}
    run = times | counts | {"mode": "preview", "min_score": 0.5, "precision": 0.8, "held_out": 200}

    def ran(**outcome):
        lease = server.client.post(path, json={"host": "linkding", "url": "https://links.example"}).json()["lease"]
        server.client.put(path, json={"lease": lease, "run": run | outcome}).raise_for_status()

    ran(state="succeeded", error=None)
    visit("operations/connectors")
    expect(figure(page, "Would be tagged")).to_have_text("31 of 40 untagged")
    expect(figure(page, "Precision")).to_have_text("80% on 200 held-out posts")
    ran(state="failed", error="The host refused the token.")
    page.reload()
    expect(page.get_by_role("alert")).to_have_text("The host refused the token.")
    button(page, f"Forget linkding of {user}").click()
    agree(page, "Forget")
    expect(page.get_by_text("None has run yet")).to_be_visible()


def test_the_encoders_states(page, api, visit):
    visit("operations")
    encoder = card(page, "Encoder")
    expect(encoder).to_contain_text("Off")
    status = api.status()
    page.route("**/admin/status", lambda route: route.fulfill(json=status))
    status["encoder"] |= {"name": "a/model", "state": "ready", "texts": 30, "waiting": 10}
    expect(encoder.get_by_role("progressbar", name="10 more to encode")).to_have_attribute("value", "0.75")
    status["encoder"] |= {"state": "unavailable", "error": "The hub did not answer."}
    expect(encoder.get_by_role("alert")).to_have_text("The hub did not answer.")


def test_an_empty_database_leads_from_an_export_to_a_tagged_backlog(page, sqlite_url, visit):
    with Server(sqlite_url) as empty:
        visit(url=empty.url)
        expect(card(page, "Nothing is stored yet")).to_be_visible()
        for name in ("Library", "Users", "Tags", "Operations"):
            page.get_by_role("link", name=name, exact=True).click()
            settled(page, name)
            expect(page.get_by_role("alert")).to_have_count(0)
        page.get_by_role("link", name="Import a file").click()
        topics = {"birds": "Herons and egrets", "baking": "Rye bread with caraway"}
        saved = [(f"{title}, part {n}", tag) for n in range(8) for tag, title in topics.items()]
        saved += [(f"More: {title}", "") for title in topics.values()]
        lines = [
            f'<DT><A HREF="https://example.org/{n}" ADD_DATE="{1_700_000_000 + n}" TAGS="{tags}">{title}</A>'
            for n, (title, tags) in enumerate(saved)
        ]
        upload(page, "bookmarks.html", "\n".join(["<!DOCTYPE NETSCAPE-Bookmark-file-1>", "<DL><p>", *lines, "</DL>"]))
        button(page, "Import").click()
        expect(figure(page, "Posts added")).to_have_text("18", timeout=JOB_MS)
        page.get_by_role("link", name="Review untagged posts").click()
        button(page, "Accept all…").click()
        expect(page.get_by_role("dialog")).to_contain_text("Tag 2 of 2 posts?", timeout=JOB_MS)
        agree(page, "Accept all")
        expect(page.get_by_text("Nothing waits for review")).to_be_visible()
        with connect(empty) as api:
            tagged = {post["title"]: (post["tags"][0], post["private"]) for post in api.posts("me")}
        assert all(tagged[f"More: {title}"] == (tag, True) for tag, title in topics.items())
        page.get_by_role("link", name="Operations").click()
        expect(page.get_by_text("No model yet")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("The service did not answer")
