import base64
import csv
import hashlib
import json
import random
import shutil
import sqlite3
from contextlib import closing

import lxml.html
import pytest
from playwright.sync_api import sync_playwright

from tagwise.cli.evaluate import evaluate as evaluate_command
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.options import TrainingOptions
from tagwise.core.text.passages import Page
from tagwise.errors import Invalid, NotFound
from tagwise.evaluation.protocols import Protocol
from tagwise.evaluation.report import render_report
from tagwise.evaluation.run import evaluate
from tagwise.evaluation.site import Site
from tagwise.evaluation.terminal import print_summary
from tagwise.sample.bookmarks import generate_sample
from tests.support.servers import tagwise

ODD_NAME = "<script>x</script> [bold]$a^$ {{ 7 }} \x1b[2J"


def evaluated(posts, *protocols, user=None):
    def pages_of(ids):
        return [Page(posts[id].title, posts[id].item, posts[id].text) for id in ids]

    return evaluate(Site(library_of(posts), pages_of, TrainingOptions()), protocols, user)


def scores_of(comparison, cases_of="all"):
    return {score.method: score for score in comparison.scores if score.cases_of == cases_of}


@pytest.fixture(scope="module")
def posts():
    sample = generate_sample(users=40).posts
    return [LiteralPost(ODD_NAME if post.user == "user-001" else post.user, *post[1:]) for post in sample]


@pytest.fixture(scope="module")
def evaluation(posts):
    return evaluated(posts)


def test_every_experiment_runs_and_the_blend_beats_the_simplest_method(evaluation):
    assert [(c.task, c.split) for c in evaluation.comparisons] == [
        ("tags", "latest post"),
        ("next tag", "latest post"),
        ("tags", "global time"),
        ("items", "per-user"),
        ("feed", "global time"),
    ]
    for comparison in evaluation.comparisons:
        scores = scores_of(comparison)
        assert (
            scores["blend"].ndcg.value
            > scores.get("most popular", scores.get("trending", scores.get("rules"))).ndcg.value
        )
        assert (scores["blend"].calibration_error is not None) == (comparison.task == "tags")
    assert not evaluation.unmeasured
    assert len(evaluation.first_paper.overall) == 3 * 5
    assert len(evaluation.second_paper.scores) == 5 * 5 * 6


def test_the_report_stands_alone_and_keeps_names_as_text(evaluation):
    page = lxml.html.fromstring(render_report(evaluation))
    (script,) = page.xpath("//script")
    digest = base64.b64encode(hashlib.sha256(script.text.encode()).digest()).decode()
    assert f"default-src 'none'; script-src 'sha256-{digest}';" in page.xpath("//meta/@content")[1]
    assert not list(page.iterlinks())
    assert len([json.loads(chart) for chart in page.xpath("//canvas/@data-chart")]) >= 21
    assert ODD_NAME[:-5] in page.text_content()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_draws_every_plot(evaluation, tmp_path):
    (tmp_path / "report.html").write_text(render_report(evaluation), encoding="utf-8")
    with sync_playwright() as playwright:
        page, problems = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.on("console", lambda problem: problems.append(problem))
        page.on("pageerror", lambda problem: problems.append(problem))
        page.goto((tmp_path / "report.html").as_uri())
        drawn = page.evaluate("Object.keys(Chart.instances).length")
        assert (drawn, problems) == (page.locator("canvas").count(), [])


def test_the_terminal_keeps_names_as_text(evaluation, capsys):
    print_summary(evaluation)
    printed = capsys.readouterr().out
    assert ODD_NAME.replace("\x1b", "\ufffd") in printed
    assert all(word in printed for word in ("BLL_AC+MP_r", "CP/RF", "without recency"))


def test_no_method_sees_a_post_before_predicting_it():
    posts = [LiteralPost(f"u{n % 10}", f"i{n}", [f"t{n}"], float(n)) for n in range(120)]
    mine = [post._replace(user="me", title=f"Page {n % 7}") for n, post in enumerate(posts)]
    comparisons = evaluated(posts).comparisons + evaluated(mine, Protocol.LIBRARY).comparisons
    assert {score.recall.value for comparison in comparisons for score in comparison.scores} == {0}
    assert all("No method found" in comparison.findings[0] for comparison in comparisons)


def test_one_persons_private_undated_bookmarks_are_evaluated_as_a_library():
    topics = [("bread", "Baking with yeast"), ("rail", "Sleeper trains"), ("moss", "Shady gardens")]
    chosen = random.Random(0).choices(topics, k=120)
    evaluation = evaluated(
        [LiteralPost("me", f"i{n}", [tag], private=True, title=f"{title} {n}") for n, (tag, title) in enumerate(chosen)]
    )
    library = evaluation.comparisons[:3]
    assert [(c.split, c.scores[0].cases) for c in library] == [("young", 90), ("grown", 48), ("backlog", 48)]
    for comparison in library:
        scores = scores_of(comparison)
        assert min(scores[name].ndcg.value for name in ("blend", "n-gram kNN", "linear classifier")) > 0.9
        assert scores["BLL_AC+MP_r"].ndcg.value < 0.8
        assert scores["blend"].calibration_error is not None
    assert list(evaluation.unmeasured) == ["tags", "items", "feed", "second paper"]
    assert "120 posts have no date" in render_report(evaluation)


def test_with_one_post_an_item_no_feed_can_be_measured(capsys):
    posts = [LiteralPost(f"u{n % 20}", f"i{n}", [f"t{n % 7}"], float(n)) for n in range(120)]
    print_summary(evaluated(posts, Protocol.FEED, Protocol.ITEMS, Protocol.LIBRARY))
    printed = capsys.readouterr().out
    assert printed.count("cannot be measured") == 3 and "0.000" not in printed
    with pytest.raises(NotFound):
        evaluated(posts, user="nobody")


def test_a_feed_counts_items_from_after_the_training_apart():
    posts = [LiteralPost(f"u{n % 31}", f"i{n // 4}", ["t"], float(n)) for n in range(220)]
    (comparison,) = evaluated(posts, Protocol.FEED).comparisons
    newest = {
        score.cases_of: (score.cases, score.ndcg.value) for score in comparison.scores if score.method == "newest"
    }
    assert [newest[name] for name in ("all", "known items", "new items")] == [(17, 1), (2, 1), (15, 1)]


def test_the_command_writes_json_and_a_report_and_changes_nothing(sqlite_url, tmp_path):
    def dump():
        with closing(sqlite3.connect(sqlite_url.removeprefix("sqlite:///"))) as connection:
            return list(connection.iterdump())

    rows = [(post.user, post.item, tag, int(post.time)) for post in generate_sample(users=8).posts for tag in post.tags]
    with open(tmp_path / "posts.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("user", "item", "tag", "timestamp"), *rows])
    assert tagwise(sqlite_url, "import", tmp_path / "posts.csv").returncode == 0
    before = dump()
    result = tagwise(sqlite_url, "evaluate", "--json", "--report", tmp_path / "report.html")
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["sizes"]["taggings"] == len(rows)
    assert f"{len(rows):,} taggings" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert dump() == before


def test_the_command_says_how_much_data_it_needs(sqlite_url, tmp_path):
    result = tagwise(sqlite_url, "evaluate", "--report", tmp_path / "report.html")
    assert (result.returncode, result.stdout) == (1, "")
    assert "at least 100 posts with tags" in result.stderr and "Traceback" not in result.stderr
    assert not (tmp_path / "report.html").exists()


@pytest.mark.parametrize(("name", "message"), [("posts.csv", "must end in .html"), ("no/r.html", "cannot be written")])
def test_a_bad_report_path_is_refused_before_the_work(tmp_path, name, message):
    with pytest.raises(Invalid, match=message):
        evaluate_command(report=tmp_path / name)
