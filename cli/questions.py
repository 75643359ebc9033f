"""The two things that the core may ask a person, each answered with one key."""

import json
import threading
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import click

from cli import terminal


def pick(choices: Sequence[str]) -> str:
    """One of the choices, by its number. Enter takes the last, which is General."""
    keys = {str(number): name for number, name in enumerate(choices, 1)}
    menu = "  ".join(f"[{key}] {name}" for key, name in keys.items())
    return _ask(f"Who should answer?  {menu} ", keys, default=choices[-1])


class Approver:
    """Approves tools with side effects, and remembers those approved for the whole chat."""

    def __init__(self) -> None:
        self.always = False
        self.allowed: Collection[str] = ()
        self.for_this_chat: set[str] = set()
        self._one_at_a_time = threading.Lock()

    def __call__(self, name: str, arguments: Mapping[str, Any]) -> bool:
        with self._one_at_a_time:
            if self.always or name in self.allowed or name in self.for_this_chat:
                return True
            if not terminal.is_interactive():
                terminal.warn(
                    f"'{name}' needs approval. Pass --yes, or list it under 'approve' in the "
                    "settings."
                )
                return False
            terminal.warn(f"{name} {json.dumps(dict(arguments), ensure_ascii=False, indent=2)}")
            keys = {"y": "once", "a": "always", "n": "no"}
            answer = _ask("Allow it?  [y] once  [a] for this chat  [n] no ", keys, default="no")
            if answer == "always":
                self.for_this_chat.add(name)
            return answer != "no"


def _ask(question: str, keys: Mapping[str, str], default: str) -> str:
    terminal.note(question, end="", style="bold")
    keys = {**keys, "\r": default, "\n": default, "\x1b": default}
    try:
        while (answer := keys.get(click.getchar()[:1].lower())) is None:
            pass
    except EOFError:
        answer = default
    terminal.note(answer)
    return answer
