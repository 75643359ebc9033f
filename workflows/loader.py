"""Loads a workflow, checking the whole file before any of it runs."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from graphlib import CycleError
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import workflows.kinds  # noqa: F401 - registers the built-in kinds
from common.config import Document, Keys, fold_key, typed
from common.errors import FrontdeskError, InputError
from common.names import unknown
from common.schema import bind
from workflows.arguments import Argument
from workflows.catalog import entry, read_document, read_header, without
from workflows.context import Resources
from workflows.definition import Options, Workflow, WorkflowStep, ancestors_of, stages_of
from workflows.inputs import Input, Type
from workflows.registry import SHARED, Kind, Registry
from workflows.templates.pieces import Pieces
from workflows.templates.template import Reference, Template, compile_template, is_template
from workflows.validation import Validator

MAX_PROBLEMS = 20
MAX_FALLBACKS = 20
ALWAYS_KNOWN = ("status", "error")


def load_workflow(path: Path, resources: Resources, registry: Registry = SHARED) -> Workflow:
    """The workflow in a file. One `InputError` lists its mistakes, a line for each."""
    document = read_document(path)
    header = read_header(document)
    reader = Reader(document, registry)
    inputs, steps, output = reader.read()
    problems = reader.problems + _some(_unknown_steps(steps, reader.ids, document))

    stages: tuple[tuple[WorkflowStep, ...], ...] = ()
    ancestors = None
    try:
        if not problems:
            stages, ancestors = stages_of(steps), ancestors_of(steps)
            problems += islice(_long_fallbacks(steps, document), 1)
    except CycleError as error:
        problems.append(_cycle(error.args[1], steps, document))

    references = _References(inputs, steps, reader.ids, ancestors)
    for step in steps.values():
        if len(problems) < MAX_PROBLEMS:
            problems += _some(_step_problems(step, resources, document))
            problems += _some(references.problems(step.templates, step))
    problems += _some(references.problems(output.templates if output else [], None))
    if problems:
        raise InputError("\n".join(list(dict.fromkeys(problems))[:MAX_PROBLEMS]))
    # Comments and layout are not part of it, so tidying a file does not stop a resume.
    digest = hashlib.sha256(json.dumps(document.data).encode()).hexdigest()
    return Workflow(header.name, path, digest, inputs, steps, stages, output, header.max_parallel)


def _some(problems: Iterator[str]) -> list[str]:
    return list(islice(problems, MAX_PROBLEMS))


def _unknown_steps(
    steps: Mapping[str, WorkflowStep], ids: list[str], document: Document
) -> Iterator[str]:
    known = dict.fromkeys(ids)
    for step in steps.values():
        named: dict[Keys, str] = {("depends_on", n): id for n, id in enumerate(step.depends_on)}
        named |= {("fallback",): step.fallback} if step.fallback else {}
        for keys, id in named.items():
            if id not in known:
                where = document.where("steps", step.position, *keys)
                yield f"{where}: {unknown('step', id, known)}"


def _long_fallbacks(steps: Mapping[str, WorkflowStep], document: Document) -> Iterator[str]:
    for first in steps.values():
        last = first
        for _ in range(MAX_FALLBACKS):
            last = steps.get(last.fallback, last)
        if last.fallback:
            where = document.where("steps", first.position, "fallback")
            yield f"{where}: Over the limit of {MAX_FALLBACKS} fallbacks in a row. Use fewer."


def _cycle(ids: list[str], steps: Mapping[str, WorkflowStep], document: Document) -> str:
    first = steps[ids[0]]
    where = document.where(
        "steps", first.position, "depends_on" if first.depends_on else "fallback"
    )
    shown = ids if len(ids) <= 30 else [*ids[:15], "…", *ids[-15:]]
    return f"{where}: These steps form a cycle: {' → '.join(shown)}. Remove one of its links."


def _step_problems(step: WorkflowStep, resources: Resources, document: Document) -> Iterator[str]:
    keys = ("steps", step.position)
    if "status" in (step.gives or ()):
        where = document.where(*keys, step.kind.name, "status")
        yield f"{where}: Every step has a 'status' already. Choose another name."
    for validator in step.validators:
        if validator.output and step.gives is not None and validator.output not in step.gives:
            where = document.where(*keys, "validator")
            yield f"{where}: {unknown('output', validator.output, step.gives)}"

    given: dict[str, Any] = {}
    for argument in step.arguments:
        try:
            if argument.type is Pieces and not isinstance(argument.tree, Template):
                given[argument.name] = bind(str, document, *keys, step.kind.name, argument.name)
            else:
                given[argument.name] = argument.tree if argument.templates else argument.value({})
        except FrontdeskError as error:
            yield str(error)
    if step.kind.check and len(given) == len(step.arguments):
        for name, problem in step.kind.check(given, resources):
            yield f"{document.where(*keys, step.kind.name, name)}: {problem}"


class _References:
    """Checks what templates read against what will be there."""

    def __init__(
        self,
        inputs: Collection[str],
        steps: Mapping[str, WorkflowStep],
        ids: list[str],
        ancestors: Mapping[str, int] | None,  # None if the graph is broken
    ) -> None:
        self.inputs = inputs
        self.steps = steps
        self.ids = dict.fromkeys(ids)
        self.ancestors = ancestors

    def problems(self, templates: list[Template], reader: WorkflowStep | None) -> Iterator[str]:
        for template in templates:
            for reference in template.reads:
                may_read_secrets = reader and reader.kind.secrets and template is not reader.when
                if reference[0] == "env" and not may_read_secrets:
                    yield f"{template.where}: Only the request of an http step can read 'env'."
                elif problem := self._problem(reference, reader):
                    yield f"{template.where}: {problem}"

    def _problem(self, reference: Reference, reader: WorkflowStep | None) -> str | None:
        match reference:
            case ("inputs", name, *_) if name not in self.inputs:
                return f"{unknown('input', name, self.inputs)} Declare it under 'inputs'."
            case ("steps",):
                return "Name the step that is read, as in steps.ID.text."
            case ("steps", id, *_) if id not in self.ids:
                return unknown("step", id, self.ids)
            case ("steps", id, *fields) if id in self.steps:
                step = self.steps[id]
                if reader and not self._may_read(reader, step):
                    return f"'{reader.id}' reads '{id}', so it must have it in 'depends_on'."
                return self._output_problem(step, fields[0]) if fields else None
        return None

    def _may_read(self, reader: WorkflowStep, step: WorkflowStep) -> bool:
        return not self.ancestors or bool(self.ancestors[reader.id] & 1 << step.position)

    def _output_problem(self, step: WorkflowStep, name: str) -> str | None:
        if name in ALWAYS_KNOWN:
            return None
        if step.gives is not None and name not in step.gives:
            return f"'{step.id}' does not give that. {unknown('output', name, step.gives)}"
        spare = self.steps.get(step.fallback)
        if spare and spare.gives is not None and name not in spare.gives:
            return f"'{spare.id}' may stand in for '{step.id}', so it must give '{name}' too."
        return None


T = TypeVar("T")

MAX_STEPS = 5_000

_STEP_KEYS = (*(field.name for field in fields(Options)), "when", "validator")
_ON_FAIL_FORM = (
    "Write 'on_fail: fallback' and 'fallback: ID', or 'on_fail: retry' and 'retries: N'."
)
_TYPES: dict[type, Type] = {bool: "boolean", int: "number", float: "number", str: "string"}


@dataclass(frozen=True)
class _InputEntry:
    type: Type | None = None
    required: bool | None = None
    default: Any = None
    description: str = ""


class Reader:
    def __init__(self, document: Document, registry: Registry) -> None:
        self.document = document
        self.registry = registry
        self.problems: list[str] = []
        self.ids: list[str] = []  # of broken steps too, so that one mistake is reported once
        self._names: set[str] = set()

    def read(self) -> tuple[dict[str, Input], dict[str, WorkflowStep], Argument | None]:
        inputs, rows = self._input_entries(), self._step_entries()
        self.ids = [str(entry(row, "id")) for row in rows.values()]
        assigned = (entry(row, "set") for row in rows.values())
        outputs = (name for names in assigned if isinstance(names, dict) for name in names)
        self._names = {*inputs, *self.ids, *outputs}

        declared = {name: Input(name, "") for name in inputs}
        for name, given in inputs.items():
            with self._noting():
                declared[name] = self._input(name, given)
        steps: dict[str, WorkflowStep] = {}
        for position, row in rows.items():
            with self._noting():
                step = self._step(position, row)
                if steps.setdefault(step.id, step) is not step:
                    raise self._error(("steps", position, "id"), f"Duplicate step id '{step.id}'.")
        output = None
        with self._noting():
            if (given := entry(self.document.data, "output")) is not None:
                wanted = str if isinstance(given, str) else Any
                output = self._argument("output", wanted, given, ("output",))
        return declared, steps, output

    def _input_entries(self) -> dict[str, Any]:
        given = entry(self.document.data, "inputs") or {}
        if isinstance(given, dict):
            return given
        if isinstance(given, list) and any(isinstance(item, dict) for item in given):
            raise self._error(("inputs",), "Write each input as 'NAME: {type: …}', with no dash.")
        return dict.fromkeys(self._bind(tuple[str, ...], given, ("inputs",)))

    def _step_entries(self) -> dict[int, dict[str, Any]]:
        given = entry(self.document.data, "steps")
        if not isinstance(given, list) or not any(given):
            raise self._error(("steps",), "List the steps under 'steps:', each as '- id: NAME'.")
        if len(given) > MAX_STEPS:
            raise self._error(("steps",), f"Over the limit of {MAX_STEPS:,} steps. Split it up.")
        for position, row in enumerate(given):
            if not isinstance(row, dict | None):
                raise self._error(("steps", position), "Start each step with '- id: NAME'.")
        return {position: row for position, row in enumerate(given) if row is not None}

    def _input(self, name: str, given: Any) -> Input:
        keys = ("inputs", name)
        self._check_name(name, keys)
        if not isinstance(given, dict | None):
            raise self._error(keys, f"Write '{name}: {{required: true}}' or '{{default: …}}'.")
        spec = self._bind(_InputEntry, given, keys)
        has_default = spec.default is not None
        implied = _TYPES.get(type(spec.default), "json") if has_default else "string"
        required = not has_default and spec.required is not False
        where = self.document.where(*keys)
        input = Input(name, where, spec.type or implied, required, None, spec.description)
        if not has_default:
            return input
        written = entry(given or {}, "default")
        try:
            value = str(written) if isinstance(written, str) else typed(written)
            return replace(input, default=input.convert(value, Path(self.document.source).parent))
        except InputError as error:
            raise self._error((*keys, "default"), str(error)) from error

    def _step(self, position: int, row: dict[str, Any]) -> WorkflowStep:
        keys = ("steps", position)
        kind = self._kind(row, keys)
        if isinstance(entry(row, "on_fail"), dict):
            raise self._error((*keys, "on_fail"), _ON_FAIL_FORM)
        options = self._bind(Options, without(row, [kind.name, "when", "validator"]), keys)
        self._check_name(options.id, (*keys, "id"))
        if options.on_fail == "fallback" and not options.fallback:
            raise self._error((*keys, "on_fail"), "Name the step to use, as 'fallback: ID'.")
        if options.on_fail in ("abort", "skip") and options.fallback:
            raise self._error((*keys, "fallback"), "This needs 'on_fail: fallback' or 'retry'.")
        return WorkflowStep(
            **vars(options),
            position=position,
            kind=kind,
            when=self._condition(entry(row, "when"), (*keys, "when")),
            validators=self._validators(entry(row, "validator"), (*keys, "validator")),
            functions=self.registry.validators,
            arguments=self._arguments(kind, entry(row, kind.name), (*keys, kind.name)),
        )

    def _kind(self, row: dict[str, Any], keys: Keys) -> Kind:
        named, kinds = list(without(row, _STEP_KEYS)), self.registry.kinds
        for key in named:
            if fold_key(key) in ("type", "kind") and fold_key(str(row[key])) in kinds:
                raise self._error((*keys, key), f"The kind is a key: write '{row[key]}: {{…}}'.")
            if fold_key(key) not in kinds:
                raise self._error((*keys, key), unknown("key", key, [*kinds, *_STEP_KEYS]))
        if len(named) != 1:
            raise self._error(keys, f"A step needs exactly one of: {', '.join(kinds)}.")
        return kinds[fold_key(named[0])]

    def _arguments(self, kind: Kind, given: Any, keys: Keys) -> tuple[Argument, ...]:
        if not isinstance(given := given or {}, dict):
            example = next(iter(kind.required), "name")
            raise self._error(keys, f"Write it as '{kind.name}: {{{example}: …}}'.")
        arguments: dict[str, Argument] = {}
        for key, value in given.items():
            name, inner = key if kind.takes is None else fold_key(key), (*keys, key)
            if kind.takes is not None and name not in kind.takes:
                raise self._error(inner, unknown("key", key, kind.takes))
            if name in arguments:
                raise self._error(inner, f"Duplicate key '{key}'. Keep one of them.")
            if value is not None or kind.takes is None:
                wanted = (kind.takes or {}).get(name, Any)
                arguments[name] = self._argument(name, wanted, value, inner)
        if missing := [name for name in kind.required if name not in arguments]:
            raise self._error(keys, f"'{missing[0]}' is missing or empty. Add it.")
        return tuple(arguments.values())

    def _argument(self, name: str, wanted: Any, given: Any, keys: Keys) -> Argument:
        source, _, line = self.document.where(*keys).rpartition(":")
        return Argument(name, wanted, self._tree(given, keys), source, int(line))

    def _tree(self, value: Any, keys: Keys) -> Any:
        if isinstance(value, dict):
            return {key: self._tree(item, (*keys, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [self._tree(item, (*keys, index)) for index, item in enumerate(value)]
        if is_template(value):
            return compile_template(value, self.document.where(*keys), self._names)
        return value

    def _condition(self, given: Any, keys: Keys) -> Template | None:
        if given is None:
            return None
        text = self._bind(str, given, keys)
        condition: Template = self._tree(text if is_template(text) else f"{{{{ {text} }}}}", keys)
        if not condition.is_expression:
            raise self._error(keys, "Write the condition as one expression: inputs.amount > 5")
        return condition

    def _validators(self, given: Any, keys: Keys) -> tuple[Validator, ...]:
        if isinstance(given, list):
            return tuple(
                v for n, row in enumerate(given) for v in self._validators(row, (*keys, n))
            )
        if given is None:
            return ()
        found = self._bind(
            Validator, {"function": given} if isinstance(given, str) else given, keys
        )
        known = self.registry.validators
        if found.function is not None and fold_key(found.function) not in known:
            raise self._error((*keys, "function"), unknown("validator", found.function, known))
        return (found,)

    def _check_name(self, name: str, keys: Keys) -> None:
        if not re.fullmatch(r"\w[\w-]{0,99}", name):
            raise self._error(keys, f"Name '{name}' with up to 100 letters, digits, _ and -.")

    def _bind(self, wanted: type[T], value: Any, keys: Keys) -> T:
        """Bind a value as if it stood at `keys`, so that errors have the right lines."""
        for key in reversed(keys):
            value = {key: value}
        return bind(wanted, replace(self.document, data=value), *keys)

    def _error(self, keys: Keys, message: str) -> InputError:
        return InputError(f"{self.document.where(*keys)}: {message}")

    @contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems.append(str(error))
