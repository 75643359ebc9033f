"""A step's `validator`: whether its output is valid, and if not, why."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Any

from agents.models.response import find_json
from common.config import fold_key
from common.errors import FrontdeskError, InputError
from common.plugins import describe_failure
from workflows.context import RejectedError
from workflows.registry import ValidatorFunction, file_of, validator
from workflows.templates.pieces import as_text

MATCH_SECONDS = 2
_MAIN_OUTPUTS = ("text", "result", "context")
_MAX_REASONS = 5
_MAX_REASON_CHARS = 300


@validator
def non_empty(value: Any) -> str | None:
    empty = value in (None, [], {}) or not as_text(value).strip()
    return "It is empty." if empty else None


def check_schema(schema: Any) -> None:
    from jsonschema import SchemaError

    if not isinstance(schema, dict) or not isinstance(schema.get("$schema", ""), str):
        raise InputError("Write the JSON Schema as 'key: value' lines, such as 'type: object'.")
    try:
        _schema_class(schema).check_schema(schema)
    except SchemaError as error:
        raise InputError(
            f"This is not a valid JSON Schema: {error.message}, at {error.json_path}."
        ) from error


def _check_pattern(pattern: str) -> None:
    import regex

    try:
        regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise InputError(f"'{pattern}' is not a valid regular expression: {error}.") from error


@dataclass(frozen=True)
class Validator:
    non_empty: bool = False
    matches: Annotated[str, _check_pattern] | None = None
    schema: Annotated[Any, check_schema] = None
    function: str | None = None
    output: str | None = None  # the one to look at, if not the main one

    def check(self, outputs: Mapping[str, Any], functions: Mapping[str, ValidatorFunction]) -> None:
        """Raise `RejectedError` unless the step's outputs are valid."""
        main = next((name for name in (*_MAIN_OUTPUTS, *outputs) if name in outputs), "")
        if reason := self._problem(outputs.get(self.output or main), functions):
            raise RejectedError(f"The output is not valid. {reason}", as_text(outputs.get(main)))

    def _problem(self, value: Any, functions: Mapping[str, ValidatorFunction]) -> str | None:
        if self.non_empty and (reason := non_empty(value)):
            return reason
        if self.matches is not None and not _search(self.matches, as_text(value)):
            return f"It must match the regular expression {self.matches}"
        if self.schema is not None and (reason := schema_problem(value, self.schema)):
            return reason
        if not self.function:
            return None
        function = functions[name := fold_key(self.function)]
        try:
            verdict = function(value)
        except Exception as error:
            raise FrontdeskError(describe_failure(error, file_of(function))) from error
        if isinstance(verdict, str):
            return verdict
        return None if verdict or verdict is None else f"It fails the check '{name}'."


def json_in(text: str, *, wrapped: bool = True) -> Any:
    """The JSON that a text is, or else the JSON that is `wrapped` in it, or None."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return find_json(text) if wrapped else None


def schema_problem(value: Any, schema: Mapping[str, Any]) -> str | None:
    """Why a value, or the JSON in a text, does not fit a schema."""
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    is_prose = False
    if isinstance(value, str) and schema.get("type") != "string":
        data = json_in(value)
        is_prose, value = data is None, value if data is None else data
    # With an empty registry, a `$ref` to another address is never fetched.
    checker = _schema_class(schema)(schema, registry=Registry())
    try:
        errors = list(islice(checker.iter_errors(value), _MAX_REASONS))
    except Unresolvable as error:
        raise FrontdeskError(f"The schema's $ref '{error.ref}' is not in the schema.") from error
    if not errors:
        return None
    if is_prose:
        # A validator's schema is not part of the prompt, so this is where a model learns it.
        return f"It is not JSON. It must fit this JSON Schema: {as_text(schema)}"
    # A message starts with the offending value, which may be long, and ends with the rule.
    reasons = (f"{error.json_path}: {error.message[-_MAX_REASON_CHARS:]}" for error in errors)
    return f"It does not fit the JSON Schema. {'; '.join(reasons)}."


def _schema_class(schema: Mapping[str, Any]) -> Any:
    from jsonschema import Draft202012Validator, ValidationError
    from jsonschema.validators import extend, validator_for

    def pattern(checker: Any, wanted: str, value: Any, _: Any) -> Any:
        if isinstance(value, str) and not _search(wanted, value):
            yield ValidationError(f"{value!r} does not match {wanted!r}")

    base = validator_for(schema, default=Draft202012Validator)
    return extend(base, {"pattern": pattern})  # type: ignore[no-untyped-call]


def _search(pattern: str, text: str) -> bool:
    # `re` has no time-out, and while it backtracks no other thread can enforce one.
    import regex

    try:
        return bool(regex.search(pattern, text, timeout=MATCH_SECONDS, concurrent=True))
    except TimeoutError as error:
        raise FrontdeskError(
            f"Matching {pattern} took over the limit of {MATCH_SECONDS} s. Simplify the pattern."
        ) from error
