"""Frontdesk as a library: `Frontdesk`, and all that a program needs beside it."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

_PACKAGES = ("agents", "common", "router", "specialists", "tools", "workflows")
_ROOT = Path(__file__).parent.parent


def _refuse_clashes() -> None:
    """Our packages have everyday names, which a user's file or another library may take."""
    # This SDK unpacks into the very folder of `agents`, so its place cannot give it away.
    if any(_ROOT.glob("openai_agents-*.dist-info")):
        raise ImportError(
            "Frontdesk and the OpenAI Agents SDK (openai-agents) both install a package named "
            "'agents'. Install Frontdesk in a virtual environment of its own, or with pipx."
        )
    for name in _PACKAGES:
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin).parent.resolve() != (_ROOT / name).resolve():
            raise ImportError(
                f"{spec.origin} hides Frontdesk's own package '{name}'. If it is yours, rename it "
                f"(my_{name}, say). If it is a library's, install Frontdesk in a virtual "
                "environment of its own."
            )


_refuse_clashes()

if TYPE_CHECKING:
    from agents import Attempt, Notice, Objection, SpecialistAgent, Text, ToolCall
    from agents.events import Done, Routed, Sourced, ToolStarted
    from agents.models.base import Usage
    from common import FrontdeskError, InputError
    from frontdesk.desk import Frontdesk
    from router import Router
    from tools import ToolError, tool

__all__ = [
    "Attempt",
    "Done",
    "Frontdesk",
    "FrontdeskError",
    "InputError",
    "Notice",
    "Objection",
    "Routed",
    "Router",
    "Sourced",
    "SpecialistAgent",
    "Text",
    "ToolCall",
    "ToolError",
    "ToolStarted",
    "Usage",
    "tool",
]
_HOMES = ("common", "router", "tools", "agents", "agents.events", "frontdesk.desk")


def __getattr__(name: str) -> Any:
    """Names load on first use, so that `frontdesk route` does not pay for the specialists."""
    if name not in __all__:
        raise AttributeError(f"module 'frontdesk' has no attribute '{name}'")
    return next(getattr(home, name) for home in map(import_module, _HOMES) if hasattr(home, name))
