"""Showing a run while it goes on, and a workflow's graph before it does."""

import shlex

from agents.models.base import Notice
from frontdesk.cli import terminal
from workflows.definition import Workflow, WorkflowStep, backed_up
from workflows.store import RunEvent, RunStarted, StepEnded, StepResult, StepStarted

_MARKS = {"ok": ("✓", "green"), "failed": ("✗", "red"), "skipped": ("–", "dim")}


class RunProgress:
    """A line on stderr for each step that ends, above a spinner that names those running."""

    def __init__(self, workflow: Workflow) -> None:
        self._failed = False
        self._workflow = workflow
        self._saved_as = ""
        self._ended = 0
        self._running: dict[str, None] = {}

    def __enter__(self) -> "RunProgress":
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        terminal.hide()
        if self._saved_as and (self._failed or isinstance(error, KeyboardInterrupt | SystemExit)):
            file = shlex.quote(str(self._workflow.path))
            terminal.warn(f"To go on: frontdesk run {file} --resume {self._saved_as}")

    def __call__(self, event: RunEvent) -> None:
        match event:
            case RunStarted(id, finished, saved):
                self._saved_as, self._ended = id if saved else "", finished
                done = f" (steps finished before: {finished})" if finished else ""
                terminal.note(f"Run {id} of {self._workflow.name}{done}")
            case StepStarted(id):
                self._running[id] = None
            case StepEnded(id, result):
                self._running.pop(id, None)
                self._ended += 1
                self._failed |= result.stops_the_run
                mark, style = _MARKS[result.status]
                terminal.note(f"{mark} {id}  {summary(result)}", style=style)
            case Notice(text):
                terminal.warn(text)
        if self._running:
            names = terminal.one_line(", ".join(self._running), 60)
            terminal.spinner(f"{names} ({self._ended} of {len(self._workflow.steps)} done)")


def summary(result: StepResult) -> str:
    if result.reason:
        return f"{result.status}: {result.reason}"
    tokens = result.usage.input_tokens + result.usage.output_tokens
    details = [
        result.status,
        f"{result.seconds:.1f} s",
        f"{tokens:,} tokens" if tokens else "",
        f"'{result.stand_in}' stands in" if result.stand_in else "",
        "" if result.stops_the_run else terminal.one_line(result.error),
    ]
    return " · ".join(filter(None, details))


def draw_graph(workflow: Workflow) -> None:
    """Stages from top to bottom. A bracket joins the steps that run at the same time."""
    terminal.result(workflow.name)
    backs_up = backed_up(workflow.steps)
    for stage in workflow.stages:
        terminal.result("│")
        marks = ["●"] if len(stage) == 1 else ["├┬", *["│├"] * (len(stage) - 2), "│└"]
        for mark, step in zip(marks, stage, strict=True):
            terminal.result(f"{mark} {_describe(step, backs_up.get(step.id, []))}")


def _describe(step: WorkflowStep, backs_up: list[str]) -> str:
    needs = f" ← {', '.join(step.depends_on)}" if step.depends_on else ""
    notes = [
        f"{step.id} [{step.kind.name}]{needs}",
        f"group {step.parallel_group}" if step.parallel_group else "",
        f"when {terminal.one_line(step.when.source.strip('{ }'), 60)}" if step.when else "",
        f"only if {' or '.join(backs_up)} fails" if backs_up else "",
        f"up to {step.tries} tries" if step.tries > 1 else "",
        f"falls back on {step.fallback}" if step.fallback else "",
        "skipped if it fails" if step.on_fail == "skip" else "",
    ]
    return " · ".join(filter(None, notes))
