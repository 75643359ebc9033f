"""Reads labelled queries from JSON Lines, JSON, YAML, or a spreadsheet's CSV."""

import csv
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import Any

from common.config import fold_key, parse
from common.errors import InputError
from common.files import read_text
from common.text import fold
from router.routes import GENERAL

MAX_TITLE_LINES = 50
MAX_COLUMNS = 500

_ABSTAIN = {"", "null", "none", GENERAL}
_HEADINGS = {
    "query": ("query", "queries", "question", "utterance", "text", "问题"),
    "route": ("route", "routes", "expected_route", "expected", "intent", "label", "路由"),
}

Row = tuple[str, Any]
"""A record as the file has it, after its `file:line`."""


@dataclass(frozen=True)
class Case:
    """A query and the route that it belongs to, which is None if the router should abstain."""

    query: str
    route: str | None
    where: str = ""


def read_cases(path: Path | str) -> list[Case]:
    """The cases in a file, each a `query` and a `route`. Other keys and columns are ignored."""
    path = Path(path)
    cases = []
    for where, record in _rows(path):
        query, route = _field(record, "query", where), _field(record, "route", where).strip()
        if not query.strip():
            raise InputError(f"{where}: The query is empty. Fill it in, or remove the case.")
        cases.append(Case(query.strip(), None if fold(route) in _ABSTAIN else route, where))
    if not cases:
        raise InputError(f"{path} has no cases. Add some, each with a 'query' and a 'route'.")
    return cases


def read_batch(path: Path) -> Iterator[str | list[tuple[str, str]]]:
    """Each line's `query`, or the (query, reply) of each of its `turns`. A reply may be missing."""
    for where, record in _json_lines(read_text(path), path):
        given = {_heading(k): v for k, v in record.items()} if isinstance(record, Mapping) else {}
        if "turns" not in given:
            yield _field(record, "query", where)
        else:
            yield _turns(given["turns"], "turns", where)


def read_questions(path: Path) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each line's `query`, and the (query, reply) of each turn of its `history`, if it has one."""
    for where, record in _json_lines(read_text(path), path):
        query = _field(record, "query", where)
        turns = {_heading(key): value for key, value in record.items()}.get("history") or []
        yield query, _turns(turns, "history", where)


def _turns(turns: Any, key: str, where: str) -> list[tuple[str, str]]:
    if not isinstance(turns, list):
        raise InputError(f'{where}: Write "{key}" as a list of {{"query", "reply"}}.')
    places = ((turn, f"{where}, turn {number}") for number, turn in enumerate(turns, 1))
    return [(_field(t, "query", at), _field({"reply": None} | t, "reply", at)) for t, at in places]


def _rows(path: Path) -> Iterator[Row]:
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path} is a workbook. Save its sheet as 'CSV UTF-8', and use that.")
    text = read_text(path)
    first = text.lstrip().partition("\n")[0].strip()
    if suffix in (".csv", ".tsv"):
        return _table(text, path)
    # JSON and JSON Lines often get each other's suffix, so the first line decides.
    if first.startswith("[") or first == "{" or re.search(r'"cases"\s*:\s*\[', first):
        return _document(text, path)
    if suffix == ".jsonl" or re.fullmatch(r"\{.*\}", first):
        return _json_lines(text, path)
    if suffix in (".json", ".yaml", ".yml") or not _header(text.split("\n")):
        return _document(text, path)
    return _table(text, path)


def _json_lines(text: str, path: Path) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        # Files that were joined with `cat` have a byte-order mark in the middle.
        if line := line.strip().lstrip("\ufeff"):
            try:
                record = json.loads(line, parse_int=str, parse_float=str, strict=False)
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"{path}:{number}: This line is not valid JSON. "
                    'Write one object a line, like {"query": "some text"}.'
                ) from error
            yield f"{path}:{number}", record


def _document(text: str, path: Path) -> Iterator[Row]:
    document = parse(text, str(path))
    records, keys = document.data or [], []
    if isinstance(records, Mapping):
        keys = [key for key in records if fold_key(key) == "cases"][:1]
        records = (records[keys[0]] or []) if keys else [records]
    if not isinstance(records, list):
        raise InputError(
            f"{document.where(*keys)}: Write a list of cases with 'query' and 'route'."
        )
    for index, record in enumerate(records):
        where = document.where(*keys, index)
        # In {query: well, hello} the comma ends the query, and the rest becomes an empty key.
        for key, following in pairwise(record) if isinstance(record, Mapping) else ():
            is_stray = record[following] is None and not _is_heading(following, "route")
            if is_stray and _is_heading(key, "query") and path.suffix != ".json":
                raise InputError(f"{where}: The query is cut at a comma. Put quotes around it.")
        if record is not None:
            yield where, record


def _table(text: str, path: Path) -> Iterator[Row]:
    lines = text.split("\n")
    if not (found := _header(lines)):
        raise InputError(f"{path}:1: No row names the columns 'query' and 'route'. Add one on top.")
    (where, header), *rows = _cells(lines, *found, path)
    for name in _HEADINGS:
        if list(map(_heading, header)).count(name) > 1:
            raise InputError(f"{where}: Two columns are called '{name}'. Rename one.")
    for where, cells in rows:
        if any(cells[len(header) :]):
            raise InputError(
                f"{where}: This row has more cells than the header. "
                f'Put "double quotes" around text with {found[1]!r} in it.'
            )
        # A lone cell may be a query that should abstain, or a footnote, so don't guess.
        if len(cells) == 1:
            raise InputError(
                f"{where}: This row has no cell for 'route'. "
                f"Remove the row, or end it with {found[1]!r} if the router should abstain."
            )
        if cells != header:
            yield where, dict(zip_longest(header, cells[: len(header)]))


def _cells(lines: list[str], top: int, delimiter: str, path: Path) -> Iterator[Row]:
    """The rows from the header on that are not empty. A quoted cell may span lines."""
    body = (f"{line}\n" for line in lines[top:])
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = top + 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield f"{path}:{line}", cells
            line = top + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}:{line}: Cannot read this row: {error}. Check its quotes."
        ) from error


def _header(lines: list[str]) -> tuple[int, str] | None:
    """The line that names both columns, which may stand under a title, and its delimiter."""
    for index, line in enumerate(lines[:MAX_TITLE_LINES]):
        for delimiter in ",;\t|":
            cells = [cell.strip(' "') for cell in line.split(delimiter, MAX_COLUMNS)]
            if all(any(_is_heading(cell, name) for cell in cells) for name in _HEADINGS):
                return index, delimiter
    return None


def _heading(text: str) -> str:
    return fold_key(fold(text))


def _is_heading(text: str, name: str) -> bool:
    return _heading(text) in _HEADINGS[name]


def _field(record: Any, name: str, where: str) -> str:
    if not isinstance(record, Mapping):
        raise InputError(f"{where}: This must be an object with a '{name}'.")
    given = {_heading(key): value for key, value in record.items()}
    key = next((key for key in _HEADINGS.get(name, [name]) if key in given), None)
    if key is None:
        hint = ", as null if the router should abstain" if name == "route" else ""
        raise InputError(f"{where}: '{name}' is missing. Add it{hint}.")
    if not isinstance(given[key], str | None):
        raise InputError(f"{where}: '{name}' must be one piece of text. Put quotes around it.")
    return re.sub("[\ud800-\udfff]", "\ufffd", given[key] or "")
