"""The router: a query in, a decision out."""

import warnings
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from common.callbacks import Encoder, Progress
from common.config import Document
from common.text import Analysis, analyse
from router.cache import compiled, default_folder
from router.consulting import Consultant
from router.corrections import Corrections, Precedent, shared_words
from router.decision import Candidate, Decision, Tier
from router.examples import Examples, Resemblance, points, with_hint
from router.features import telling
from router.keywords import Evidence, Keywords
from router.material import Documents, gather, shorten
from router.normalize import without_ruled_out
from router.routes import Gates, RouteTable, bind_table, read_table
from router.scoring import combine, confidences, decide, give_way, keyword_score, leaves_doubt

if TYPE_CHECKING:
    from router.meaning import Opinion

MIN_HINTED = 5  # a lower score by examples is past helping, so its hints are not searched
CORRECTED = 60.0  # points: more than keywords and examples reach together
MAX_RIVALS = 7  # by meaning; a hundred faint ones would add up to a doubt that is not there
MAX_RANKED = 3
MAX_EVIDENCE = 5
MAX_QUOTED = 120  # characters of an example or a sentence that is shown as evidence


class _Findings(NamedTuple):
    """What speaks for each route that is not ruled out."""

    query: Analysis
    matches: dict[str, list[Evidence]]  # the strongest first
    resemblance: Resemblance
    opinions: "dict[str, Opinion]"  # empty unless the encoder was asked
    by_keywords: dict[str, float]
    learned: dict[str, float]
    scores: dict[str, float]


class Router:
    """Picks a route for a query, or abstains. Threads may share it.

    `documents` are by route name. With an `encoder`, meaning is asked when words leave doubt,
    and `warn` is told once if it fails.
    """

    def __init__(
        self,
        cfg: Mapping[str, Any] | RouteTable,
        *,
        cache: Path | None = None,
        progress: Progress | None = None,
        documents: Mapping[str, Documents] | None = None,
        encoder: Encoder | None = None,
        warn: Callable[[str], None] = warnings.warn,
    ) -> None:
        self.table = cfg if isinstance(cfg, RouteTable) else bind_table(Document(cfg))
        material = gather(self.table, documents or {})
        self._examples = self._consultant = None
        if (by_words := material.worth_fitting()).subjects:
            self._examples = Examples(compiled(by_words, Path(cache or default_folder()), progress))
        if encoder and material.subjects:
            self._consultant = Consultant(material, encoder, warn)
        common_names = self._examples.common_names if self._examples else set()
        fitted = self._examples.vocabulary if self._examples else ()
        self._keywords = Keywords(self.table.candidates, common_names, fitted)
        self._corrections = Corrections(self.table.routes)
        self._names = [route.name for route in self.table.candidates]
        self._hinted = [route.name for route in self.table.candidates if route.hints]
        self._yielding = {route.name for route in self.table.candidates if route.yields}
        self._topical = {each.name for each in material.subjects if material.is_topical(each)}

    @classmethod
    def from_file(
        cls,
        path: Path | str,
        *,
        cache: Path | None = None,
        progress: Progress | None = None,
        encoder: Encoder | None = None,
    ) -> Self:
        return cls(read_table(Path(path)), cache=cache, progress=progress, encoder=encoder)

    @property
    def gates(self) -> Gates:
        return self.table.gates

    def find(self, query: str, *, exclude: Collection[str] = ()) -> Decision:
        """Decide where the query belongs. The routes named in `exclude` cannot win."""
        analysed = analyse(query := shorten(query))
        if precedent := self._corrections.closest(analysed, exclude):
            return self._follow(precedent, analysed)
        return decide(self._rank(self._examine(query, analysed, exclude, ())), self.gates)

    def scores(self, query: str, *, exclude: Collection[str] = ()) -> dict[str, float]:
        """Every route's score, as `find` weighs it. One that is ruled out scores 0."""
        analysed = analyse(query := shorten(query))
        if precedent := self._corrections.closest(analysed, exclude):
            scores = {precedent.route.name: CORRECTED}
        else:
            scores = self._examine(query, analysed, exclude, self._names).scores
        return {name: scores.get(name, 0.0) for name in self._names}

    def _follow(self, precedent: Precedent, query: Analysis) -> Decision:
        if precedent.route.is_general:
            return Decision(True, None, (), "a correction sends it to general")
        evidence = ("a correction", *shared_words(query, precedent))[:MAX_EVIDENCE]
        hit = Candidate(precedent.route.name, CORRECTED, 1.0, "examples", evidence)
        return decide((hit,), self.gates)

    def _examine(
        self, text: str, whole: Analysis, exclude: Collection[str], wanted: Collection[str]
    ) -> _Findings:
        """By words, and by meaning if they leave doubt. Weak routes count only if `wanted`."""
        query, found, ruled_out = self._keywords.read(rest := without_ruled_out(whole))
        ruled_out.update(exclude)
        matches: dict[str, list[Evidence]] = {}
        for match in sorted(found, reverse=True):
            if match.route not in ruled_out:
                matches.setdefault(match.route, []).append(match)

        findings = self._score(query, matches, self._compare(query, matches, ruled_out), {})
        consultant = self._consultant
        # A query such as `what is it` has no meaning to go by, and lies near any short text.
        if consultant and leaves_doubt(findings.scores, self._topical) and telling(query.stems):
            resemblance = self._compare(query, self._names, ruled_out)
            asked = consultant.ask(text if rest is whole else rest.text, resemblance.leads)
            ranked = sorted(asked.keys() - ruled_out, key=lambda name: (-asked[name].lead, name))
            kept = {*ranked[:MAX_RIVALS], *matches, *wanted}
            if opinions := {name: asked[name] for name in ranked if name in kept}:
                return self._score(query, matches, resemblance, opinions)
        if wanted:
            return self._score(query, matches, self._compare(query, wanted, ruled_out), {})
        return findings

    def _compare(
        self, query: Analysis, wanted: Collection[str], ruled_out: Collection[str]
    ) -> Resemblance:
        if not self._examples:
            return Resemblance({}, {})
        return self._examples.compare(query, wanted, ruled_out)

    def _score(
        self,
        query: Analysis,
        matches: dict[str, list[Evidence]],
        resemblance: Resemblance,
        opinions: "dict[str, Opinion]",
    ) -> _Findings:
        leads = {name: each.lead for name, each in opinions.items()} if opinions else None
        learned = points(leads or resemblance.leads)
        for name in self._hinted:
            if learned.get(name, 0) >= MIN_HINTED and self._keywords.has_hint(name, query):
                learned[name] = with_hint(learned[name])
        by_keywords = {name: keyword_score(own) for name, own in matches.items()}
        for name in self._topical & by_keywords.keys():
            # Such a route has learned its description, so those words must not add up again.
            if matches[name][0].tier == "description":
                by_keywords[name] = 0 if opinions else matches[name][0].score
        scores = learned.copy()
        for name, score in by_keywords.items():
            scores[name] = combine(score, learned.get(name, 0))
        if self._yielding and not self._yielding.issuperset(scores):
            give_way(scores, self._yielding, matches, learned, by_meaning=bool(opinions))
        return _Findings(query, matches, resemblance, opinions, by_keywords, learned, scores)

    def _rank(self, findings: _Findings) -> tuple[Candidate, ...]:
        """The best few, each with its evidence."""
        by_keywords, learned, scores = findings.by_keywords, findings.learned, findings.scores
        names = sorted(sorted(scores), key=scores.__getitem__, reverse=True)  # ties go by name
        # Examples give every route some score, so one with nothing else must be near the leader.
        best = [
            n for n in names[:MAX_RANKED] if n in by_keywords or 2 * scores[n] >= scores[names[0]]
        ]
        resembling = [name for name in best if learned.get(name, 0) > by_keywords.get(name, 0)]
        reasons = self._explain(findings, resembling) if resembling else {}
        shares = confidences(scores)
        ranked = []
        for name in best:
            matches = findings.matches.get(name, [])
            tier, words = reasons.get(name) or (matches[0].tier, [])
            if evidence := tuple(dict.fromkeys(words + [match.text for match in matches])):
                score, confidence = round(scores[name], 2), round(shares[name], 4)
                ranked.append(Candidate(name, score, confidence, tier, evidence[:MAX_EVIDENCE]))
        return tuple(ranked)

    def _explain(self, findings: _Findings, names: list[str]) -> dict[str, tuple[Tier, list[str]]]:
        """Why the query resembles each of the routes."""
        if self._examples and not findings.opinions:
            return self._examples.evidence(findings.query, findings.resemblance, names)
        nearest = {name: findings.opinions[name].nearest for name in names}
        return {
            name: ("meaning", [document, _quote(text)] if document else [_quote(text)])
            for name, (text, document) in nearest.items()
        }


def _quote(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_QUOTED else f"{line[: MAX_QUOTED - 1]}…"
