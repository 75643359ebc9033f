"""Matches a query against routes' patterns, triggers, names, templates, skills and descriptions.

Phrases are indexed by their words, so a query costs the same in a table of any size.
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from common.lazy import lazy
from common.text import (
    BREAKS,
    STOP_WORDS,
    Analysis,
    fold,
    is_cjk,
    phrase,
    stem,
    uninflected,
    words,
)
from router.decision import Tier
from router.normalize import LATIN, Speller, vocabulary
from router.patterns import Pattern, shown
from router.routes import Route

WEIGHTS: dict[Tier, float] = {
    "pattern": 40,
    "trigger": 34,
    "name": 30,
    "partial": 26,
    "template": 24,
    "skill": 20,
    "description": 10,
}
MAX_GAP = 2  # other words that may stand among those of a partly matched trigger
MIN_IDF = 0.5  # a shared trigger is a close call, not weak evidence: it passes the score gate
_TOP = 46  # what patterns approach, having no tier above them
_HEADROOM: dict[Tier, float] = {
    tier: min((above for above in WEIGHTS.values() if above > weight), default=_TOP) / weight - 1
    for tier, weight in WEIGHTS.items()
}

Phrase = tuple[str, ...]


class Match(NamedTuple):
    """One piece of evidence for one route."""

    score: float
    tier: Tier
    text: str
    route: str


def keyword_score(matches: Sequence[Match]) -> float:
    """A route's points. The first and strongest match sets them; the rest add less than a tier."""
    best = matches[0]
    total = sum(match.score for match in matches)
    return best.score * (1 + _HEADROOM[best.tier] * (1 - best.score / total))


def idf(owners: int, routes: int) -> float:
    """BM25's idf, scaled so that a keyword that only one route has weighs 1."""
    if owners <= 1:
        return 1.0
    return max(math.log((routes + 1) / (owners + 0.5)) / math.log((routes + 1) / 1.5), MIN_IDF)


class PhraseIndex:
    """A trie of phrases. The key "" marks the end of one, and holds the phrase itself."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self._root: dict[str, Any] = {}
        for stems in filter(None, phrases):
            node = self._root
            for word in stems:
                node = node.setdefault(word, {})
            node[""] = stems

    def find(self, stems: Sequence[str]) -> list[Phrase]:
        """The phrases that occur, each once, in the order of the query."""
        found = {}
        padded = [*stems, " "]  # no phrase goes on with a space, so every walk ends
        for position, node in enumerate(map(self._root.get, stems)):
            while node:
                if "" in node:
                    found[node[""]] = True
                position += 1
                node = node.get(padded[position])
        return list(found)


class Keywords:
    """An index of everything in the routes but their examples."""

    def __init__(
        self,
        routes: Sequence[Route],
        common_names: Collection[str] = (),
        learned_words: Iterable[str] = (),
    ) -> None:
        self._size = len(routes)
        self._owners: dict[Phrase, dict[str, tuple[Tier, str]]] = defaultdict(dict)
        self._exclusions: dict[Phrase, list[str]] = defaultdict(list)
        self._templates: dict[Phrase, dict[str, str]] = defaultdict(dict)
        patterns: dict[str, dict[str, Pattern]] = defaultdict(dict)
        self._routes, self._learned_words = routes, learned_words
        self._all_built_in = all(route.yields for route in routes)
        for route in routes:
            for tier, text in _keywords(route, by_name=route.name not in common_names):
                self._owners[phrase(text)].setdefault(route.name, (tier, text))
            for text in route.not_for:
                self._exclusions[phrase(text)].append(route.name)
            for text in route.templates:
                self._templates[phrase(text)].setdefault(route.name, text)
            for pattern in route.patterns:
                patterns[pattern.regex][route.name] = pattern
        self._patterns = [([*own.values()][-1].searcher(), [*own]) for own in patterns.values()]
        self._hints = {route.name: [hint.searcher() for hint in route.hints] for route in routes}
        self._vetoes = [
            (veto.searcher(), route.name) for route in routes for veto in route.not_for_patterns
        ]
        self._phrases = PhraseIndex([*self._owners, *self._exclusions])
        self._partial = self._index_partial_triggers()
        self._by_pair: dict[Phrase, list[Phrase]] = defaultdict(list)
        for template in self._templates:
            for pair in _pairs(template):
                self._by_pair[pair].append(template)

    def match(
        self, query: Analysis, exclude: Collection[str]
    ) -> tuple[Analysis, dict[str, list[Match]], set[str]]:
        """The query without typos, each route's matches (best first), and the routes ruled out."""
        found, ruled_out = self._find(query)
        # Built-in routes seldom compete, so among them a trigger spares the search for typos.
        settled = self._all_built_in and found and max(found).score >= WEIGHTS["trigger"]
        if not settled and LATIN.search(query.text):
            typed, query = query, self._speller.respell(query)
            if query != typed:
                found, ruled_out = self._find(query)
        ruled_out.update(exclude)
        matches: dict[str, list[Match]] = {}
        for match in sorted(found, reverse=True):
            if match.route not in ruled_out:
                matches.setdefault(match.route, []).append(match)
        return query, matches, ruled_out

    @lazy
    def _speller(self) -> Speller:
        written = [text.lower() for route in self._routes for text in _written(route)]
        return Speller(vocabulary(written).union(written, self._learned_words))

    def _find(self, query: Analysis) -> tuple[list[Match], set[str]]:
        # If stemming changed no word, no word is inflected.
        stems = query.stems if query.stems == query.words else list(map(uninflected, query.words))
        exact = self._phrases.find(stems)
        matches = self._match_patterns(query.text)
        ruled_out = {name for search, name in self._vetoes if search(query.text)}
        for found in exact:
            ruled_out.update(self._exclusions.get(found, ()))
            matches += self._match_exact(found)
        if self._partial:
            matches += self._match_partial(stems, exact)
        if self._templates:
            matches += self._match_templates(stems)
        return matches, ruled_out

    def has_hint(self, name: str, query: Analysis) -> bool:
        hints = self._hints.get(name, ())
        return bool(hints) and any(search(query.text) for search in hints)

    def _match_patterns(self, folded: str) -> list[Match]:
        return [
            Match(WEIGHTS["pattern"] * idf(len(names), self._size), "pattern", shown(found), name)
            for search, names in self._patterns
            if (found := search(folded)) and found[0]
            for name in names
        ]

    def _match_exact(self, found: Phrase) -> list[Match]:
        owners = self._owners.get(found, {})
        if len(owners) == 1:  # the usual case, with no idf to compute
            [(name, (tier, text))] = owners.items()
            return [Match(WEIGHTS[tier], tier, text, name)]
        weights = sorted([WEIGHTS[tier] for tier, _ in owners.values()])
        matches = []
        for name, (tier, text) in owners.items():
            # A word in one route's description takes nothing from another route's trigger.
            rivals = len(weights) - bisect_left(weights, WEIGHTS[tier])
            matches.append(Match(WEIGHTS[tier] * idf(rivals, self._size), tier, text, name))
        return matches

    def _index_partial_triggers(self) -> dict[str, list[tuple[frozenset[str], Phrase]]]:
        """The triggers that can match partly, each indexed by its rarest word."""
        uses = Counter(word for stems in self._owners for word in stems)
        index = defaultdict(list)
        for stems, owners in self._owners.items():
            needed = frozenset(stems).difference(STOP_WORDS, BREAKS)
            if len(needed) < 2 or (len(needed) < 4 and any(map(is_cjk, needed))):
                continue
            if any(tier == "trigger" for tier, _ in owners.values()):
                index[min(sorted(needed), key=uses.__getitem__)].append((needed, stems))
        return index

    def _match_partial(self, stems: Sequence[str], exact: list[Phrase]) -> Iterator[Match]:
        present = set(stems)
        for word in present & self._partial.keys():
            for needed, trigger in self._partial[word]:
                if needed <= present and trigger not in exact and _near(needed, trigger, stems):
                    for match in self._match_exact(trigger):
                        if match.tier == "trigger":
                            score = match.score * WEIGHTS["partial"] / WEIGHTS["trigger"]
                            yield Match(score, "partial", match.text, match.route)

    def _match_templates(self, stems: Sequence[str]) -> Iterator[Match]:
        present = {*pairwise(stems), *zip(stems)}
        counts = Counter(t for pair in present & self._by_pair.keys() for t in self._by_pair[pair])
        for template, count in counts.items():
            if 2 * count > len(_pairs(template)):
                owners = self._templates[template]
                score = WEIGHTS["template"] * idf(len(owners), self._size)
                yield from (Match(score, "template", text, name) for name, text in owners.items())


def _written(route: Route) -> Iterator[str]:
    texts = *route.triggers, *route.skills, *route.templates, *route.not_for, route.description
    return filter(LATIN.search, (route.name, *texts))


def _keywords(route: Route, *, by_name: bool) -> Iterator[tuple[Tier, str]]:
    """The route's phrases with their tiers, strongest first. Each must occur whole."""
    yield from (("trigger", text) for text in route.triggers)
    if by_name and not STOP_WORDS.issuperset(phrase(route.name)):  # a route may be called `it`
        yield "name", route.name
    yield from (("skill", text) for text in route.skills)
    found = [
        word if stem(word) not in STOP_WORDS else "," for word in words(fold(route.description))
    ]
    for word, following in pairwise([*found, ","]):
        if is_cjk(word) and is_cjk(following):
            yield "description", word + following
        elif len(word) > 1:
            yield "description", word


def _pairs(template: Phrase) -> set[Phrase]:
    return set(pairwise(template)) if len(template) > 1 else {template}


def _near(needed: frozenset[str], trigger: Phrase, stems: Sequence[str]) -> bool:
    """Whether the needed words stand close together in one clause, in any order."""
    last: dict[str, int] = {}
    for position, word in enumerate(stems):
        if word in BREAKS:
            last.clear()
        elif word in needed:
            last[word] = position
            if len(last) == len(needed) and position - min(last.values()) < len(trigger) + MAX_GAP:
                return True
    return False
