"""Gives workflows the desk's models, specialists and tools."""

from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents import SpecialistAgent
from common.callbacks import Warn
from common.errors import FrontdeskError, InputError
from common.lazy import lazy
from common.names import find_name, named
from common.plugins import Plugins
from router.routes import Route
from tools import Tool
from tools.calling import Approve, ToolCall
from workflows.catalog import Extensions, Listing, list_workflows, load_extensions
from workflows.context import Resources
from workflows.responder import Ask, WorkflowResponder
from workflows.store import Run, RunEvent, RunStore

if TYPE_CHECKING:
    from frontdesk.factory import Factory
    from workflows.definition import Workflow

Watch = Callable[["Workflow"], AbstractContextManager[Callable[[RunEvent], None]]]


@dataclass(frozen=True)
class WorkflowUI:
    """How a chat asks its user for a workflow's inputs, and shows a run's progress."""

    ask: Ask | None = None
    watch: Watch = lambda _: nullcontext(lambda _: None)


class Workflows:
    """A desk's workflows. Jinja and the user's Python files are loaded only for a run."""

    def __init__(
        self,
        home: Path,
        taken: Collection[str],
        factory: Callable[[], "Factory"],
        plugins: Plugins,
        *,
        save_runs: bool,
        warn: Warn,
    ) -> None:
        """`taken` are the specialists' names. `save_runs` applies to the runs that chats start."""
        self.folder = home / "workflows"
        self._plugins = plugins
        self._shared: Workflows | None = None  # of which this is a copy
        self.store = RunStore(home)
        self._taken, self._factory, self._save_runs, self._warn = taken, factory, save_runs, warn

    @property
    def resources(self) -> Resources:
        return Resources(
            lambda name: self._factory().model(name),
            self._specialist,
            self._tool,
            lambda folder: self._factory().knowledge(folder),
        )

    def using(self, factory: "Factory") -> "Workflows":
        """The same workflows, which can reach only what this factory makes."""
        other = copy(self)
        other._factory, other._shared, other.listing = lambda: factory, self, self.listing
        return other

    @lazy
    def listing(self) -> Listing:
        return list_workflows(self.folder, self._taken)

    @lazy
    def extensions(self) -> Extensions:
        if self._shared:
            return self._shared.extensions
        return load_extensions(self.folder, self._plugins)

    @property
    def classes(self) -> dict[str, type]:
        return dict.fromkeys(self.listing.workflows, WorkflowResponder)

    def routes(self) -> list[Route]:
        return [route for w in self.listing.workflows.values() if (route := w.header.route)]

    def responder(self, name: str, approve: Approve, ui: WorkflowUI | None) -> WorkflowResponder:
        ui = ui or WorkflowUI()
        load = partial(self.load, self.listing.workflows[name].path)
        return WorkflowResponder(name, load, partial(self._run, approve, ui), ui.ask)

    def load(self, path: Path, warn: Warn | None = None) -> "Workflow":
        from workflows.loader import load_workflow

        for problem in self.extensions.problems:
            (warn or self._warn)(f"Skipped {problem}")
        return load_workflow(path, self.resources, self._plugins)

    def _run(
        self, approve: Approve, ui: WorkflowUI, workflow: "Workflow", given: Mapping[str, Any]
    ) -> tuple[Run, list[ToolCall]]:
        from workflows.runner import Runner

        store = self.store if self._save_runs else None
        calls: list[ToolCall] = []
        with ui.watch(workflow) as show:

            def report(event: RunEvent) -> None:
                if isinstance(event, ToolCall):
                    calls.append(event)
                show(event)

            resources = replace(self.resources, approve=approve)
            return Runner(workflow, resources, store, report).start(given), calls

    def _specialist(self, name: str) -> SpecialistAgent:
        factory = self._factory()
        if find_name(name, factory.hidden):
            raise InputError("This needs a specialist that is not open to you.")
        return factory.create(named("specialist", name, {each: each for each in factory.classes}))

    def _tool(self, name: str) -> Tool:
        tools = self._factory().local_tools() | {tool.name: tool for tool in self.extensions.tools}
        return tools.get(name) or named("tool", name, tools | self._remote_tools(name))

    def _remote_tools(self, wanted: str) -> dict[str, Tool]:
        """`server__tool` starts that server alone. A bare name will do if only one has it."""
        mcp = self._factory().mcp
        if server := next((name for name in mcp.names if wanted.startswith(f"{name}__")), None):
            return {tool.name: tool for tool in mcp.tools(server)}
        tools: list[Tool] = []
        for server in mcp.names:
            with suppress(FrontdeskError):
                tools += mcp.tools(server)
        alike = [tool for tool in tools if tool.name.endswith(f"__{wanted}")]
        return {wanted: alike[0]} if len(alike) == 1 else {tool.name: tool for tool in tools}
