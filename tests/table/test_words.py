"""What counts as a word, in any language."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbviz import NaiveBayes
from nbviz.analysis.explain.texts import pieces, weighed
from nbviz.table import words
from nbviz.table.words import Splitter

FAMILY, ENGLAND = (
    "👨\u200d👩\u200d👧",
    "🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f",
)
TEXTS = st.text("aIİıß ,.\0\n½␣好吃ｶﾞ한\u1112\u1161ทำ่بَـیकि👍🏽❤\ufe0f\u200d🇩🇪\u0301", max_size=20)


def counted(text, count=None):
    matrix, vocabulary = (count or Splitter().count)(["前", text, "后"])
    times = zip(vocabulary.names, matrix.toarray()[1], strict=True)
    return {word: count for word, count in times if count}


@pytest.mark.parametrize(
    "spellings",
    [
        "spaß SPASS Spaß SPAẞ",
        "kırık KIRIK",
        "iyi İYİ",
        "καλός ΚΑΛΟΣ",
        "جميل جَمِيل جمـــيل جمیل ﺟﻤﻴﻞ",
        "كتاب کتاب",
        "שלום שָׁלוֹם",
        "coffee cof\u00adfee",
        "❤ ❤\ufe0f",
        "👍 👍🏽",
    ],
)
def test_spellings_of_one_word(spellings):
    assert list(counted(spellings).values()) == [len(spellings.split())]


@pytest.mark.parametrize("text", ["कल काल कील", "பல் பால் புல்", "schon schön", "😍 😡"])
def test_words_that_only_look_alike(text):
    assert counted(text) == dict.fromkeys(text.split(), 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ดีมาก", ["ดี", "ม", "า", "ก", "ดีม", "มา", "าก"]),
        ("ດີຫ ๒๕", ["ດີ", "ຫ", "ດີຫ", "๒๕"]),
        ("ល្អ។", ["ល្", "អ", "ល្អ"]),
        ("မကောင်း", ["မ", "ကော", "င်း", "မကော", "ကောင်း"]),
        ("ok😍🎉no", ["ok", "😍", "🎉", "no"]),
        (f"{FAMILY}{ENGLAND}🇩🇪🇫🇷", [FAMILY, ENGLAND, "🇩🇪", "🇫🇷"]),
        ("\ufe0f \u200d \u0301 © half a pair \ud800", ["half", "a", "pair"]),
    ],
)
def test_scripts_without_spaces_and_emoji(text, expected):
    assert counted(text) == dict.fromkeys(expected, 1)


def test_answers_in_capitals():
    assert counted("Kırık;KIRIK;Spaß", Splitter(";").count) == {"kirik": 2, "spass": 1}


def test_the_simple_tokeniser():
    count = Splitter(tokeniser="simple").count
    assert counted("Spaß SPASS 😍 ดีมาก", count) == {"spaß": 1, "spass": 1, "ดีมาก": 1}


def test_phrases_are_words_and_neighbours_each_once():
    expected = ["not", "good", "好", "吃", "so", "not good", "good not", "good 好", "好吃"]
    assert counted("Not good, not good 好吃 ␣ so", Splitter().phrases) == dict.fromkeys(expected, 1)
    assert counted("b;a;b", Splitter(";").phrases) == {"a": 1, "b": 1}


def test_thai_sentences_are_text_and_thai_names_are_categories():
    parts = ["ร้านอร่อย", "อาหารสกปรก", "วันนี้", "ประทับใจ", "พนักงาน", "ที่นี่"]
    notes = [first + second + "มากครับ" for first in parts for second in parts]
    table = pd.DataFrame({"note": notes, "city": ["กรุงเทพมหานคร", "เชียงใหม่", "ภูเก็ต"] * 12})
    kinds = NaiveBayes().fit(table, [0, 1] * 18).kinds_
    assert kinds == {"note": "text", "city": "categorical"}


@given(st.lists(TEXTS, max_size=5))
def test_documents_give_the_same_words_in_any_batch(documents):
    whole, vocabulary = Splitter().phrases(documents)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(words, "_BATCH", 3)
        in_batches, same = Splitter().phrases(documents)
    assert same.names == vocabulary.names
    assert (in_batches != whole).nnz == 0


@given(TEXTS, st.sampled_from(["unicode", "simple"]), st.booleans())
def test_tints_cover_the_text_and_add_up_to_its_terms(text, tokeniser, paired):
    splitter = Splitter(tokeniser=tokeniser)
    terms = counted(text, splitter.phrases if paired else splitter.count)
    shares = weighed(text, terms, splitter)
    assert "".join(written for written, _ in shares) == text
    assert "".join(written for written, _ in pieces(text, splitter)) == text
    assert sum(share for _, share in shares) == pytest.approx(sum(terms.values()))
