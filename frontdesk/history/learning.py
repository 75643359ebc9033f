"""Turns corrections and referrals into examples, and replays the history to show the effect."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from agents.dispatch.follow_up import needs_last_turn
from common.names import find_name
from common.text import analyse, content_words, is_cjk
from frontdesk.catalog import merge_routes
from frontdesk.history.near_misses import Fix, destination, same_route, sends
from frontdesk.history.overlay import corrections_in, without_examples
from frontdesk.history.store import Correction, Entry
from router.corrections import Corrections, query_key
from router.engine import Router
from router.normalize import shorten
from router.routes import GENERAL, Route, RouteTable
from router.tuning.acceptance import run_trials
from router.tuning.cases import Case

REFERRALS = ("referred", "handed_back")  # the rules by which a model passes a query on
SHORT = 2  # words, or pairs of CJK characters; so short a query may be a reply to a question
FEW_WORDS = 3  # a query that points back needs more content words than this to mean something alone

_Move = tuple[str, str | None, str | None]  # a query, its route before, and after


@dataclass(frozen=True)
class Change:
    """The router's decision before and after, where None is an abstention."""

    query: str
    before: str | None
    after: str | None
    count: int


@dataclass(frozen=True)
class Broken:
    """A case that is routed rightly now, and would not be."""

    query: str
    route: str | None
    got: str | None
    where: str


@dataclass(frozen=True)
class Ineffective:
    """A correction that would not take effect, as under a score gate that nothing can pass."""

    query: str
    route: str
    got: str | None
    reason: str
    # Programs read this key of `learn --json`. It is empty, because a correction already
    # outranks every trigger and example: no edit to a route could do more.
    fixes: tuple[Fix, ...] = ()


@dataclass(frozen=True)
class Label:
    """Where a model says that a query belongs."""

    query: str
    route: str


def with_examples(
    overlay: RouteTable,
    corrections: Sequence[Correction],
    labels: Sequence[Label] = (),
    withdrawn: Sequence[Label] = (),
) -> RouteTable:
    """The overlay with each query as an example of its route. General's are counter-examples."""
    changed: list[Correction | Label] = [*corrections, *labels, *withdrawn]
    overlay = without_examples(overlay, {query_key(each.query) for each in changed})
    overlay = merge_routes(overlay, (Route(c.route, examples=(c.query,)) for c in corrections))
    overlay = merge_routes(overlay, (Route(x.route, model_labelled=(x.query,)) for x in labels))
    return replace(overlay, routes=tuple(r for r in overlay.routes if r != Route(r.name)))


def find_labels(
    entries: Iterable[Entry], table: RouteTable, router: Router, private: Collection[str]
) -> tuple[list[Label], list[Label]]:
    """The referrals that are worth learning, and the learned ones that are now in doubt.

    `table` holds all routes with all corrections, learned or not, for a person outranks a model.
    """
    texts: dict[str, str] = {}
    votes: dict[str, set[str | None]] = defaultdict(set)  # None is a vote against any label
    for entry in entries:
        if entry.rule in REFERRALS and not entry.routed_by_attachment:
            key = query_key(query := shorten(entry.query))
            had_it = entry.specialist, entry.referred_by
            if entry.flagged or entry.private or any(find_name(n, private) for n in had_it):
                votes[key].add(None)
            elif entry.outcome == "answered" and _stands_alone(query):
                votes[key].add(entry.specialist.casefold())
                texts[key] = query
    corrections = Corrections(table.routes)
    written = {query_key(text) for route in table.routes for text in route.examples}

    def in_doubt(label: Label) -> bool:
        key = query_key(label.query)
        disputed = votes.get(key, set()) - {label.route.casefold()} or key in written
        corrected = corrections.closest(analyse(label.query), ())
        return bool(disputed or corrected or find_name(label.route, private))

    held = [Label(text, route.name) for route in table.routes for text in route.model_labelled]
    known = {query_key(label.query) for label in held}
    names = {GENERAL: GENERAL} | {route.name.casefold(): route.name for route in table.routes}
    new = (
        Label(texts[k], names[n]) for k in texts if k not in known for n in votes[k] if n in names
    )
    useful = [x for x in new if not in_doubt(x) and not sends(router, x.query, x.route)]
    return useful, list(filter(in_doubt, held))


def is_follow_up(query: str) -> bool:
    """Whether the query points back, and says too little to mean anything alone: "shorten it"."""
    return needs_last_turn(query) and _length(content_words(analyse(query).stems)) <= FEW_WORDS


def _stands_alone(query: str) -> bool:
    stems = analyse(query).stems
    return bool(content_words(stems)) and _length(stems) > SHORT and not is_follow_up(query)


def _length(words: Iterable[str]) -> float:
    return sum(0.5 if is_cjk(word[0]) else 1 for word in words)


def unlearned(corrections: Iterable[Correction], overlay: RouteTable) -> list[Correction]:
    """The corrections that the overlay lacks, or holds under another route."""
    held = {key: correction.route.casefold() for key, correction in corrections_in(overlay).items()}
    # The router reads only both ends of a long query, and the overlay is read at every start.
    short = (replace(each, query=shorten(each.query)) for each in corrections)
    return [c for c in short if (key := query_key(c.query)) and held.get(key) != c.route.casefold()]


def find_broken(
    corrections: Iterable[Correction], frozen: Iterable[Case], before: Router, after: Router
) -> list[Broken]:
    cases = [
        Case(c.query, None if same_route(c.route, GENERAL) else c.route, "an earlier correction")
        for c in corrections
    ] + list(frozen)
    return [
        Broken(trial.case.query, trial.case.route, trial.got, trial.case.where)
        for trial in (run_trials(after, cases) if cases else ())
        if not trial.is_right and sends(before, trial.case.query, trial.case.route)
    ]


def find_ineffective(corrections: Iterable[Correction], router: Router) -> list[Ineffective]:
    return [
        Ineffective(query, route, destination(router, query), router.find(query).reason)
        for query, route in ((each.query, each.route) for each in corrections)
        if not sends(router, query, route)
    ]


def replay(entries: Iterable[Entry], router: Router) -> list[Change]:
    """The logged queries that the router now decides otherwise. Dispatch rules play no part."""
    today = _cached_destination(router)

    def moves() -> Iterator[_Move]:
        for entry in entries:
            # A handed-back query was logged as routed without the specialist that refused it.
            if entry.routed_by_attachment or entry.rule == "handed_back":
                continue
            leader, now = next(iter(entry.candidates), None), today(entry.query)
            if leader and entry.rule in ("hit", "split"):
                yield entry.query, leader.name, now
            elif leader and entry.rule in ("forced", "whitelist") and router.gates.admit(leader):
                # If it now abstains, the hit may have come from an attachment.
                yield entry.query, leader.name, now or leader.name
            else:
                yield entry.query, None, now

    return _changes(moves())


def compare(entries: Iterable[Entry], before: Router, after: Router) -> list[Change]:
    """The logged queries on which two routers disagree."""
    old, new = _cached_destination(before), _cached_destination(after)
    return _changes((entry.query, old(entry.query), new(entry.query)) for entry in entries)


def _cached_destination(router: Router) -> Callable[[str], str | None]:
    return lru_cache(2_000)(partial(destination, router))


def _changes(moves: Iterable[_Move]) -> list[Change]:
    counts = Counter(move for move in moves if not same_route(move[1], move[2]))
    return [Change(*move, count) for move, count in counts.most_common()]
