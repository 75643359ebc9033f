"""`lint`: mistakes in routes that load, but will not do what their author meant."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any, Literal

from common.config import Document, Keys, fold_key, load
from common.errors import InputError
from common.text import STOP_WORDS, fold, phrase
from router.keywords import Phrase, PhraseIndex
from router.patterns import Pattern, compile_pattern, runs_away
from router.routes import Route, bind_table, route_keys, split_list

Severity = Literal["fatal", "error", "warning"]

MAX_NAMED = 3  # other routes that one finding names


@dataclass(frozen=True)
class Finding:
    """`fatal` means that a file cannot be used at all. `where` is `file:line`."""

    severity: Severity
    where: str
    message: str


def fatal(problems: str, source: str) -> list[Finding]:
    """A finding for each line of the error that stopped a file from loading."""
    found = []
    for line in problems.split("\n"):
        place = re.fullmatch(r"(.+?:\d+): (.*)", line)
        where, message = place.groups() if place else (source, line.removeprefix(f"{source}: "))
        found.append(Finding("fatal", where, message))
    return found


@dataclass(frozen=True)
class Written:
    """A route and where it was written: a specialist's may be spread over several files."""

    route: Route
    places: tuple[tuple[Document, Keys], ...]

    def finding(self, severity: Severity, field: str, text: str, message: str) -> Finding:
        """A finding at the line where `text` stands under `field`."""
        for document, keys in reversed(self.places):
            items = reduce(_child, (*keys, field), document.data)
            items = items if isinstance(items, list | tuple) else [items]
            for index, item in enumerate(items):
                written = _child(item, "regex") if isinstance(item, Mapping) else item
                if written is not None and text in (written, *split_list(str(written))):
                    return Finding(severity, document.where(*keys, field, index), message)
        return Finding(severity, document.where(*keys), message)


def lint(routes: Path | str | Mapping[str, Any]) -> list[Finding]:
    """What is wrong with a routes file, or with a mapping such as `Router` takes."""
    try:
        document = Document(routes) if isinstance(routes, Mapping) else load(Path(routes))
        table = bind_table(document)
    except InputError as error:
        return fatal(str(error), "routes" if isinstance(routes, Mapping) else str(Path(routes)))
    if not table.candidates:
        return [Finding("warning", document.where("routes"), "No route can win. Add one.")]
    places = zip(table.routes, route_keys(document), strict=True)
    return lint_routes([Written(route, ((document, keys),)) for route, keys in places])


def lint_routes(routes: Sequence[Written]) -> list[Finding]:
    """The findings for routes that compete with each other, in one file or in several."""
    candidates = [each for each in routes if not each.route.is_general]
    found: list[Finding] = []
    for yields in (False, True):  # a user's route may overlap a built-in one: it wins
        found += _overlaps([each for each in candidates if each.route.yields == yields])
        found += _shared_examples([each for each in routes if each.route.yields == yields])
    for each in candidates:
        found += [*_exclusions(each), *_wording(each), *_patterns(each)]
    for each in routes:
        if each.route.is_general and (each.route.triggers or each.route.patterns):
            message = "General is the fallback and never wins, so only its examples count."
            found.append(each.finding("warning", "name", each.route.name, message))
    return sorted(dict.fromkeys(found), key=_file_and_line)


def _overlaps(routes: Sequence[Written]) -> Iterator[Finding]:
    owners: dict[Phrase, dict[str, tuple[Written, str]]] = defaultdict(dict)
    for each in routes:
        for text in each.route.triggers:
            owners[phrase(text)].setdefault(each.route.name, (each, text))
    owners.pop((), None)
    triggers = PhraseIndex(owners)
    exclusions = {each.route.name: PhraseIndex(map(phrase, each.route.not_for)) for each in routes}
    for stems, holders in owners.items():
        each, text = list(holders.values())[-1]
        if len(holders) > 1:
            message = f"The trigger '{text}' is shared by {_names(holders)}. Keep it in one."
            yield each.finding("warning", "triggers", text, message)
        for part in sorted(triggers.find(stems)):
            rivals = (name for name in owners[part] if name not in holders)
            if rival := next((n for n in rivals if not exclusions[n].find(stems)), None):
                message = (
                    f"The trigger '{text}' of {each.route.name} contains '{owners[part][rival][1]}'"
                    f", a trigger of {rival}, so both match. Add '{text}' to not_for of {rival}."
                )
                yield each.finding("warning", "triggers", text, message)


def _shared_examples(routes: Sequence[Written]) -> Iterator[Finding]:
    owners: dict[str, str] = {}
    for each in routes:
        for text in each.route.examples:
            if (owner := owners.setdefault(fold(text), each.route.name)) != each.route.name:
                message = f"'{text}' is an example of both {owner} and {each.route.name}. Keep one."
                yield each.finding("warning", "examples", text, message)


def _exclusions(each: Written) -> Iterator[Finding]:
    clauses = {phrase(text): text for text in each.route.not_for}
    index = PhraseIndex(clauses)
    for kind in ("trigger", "template", "example") if clauses else ():
        for text in getattr(each.route, f"{kind}s"):
            for clause in sorted(index.find(phrase(text)))[:1]:
                message = (
                    f"not_for '{clauses[clause]}' rules out {each.route.name}'s own {kind} "
                    f"'{text}'. Make the exclusion longer, or remove the {kind}."
                )
                severity: Severity = "error" if kind == "trigger" else "warning"
                yield each.finding(severity, "not_for", clauses[clause], message)


def _wording(each: Written) -> Iterator[Finding]:
    for field in ("triggers", "skills", "not_for"):
        for text in getattr(each.route, field):
            if not (stems := phrase(text)):
                message = f"'{text}' has no words, so it never matches. Signs need a pattern."
                yield each.finding("warning", field, text, message)
            elif len(stems) == 1 and stems[0] in STOP_WORDS:
                message = f"'{text}' is an everyday word, so it matches far too much. Remove it."
                yield each.finding("warning", field, text, message)


def _patterns(each: Written) -> Iterator[Finding]:
    for key in ("patterns", "hints", "not_for_patterns"):
        for pattern in getattr(each.route, key):
            for severity, fault in _faults(pattern):
                message = f"The pattern '{pattern.name or pattern.regex}' {fault}"
                yield each.finding(severity, key, pattern.regex, message)


def _faults(pattern: Pattern) -> Iterator[tuple[Severity, str]]:
    if runs_away(pattern.regex):
        advice = "Drop a repeat inside a repeated group, or make it possessive: (a++)+."
        yield "error", f"runs out of time on some queries. {advice}"
        return
    if "\b" in pattern.regex:
        yield "warning", "holds a backspace. Use 'single quotes', or write \\\\b."
    elif compile_pattern(pattern.regex).match(""):
        yield "warning", "matches empty text, which counts for nothing. Use +."
    search = pattern.searcher()
    for text in pattern.matches:
        if not search(fold(text)):
            yield "error", f"must match '{text}', but does not. Widen it."
    for text in pattern.rejects:
        if found := search(fold(text)):
            yield "error", f"must reject '{text}', but matches '{found[0]}'. Narrow it."


def _child(data: Any, key: str | int) -> Any:
    if isinstance(key, int):
        return data[key]
    return next((value for name, value in data.items() if fold_key(name) == key), None)


def _names(routes: Mapping[str, object]) -> str:
    more = f" and {len(routes) - MAX_NAMED:,} more" if len(routes) > MAX_NAMED else ""
    return ", ".join(list(routes)[:MAX_NAMED]) + more


def _file_and_line(finding: Finding) -> tuple[str, int]:
    file, _, line = finding.where.rpartition(":")
    return file, int(line) if line.isdigit() else 0
