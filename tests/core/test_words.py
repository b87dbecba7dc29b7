from random import Random

import pytest

from tagwise.core.text.folding import fold, skeleton
from tagwise.core.text.passages import Page
from tagwise.core.text.words import MAX_TEXT_WORDS, MAX_WORDS, split, split_many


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
        ("c++", "Modules in C++20"),
        ("c#", "Records in C#9"),
        ("python", "Python3 tips"),
        ("istanbul", "İstanbul gezisi"),
        ("ısparta", "ISPARTA"),
        ("музыка", "История музыки"),
        ("münchen", "Ein Tag in M&uuml;nchen"),
        ("münchen", "Ein Tag in M&amp;#252;nchen"),
        ("rust", "<p>Why <b>Ru</b>st?</p>"),
        ("template", "The <template> element"),
        (".net", "Hosting .NET on Linux"),
        ("IT", "Careers in IT"),
        ("news", "The news today"),
    ],
)
def test_a_word_is_found_in_a_title(word, title):
    assert stems(word) and stems(word) <= stems(title)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("C++", "C#"),
        ("C", "C++"),
        ("java", "javascript"),
        ("京都", "東京"),
        ("news", "A new way"),
        ("electronics", "Electron microscopes"),
        ("organ", "Organizations"),
        ("windows", "A broken window"),
        ("IT", "It is what it is"),
        ("IT", "DO IT YOURSELF"),
        (".net", "A fishing net"),
        ("amp", "Salt &amp; pepper"),
        ("span class href", '<span class="a"><a href="b">Soup</a></span>'),
        ("tracking", "<script>tracking()</script><p>Soup</p>"),
    ],
)
def test_different_words_stay_apart(one, other):
    assert not stems(one) & stems(other)


def test_an_address_gives_words_but_an_opaque_id_gives_none():
    assert stems(item="https://www.example.org/rye-bread/%E6%96%99%E7%90%86") == stems("example rye bread 料理")
    assert stems(item="B00X4WHP5E") == set()


@pytest.mark.parametrize(
    "address",
    [
        "https://wool.net/scarf",
        "http://www.wool.co.uk:8080/scarf/index.php?utm_source=newsletter#comments",
        "https://user@wool.example/scarf.html",
    ],
)
def test_an_address_is_read_without_its_ending_file_type_and_parameters(address):
    assert stems(item=address) == stems(text=f"({address})") == stems("wool scarf")


def test_a_long_text_keeps_its_prose_and_its_title_s_words_wherever_they_stand():
    menu = " ".join(f"Menu{chr(97 + n % 26)}{chr(97 + n // 26)}x" for n in range(400))
    found = stems(text=f"{menu} Brewing needs tea and sugar. Scoby. Scoby. {menu.replace('Menu', 'Foot')}")
    assert stems("tea sugar scoby") <= found and len(found) <= MAX_TEXT_WORDS
    assert (split("Kombucha", None, f"{menu} Kombucha") >> 2).tolist().count(*stems("kombucha")) == 2


def test_a_passage_has_the_title_the_address_and_the_prose():
    menu = "\n".join(["Home", "About Us", "Contact", "Sign In", "Shopping Basket"] * 20)
    prose = "Brewing it takes nothing but tea, sugar and a week."
    page = Page("Kombucha &amp; kefir", "https://brew.example/kombucha/how-to?a=1", f"{menu}\n{prose}\n{menu}")
    assert page.passage == f"Kombucha & kefir. brew how to. {prose}"
    assert page.digest == page._replace(item="http://www.brew.example/kombucha/how-to/").digest
    assert page.digest != page._replace(text=prose).digest


def test_any_text_splits_alike_alone_and_in_bulk():
    random = Random(0)
    letters = "ab s+#/%\0\n\ud800é\N{COMBINING ACUTE ACCENT}料理の요😀𠮷ﷺ"
    texts = ["".join(random.choices(letters, k=random.choice([0, 1, 5, 40, 3000]))) for _ in range(300)]
    documents = list(zip(texts[::3], texts[1::3], texts[2::3], strict=True))
    lengths, words = split_many(documents)
    alone = [split(*document).tolist() for document in documents]
    assert lengths.tolist() == list(map(len, alone))
    assert words.tolist() == [word for each in alone for word in each]
    assert MAX_TEXT_WORDS <= lengths.max() <= MAX_WORDS


def test_tags_are_equal_after_folding_and_alike_without_separators():
    assert fold(" Cafe\N{COMBINING ACUTE ACCENT}\t STRAẞE ") == "café strasse"
    assert len(set(map(skeleton, ["Machine Learning", "machine-learning", "machine_léarning"]))) == 1
    assert len(set(map(skeleton, ["C", "C++", "C#", "-", "_"]))) == 5
