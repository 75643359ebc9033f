"""A checked workflow, and the order of its steps."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Annotated, Literal

from common.schema import between
from workflows.arguments import Argument
from workflows.inputs import Input
from workflows.registry import Kind, ValidatorFunction
from workflows.templates.template import Template
from workflows.validation import Validator

DEFAULT_RETRIES = 2


@dataclass(frozen=True)
class Options:
    """The keys that a step of any kind may have, but for its templates and validators."""

    id: str
    description: str = ""
    depends_on: tuple[str, ...] = ()
    parallel_group: str = ""
    timeout: Annotated[float, between(0.01, 86_400)] | None = None
    on_fail: Literal["abort", "skip", "fallback", "retry"] | None = None
    fallback: str = ""
    retries: Annotated[int, between(0, 10)] | None = None
    backoff: Annotated[float, between(0, 60)] = 0.5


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
    def gives(self) -> tuple[str, ...] | None:
        """The names of its outputs, if they are known before it runs."""
        return tuple(a.name for a in self.arguments) if self.kind.name == "set" else self.kind.gives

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
    stages: tuple[tuple[WorkflowStep, ...], ...]  # in order; the steps of one run at the same time
    output: Argument | None
    max_parallel: int

    @property
    def secrets(self) -> dict[str, str]:
        """The environment variables that it reads, and where."""
        templates = (template for step in self.steps.values() for template in step.templates)
        return {read[1]: t.where for t in templates for read in t.reads if read[0] == "env"}


def stages_of(steps: Mapping[str, WorkflowStep]) -> tuple[tuple[WorkflowStep, ...], ...]:
    """The steps in running order: the file's, as far as their needs allow. Raises `CycleError`.

    The steps of a parallel group share a stage, unless one must wait for another.
    """
    sorter = TopologicalSorter(_needs(steps))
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


def _needs(steps: Mapping[str, WorkflowStep]) -> dict[str, list[str]]:
    """What must have ended before each step's turn.

    A fallback runs in the turn of the step that failed, which therefore needs all that the
    fallback needs. Its own turn comes later, and only marks it as skipped if it never ran.
    """
    backs_up = backed_up(steps)
    needs = {id: [*step.depends_on, *backs_up.get(id, ())] for id, step in steps.items()}
    chains = {id: [step.fallback] if step.fallback else [] for id, step in steps.items()}
    borrowed: dict[str, list[str]] = {}
    for id in TopologicalSorter(chains).static_order():
        borrowed[id] = []
        if spare := steps[id].fallback:
            wanted = dict.fromkeys([*steps[spare].depends_on, *borrowed[spare]])
            borrowed[id] = [n for n in wanted if steps[n].fallback != spare]
        needs[id] += borrowed[id]
    return needs
