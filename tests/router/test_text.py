import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.text import BREAKS, Stemmer, fold, phrase, stem, tokens


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("ＰｙＴｈｏｎ（１＋２）", "python(1+2)"),
        ("2²+1", "2^2+1"),
        ("10⁻³", "10^-3"),
        ("1½", "1 1/2"),
        ("①2", "1 2"),
        ("試用期可以請假嗎", "试用期可以请假吗"),
        ("部\u2ed4\u2ed3\u2fa7", "部门长长"),
        ("it’s pay\u200broll", "it's payroll"),
    ],
)
def test_fold(text, folded):
    assert fold(text) == folded


@pytest.mark.parametrize(
    "forms",
    [
        "leave leaves leaving",
        "salary salaries salary's",
        "code codes coded coding",
        "run runs running",
        "class classes",
        "bonus bonuses",
        "cancel canceled cancelled",
        "use used using",
        "alias aliases",
        "agree agreed agreeing",
        "enrol enroll enrolled",
        "purchase purchases purchasing",
        "compiler compilers",
        "café CAFE cafés",
    ],
)
def test_inflections_share_a_token(forms):
    assert len(set(tokens(forms))) == len(set(phrase(forms))) == 1


@pytest.mark.parametrize("relatives", ["compile compiler", "severance several", "inject injective"])
def test_relatives_share_a_token_but_are_different_phrases(relatives):
    assert (len(set(tokens(relatives))), len(set(phrase(relatives)))) == (1, 2)


@pytest.mark.parametrize(
    ("closed", "other"),
    [("wifi", "Wi-Fi"), ("login", "log-in"), ("login", "logging in"), ("emails", "e‑mail")],
)
def test_a_compound_has_the_token_of_its_closed_form(closed, other):
    assert set(tokens(closed)) < set(tokens(other))


@pytest.mark.parametrize(
    "different", ["code cod", "plane plan", "news new", "ipv4 ipv6", "c c++ c#", "s3 s"]
)
def test_different_words_stay_apart(different):
    assert len(set(tokens(different))) == len(different.split())


def test_chinese_is_characters_and_pairs_within_a_clause():
    assert tokens("请假，用C++和.NET") == ["请", "假", "请假", "用", "c++", "和", ".net"]


def test_a_domain_is_not_dot_net():
    assert ".net" not in tokens("example.net")


def test_vowel_signs_do_not_split_a_word():
    assert len(tokens("छुट्टी चाहिए")) == 2


def test_a_phrase_ignores_separators_and_closing_punctuation():
    assert phrase("Sick-Leave?") == phrase("sick_leave") == phrase("sick  leave")


@given(st.text(st.characters()))
def test_any_text_gives_real_tokens(text):
    assert all(token and token not in BREAKS for token in tokens(text))


@given(st.text(st.characters(min_codepoint=0x21, max_codepoint=0x7E)))
def test_case_and_width_change_nothing(text):
    wide = "".join(chr(ord(character) + 0xFEE0) for character in text)
    assert tokens(wide) == tokens(text.upper()) == tokens(text)


@given(st.text(), st.text())
def test_clauses_are_analysed_apart(first, second):
    assert sorted(tokens(f"{first}, {second}")) == sorted(tokens(first) + tokens(second))


def test_a_stemmer_is_used_only_by_the_thread_that_made_it(monkeypatch):
    uses = []

    class Watched:
        def __init__(self, *arguments):
            self.stemmer, self.maker = Stemmer(*arguments), threading.get_ident()

        def stemWord(self, word):
            uses.append(self.maker == threading.get_ident())
            return self.stemmer.stemWord(word)

    monkeypatch.setattr("common.text.Stemmer", Watched)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(stem.__wrapped__, ["running"] * 20)) == {"run"}
    assert uses == [True] * 20
