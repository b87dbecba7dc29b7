"""Tests share the browsers and one trained server, and keep apart by using users and tags of their own."""

import itertools
import os
import shutil
import warnings
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from tagwise.sample.bookmarks import generate_sample
from tests.api.support import connect, sample_posts
from tests.console.site import Site
from tests.support.servers import ADMIN_KEY, Server

COMMANDS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}
OPTIONS = {
    "chromium": {"args": ["--disable-gpu"]},
    # This channel drives an ordinary Firefox through WebDriver BiDi, which loses a page in the back-forward cache.
    "firefox": {"channel": "moz-firefox", "firefox_user_prefs": {"browser.sessionhistory.max_total_viewers": 0}},
}
PATIENCE_MS = 30_000
FIREFOX_NO_REPLY = "CORS request did not succeed"
numbers = itertools.count()


def installed(name):
    path = next(filter(None, map(shutil.which, COMMANDS[name])), None)
    if path is None:
        reason = f"the console's tests need {name} on PATH (apt-get install {COMMANDS[name][0]})"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        # By default pytest prints warnings, but not why it skipped.
        warnings.warn(f"Skipped: {reason}", stacklevel=1)
        pytest.skip(reason)
    return path


@pytest.fixture(scope="package")
def browsers():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:

        @cache
        def start(name):
            # One profile for all tests: a new one takes longer than most of them, and a key lasts only for its tab.
            profile = playwright[name].launch(executable_path=installed(name), **OPTIONS[name]).new_context()
            profile.set_default_timeout(PATIENCE_MS)
            profile.new_page()
            return profile

        yield start


@pytest.fixture
def browser(browsers):
    return browsers("chromium")


@pytest.fixture(scope="package")
def site():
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
        page.on("pageerror", lambda error: FIREFOX_NO_REPLY in str(error) or faults.append(str(error)))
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
