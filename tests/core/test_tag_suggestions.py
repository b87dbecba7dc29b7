"""The default strategy's evidence, and the filters of both."""

import pytest

from tagwise.core.library.literal import LiteralPost
from tagwise.core.text.folding import fold
from tests.core.support import DAY, HEAVY, LIGHT, NOW, posts_of, scores_of, suggest, tags_of, trained, untrained

both_strategies = pytest.mark.parametrize("strategy", ["blend", "rules"])

# No tag appears in its own titles, so it must be learned from their words. The last topic is the most recent.
LIBRARIES = {
    "English": {
        "cooking": ["Sourdough starter basics", "Rye sourdough loaf", "Feeding a sourdough starter"],
        "astronomy": ["Choosing a telescope", "Telescope mounts compared", "Saturn through a small telescope"],
        "money": ["Index funds", "Pension plans", "Tax returns", "Mortgage rates"],
    },
    "Japanese": {
        "料理": ["簡単なカレーの作り方", "野菜カレーのレシピ", "本格カレーとスパイス"],
        "天文": ["望遠鏡の選び方", "小さな望遠鏡で土星を見る", "初めての望遠鏡"],
        "お金": ["投資信託入門", "年金制度", "確定申告", "住宅金利"],
    },
    "Chinese": {
        "烹饪": ["家常饺子的做法", "如何包饺子", "饺子馅配方"],
        "天文": ["如何选择望远镜", "用望远镜看土星", "望远镜支架比较"],
        "理财": ["指数基金", "养老保险", "个人所得税", "房贷利率"],
    },
}


@pytest.fixture(scope="module", params=[untrained, trained])
def recluses(request):
    def library(topics):
        titled = [(tag, title) for tag, titles in topics.items() for title in titles]
        return [
            LiteralPost("me", f"note {n}", [tag], NOW - (20 - n) * DAY, True, t) for n, (tag, t) in enumerate(titled)
        ]

    return {language: request.param(library(topics)) for language, topics in LIBRARIES.items()}


@pytest.mark.parametrize(
    ("language", "query", "tag"),
    [
        ("English", {"title": "Why my sourdough is flat"}, "cooking"),
        ("English", {"text": "Notes on cleaning telescopes."}, "astronomy"),
        ("English", {"item": "https://example.org/2026/sourdough-pizza"}, "cooking"),
        ("English", {"title": "Astronomy for beginners"}, "astronomy"),
        ("Japanese", {"title": "夏に食べたいカレー特集"}, "料理"),
        ("Japanese", {"text": "新型望遠鏡が発売された"}, "天文"),
        ("Japanese", {"title": "今日の料理番組"}, "料理"),
        ("Chinese", {"title": "冬至为什么吃饺子"}, "烹饪"),
        ("Chinese", {"item": "https://example.org/%E6%9C%9B%E8%BF%9C%E9%95%9C"}, "天文"),
    ],
)
def test_a_new_item_is_tagged_from_its_words_in_a_private_library(recluses, language, query, tag):
    assert tags_of(suggest(recluses[language], "me"))[0] != tag
    assert tags_of(suggest(recluses[language], "me", **query))[0] == tag
    assert tags_of(suggest(recluses[language], "somebody else", **query)) == []


def test_a_newcomers_new_item_is_tagged_from_other_peoples_titles(engine, history):
    posts = [post for post in history[1] if post.tags][:100]

    def hits(titled):
        answers = [suggest(engine, "nobody", title=post.title if titled else None, n=1) for post in posts]
        return sum(fold(*tags_of(a)) in map(fold, post.tags) for a, post in zip(answers, posts, strict=True))

    assert hits(titled=True) > max(50, 2 * hits(titled=False))


def test_a_known_item_is_tagged_as_others_did_and_by_its_catalogue_entry():
    posts = [LiteralPost(user, "song", ["jazz"], 1.0) for user in "ab"] + posts_of("c", *["news"] * 5, "rye")
    engine = untrained(posts, {"loaf": ("Rye for beginners", None)})
    assert [tags_of(suggest(engine, "nobody", item=item))[0] for item in (None, "song", "loaf")] == [
        "news",
        "jazz",
        "rye",
    ]


def test_a_recent_tag_overtakes_a_more_frequent_old_one():
    engine = untrained(posts_of("a", *["perl"] * 8) + posts_of("a", *["rust"] * 4, start=700))
    assert tags_of(suggest(engine, "a", at=704 * DAY)) == ["rust", "perl"]


def test_the_moment_sets_decay_and_filters_nothing():
    engine = untrained(posts_of("a", "x", "y", start=100))
    assert set(tags_of(suggest(engine, "a", at=0.0))) == {"x", "y"}
    assert suggest(engine, "a", at=0.0) == suggest(engine, "a", at=50 * DAY) != suggest(engine, "a", at=900 * DAY)


@both_strategies
@pytest.mark.parametrize(
    ("prefix", "tags"),
    [
        ("PYT", ["python"]),
        ("learn", ["machine learning"]),
        ("machine-l", ["machine learning"]),
        ("cafe", ["Cafés"]),
        ("pyhton", ["python"]),
        ("pithon", ["python"]),
        ("pthon", ["python"]),
        ("pytthon", ["python"]),
        ("料", ["日本料理"]),
        ("c+", ["C++"]),
        ("zzz", []),
    ],
)
def test_a_prefix_matches_inside_words_without_accents_and_past_a_typo(strategy, prefix, tags):
    engine = untrained(posts_of("a", "python,machine learning,Cafés,日本料理,C++,C#"))
    assert tags_of(suggest(engine, "b", prefix=prefix, strategy=strategy)) == tags


def test_completions_are_ranked_by_context():
    engine = untrained(posts_of("a", *["snake,python"] * 3, *["testing,pytest"] * 3, "other"))
    assert tags_of(suggest(engine, "a", prefix="py", tags=["snake"])) == ["python", "pytest"]
    assert tags_of(suggest(engine, "a", prefix="py", tags=["testing"])) == ["pytest", "python"]


@both_strategies
@pytest.mark.parametrize("user", [HEAVY, LIGHT])
def test_filters_apply_before_the_best_are_cut(engine, bookmarks, strategy, user):
    def ask(**query):
        return tags_of(suggest(engine, user, strategy=strategy, **query))

    best, far = ask(), ask(n=100)[-3:]
    assert sorted(ask(allow=[*map(str.upper, far), "unheard of"])) == sorted(far)
    assert ask(allow=[]) == ask(allow=far, deny=far) == []
    assert len(ask(deny=best)) == 5 and not set(ask(deny=best)) & set(best)
    own = {fold(tag) for post in bookmarks if post.user == user for tag in post.tags}
    assert set(map(fold, ask(own_only=True, n=100))) <= own
    assert len(ask(own_only=True)) == min(5, len(own))


@both_strategies
def test_min_score_keeps_exactly_the_tags_that_are_shown_to_reach_it(engine, strategy):
    answer = suggest(engine, "nobody", tags=["python"], strategy=strategy, n=8)
    for least in scores_of(answer)[:7]:
        kept = suggest(engine, "nobody", tags=["python"], strategy=strategy, n=8, min_score=least)["tags"]
        assert kept == [entry for entry in answer["tags"] if entry["score"] >= least]


@both_strategies
def test_a_tag_is_not_offered_in_two_spellings(strategy):
    engine = untrained(posts_of("a", "machine-learning,ai", "machine learning", "MachineLearning"))
    assert len(tags_of(suggest(engine, "a", strategy=strategy))) == 2
    assert tags_of(suggest(engine, "a", tags=["Machine_Learning"], strategy=strategy)) == ["ai"]


@both_strategies
def test_a_site_without_spaces_gets_a_form_in_use_or_else_hyphens(strategy):
    engine = untrained(posts_of("a", *["web dev,rye bread"] * 3) + posts_of("b", "webdev"))
    assert sorted(tags_of(suggest(engine, "a", spaces=False, strategy=strategy))) == ["rye-bread", "webdev"]
