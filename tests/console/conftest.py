"""One Chromium and one trained server. Tests share them, and keep apart by using users and tags of their own."""

import itertools
import os
import shutil
import warnings

import pytest
from playwright.sync_api import expect, sync_playwright

from tagwise.sample.bookmarks import generate_sample
from tests.api.support import connect, sample_posts
from tests.console.site import Site
from tests.support.servers import ADMIN_KEY, Server

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE_MS = 30_000
numbers = itertools.count()


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        reason = "the console's tests need Chromium on PATH (apt-get install chromium)"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        # By default pytest prints warnings, but not why it skipped.
        warnings.warn(f"Skipped: {reason}", stacklevel=1)
        pytest.skip(reason)
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        # One profile for all tests: opening a window takes longer than most of them, and a key lasts only for its tab.
        profile = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"]).new_context()
        profile.set_default_timeout(PATIENCE_MS)
        profile.new_page()
        yield profile


@pytest.fixture(scope="package")
def site(browser):
    with Site() as site:
        yield site


@pytest.fixture(scope="package")
def server(databases, site):
    sample = generate_sample(users=25, seed=0)
    posts = sample_posts(sample)
    with databases.fresh("sqlite") as url, Server(url, cors_origins=site.url) as server, connect(server) as client:
        client.write_items({"item": item, "title": title} for item, title in sample.catalogue.items())
        for at in range(0, len(posts), 1000):
            client.write_posts_of_users(posts[at : at + 1000])
        job = client.wait_for_job(client.retrain()["id"])
        assert job["state"] == "succeeded", job
        site.service = server.url
        yield server


@pytest.fixture
def api(server):
    with connect(server) as client:
        yield client


@pytest.fixture
def user():
    return f"tester-{next(numbers)}"


@pytest.fixture
def page(browser):
    """Any test fails on an uncaught exception, an alert, or a breach of the content security policy."""
    faults = []
    with browser.new_page() as page:
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults


@pytest.fixture
def visit(page, server):
    """Follow a sign-in link, then go to a page of the console."""

    def visit(place=None, key=ADMIN_KEY, url=server.url):
        page.goto(f"{url}/console#key={key}")
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        if place:
            page.goto(f"{url}/console#/{place}")

    return visit
