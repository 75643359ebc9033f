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
from common.config import Document, Keys, fold_key, load, typed
from common.errors import FrontdeskError, InputError
from common.names import unknown
from common.plugins import Plugins
from common.schema import bind
from workflows.catalog import MAX_FILE_BYTES, entry, read_header, without
from workflows.context import Resources
from workflows.definition import Argument, Options, Workflow, WorkflowStep, ancestors_of, stages_of
from workflows.inputs import Input, Type
from workflows.registry import Kind, kinds_of, validators_of
from workflows.templates.pieces import Pieces
from workflows.templates.template import Reference, Template, compile_template, is_template
from workflows.validation import Validator

MAX_STEPS = 5_000
MAX_PROBLEMS = 20
MAX_FALLBACKS = 20
ALWAYS_KNOWN = ("status", "error")  # what a template can read of any step

T = TypeVar("T")

_STEP_KEYS = (*(field.name for field in fields(Options)), "when", "validator")
_ON_FAIL_FORM = (
    "Write 'on_fail: fallback' and 'fallback: ID', or 'on_fail: retry' and 'retries: N'."
)
_TYPES: dict[type, Type] = {bool: "boolean", int: "number", float: "number", str: "string"}


def load_workflow(path: Path, resources: Resources, plugins: Plugins | None = None) -> Workflow:
    """The workflow in a file. One `InputError` lists its mistakes, a line for each."""
    document = load(path, MAX_FILE_BYTES)
    header = read_header(document)
    reader = _Reader(document, plugins)
    inputs, steps, output = reader.read()
    checker = _Checker(document, resources, inputs, steps, dict.fromkeys(reader.ids))
    problems = [*reader.problems, *islice(checker.unknown_steps(), MAX_PROBLEMS)]

    stages: tuple[tuple[WorkflowStep, ...], ...] = ()
    try:
        if not problems:
            stages, checker.ancestors = stages_of(steps), ancestors_of(steps)
            problems += islice(checker.long_fallbacks(), 1)
    except CycleError as error:
        problems.append(checker.cycle(error.args[1]))

    for step in steps.values():
        if len(problems) < MAX_PROBLEMS:
            problems += islice(checker.step(step), MAX_PROBLEMS)
            problems += islice(checker.templates(step.templates, step), MAX_PROBLEMS)
    problems += islice(checker.templates(output.templates if output else [], None), MAX_PROBLEMS)
    if problems:
        raise InputError("\n".join(list(dict.fromkeys(problems))[:MAX_PROBLEMS]))
    # Comments and layout are not part of it, so tidying a file does not stop a resume.
    digest = hashlib.sha256(json.dumps(document.data).encode()).hexdigest()
    return Workflow(header.name, path, digest, inputs, steps, stages, output, header.max_parallel)


@dataclass(frozen=True)
class _InputEntry:
    type: Type | None = None
    required: bool | None = None
    default: Any = None
    description: str = ""


class _Reader:
    """Reads the parts of the file, noting each mistake and going on to the next."""

    def __init__(self, document: Document, plugins: Plugins | None) -> None:
        self.document = document
        self.kinds, self.functions = kinds_of(plugins), validators_of(plugins)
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
            with self._collecting_errors():
                declared[name] = self._input(name, given)
        steps: dict[str, WorkflowStep] = {}
        for position, row in rows.items():
            with self._collecting_errors():
                step = self._step(position, row)
                if steps.setdefault(step.id, step) is not step:
                    raise self._error(("steps", position, "id"), f"Duplicate step id '{step.id}'.")
        output = None
        with self._collecting_errors():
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
            functions=self.functions,
            arguments=self._arguments(kind, entry(row, kind.name), (*keys, kind.name)),
        )

    def _kind(self, row: dict[str, Any], keys: Keys) -> Kind:
        named, kinds = list(without(row, _STEP_KEYS)), self.kinds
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
            name, inner = key if kind.parameters is None else fold_key(key), (*keys, key)
            if kind.parameters is not None and name not in kind.parameters:
                raise self._error(inner, unknown("key", key, kind.parameters))
            if name in arguments:
                raise self._error(inner, f"Duplicate key '{key}'. Keep one of them.")
            if value is not None or kind.parameters is None:
                wanted = (kind.parameters or {}).get(name, Any)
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
        rows = dict(enumerate(given)) if isinstance(given, list) else {None: given}
        found = []
        for number, row in rows.items():
            at = keys if number is None else (*keys, number)
            with self._collecting_errors():
                if row is None:
                    continue
                each = self._bind(Validator, {"function": row} if isinstance(row, str) else row, at)
                if (name := each.function) is not None and fold_key(name) not in self.functions:
                    raise self._error((*at, "function"), unknown("validator", name, self.functions))
                found.append(each)
        return tuple(found)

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
    def _collecting_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems.append(str(error))


@dataclass
class _Checker:
    """Finds the mistakes that show only once every step has been read."""

    document: Document
    resources: Resources
    inputs: Collection[str]
    steps: Mapping[str, WorkflowStep]
    ids: Collection[str]  # of broken steps too
    ancestors: Mapping[str, int] | None = None  # None if the graph is broken

    def unknown_steps(self) -> Iterator[str]:
        for step in self.steps.values():
            for n, id in enumerate(step.depends_on):
                if id not in self.ids:
                    yield self._at(step, ("depends_on", n), unknown("step", id, self.ids))
            if step.fallback and step.fallback not in self.ids:
                yield self._at(step, ("fallback",), unknown("step", step.fallback, self.ids))

    def long_fallbacks(self) -> Iterator[str]:
        for first in self.steps.values():
            last = first
            for _ in range(MAX_FALLBACKS):
                last = self.steps.get(last.fallback, last)
            if last.fallback:
                problem = f"Over the limit of {MAX_FALLBACKS} fallbacks in a row. Use fewer."
                yield self._at(first, ("fallback",), problem)

    def cycle(self, ids: list[str]) -> str:
        first = self.steps[ids[0]]
        shown = ids if len(ids) <= 30 else [*ids[:15], "…", *ids[-15:]]
        problem = f"These steps form a cycle: {' → '.join(shown)}. Remove one of its links."
        return self._at(first, ("depends_on" if first.depends_on else "fallback",), problem)

    def step(self, step: WorkflowStep) -> Iterator[str]:
        """The problems of a step's outputs, and of the arguments that are known before the run."""
        kind, outputs = step.kind.name, step.outputs
        if "status" in (outputs or ()):
            problem = "Every step has a 'status' already. Choose another name."
            yield self._at(step, (kind, "status"), problem)
        for validator in step.validators:
            if validator.output and outputs is not None and validator.output not in outputs:
                yield self._at(step, ("validator",), unknown("output", validator.output, outputs))

        given: dict[str, Any] = {}
        for each in step.arguments:
            try:
                if each.type is Pieces and not isinstance(each.tree, Template):
                    keys = ("steps", step.position, kind, each.name)
                    given[each.name] = bind(str, self.document, *keys)
                else:
                    given[each.name] = each.tree if each.templates else each.value({})
            except FrontdeskError as error:
                yield str(error)
        if step.kind.check and len(given) == len(step.arguments):
            for name, problem in step.kind.check(given, self.resources):
                yield self._at(step, (kind, name), problem)

    def templates(self, templates: list[Template], owner: WorkflowStep | None) -> Iterator[str]:
        """The problems of templates that read something that will not be there."""
        for template in templates:
            for reference in template.reads:
                may_read_secrets = owner and owner.kind.secrets and template is not owner.when
                if reference[0] == "env" and not may_read_secrets:
                    yield f"{template.where}: Only the request of an http step can read 'env'."
                elif problem := self._reference_problem(reference, owner):
                    yield f"{template.where}: {problem}"

    def _reference_problem(self, reference: Reference, owner: WorkflowStep | None) -> str | None:
        match reference:
            case ("inputs", name, *_) if name not in self.inputs:
                return f"{unknown('input', name, self.inputs)} Declare it under 'inputs'."
            case ("steps",):
                return "Name the step that is read, as in steps.ID.text."
            case ("steps", id, *_) if id not in self.ids:
                return unknown("step", id, self.ids)
            case ("steps", id, *fields) if id in self.steps:
                step = self.steps[id]
                if owner and self.ancestors and not self.ancestors[owner.id] & 1 << step.position:
                    return f"'{owner.id}' reads '{id}', so it must have it in 'depends_on'."
                return self._output_problem(step, fields[0]) if fields else None
        return None

    def _output_problem(self, step: WorkflowStep, name: str) -> str | None:
        if name in ALWAYS_KNOWN:
            return None
        if step.outputs is not None and name not in step.outputs:
            return f"'{step.id}' does not give that. {unknown('output', name, step.outputs)}"
        fallback = self.steps.get(step.fallback)
        if fallback and fallback.outputs is not None and name not in fallback.outputs:
            return f"'{fallback.id}' may stand in for '{step.id}', so it must give '{name}' too."
        return None

    def _at(self, step: WorkflowStep, keys: Keys, problem: str) -> str:
        return f"{self.document.where('steps', step.position, *keys)}: {problem}"
