"""What the core may ask a person: who should answer, whether a tool may run, a missing input."""

import json
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from common.text import valid_unicode
from frontdesk.cli import terminal

if TYPE_CHECKING:
    from prompt_toolkit.input import Input
    from prompt_toolkit.key_binding import KeyPress

    from workflows.inputs import Input as WorkflowInput

_PAUSE_SECONDS = 0.4  # longer than the gap between two letters of a word


def pick(choices: Sequence[str]) -> str:
    """One of the choices, by its number. Enter takes the last, which is General."""
    keys = {str(number): name for number, name in enumerate(choices, 1)}
    menu = "  ".join(f"[{key}] {name}" for key, name in keys.items())
    return _ask(f"Who should answer?  {menu} ", keys, default=choices[-1])


class Approver:
    """Approves one chat's tools with side effects, and remembers those approved for all of it."""

    def __init__(self, always: bool) -> None:
        self._always = always
        self._for_this_chat: set[str] = set()
        self._one_at_a_time = threading.Lock()

    def __call__(self, name: str, arguments: Mapping[str, Any]) -> bool:
        with self._one_at_a_time:
            if self._always or name in self._for_this_chat:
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
                self._for_this_chat.add(name)
            return answer != "no"


def _ask(question: str, keys: Mapping[str, str], default: str) -> str:
    """A key answers only if it is pressed alone, once the question shows.

    Anything else is the next query being typed, and is kept for the prompt.
    """
    from prompt_toolkit.input import create_input
    from prompt_toolkit.input.typeahead import store_typeahead

    keys = {**keys, **dict.fromkeys(["", "\x04", "\x1b"], default)}  # Enter, Ctrl-D, Escape
    keyboard = create_input()
    with keyboard.raw_mode():
        store_typeahead(keyboard, _burst(keyboard))
        terminal.note(question, end="", style="bold")
        answer = None
        while answer is None:
            if pressed := _burst(keyboard):
                typed = "".join(key.data for key in pressed)
                answer = keys.get(typed.rstrip("\r\n").lower())
                if answer is None and len(pressed) > 1 and not typed.startswith("\x1b"):
                    store_typeahead(keyboard, pressed)
            elif keyboard.closed:
                answer = default
    terminal.note(answer)
    return answer


def _burst(keyboard: "Input") -> list["KeyPress"]:
    """The keys that come before the next pause."""
    pressed: list[KeyPress] = []
    while True:
        time.sleep(_PAUSE_SECONDS if pressed else 0.02)
        if not (more := keyboard.read_keys() or keyboard.flush_keys()):
            return pressed
        if any(key.data == "\x03" for key in more):
            raise KeyboardInterrupt
        pressed += more


def ask_for(input: "WorkflowInput", problem: str) -> str:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.output import create_output

    terminal.hide()
    if problem:
        terminal.warn(problem)
    label = f"{input.name} ({input.description})" if input.description else input.name
    session: PromptSession[str] = PromptSession(output=create_output(sys.stderr))
    try:
        return valid_unicode(session.prompt(terminal.clean(f"{label}: ")))
    except EOFError:
        raise KeyboardInterrupt from None
