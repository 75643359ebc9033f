"""Runs a workflow stage by stage.

Steps run in threads, and each saves its own result. Events and approvals come back through a
queue to the caller's thread, so only that thread uses the terminal and handles Ctrl-C.
"""

import json
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from agents.models.base import Notice, StandingNotice, Usage
from common.database import StoreError
from common.errors import FrontdeskError, InputError
from common.plugins import describe_failure
from tools.calling import in_thread
from workflows import inputs
from workflows.context import AbandonedError, Link, RejectedError, Resources, Secrets, StepContext
from workflows.definition import Workflow, WorkflowStep, backed_up
from workflows.registry import file_of
from workflows.store import (
    Run,
    RunEvent,
    RunStarted,
    RunStore,
    Start,
    StepEnded,
    StepResult,
    StepStarted,
)
from workflows.templates.pieces import as_text
from workflows.templates.sandbox import NoOutputs, SkippedError
from workflows.templates.template import Template

_NOT_REACHED = StepResult("skipped", reason="the run stopped before it")
_UNUSED_FALLBACK = StepResult("skipped", reason="no step fell back on it")

MAX_OUTPUT_CHARS = 50_000_000
MAX_WAIT_SECONDS = 60.0
POLL_SECONDS = 0.1

_FALSE_WORDS = ("", "false", "no", "off", "0")


class Runner:
    """One run, begun by one call of `start` or `resume`. Without a store, nothing is saved."""

    def __init__(
        self,
        workflow: Workflow,
        resources: Resources,
        store: RunStore | None = None,
        watch: Callable[[RunEvent], None] = lambda event: None,
    ) -> None:
        self.workflow = workflow
        self._store = store
        self._watch = watch
        self._id = secrets.token_hex(4)
        self._inputs: Mapping[str, Any] = {}
        self._results: dict[str, StepResult] = {}
        self._error = ""
        self._is_saved = False
        self._fallback_locks = {id: threading.Lock() for id in backed_up(workflow.steps)}
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._running = 0
        self._shown_notices: set[str] = set()
        self._link = Link(
            resources, Secrets(workflow.secrets), self._report, self._approve, threading.Event()
        )

    def start(self, given: Mapping[str, Any]) -> Run:
        self._inputs = inputs.resolve(self.workflow.inputs, given)
        with ExitStack() as held:
            self._save(lambda store: held.enter_context(store.hold(self._id)))
            return self._run()

    def resume(self, id: str, given: Mapping[str, Any]) -> Run:
        """Go on with a saved run. Inputs need not be given again, and cannot be changed."""
        assert self._store
        self._id = self._store.get(id).id
        with self._store.hold(self._id):
            saved = self._store.get(id)  # again: another process may have just let go of it
            if saved.start.digest != self.workflow.digest:
                raise InputError(
                    f"{self.workflow.path} has changed since run {saved.id} began, or is not its "
                    "file. Undo the change, or start a new run without --resume."
                )
            self._inputs = saved.start.inputs
            if self._inputs != {**self._inputs, **inputs.convert(self.workflow.inputs, given)}:
                raise InputError("A resumed run keeps its inputs. Leave out --input or --resume.")
            self._results = {id: r for id, r in saved.steps.items() if not r.stops_the_run}
            self._is_saved = True
            return self._run()

    def _run(self) -> Run:
        workflow = self.workflow
        start = Start(workflow.name, str(workflow.path.absolute()), workflow.digest, self._inputs)
        self._is_saved |= self._save(lambda store: store.begin(self._id, start))
        self._watch(RunStarted(self._id, len(self._results), self._is_saved))
        try:
            for stage in workflow.stages:
                self._run_stage(stage)
        finally:
            self._link.stopped.set()
        output = None if self._error else self._output()
        steps = {id: self._results.get(id, _NOT_REACHED) for id in workflow.steps}
        run = Run(self._id, output, steps, self._error, self._is_saved)
        self._save(lambda store: store.end(run.id, run.status))
        while not self._jobs.empty():
            self._jobs.get()()
        return run

    def _run_stage(self, stage: Iterable[WorkflowStep]) -> None:
        """After a failure nothing new starts, but what is running may finish and be saved."""
        waiting = deque(step for step in stage if step.id not in self._results)
        while self._running or (waiting and not self._error):
            if waiting and not self._error and self._running < self.workflow.max_parallel:
                self._running += 1
                self._start_step(waiting.popleft())
            else:
                with suppress(Empty):  # waking now and then lets Ctrl-C through on every system
                    self._jobs.get(timeout=POLL_SECONDS)()

    def _start_step(self, step: WorkflowStep) -> None:
        if step.id in self._fallback_locks:  # a fallback runs only when another step fails
            outcome = in_thread(partial(self._record, step, _UNUSED_FALLBACK))
        else:
            outcome = in_thread(partial(self._run_with_fallback, step))
        outcome.add_done_callback(lambda _: self._jobs.put(partial(self._collect, step, outcome)))

    def _collect(self, step: WorkflowStep, outcome: Future[StepResult]) -> None:
        self._running -= 1
        if (result := outcome.result()).stops_the_run and not self._error:
            self._error = f"Step '{step.id}' failed. {result.error}"

    def _run_with_fallback(self, step: WorkflowStep) -> StepResult:
        """Run a step, and do what its `on_fail` says."""
        result = run_step(step, self._scope(step.templates), self._link)
        if result.status == "failed" and step.on_fail == "skip":
            result = replace(result, status="skipped")
        elif result.status == "failed" and step.fallback:
            self._results[step.id] = result  # the fallback may read its error
            fallback = self.workflow.steps[step.fallback]
            with self._fallback_locks[fallback.id]:  # steps that share it share its one result
                other = self._results.get(fallback.id) or self._run_with_fallback(fallback)
            if other.status == "ok" or other.stand_in:
                result = replace(result, outputs=other.outputs, stand_in=fallback.id)
            else:
                why = f"Its fallback '{fallback.id}' gave nothing: {other.error or other.reason}"
                result = replace(result, error=f"{result.error} {why}")
        return self._record(step, result)

    def _record(self, step: WorkflowStep, result: StepResult) -> StepResult:
        self._results[step.id] = result
        self._save(lambda store: store.save_step(self._id, step.id, result))
        self._report(StepEnded(step.id, result))
        return result

    def _scope(self, templates: Iterable[Template]) -> dict[str, Any]:
        """The data for templates. It holds only the steps that they read, to stay small."""
        steps: dict[str, Any] = {}
        for id in {read[1] for t in templates for read in t.reads if read[0] == "steps"}:
            result = self._results.get(id, _NOT_REACHED)
            known = {"status": result.status, "error": result.error, **result.outputs}
            has_outputs = result.status == "ok" or result.stand_in
            steps[id] = known if has_outputs else NoOutputs(id, **known)
        return {"inputs": self._inputs, "steps": steps, "env": self._link.secrets.values}

    def _output(self) -> str | None:
        if not (output := self.workflow.output):
            return None
        try:
            return as_text(output.value(self._scope(output.templates)))
        except SkippedError as error:
            self._report(Notice(f"There is no output: {error}. A '| default(…)' would fill in."))
        except FrontdeskError as error:
            self._error = str(error)
        return None

    def _save(self, write: Callable[[RunStore], object]) -> bool:
        """Whether `write` saved. After a failure the run goes on unsaved, to keep its output."""
        try:
            if store := self._store:
                write(store)
        except StoreError as error:
            self._store = None
            self._report(Notice(f"This run is not being saved any more. {error}"))
        return self._store is not None

    def _report(self, event: RunEvent) -> None:
        self._jobs.put(partial(self._show, event))

    def _show(self, event: RunEvent) -> None:
        if isinstance(event, StandingNotice):
            if event.text in self._shown_notices:
                return
            self._shown_notices.add(event.text)
        self._watch(event)

    def _approve(self, name: str, arguments: Mapping[str, Any]) -> bool:
        answer: Future[bool] = Future()
        approve = self._link.resources.approve
        self._jobs.put(lambda: answer.set_result(bool(approve and approve(name, arguments))))
        while not wait([answer], POLL_SECONDS).done:
            if self._link.stopped.is_set():
                raise AbandonedError
        return answer.result()


def run_step(step: WorkflowStep, scope: Mapping[str, Any], link: Link) -> StepResult:
    """One step's result: skipped if its condition is false, or else tried until it is valid."""
    try:
        if step.when and not _is_true(step.when.value(scope)):
            return StepResult("skipped", reason="its condition is false")
        arguments = _arguments(step, scope)
    except SkippedError as error:
        return StepResult("skipped", reason=str(error))
    except FrontdeskError as error:  # the same data would fail again, so there is no retry
        return StepResult("failed", error=link.secrets.mask(str(error)))
    link.report(StepStarted(step.id))
    started = time.perf_counter()
    result = _run_with_retries(step, arguments, link)
    return replace(result, seconds=time.perf_counter() - started)


def _is_true(value: Any) -> bool:
    return value.strip().casefold() not in _FALSE_WORDS if isinstance(value, str) else bool(value)


def _arguments(step: WorkflowStep, scope: Mapping[str, Any]) -> dict[str, Any]:
    """The rendered arguments. One that is null is left out, if the kind has a default for it."""
    values = {}
    for argument in step.arguments:
        if (value := argument.value(scope)) is not None or step.kind.parameters is None:
            values[argument.name] = value
        elif argument.name in step.kind.required:
            where = f"{argument.source}:{argument.line}"
            raise FrontdeskError(f"{where}: '{argument.name}' has no value. Give it a default.")
    return values


def _run_with_retries(step: WorkflowStep, arguments: Mapping[str, Any], link: Link) -> StepResult:
    usage, rejected, timeout = Usage(), None, step.timeout or step.kind.timeout
    for number in range(1, step.tries + 1):
        context = StepContext(link, timeout, rejected)
        try:
            outputs = _try_once(step, arguments, context)
            return StepResult("ok", outputs, usage=usage + context.usage)
        except AbandonedError:
            problem = f"Timed out after {timeout:g} s. To wait longer, raise the step's 'timeout'."
        except FrontdeskError as error:
            problem = link.secrets.mask(str(error))
            rejected = error if isinstance(error, RejectedError) else rejected
        usage += context.usage
        if number == step.tries or link.stopped.is_set():
            break
        if context.no_retry:
            problem += f" (Not retried: {context.no_retry}.)"
            break
        pause = min(step.backoff * 2 ** (number - 1), MAX_WAIT_SECONDS)
        notice = f"{step.id}: {problem} Try {number + 1} of {step.tries} in {pause:g} s."
        link.report(Notice(notice))
        if link.stopped.wait(pause):
            break
    if link.stopped.is_set():
        raise AbandonedError
    return StepResult("failed", error=problem, usage=usage)


def _try_once(
    step: WorkflowStep, arguments: Mapping[str, Any], context: StepContext
) -> dict[str, Any]:
    """The valid outputs of one try. Python cannot stop a thread, so a late one is abandoned."""

    def work() -> dict[str, Any]:
        try:
            returned = step.kind.function(context, **arguments)
            outputs: dict[str, Any] = context.mask(_as_json(step, returned))
            for validator in step.validators:
                validator.check(outputs, step.functions)
        except (FrontdeskError, AbandonedError):
            raise
        except BaseException as error:  # a user's kind may raise anything
            raise FrontdeskError(describe_failure(error, file_of(step.kind.function))) from error
        return outputs

    outcome = in_thread(work)
    while not outcome.done():
        if (left := context.seconds_left) <= 0:
            raise AbandonedError
        wait([outcome], min(left, POLL_SECONDS))
    return outcome.result()


def _as_json(step: WorkflowStep, outputs: object) -> dict[str, Any]:
    """The outputs as JSON data, so that a resumed run sees just what this one does."""
    if not isinstance(outputs, dict) or "status" in outputs:
        raise FrontdeskError(f"'{step.kind.name}' must return a dict, without the key 'status'.")
    if missing := [name for name in step.outputs or () if name not in outputs]:
        raise FrontdeskError(f"'{step.kind.name}' did not return its output '{missing[0]}'.")
    text = json.dumps(outputs, default=_jsonable)
    if len(text) > MAX_OUTPUT_CHARS:
        raise FrontdeskError(f"Its outputs are over the limit of {MAX_OUTPUT_CHARS:,} characters.")
    data: dict[str, Any] = json.loads(text, parse_constant=lambda _: None)
    return data


def _jsonable(value: object) -> Any:
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value, fallback=str, bytes_mode="base64")
