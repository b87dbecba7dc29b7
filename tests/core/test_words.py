from random import Random

import pytest

from tagwise.core.text.folding import fold, skeleton
from tagwise.core.text.words import MAX_WORDS, split, split_many


def stems(title=None, item=None, text=None):
    return {word >> 2 for word in split(title, item, text).tolist()}


@pytest.mark.parametrize(
    ("word", "title"),
    [
        ("library", "Ten small LIBRARIES, compared"),
        ("bake", "Baking at home"),
        ("cafe", "Le Café du coin"),
        ("cafe", "Le Cafe\N{COMBINING ACUTE ACCENT} du coin"),
        ("strasse", "Die Straße"),
        ("программирование", "Основы ПРОГРАММИРОВАНИЯ"),
        ("λογος", "Ο ΛΌΓΟΣ"),
        ("برمجة", "تعلم برمجة الحاسوب"),
        ("खाना", "भारतीय खाना बनाना"),
        ("料理", "簡単な料理のレシピ"),
        ("カメラ", "新しいｶﾒﾗを買う"),
        ("机器学习", "深入理解机器学习算法"),
        ("요리", "한국 요리를 배우다"),
        ("อาหาร", "ร้านอาหารไทย"),
        ("python", "Ｐｙｔｈｏｎ入門"),
        ("入門", "Python入門"),
        ("c++", "Modern C++, explained"),
    ],
)
def test_a_word_is_found_in_a_title(word, title):
    assert stems(word) and stems(word) <= stems(title)


@pytest.mark.parametrize(("one", "other"), [("C++", "C#"), ("C", "C++"), ("java", "javascript"), ("京都", "東京")])
def test_different_words_stay_apart(one, other):
    assert not stems(one) & stems(other)


def test_an_address_gives_words_but_an_opaque_id_gives_none():
    assert stems(item="https://www.example.org/rye-bread/%E6%96%99%E7%90%86") == stems("example org rye bread 料理")
    assert stems(item="B00X4WHP5E") == set()


def test_any_text_splits_alike_alone_and_in_bulk():
    random = Random(0)
    letters = "ab s+#/%\0\n\ud800é\N{COMBINING ACUTE ACCENT}料理の요😀𠮷ﷺ"
    texts = ["".join(random.choices(letters, k=random.choice([0, 1, 5, 40, 3000]))) for _ in range(300)]
    documents = list(zip(texts[::3], texts[1::3], texts[2::3], strict=True))
    lengths, words = split_many(documents)
    alone = [split(*document).tolist() for document in documents]
    assert lengths.tolist() == list(map(len, alone))
    assert words.tolist() == [word for each in alone for word in each]
    assert lengths.max() == MAX_WORDS


def test_tags_are_equal_after_folding_and_alike_without_separators():
    assert fold(" Cafe\N{COMBINING ACUTE ACCENT}\t STRAẞE ") == "café strasse"
    assert len(set(map(skeleton, ["Machine Learning", "machine-learning", "machine_léarning"]))) == 1
    assert len(set(map(skeleton, ["C", "C++", "C#", "-", "_"]))) == 5
