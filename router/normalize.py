"""Prepares a query for scoring: drops the topics that it rules out, and corrects its typos."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from operator import add

from common.lazy import lazy
from common.text import (
    PARTICLES,
    STOP_WORDS,
    Analysis,
    analyse,
    english_word_list,
    fold,
    open_compounds,
    stem,
    words,
)

MAX_QUERY = 2_000  # characters

_TOPIC = r"[^,.;:!?。\n吗呢么]{1,60}?"
_CLAUSE_START = r"[,.;!?。\n]\ ?(?:(?:ok|okay|but|and|please)\ |请|先|咱们|我们|今天)*"
_CLAUSE_END = r"(?=[,.;:!。\n]|\ (?:and|but|just|[-–—])\ |$)"
_THEN_A_REQUEST = r"""(?=[,.;!。]\ ?(?:
    (?:i\ )?(?:just\ |only\ )?(?:want|need|mean|would\ like|tell|give|write|explain|recommend)
    | i'd\ like | 我?只?[要想] | 请 | 帮我 | 给我 | 推荐 | 写 | 讲 ))"""

_REJECTIONS = [
    rf"no\ {_TOPIC},?\ (?:please|thanks)(?=[,.;!]|\ i\ |\ just|$)",
    rf"""(?: (?<=please\ )no\s | never\ ?mind | forget\ about | enough\ (?:about|of|with)
        | (?:don'?t|do\ not|let's\ not|stop|i\ don'?t\ want\ to)
          \ (?:mention|talk|discuss|bring\ up|hear)
        | (?:i'm\ |i\ am\ |it's\ |this\ is\ )?not\ (?:asking\ |talking\ )?about(?!\ to)
        | (?:this\ has\ )?nothing\ to\ do\ with
        | 我?(?:别|不要|不想|不用|(?<=[先们天])不)再?(?:[跟和]我)?
          (?:提(?![供交示醒前高取]) | [聊谈] | 说(?![话明]))
        | 我?不是[在要想]?问
    ) {_TOPIC}(?:了|{_CLAUSE_END})""",
    rf"不[提聊谈说]{_TOPIC}了{_CLAUSE_END} | 这?[跟和与]{_TOPIC}(?:无关|没有?关系?){_CLAUSE_END}",
    # These may state a fact too, so they count only before what is wanted instead.
    rf"""(?: (?:not|forget|skip|(?:i\ )?(?:don'?t|do\ not)\ (?:want|need|use|write|give))\s
        | 我?(?:不要|不用|不想|不需要|别用|别写) ) {_TOPIC}{_THEN_A_REQUEST}""",
    rf"no\ {_TOPIC}{_THEN_A_REQUEST}(?=.\ (?:i\ )?(?:just|only))",
]
_RULED_OUT = f"(?x){_CLAUSE_START}(?:{'|'.join(_REJECTIONS)})"
# Each form has one of these words. Most queries have none, and skip compiling the regex.
_CUES = frozenset(words("no not don't dont never nevermind nothing forget skip stop enough 别不关"))


def shorten(text: str) -> str:
    """The text, or only its head and tail if it is over the limit."""
    half = MAX_QUERY // 2
    return text if len(text) <= MAX_QUERY else f"{text[:half]}\n{text[1 - half :]}"


def without_ruled_out(query: Analysis) -> Analysis:
    """The query without clauses that reject a topic, such as `no Python please`."""
    if _CUES.isdisjoint(query.words):
        return query
    rest, found = re.subn(_RULED_OUT, ",", f",{query.text}")
    return analyse(rest.lstrip(",.;!。 ")) if found else query


MIN_TYPO = 5  # letters; a shorter word is one edit away from too many others
MIN_REPLACED = 6  # letters of a word in which one may be wrong, not just extra, missing or moved

LATIN = re.compile("[A-Za-z][A-Za-z-]")
# The word list is mostly British, so an American spelling is looked up by the regular differences.
_TO_BRITISH = [
    (r"(?<=..)or(?![cn])", "our"),  # neighbor
    (r"er(s?)$", r"re\1"),  # theater
    (r"(?<=..[aeio]l)(?=ed|ing|[eo]r|ous)", "l"),  # traveled
    (r"ense", "ence"),  # offense
    (r"(?<=[iy])z", "s"),  # analyze
    (r"ll(?=ment|ful)", "l"),  # enrollment
]
_VERSIONED = re.compile(r"([a-z]{3,})\d+")


def vocabulary(texts: Iterable[str]) -> set[str]:
    """The Latin words of the texts, and their open compounds such as `wi fi` and `log in`."""
    folded = fold("\n".join(filter(LATIN.search, texts)))
    latin = {word for word in set(words(folded)) if word.isascii() and word.isalnum()}
    return latin | set(map(" ".join, open_compounds(folded)))


class Speller:
    """Corrects typos towards the `known` words. An entry of two words is an open compound."""

    def __init__(self, known: Iterable[str]) -> None:
        self._words = set(known)
        pairs = sorted(entry.split(" ") for entry in self._words if entry.count(" ") == 1)
        self._parts = {stem(first + last): [first, last] for first, last in pairs if len(last) > 1}
        self.correct = lru_cache(20_000)(self._correct)

    def respell(self, query: Analysis) -> Analysis:
        """The query without typos. If a compound has another spelling, that version is appended."""
        text, typed, stems = query
        if typos := {w for w in typed if w not in self._words and self.correct(w) != w}:
            text = re.sub("[a-z]+", lambda w: self.correct(w[0]) if w[0] in typos else w[0], text)
            typed = [self.correct(word) if word in typos else word for word in typed]
            stems = list(map(stem, typed))
        if (other := self._other_compounds(text, typed, stems)) != typed:
            typed = [*typed, "\n", *other]
            stems = list(map(stem, typed))
        return Analysis(text, typed, stems)

    def _correct(self, word: str) -> str:
        """The known word that is one edit away, unless this one is known or is English itself."""
        if word in self._words or not word.isascii():
            return word
        if not word.isalpha():  # python3 is python, where nothing tells the versions apart
            versioned = _VERSIONED.fullmatch(word)
            return versioned[1] if versioned and versioned[1] in self._words else word
        meant = self._nearest(word) or (word[-1] == "s" and self._nearest(word[:-1]))
        return meant if meant and stem(meant) != stem(word) and not _is_english(word) else word

    def _nearest(self, word: str) -> str | None:
        if (size := len(word)) < MIN_TYPO:
            return None
        start, end = _ends(word)
        alike = self._by_ends.get(start, []) + self._by_ends.get(end, [])
        near = [
            known for known in alike if -2 < len(known) - size < 2 and _one_edit_apart(word, known)
        ]
        return max(sorted(near), key=len) if near else None  # most typos drop a letter

    @lazy
    def _by_ends(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for word in self._words:
            if len(word) >= MIN_TYPO and word.isalpha():
                for key in _ends(word):
                    index[key].append(word)
        return index

    def _other_compounds(self, text: str, typed: list[str], stems: list[str]) -> list[str]:
        """The words with `wifi` opened, or `wi-fi` closed, where that spelling is known."""
        closed = self._words.intersection(map(add, stems, stems[1:]))
        if "-" in text:
            closed |= self._words.intersection(map(add, typed, typed[1:]))
        if not closed and self._parts.keys().isdisjoint(stems):
            return typed
        found: list[str] = []
        for before, word in pairwise(["", *typed]):
            whole = before + word if before + word in closed else stem(before) + stem(word)
            if whole in closed and found[-1:] == [before] and _may_close(before, word, text):
                found[-1] = whole
            else:
                found += self._parts.get(stem(word), [word])
        return found


def _may_close(first: str, second: str, text: str) -> bool:
    """`log in` may be one word, but `type of` and `for each` are not."""
    if f"{first}-{second}" in text:
        return first.isalpha()
    is_content = [len(word) > 1 and word not in STOP_WORDS for word in (first, second)]
    return is_content[0] and (is_content[1] or second in PARTICLES)


def _is_english(word: str) -> bool:
    """Whether the word or its British spelling is listed. Few get here, so no set is built."""
    spellings = {word, *(re.sub(american, british, word) for american, british in _TO_BRITISH)}
    return any(f"\n{spelling} " in english_word_list() for spelling in spellings)


def _ends(word: str) -> tuple[str, str]:
    """Two index keys for a word. One edit after its first letter leaves one of them unchanged."""
    return word[:3], f"{word[0]}…{word[-2:]}"


def _one_edit_apart(typed: str, known: str) -> bool:
    """Whether one letter is extra, missing, wrong, or swapped with the next."""
    if len(set(typed).symmetric_difference(known)) > 2:  # a quick way out for most
        return False
    a, b = typed, known
    while a and a[:1] == b[:1]:
        a, b = a[1:], b[1:]
    replaced = a[1:] == b[1:] and len(typed) >= MIN_REPLACED
    return a[1:] == b or a == b[1:] or replaced or (a[2:] == b[2:] and a[:2] == b[1::-1])
