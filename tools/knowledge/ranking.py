"""Scores passages against a question's terms, and judges whether they bear on it at all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tools.knowledge.index import Entry, Snapshot
from tools.knowledge.query import CHARACTER, PLAIN, TOPIC, VAGUE, Term

# Over half: one word of two in common, as with "capital of Peru", is a coincidence.
_MIN_COVERAGE = 0.52
_MIN_SHARE_OF_BEST = 0.4

_POOL = 100
_HEADING_WEIGHT, _OUTLINE_WEIGHT, _WHOLE_HEADING, _SATURATION = 4, 0.7, 1.2, 1.5
_HEADING_EVIDENCE = 1.5
_STRAY_POWER = 0.7
# What a term that the passage lacks counts against it, if not as a plain word.
_LACK = {VAGUE: 0, CHARACTER: CHARACTER, TOPIC: TOPIC}
_USUAL_WORDS = 60


@dataclass(frozen=True)
class Match:
    """`coverage` is how much of the question the passage speaks of, from 0 to 1."""

    entry: Entry
    score: float
    coverage: float
    matched: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.entry.source,
            "score": round(self.score, 2),
            "coverage": round(self.coverage, 2),
            "matched": list(self.matched),
        }


def rank(
    index: Snapshot, terms: Sequence[Term], paths: list[str] | None, limit: int
) -> list[Match]:
    """The best passages. FTS5 finds a pool; it cannot tell that synonyms are one term."""
    size = index.size()
    rarity = [math.log(1 + size / (index.count(term.forms) + 0.5)) for term in terms]
    telling = [term for term in terms if term.weight > VAGUE]
    forms = dict.fromkeys(form for term in telling or terms for form in term.forms)
    pool = index.best(forms, paths, max(_POOL, limit))
    # A copy of a passage would only take the place of another.
    distinct = {(entry.heading, entry.text): entry for entry in reversed(pool)}
    matches = [_match(entry, terms, rarity) for entry in distinct.values()]
    return sorted(matches, key=lambda match: (-match.score, match.entry.source))[:limit]


def relevant(ranked: Sequence[Match]) -> list[Match]:
    """Nothing, unless one passage covers the question. Then those that score near it count too."""
    best = next((match for match in ranked if match.coverage >= _MIN_COVERAGE), None)
    return [match for match in ranked if best and match.score >= _MIN_SHARE_OF_BEST * best.score]


def _match(entry: Entry, terms: Sequence[Term], rarity: Sequence[float]) -> Match:
    scores = [_score(entry, term) * idf for term, idf in zip(terms, rarity, strict=True)]
    matched = [term for term, score in zip(terms, scores, strict=True) if score]
    missed = [term for term, score in zip(terms, scores, strict=True) if not score]
    coverage = _coverage(entry, matched, missed)
    return Match(entry, sum(scores), coverage, tuple(term.text for term in matched))


def _score(entry: Entry, term: Term) -> float:
    """BM25F, but for the idf: more mentions help less and less, and one in a heading most."""
    heading, outline, body = (_trust(term, s) for s in (entry.heading, entry.outline, entry.body))
    if not (trust := max(heading, outline, body)):
        return 0
    length = 0.6 + 0.4 * entry.body.count(" ") / _USUAL_WORDS
    mentions = sum(_count(form, entry.body) for form in term.forms) / length
    mentions += (_HEADING_WEIGHT * heading + _OUTLINE_WEIGHT * outline) / trust
    whole_heading = _WHOLE_HEADING if entry.heading in term.forms else 1
    return term.weight * trust * whole_heading * mentions / (mentions + _SATURATION)


def _trust(term: Term, stems: str) -> float:
    """How closely the best of the term's forms in the text stands for it; 0 if there is none."""
    return max((trust for form, trust in term.forms.items() if _count(form, stems)), default=0)


def _count(form: str, stems: str) -> int:
    return f" {stems} ".count(f" {form[:-1]}" if form.endswith("*") else f" {form} ")


def _coverage(entry: Entry, matched: Sequence[Term], missed: Sequence[Term]) -> float:
    found = sum(_evidence(entry, term) for term in matched if term.weight > VAGUE)
    if not found:
        # Vague words prove nothing, unless they are the whole heading, such as "Documents".
        named = {stem for term in matched for form in term.forms for stem in form.split()}
        found = PLAIN if matched and named.issuperset(entry.heading.split()) else 0
    lacking = sum(_LACK.get(term.weight, PLAIN) for term in missed)
    # People tell a story around their question, so each further stray word counts for less.
    return found and found / (found + min(lacking, lacking**_STRAY_POWER))


def _evidence(entry: Entry, term: Term) -> float:
    if term.weight == PLAIN and entry.heading in term.forms:
        return TOPIC  # A word with a section to itself is a topic of these documents.
    return term.weight * (_HEADING_EVIDENCE if _trust(term, entry.heading) else 1)
