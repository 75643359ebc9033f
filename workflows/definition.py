"""A checked workflow: its steps, their arguments, and the order in which they run."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from common.config import Document
from common.errors import FrontdeskError
from common.schema import between, bind
from workflows.inputs import Input
from workflows.registry import Kind, ValidatorFunction
from workflows.templates.pieces import Json, Piece, Pieces, as_operands, as_text, joined, parse_json
from workflows.templates.template import Template
from workflows.validation import Validator

DEFAULT_RETRIES = 2

FORMULA = "expression"  # the argument in which calc and algebra take a formula


@dataclass(frozen=True)
class Options:
    """The keys that a step of any kind may have, apart from `when` and `validator`."""

    id: str
    description: str = ""
    depends_on: tuple[str, ...] = ()
    parallel_group: str = ""
    timeout: Annotated[float, between(0.01, 86_400)] | None = None
    on_fail: Literal["abort", "skip", "fallback", "retry"] | None = None
    fallback: str = ""
    retries: Annotated[int, between(0, 10)] | None = None
    backoff: Annotated[float, between(0, 60)] = 0.5


@dataclass(frozen=True)
class Argument:
    """One argument of a step, from what the file says to the typed value that its kind takes."""

    name: str
    type: Any
    tree: Any  # the file's data, with a `Template` in place of each text that is one
    source: str
    line: int

    @property
    def templates(self) -> list[Template]:
        return list(_templates(self.tree))

    def value(self, scope: Mapping[str, Any]) -> Any:
        """The value in its type. Each template is rendered once, and its output never again."""
        tree = self.tree
        if self.type is Pieces:
            return _pieces(tree, scope)
        if self.type is Json and _is_json_text(tree):
            pieces = _pieces(tree, scope)
            try:
                return parse_json(as_operands(pieces, is_formula=f'"{FORMULA}"' in joined(pieces)))
            except FrontdeskError as error:
                raise FrontdeskError(f"{self.source}:{self.line}: {error}") from error
        wanted = Any if self.type is Json else self.type
        value = _rendered(tree, scope, _takes_anything(wanted), self.name)
        if value is None:
            return None
        if wanted is str and isinstance(tree, Template):
            value = as_text(value)
        document = Document({self.name: value}, self.source, {(): self.line})
        return bind(wanted, document, self.name)


@dataclass(frozen=True, kw_only=True)
class WorkflowStep(Options):
    position: int  # in the file's list
    kind: Kind
    arguments: tuple[Argument, ...]
    when: Template | None
    validators: tuple[Validator, ...]
    functions: Mapping[str, ValidatorFunction]  # those that its validators can name

    @property
    def tries(self) -> int:
        default = DEFAULT_RETRIES if self.on_fail == "retry" else 0
        return 1 + (default if self.retries is None else self.retries)

    @property
    def outputs(self) -> tuple[str, ...] | None:
        """The names of its outputs, if they are known before it runs."""
        if self.kind.name == "set":
            return tuple(argument.name for argument in self.arguments)
        return self.kind.outputs

    @property
    def templates(self) -> list[Template]:
        inner = [template for argument in self.arguments for template in argument.templates]
        return [self.when, *inner] if self.when else inner


@dataclass(frozen=True)
class Workflow:
    name: str
    path: Path
    digest: str
    inputs: Mapping[str, Input]
    steps: Mapping[str, WorkflowStep]
    stages: tuple[tuple[WorkflowStep, ...], ...]  # in order; within a stage, steps run at once
    output: Argument | None
    max_parallel: int

    @property
    def secrets(self) -> dict[str, str]:
        """The environment variables that it reads, and where."""
        templates = (template for step in self.steps.values() for template in step.templates)
        return {read[1]: t.where for t in templates for read in t.reads if read[0] == "env"}


def stages_of(steps: Mapping[str, WorkflowStep]) -> tuple[tuple[WorkflowStep, ...], ...]:
    """The steps in running order: the file's, as far as dependencies allow. Raises `CycleError`.

    The steps of a parallel group share a stage, unless one must wait for another. Nothing here
    recurses, so a chain can be of any length.
    """
    sorter = TopologicalSorter(_dependencies(steps))
    sorter.prepare()
    unplanned = Counter(step.parallel_group for step in steps.values())
    gathering: dict[str, list[WorkflowStep]] = {}
    ready: list[tuple[int, list[WorkflowStep]]] = []
    planned = []

    def release(members: list[WorkflowStep]) -> None:
        members.sort(key=lambda step: step.position)
        unplanned[members[0].parallel_group] -= len(members)
        heapq.heappush(ready, (members[0].position, members))

    while sorter.is_active():
        for step in (steps[id] for id in sorter.get_ready()):
            group = step.parallel_group
            gathering.setdefault(group, []).append(step)
            if not group or len(gathering[group]) == unplanned[group]:
                release(gathering.pop(group))
        if not ready:
            release(gathering.pop(next(iter(gathering))))
        _, stage = heapq.heappop(ready)
        planned.append(tuple(stage))
        sorter.done(*(step.id for step in stage))
    return tuple(planned)


def backed_up(steps: Mapping[str, WorkflowStep]) -> dict[str, list[str]]:
    """For each step that is a fallback, the steps that name it."""
    found = defaultdict(list)
    for step in steps.values():
        if step.fallback:
            found[step.fallback].append(step.id)
    return dict(found)


def ancestors_of(steps: Mapping[str, WorkflowStep]) -> dict[str, int]:
    """What each step depends on, directly or not: one bit for each step's position."""
    found: dict[str, int] = {}
    for id in TopologicalSorter({s.id: s.depends_on for s in steps.values()}).static_order():
        found[id] = 0
        for earlier in steps[id].depends_on:
            found[id] |= found[earlier] | 1 << steps[earlier].position
    return found


def _dependencies(steps: Mapping[str, WorkflowStep]) -> dict[str, list[str]]:
    """For each step, the steps that must have ended before it starts.

    A fallback runs right after the step that failed, so that step also waits for the fallback's
    dependencies. The fallback's own stage comes later, and marks it as skipped if it never ran.
    """
    backs_up = backed_up(steps)
    needs = {id: [*step.depends_on, *backs_up.get(id, ())] for id, step in steps.items()}
    chains = {id: [step.fallback] if step.fallback else [] for id, step in steps.items()}
    inherited: dict[str, list[str]] = {}
    for id in TopologicalSorter(chains).static_order():
        inherited[id] = []
        if fallback := steps[id].fallback:
            wanted = dict.fromkeys([*steps[fallback].depends_on, *inherited[fallback]])
            inherited[id] = [n for n in wanted if steps[n].fallback != fallback]
        needs[id] += inherited[id]
    return needs


def _templates(tree: Any) -> Iterator[Template]:
    if isinstance(tree, Template):
        yield tree
    elif isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from _templates(branch)


def _rendered(tree: Any, scope: Mapping[str, Any], keeps_types: bool, key: str) -> Any:
    if isinstance(tree, dict):
        return {name: _rendered(item, scope, keeps_types, name) for name, item in tree.items()}
    if isinstance(tree, list):
        return [_rendered(item, scope, keeps_types, key) for item in tree]
    if not isinstance(tree, Template):
        return tree
    if not tree.is_expression:
        return joined(as_operands(tree.render(scope), is_formula=key == FORMULA))
    value = tree.value(scope)
    return as_text(value) if isinstance(value, bool) and not keeps_types else value


def _pieces(tree: Any, scope: Mapping[str, Any]) -> Pieces:
    return tree.render(scope) if isinstance(tree, Template) else Pieces((Piece(str(tree), "file"),))


def _is_json_text(tree: Any) -> bool:
    text = tree.source if isinstance(tree, Template) else tree
    start = text.lstrip()[:2] if isinstance(text, str) else ""
    return start.startswith(("{", "[")) and start not in ("{{", "{%")


def _takes_anything(hint: Any) -> bool:
    return hint is Any or any(map(_takes_anything, get_args(hint)))
