"""Running a workflow from a Python program."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from agents.models.base import Model
from agents.models.registry import Models
from agents.models.service import from_client
from common.names import named
from specialists import CodeAgent, GeneralAgent, HRAgent, MathAgent
from tools import BUILT_IN, Tool
from tools.calling import Approve
from tools.knowledge import Knowledge
from workflows.context import Resources
from workflows.store import Run

if TYPE_CHECKING:
    from agents.models import OpenAI

_SPECIALISTS = {"code": CodeAgent, "general": GeneralAgent, "hr": HRAgent, "math": MathAgent}


def run_workflow(
    path: str | Path,
    inputs: Mapping[str, Any] | None = None,
    *,
    client: "OpenAI | None" = None,
    model: str = "",
    tools: Sequence[Tool] = (),
    approve: Approve | None = None,
) -> Run:
    """Run a file with the built-in specialists, the built-in tools and `tools`. Saves nothing.

    Without a `client`, the environment chooses the model, or else the embedded one answers.
    A mistake in the file or the inputs raises `InputError`. A run that fails is returned.
    """
    # Imported here, so that registering a kind or listing the workflows does not load Jinja.
    from workflows.loader import load_workflow
    from workflows.runner import Runner

    known_tools = {tool.name: tool for tool in (*map(resolve_name, BUILT_IN.values()), *tools)}
    with closing(Models({}, None)) as models, tempfile.TemporaryDirectory() as indexes:

        @cache
        def find_model(name: str | None) -> Model:
            return from_client(client, name or model) if client else models.get(name or model)

        resources = Resources(
            find_model,
            lambda name: named("specialist", name, _SPECIALISTS)(find_model(None)),
            lambda name: named("tool", name, known_tools),
            partial(Knowledge, cache=Path(indexes)),
            approve,
        )
        return Runner(load_workflow(Path(path), resources), resources).start(inputs or {})
