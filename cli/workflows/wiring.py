"""Gives workflows the application's models, specialists and tools."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents import SpecialistAgent
from agents.models.base import Model
from cli import terminal
from common.errors import FrontdeskError, InputError
from router.routes import Route
from tools import Tool
from tools.calling import ToolCall
from tools.knowledge import Knowledge
from tools.math import algebra, calc
from workflows.catalog import Extensions, Listing, list_workflows, load_extensions
from workflows.context import Resources, named
from workflows.inputs import Input
from workflows.responder import WorkflowResponder
from workflows.results import Run
from workflows.store import RunStore

if TYPE_CHECKING:
    from cli.app import App
    from workflows.definition import Workflow


class Workflows:
    """Listing is cheap. Jinja and the user's Python files are loaded only for a run."""

    def __init__(self, app: "App") -> None:
        self.app = app
        self.folder = app.home / "workflows"
        self.store = RunStore(app.home)
        self.resources = Resources(
            self._model,
            self._specialist,
            self._tool,
            partial(Knowledge, cache=app.cache, progress=terminal.progress),
            app.approver,
        )

    @cached_property
    def listing(self) -> Listing:
        return list_workflows(self.folder, [*self.app.catalog.modules, *self.app.catalog.routes])

    @cached_property
    def extensions(self) -> Extensions:
        return load_extensions(self.folder)

    def routes(self) -> list[Route]:
        return [route for w in self.listing.workflows.values() if (route := w.header.route)]

    def responders(self) -> dict[str, WorkflowResponder]:
        ask = _ask_for if terminal.is_interactive() else None
        return {
            name: WorkflowResponder(name, partial(self.load, listed.path), self._answer, ask)
            for name, listed in self.listing.workflows.items()
        }

    def load(self, path: Path, warn: Callable[[str], None] = terminal.warn) -> "Workflow":
        from workflows.checking import load_workflow

        _ = self.app.settings  # a mistake in them is not to be reported as one in the workflow
        for problem in self.extensions.problems:
            warn(f"Skipped {problem}")
        return load_workflow(path, self.resources)

    def _answer(self, workflow: "Workflow", given: Mapping[str, Any]) -> tuple[Run, list[ToolCall]]:
        from cli.workflows.progress import Progress
        from workflows.runner import Runner

        store = self.store if self.app.settings.history.log else None
        with Progress(workflow) as progress:
            run = Runner(workflow, self.resources, store, progress).start(given)
        if run.error:
            progress.say_how_to_resume()
        return run, progress.tool_calls

    def _model(self, name: str | None) -> Model:
        return self.app.models.get(None if self.app.chosen_model else name)

    def _specialist(self, name: str) -> SpecialistAgent:
        names = {known: known for known in self.app.classes}
        return self.app.new_specialist(named("specialist", name, names))

    def _tool(self, name: str) -> Tool:
        tools = self._local_tools
        return tools.get(name) or named("tool", name, tools | self._remote_tools(name))

    @cached_property
    def _local_tools(self) -> dict[str, Tool]:
        from tools.files import file_tools

        tools: list[Tool] = [calc, algebra]
        for own in self.app.settings.specialists.values():
            with suppress(InputError):  # its specialist says what is wrong with the folder
                tools += file_tools(own.files) if own.files else []
        for agent in self.app.classes.values():
            tools += agent.TOOLS
        return {tool.name: tool for tool in (*tools, *self.extensions.tools)}

    def _remote_tools(self, wanted: str) -> dict[str, Tool]:
        """`server__tool` starts that server alone. A bare name will do if only one has it."""
        mcp = self.app.mcp
        if server := next((name for name in mcp.names if wanted.startswith(f"{name}__")), None):
            return {tool.name: tool for tool in mcp.tools(server)}
        tools: list[Tool] = []
        for server in mcp.names:
            with suppress(FrontdeskError):
                tools += mcp.tools(server)
        alike = [tool for tool in tools if tool.name.endswith(f"__{wanted}")]
        return {wanted: alike[0]} if len(alike) == 1 else {tool.name: tool for tool in tools}


def _ask_for(input: Input, problem: str) -> str:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.output import create_output

    terminal.hide()
    if problem:
        terminal.warn(problem)
    label = f"{input.name} ({input.description})" if input.description else input.name
    session: PromptSession[str] = PromptSession(output=create_output(sys.stderr))
    try:
        return terminal.valid_unicode(session.prompt(terminal.clean(f"{label}: ")))
    except EOFError:
        raise KeyboardInterrupt from None
