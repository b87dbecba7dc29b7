import csv
import json
import sqlite3
from contextlib import closing

import lxml.html
import pytest

from tagwise.cli.evaluate import evaluate as evaluate_command
from tagwise.core.library.literal import LiteralPost, library_of
from tagwise.core.model.options import TrainingOptions
from tagwise.errors import Invalid
from tagwise.evaluation.report import render_report
from tagwise.evaluation.run import evaluate
from tagwise.evaluation.terminal import print_summary
from tagwise.sample.bookmarks import generate_sample
from tests.support.servers import tagwise

ODD_NAME = "<script>x</script> [bold]$a^$ {{ 7 }} \x1b[2J"


def evaluated(posts):
    return evaluate(library_of(posts), TrainingOptions(), lambda stage, fraction: None)


def scores_of(comparison, cases_of="all"):
    return {score.method: score for score in comparison.scores if score.cases_of == cases_of}


@pytest.fixture(scope="module")
def posts():
    sample = generate_sample(users=40).posts
    return [LiteralPost(ODD_NAME if post.user == "user-001" else post.user, *post[1:]) for post in sample]


@pytest.fixture(scope="module")
def evaluation(posts):
    return evaluated(posts)


def test_every_experiment_runs_and_the_blend_beats_popularity(evaluation):
    assert [(c.task, c.split) for c in evaluation.comparisons] == [
        (task, split) for task in ("tags", "items") for split in ("per-user", "global time")
    ]
    for comparison in evaluation.comparisons:
        scores = scores_of(comparison)
        assert scores["blend"].ndcg.value > scores["most popular"].ndcg.value
        assert (scores["blend"].calibration_error is not None) == (comparison.task == "tags")
    assert len(evaluation.first_paper.overall) == 3 * 5
    assert len(evaluation.second_paper.scores) == 5 * 5 * 6


def test_the_report_stands_alone_and_keeps_names_as_text(evaluation):
    page = lxml.html.fromstring(render_report(evaluation))
    assert not page.xpath("//script | //link")
    assert [address[:19] for *_, address, _ in page.iterlinks()] == ["data:image/svg+xml;"] * 7
    assert ODD_NAME[:-5] in page.text_content()


def test_the_terminal_keeps_names_as_text(evaluation, capsys):
    print_summary(evaluation)
    printed = capsys.readouterr().out
    assert ODD_NAME.replace("\x1b", "\ufffd") in printed
    assert all(word in printed for word in ("BLL_AC+MP_r", "CP/RF", "without recency"))


def test_no_method_sees_a_post_before_predicting_it():
    evaluation = evaluated([LiteralPost(f"u{n % 10}", f"i{n}", [f"t{n}"], float(n)) for n in range(120)])
    assert {score.recall.value for comparison in evaluation.comparisons for score in comparison.scores} == {0}


def test_one_persons_private_undated_bookmarks_are_evaluated_for_tags():
    evaluation = evaluated([LiteralPost("me", f"i{n}", ["read", f"t{n % 3}"], private=True) for n in range(120)])
    assert [comparison.task for comparison in evaluation.comparisons] == ["tags", "tags"]
    assert scores_of(evaluation.comparisons[0])["blend"].recall.value == pytest.approx(1)
    assert evaluation.second_paper is None
    assert "120 posts have no date" in render_report(evaluation)


def test_users_with_one_post_each_leave_only_the_global_split():
    evaluation = evaluated([LiteralPost(f"u{n}", f"i{n % 7}", [f"t{n % 7}"], float(n)) for n in range(120)])
    assert {comparison.split for comparison in evaluation.comparisons} == {"global time"}
    assert "per-user split is left out" in evaluation.notes[0]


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
