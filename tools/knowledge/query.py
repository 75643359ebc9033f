"""Turns a question into terms: the things it asks about, each with the ways a text may say it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path

from common import document
from router.text import BREAKS, fold, stem, unspaced, words

MAX_QUERY_CHARS = 2000

# How much a term says about what the question is after.
VAGUE, CHARACTER, HINT, PLAIN, STRONG_HINT, TOPIC = 0.2, 0.4, 0.7, 1.0, 1.5, 2.0
# How far another word is trusted to stand for the one that was typed.
_SYNONYM, _RELATIVE, _TRANSLATION = 0.85, 0.55, 0.5

_ROOT = re.compile(r"([a-z]{5,}?)(?:ation|ment|anc|enc|ion|ist|iti|al|er|li|e?d|e)?")


@dataclass(frozen=True)
class Term:
    """`forms` maps each wording, as stems, to how closely it stands for the term.

    A form that ends in `*` stands for every word that begins so.
    """

    text: str
    weight: float
    forms: Mapping[str, float]


@dataclass(frozen=True)
class _Vocabulary:
    weights: Mapping[str, float]
    synonyms: Mapping[str, list[str]]
    at_work: frozenset[str]
    longest: int


def stems(text: str) -> str:
    """The text as the router sees it: its stems and CJK characters, with spaces between."""
    return " ".join(map(stem, _words(text)))


def terms(query: str, occurs: Callable[[str], bool]) -> list[Term]:
    """The question's terms. `occurs` says whether any document holds the given stems."""
    found: list[Term] = []
    pieces = list(_longest_matches(_words(query[:MAX_QUERY_CHARS])))
    for loose, group in groupby(pieces, _is_loose_character):
        run = list(group)
        found += _chinese_terms(run, occurs) if loose else map(_term, run)
    # "My flight" and "company flights" are more likely about work than "a flight" is.
    if not _vocabulary().at_work.isdisjoint(map(stems, pieces)):
        found = [replace(t, weight=STRONG_HINT) if t.weight == HINT else t for t in found]
    return list({stems(term.text): term for term in found if term.weight}.values())


def _words(text: str) -> list[str]:
    # In a document, the end of a line is seldom the end of a clause.
    return words(fold(text).replace("\n", " "))


def _longest_matches(typed: list[str]) -> Iterator[str]:
    """The words, with those that make up a phrase of the vocabulary kept together."""
    vocabulary, stemmed = _vocabulary(), list(map(stem, typed))
    start = 0
    while start < len(typed):
        ends = range(min(len(typed), start + vocabulary.longest), start, -1)
        known = (end for end in ends if " ".join(stemmed[start:end]) in vocabulary.weights)
        end = next(known, start + 1)
        yield ("" if unspaced(typed[start]) else " ").join(typed[start:end])
        start = end


def _is_loose_character(piece: str) -> bool:
    return unspaced(piece) and _vocabulary().weights.get(piece) != 0


def _chinese_terms(characters: list[str], occurs: Callable[[str], bool]) -> Iterator[Term]:
    """Chinese has no spaces, so two characters count as a word where the documents pair them."""
    singles = list(map(_term, characters))
    paired: set[int] = set()
    for at in range(len(characters) - 1):
        pair = characters[at] + characters[at + 1]
        vague = [term.weight == VAGUE for term in singles[at : at + 2]]
        if not all(vague) and occurs(stems(pair)):
            yield Term(pair, CHARACTER if any(vague) or at in paired else PLAIN, {stems(pair): 1})
            paired |= {at, at + 1}
    known = _vocabulary().weights
    yield from (term for term in singles if term.text in known)
    left = (" " if at in paired or one in known else one for at, one in enumerate(characters))
    for word in "".join(left).split():
        yield Term(word, CHARACTER if len(word) == 1 else PLAIN, {stems(word): 1})


def _term(text: str) -> Term:
    vocabulary, key = _vocabulary(), stems(text)
    if text in BREAKS:
        return Term(text, 0, {})
    forms = {form: _closeness(form, key) for form in vocabulary.synonyms.get(key, ())}
    if key not in vocabulary.weights and (root := _ROOT.fullmatch(key)):
        forms[f"{root[1]}*"] = _RELATIVE  # "configure" finds "configuration"
    weight = vocabulary.weights.get(key, VAGUE if key.isdigit() and len(key) < 3 else PLAIN)
    return Term(text, weight, {**forms, key: 1})


def _closeness(synonym: str, typed: str) -> float:
    closeness = _SYNONYM if _vocabulary().weights[synonym] == TOPIC else _RELATIVE
    return closeness if synonym.isascii() == typed.isascii() else closeness * _TRANSLATION


@cache
def _vocabulary() -> _Vocabulary:
    def entries(listed: str) -> list[str]:
        return [stems(entry) for entry in listed.split(",") if entry.strip()]

    data = document.load(Path(__file__).with_name("vocabulary.yaml")).data
    weights: dict[str, float] = {}
    synonyms: dict[str, list[str]] = {}
    for topic in data["topics"]:
        names, _, pointers = map(entries, topic.partition("|"))
        for entry in names + pointers:
            synonyms.setdefault(entry, []).extend(names)
            weights[entry] = max(weights.get(entry, 0), TOPIC if entry in names else HINT)
    for kind, weight in ("ambiguous", HINT), ("vague", VAGUE), ("at_work", VAGUE), ("filler", 0):
        weights |= dict.fromkeys(entries(data[kind]), weight)
    longest = max(len(entry.split()) for entry in weights)
    return _Vocabulary(weights, synonyms, frozenset(entries(data["at_work"])), longest)
