"""Keyword search: turns texts into terms, and scores passages by BM25, headings counting most."""

import math
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from common.lazy import lazy
from common.text import (
    BREAKS,
    STOP_WORDS,
    english_word_list,
    fold,
    is_cjk,
    open_compounds,
    stem,
    words,
)
from router.normalize import Speller, vocabulary

SATURATION, LENGTH_EFFECT = 1.5, 0.75  # BM25's k1 and b
HEADING_MENTIONS = 8  # for a word that is a passage's whole heading; less in a longer one
QUESTION_MENTIONS = 2.0  # for a word of a question that `teach` wrote about the passage
# Smooths IDF: in a folder of a few passages, even a rare word is in a large share of them.
_UNSEEN_PASSAGES = 10

# One term in one passage. The term is held as its checksum, so no vocabulary has to be loaded.
POSTING = np.dtype([("term", "<u4"), ("passage", "<u4"), ("body", "<u2"), ("title", "<f2")])
Postings: TypeAlias = NDArray[np.void]
Scores: TypeAlias = NDArray[np.float32]
"""One number for each passage of the folder."""

# A Chinese word is about two characters and their pair, so together they count as one word.
CHARACTER, PAIR, STOP_WORD = 0.36, 0.2, 0.1
RAREST_WORD = 2.0

# Phrases of asking. They are rare in documents, so IDF would give them a high weight.
_ASKING = re.compile(
    r"\b(?:hello|hi|hey|thanks?|ok|okay|yes|am|did|could|would|should|tell|know|wondering"
    r"|[a-z]+n't|(?:i|we|you|they)'[a-z]+)\b"
    "|可不可以|能不能|有没有|是不是|为什么|怎么[办样]?|什么|怎样|如何|多少|哪[里儿些个]?"
    "|可以|能否|是否|需要|请问|一下|如果|知道|告诉|帮我|谢谢|你好|[吗呢吧啊呀谁啥咋]"
)


@dataclass(frozen=True)
class WordScores:
    """A question's BM25 `scores`, and for each term its weight and the passages that contain it.

    A weight of 1 is that of an ordinary word that occurs nowhere in the folder.
    """

    scores: Scores
    weights: Mapping[str, float]
    passages: Mapping[str, NDArray[np.uint32]]

    @property
    def max_score(self) -> float:
        """The upper limit of a score, for a passage that repeats every term many times."""
        return sum(self.weights.values())

    def normalized(self) -> Scores:
        """Scores that compare across questions: a long one must match more, but not all of it."""
        return self.scores / np.float32(math.sqrt(self.max_score) or 1)

    def coverage(self, passage: int) -> float:
        """The share of the question's term weight that the passage matches, from 0 to 1."""
        return sum(self.weights[term] for term in self.matched(passage)) / (self.max_score or 1)

    def matched(self, passage: int) -> list[str]:
        return [term for term, at in self.passages.items() if len(at[_equal_range(at, passage)])]


class WordIndex:
    """All postings, sorted by term and then passage, so that a term's passages are one slice."""

    def __init__(
        self, documents: Sequence[tuple[Postings, int]], questions: Postings, texts: Sequence[str]
    ) -> None:
        """Each document is its postings and its number of passages. `texts` is for spelling."""
        self._texts = texts
        self.size = sum(count for _, count in documents)
        parts = [questions, *(postings for postings, _ in documents)]
        term, passage, body, title = (
            np.concatenate([each[name] for each in parts])
            for name in ("term", "passage", "body", "title")
        )
        # A document counts its passages from 0, and the folder counts on from one to the next.
        firsts = np.cumsum([0, 0, *(count for _, count in documents)], dtype=np.uint32)
        passage += firsts[:-1].repeat(list(map(len, parts)))

        lengths = np.bincount(passage, body, self.size)
        usual = max(lengths.sum(), 1) / max(self.size, 1)
        damping = (1 - LENGTH_EFFECT + LENGTH_EFFECT * lengths / usual).astype(np.float32)
        mentions = body / damping[passage] + title

        # A term may be in a passage and in its questions too. Those mentions add up.
        keys, places = np.unique(term.astype(np.uint64) << 32 | passage, return_inverse=True)
        mentions = np.bincount(places, mentions).astype(np.float32)
        self._terms, self._passages = (keys >> 32).astype(np.uint32), keys.astype(np.uint32)
        self._impacts = mentions / (mentions + SATURATION)

    def respell(self, text: str) -> str:
        """The text with each typo put as the documents spell it. A real word is left alone."""
        suspects = {w for w in unknown_words(text.lower()) if not self._contains(stem(w))}
        meant = {w: right for w in suspects if (right := self._speller.correct(w)) != w}
        return re.sub("[A-Za-z]+", lambda word: meant.get(word[0].lower(), word[0]), text)

    def search(self, text: str) -> WordScores:
        folded = fold(text)
        weights = weighted_terms(folded)
        # "log in" may be "login" in the documents, but "live in" is no word at all.
        weights |= {term: 1.0 for term in compounds(folded) if self._contains(term)}
        scores, weighted, passages = np.zeros(self.size, np.float32), {}, {}
        for term, weight in weights.items():
            passages[term], impacts = self._find(term)
            weighted[term] = weight * self._idf(len(impacts)) / self._idf(0)
            np.add.at(scores, passages[term], impacts * np.float32(weighted[term]))
        return WordScores(scores, weighted, passages)

    @lazy
    def _speller(self) -> Speller:
        return Speller(vocabulary({chunk for text in self._texts for chunk in text.split()}))

    def _contains(self, term: str) -> bool:
        return len(self._find(term)[0]) > 0

    def _idf(self, passages: int) -> float:
        """The inverse document frequency of a term that this many passages contain."""
        return math.log((self.size + _UNSEEN_PASSAGES) / (passages + 0.5))

    def _find(self, term: str) -> tuple[NDArray[np.uint32], Scores]:
        found = _equal_range(self._terms, _key(term))
        return self._passages[found], self._impacts[found]


def count_terms(passages: Iterable[tuple[Sequence[str], str]]) -> Postings:
    """The postings of passages, each given as its titles, outermost first, and its text."""
    terms_of_title = lru_cache(terms)
    found = [np.empty(0, POSTING)]
    for number, (titles, text) in enumerate(passages):
        body = Counter(terms(text))
        *outer, own = map(terms_of_title, titles)
        title = defaultdict[str, float](float, Counter(chain(*outer)))
        for term in own:
            title[term] += HEADING_MENTIONS / math.sqrt(len(own))
        rows = [(_key(term), number, body[term], title[term]) for term in {**body, **title}]
        found.append(np.array(rows, POSTING))
    return np.concatenate(found)


def count_questions(questions: Iterable[tuple[int, str]]) -> Postings:
    """The postings of questions, each given after the number of its passage in the folder."""
    counts = Counter((_key(term), number) for number, text in questions for term in terms(text))
    rows = ((*key, 0, QUESTION_MENTIONS * count) for key, count in counts.items())
    return np.fromiter(rows, POSTING)


def _equal_range(ordered: NDArray[np.uint32], value: int) -> slice:
    """The slice of a sorted array that equals the value."""
    same = np.uint32(value)  # for a plain int, numpy would first convert the whole array
    return slice(ordered.searchsorted(same), ordered.searchsorted(same, "right"))


def _key(term: str) -> int:
    return zlib.crc32(term.encode())


def terms(text: str) -> list[str]:
    """What is indexed: each word's stem, each pair of neighbours, and closed compounds."""
    folded = fold(text)
    return [term for term, _ in _terms(folded)] + compounds(folded)


def compounds(folded: str) -> list[str]:
    """The stems of what is also written as one word: `wifi` for wi-fi, `login` for log in."""
    return [stem(first + last) for first, last in open_compounds(folded)]


def weighted_terms(folded: str) -> dict[str, float]:
    """A question's terms, each weighted by how rare it is in the language."""
    found = list(_terms(_ASKING.sub(",", folded)))
    if all(term in STOP_WORDS for term, word in found if word):
        return {}
    return {term: _weight(term, word) for term, word in found}


def _terms(folded: str) -> Iterator[tuple[str, str]]:
    """Each term, with the word that it stems from. A pair has none."""
    previous = ""
    # In a document, the end of a line is seldom the end of a clause.
    for word in words(folded.replace("\n", " ")):
        if word in BREAKS:
            previous = ""
            continue
        yield (term := stem(word)), word
        # English pairs skip stop words: "proof of identity". Chinese ones may be words.
        if is_cjk(word) or term not in STOP_WORDS:
            if previous:
                yield f"{previous} {term}", ""
            previous = term


def _weight(term: str, word: str) -> float:
    if term in STOP_WORDS:
        return STOP_WORD
    if not word:
        return PAIR
    if is_cjk(word):
        return CHARACTER
    if word.isdigit():
        return min(len(word) / 4, 1)
    # From about 0.3 for "time" and 1 for "salary" to the most, for a word not in the list.
    one_in = 1 / _english_frequencies().get(word.removesuffix("'s"), 1e-9)
    return min(max(math.log10(one_in / 100) / 2.5, STOP_WORD), RAREST_WORD)


def unknown_words(folded: str) -> set[str]:
    """The Latin words that are not in the English list: names, jargon and typos."""
    return {word for word in re.findall("[a-z]+", folded) if word not in _english_frequencies()}


@cache
def _english_frequencies() -> dict[str, float]:
    rows = map(str.split, english_word_list().strip().splitlines())
    counts = {word: int(count) for word, count in rows}
    total = sum(counts.values())
    return {word: count / total for word, count in counts.items()}
