"""The router: a query in, a decision out. `Router.evaluate` is the whole pipeline."""

import math
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from common.callbacks import Encoder, Progress
from common.config import Document
from common.text import Analysis, analyse, content_words, phrase
from router.classifier import Classifier, Margins
from router.corrections import Correction, Corrections, shared_words
from router.decision import Candidate, Decision, Tier
from router.keywords import Keywords, Match, keyword_score
from router.normalize import shorten, without_ruled_out
from router.routes import Gates, RouteTable, bind_table, read_table
from router.semantic import Score, SemanticScorer
from router.training import Documents, load_or_fit, training_set

# Scores are in points, on the scale of `keywords.WEIGHTS`.
CORRECTED = 60.0  # more than keywords and classifier reach together
CEILING = 30.0  # of a learned score: below a trigger, so that it never outweighs one
STEEPNESS = 2.5  # of the curve from a margin to points
HINT = 3.0  # a hint multiplies the odds of a learned score by this
MIN_HINTED = 5  # a hint cannot save a lower score, so none is searched for
SUPPORT = 0.4  # how much the weaker of the keyword score and the learned one adds to the stronger
TEMPERATURE = 4.0  # so many points more make a route e times as likely as its rival
SURE = Gates(score=24, confidence=0.9)  # above both, the encoder is not asked…
RIVAL = 10.0  # …unless a built-in route leads, and a custom one has this score
MAX_RIVALS = 7  # by meaning; a hundred faint ones would add up and lower the leader's confidence
FITS = 22.0  # the learned score from which a custom route beats a built-in one
FITS_IF_NAMED = 15.0  # the same, if its name or a word of its description occurs
FITS_IF_TAUGHT = 27.0  # against a trigger that it does not name, if a model wrote its examples
BEHIND = 5.0  # how far the built-in route is then put behind
MAX_RANKED = 3
MAX_EVIDENCE = 5
MAX_QUOTED = 120  # characters of an example or a sentence that is shown as evidence

Matches = Mapping[str, Sequence[Match]]  # by route, the strongest first


class Evaluation(NamedTuple):
    """A decision, and on demand every route's score from the same evidence."""

    decision: Decision
    scores: Callable[[], dict[str, float]]


class _Scores(NamedTuple):
    keywords: dict[str, float]
    learned: dict[str, float]  # by the classifier, or by meaning
    total: dict[str, float]


class Router:
    """Picks a route for a query, or abstains. Threads may share it.

    `documents` are by route name. An `encoder` is asked when the words leave the router unsure,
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
        routes, data = self.table.candidates, training_set(self.table, documents or {})
        # A plain route that has only a description is matched by its keywords alone.
        trained = [r for r in data.routes if r.examples or r.documents or r.kind != "plain"]
        model = load_or_fit(data._replace(routes=trained), cache, progress) if trained else None
        self._classifier = Classifier(model) if model else None
        self._semantic = SemanticScorer(data, encoder, warn) if encoder and data.routes else None
        self._keywords = Keywords(routes, *(model.common_names, model.vocabulary) if model else ())
        self._corrections = Corrections(self.table.routes)
        self._logged = {shorten(text) for r in routes for text in r.corrections + r.model_labelled}
        self._names = [route.name for route in routes]
        self._hinted = [route.name for route in routes if route.hints]
        self._built_in = {route.name for route in routes if route.yields}
        self._custom = {route.name for route in data.routes if route.kind == "custom"}
        self._taught = {r.name for r in data.routes if r.model_written and not r.documents}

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

    def prepare(self) -> None:
        """Encode the routes' texts now, which otherwise the first unsure query waits for."""
        if self._semantic:
            self._semantic.prepare()

    def find(self, query: str, *, exclude: Collection[str] = ()) -> Decision:
        """Decide where the query belongs. The routes named in `exclude` cannot win."""
        return self.evaluate(query, exclude=exclude).decision

    def scores(self, query: str, *, exclude: Collection[str] = ()) -> dict[str, float]:
        """Every route's score, as `find` weighs it. One that is ruled out scores 0."""
        return self.evaluate(query, exclude=exclude).scores()

    def evaluate(self, query: str, *, exclude: Collection[str] = ()) -> Evaluation:
        """What `find` and `scores` return, from one pass over the query."""
        # 1. A person's correction of this query, or of one much like it, decides at once.
        whole = analyse(query := shorten(query))
        if correction := self._corrections.closest(whole, exclude):
            return self._corrected(correction, whole)

        # 2. Normalize: drop clauses such as "no Python please". Step 3 also corrects typos.
        rest = without_ruled_out(whole)

        # 3. Match the keywords, and run the classifier.
        text, matches, ruled_out = self._keywords.match(rest, exclude)
        margins = Margins({}, dict, {})
        if self._classifier:
            margins = self._classifier.predict(text, matches, ruled_out)

        # 4. Combine the two, and prefer the user's routes to built-in ones.
        scores = self._score(text, matches, margins.of_contenders)

        # 5. If unsure, repeat step 4 by meaning, unless the query is only stop words.
        meaning: dict[str, Score] = {}
        if self._semantic and _unsure(scores.total, self._custom) and content_words(text.stems):
            found = self._semantic.score(query if rest is whole else rest.text, margins.of_all())
            meaning = {name: score for name, score in found.items() if name not in ruled_out}
        if meaning:
            margins = _semantic_margins(meaning, matches)
            scores = self._score(text, matches, margins.of_contenders, by_meaning=True)

        # 6. The best route must pass the gates.
        decision = decide(self._rank(text, matches, margins, meaning, scores), self.gates)

        def all_scores() -> dict[str, float]:
            total = self._score(text, matches, margins.of_all(), by_meaning=bool(meaning)).total
            return {name: total.get(name, 0.0) for name in self._names}

        return Evaluation(decision, all_scores)

    def _corrected(self, correction: Correction, query: Analysis) -> Evaluation:
        name = correction.route.name
        evidence = ("a correction", *shared_words(query, correction))[:MAX_EVIDENCE]
        decision = decide((Candidate(name, CORRECTED, 1.0, "examples", evidence),), self.gates)
        if correction.route.is_general:
            decision = Decision(True, None, (), "a correction sends it to general")
        return Evaluation(decision, lambda: {n: CORRECTED * (n == name) for n in self._names})

    def _score(
        self, query: Analysis, matches: Matches, margins: dict[str, float], by_meaning: bool = False
    ) -> _Scores:
        """The points of each route that has a keyword match or a margin."""
        # A margin of 0 gives half the ceiling, which is the default score gate.
        half, slope = CEILING / 2, STEEPNESS / 2
        learned = {name: half + half * math.tanh(slope * each) for name, each in margins.items()}
        for name in self._hinted:
            score = learned.get(name, 0)
            if score >= MIN_HINTED and self._keywords.has_hint(name, query):
                learned[name] = CEILING * HINT * score / (HINT * score + CEILING - score)
        keywords, total = {}, learned.copy()
        for name, own in matches.items():
            # A custom route is trained on its description, so those words must not count twice.
            if name in self._custom and own[0].tier == "description":
                keywords[name] = 0 if by_meaning else own[0].score
            else:
                keywords[name] = keyword_score(own)
            both = keywords[name], learned.get(name, 0)
            total[name] = max(both) + SUPPORT * min(both)
        scores = _Scores(keywords, learned, total)
        if self._built_in and not self._built_in.issuperset(total):
            self._prefer_custom(scores, matches, by_meaning)
        return scores

    def _prefer_custom(self, scores: _Scores, matches: Matches, by_meaning: bool) -> None:
        """Lower a built-in route's total wherever a user's route fits the query too."""
        _, learned, total = scores
        custom = total.keys() - self._built_in
        limit = max(max(total[name] for name in custom) - BEHIND, 0)
        for name in total.keys() & self._built_in:
            rival = matches[name][0] if name in matches else None
            if total[name] > limit and any(
                learned.get(other, 0)
                >= _needed(matches.get(other, ()), rival, by_meaning, other in self._taught)
                for other in custom
            ):
                total[name] = limit

    def _rank(
        self,
        query: Analysis,
        matches: Matches,
        margins: Margins,
        meaning: Mapping[str, Score],
        scores: _Scores,
    ) -> tuple[Candidate, ...]:
        """The best few routes, each with its evidence."""
        keywords, learned, total = scores
        names = sorted(sorted(total), key=total.__getitem__, reverse=True)  # ties go by name
        # The classifier gives every route some score, so one with no keyword must be near the top.
        best = [n for n in names[:MAX_RANKED] if n in keywords or 2 * total[n] >= total[names[0]]]
        by_learning = [name for name in best if learned.get(name, 0) > keywords.get(name, 0)]
        reasons = {n: _nearest_text(meaning[n], self._logged) for n in by_learning if meaning}
        if self._classifier and by_learning and not meaning:
            reasons = self._classifier.evidence(query, margins, by_learning)
        shares = confidences(total)
        ranked = []
        for name in best:
            own = matches.get(name, [])
            tier, words = reasons.get(name) or (own[0].tier, [])
            if evidence := tuple(dict.fromkeys(words + [match.text for match in own])):
                score, confidence = round(total[name], 2), round(shares[name], 4)
                ranked.append(Candidate(name, score, confidence, tier, evidence[:MAX_EVIDENCE]))
        return tuple(ranked)


def _needed(matches: Sequence[Match], rival: Match | None, by_meaning: bool, taught: bool) -> float:
    """The lowest learned score at which a custom route with these matches beats a built-in one."""
    if any(match.tier not in ("name", "description") for match in matches):
        return 0
    if rival and rival.tier == "pattern":
        return math.inf  # a pattern finds the query's form, such as a sum, whatever the topic
    trigger = set(phrase(rival.text)) if taught and rival and rival.tier == "trigger" else None
    if trigger and not any(trigger.issuperset(phrase(match.text)) for match in matches):
        return FITS_IF_TAUGHT
    return FITS_IF_NAMED if matches and not by_meaning else FITS


def _unsure(scores: Mapping[str, float], custom: Collection[str]) -> bool:
    """Whether to ask the encoder. The gates play no part, so tuning them changes no score."""
    if not scores:
        return True
    best = max(sorted(scores), key=scores.__getitem__)
    has_rival = best not in custom and any(scores.get(name, 0) >= RIVAL for name in custom)
    return has_rival or scores[best] <= SURE.score or confidences(scores)[best] <= SURE.confidence


def _semantic_margins(meaning: Mapping[str, Score], matched: Collection[str]) -> Margins:
    """The contenders are the best few routes and the `matched` ones."""
    margins = {name: score.margin for name, score in meaning.items()}
    best = sorted(margins, key=lambda name: (-margins[name], name))[:MAX_RIVALS]
    return Margins({n: margins[n] for n in margins if n in best or n in matched}, margins.copy, {})


def _nearest_text(score: Score, logged: Collection[str]) -> tuple[Tier, list[str]]:
    """Quotes the nearest text, unless it is a `logged` query, which may be another user's."""
    text, document = score.nearest
    line = "a learned query" if text in logged else " ".join(text.split())
    quote = line if len(line) <= MAX_QUOTED else f"{line[: MAX_QUOTED - 1]}…"
    return "meaning", [document, quote] if document else [quote]


def confidences(scores: Mapping[str, float]) -> dict[str, float]:
    """The softmax of the scores. "No route" competes too, with a score of 0."""
    odds = {name: math.exp(score / TEMPERATURE) for name, score in scores.items()}
    total = 1 + math.fsum(odds.values())
    return {name: value / total for name, value in odds.items()}


def decide(ranked: tuple[Candidate, ...], gates: Gates) -> Decision:
    """A hit if the best candidate passes both gates, and otherwise an abstention that says why."""
    if not ranked:
        return Decision(True, None, ranked, "no route matched")
    best = ranked[0]
    if gates.admit(best):
        return Decision(False, best, ranked, f"{best.name} passed both gates")
    failed = []
    if best.score < gates.score:
        failed.append(f"the score gate ({best.score:g} < {gates.score:g})")
    if best.confidence < gates.confidence:
        failed.append(f"the confidence gate ({best.confidence:g} < {gates.confidence:g})")
    return Decision(True, None, ranked, f"{best.name} failed {' and '.join(failed)}")
