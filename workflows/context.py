"""What a step can reach while it runs, and how secrets are kept out of its output."""

import html
import json
import os
import re
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from agents import SpecialistAgent
from agents.models.base import Model, Notice, Usage
from common.errors import FrontdeskError, InputError
from tools import Tool
from tools.calling import Approve, ToolCall
from tools.knowledge import Knowledge
from workflows.store import RunEvent

MASK = "[secret]"
MIN_SECRET_CHARS = 4
_MIN_TOKEN_CHARS = 8

T = TypeVar("T")


@dataclass(frozen=True)
class Resources:
    """Finds what a file names. Each function raises `InputError` for a name that is unknown."""

    model: Callable[[str | None], Model]
    specialist: Callable[[str], SpecialistAgent]
    tool: Callable[[str], Tool]
    knowledge: Callable[[Path], Knowledge]
    approve: Approve | None = None


class RejectedError(FrontdeskError):
    """A step gave an answer that is not valid. The next try is shown both it and the reason."""

    def __init__(self, reason: str, answer: str) -> None:
        super().__init__(reason)
        self.answer = answer


class AbandonedError(Exception):
    """Raised in a step's thread once the step has timed out or the run has stopped."""


@dataclass(frozen=True)
class Link:
    """What every step shares with the run that it is part of."""

    resources: Resources
    secrets: "Secrets"
    report: Callable[[RunEvent], None]
    approve: Approve
    stopped: threading.Event


class StepContext:
    """One try at one step. A step kind gets it as its first argument."""

    def __init__(self, link: Link, timeout: float, rejected: RejectedError | None) -> None:
        self.resources = link.resources
        self.mask = link.secrets.mask
        self.rejected = rejected
        self.usage = Usage()
        self.no_retry = ""  # set it to the reason, before doing what must not be done twice
        self._link = link
        self._deadline = time.monotonic() + timeout
        self._left_when_paused: float | None = None

    @property
    def seconds_left(self) -> float:
        """Until the time-out. Zero or less once the step should give up."""
        if self._link.stopped.is_set():
            return 0
        return self._left_when_paused or self._deadline - time.monotonic()

    def approve(self, name: str, arguments: Mapping[str, Any]) -> bool:
        """Ask the user whether something with side effects may run. The clock stops meanwhile."""
        self._left_when_paused = left = self._check()
        try:
            approved = self._link.approve(name, arguments)
        finally:
            self._deadline = time.monotonic() + left
            self._left_when_paused = None
        self._check()
        if not approved:
            self.no_retry = "it was not approved"
        return approved

    def report(self, event: object) -> None:
        """Count tokens, and pass on notices and tool calls. Other events are dropped."""
        if isinstance(event, Usage):
            self.usage += event
        if isinstance(event, Usage | Notice | ToolCall):
            self._link.report(event)

    def follow(self, events: Generator[T, None, Any]) -> Iterator[T]:
        """Report a stream's events, and close it as soon as the step should give up."""
        with closing(events):
            self._check()
            for event in events:
                self.report(event)
                self._check()
                yield event

    def _check(self) -> float:
        if (left := self.seconds_left) <= 0:
            raise AbandonedError
        return left


class Secrets:
    """Secrets from the environment, masked in all that is shown or stored."""

    def __init__(self, wanted: Mapping[str, str]) -> None:
        """`wanted` gives, for each variable, the place in the file that reads it."""
        self.values = {name: _read(name, where) for name, where in wanted.items()}
        texts = sorted(_with_tokens(self.values.values()), key=len, reverse=True)
        spelt = ("".join(map(_any_spelling, text)) for text in texts)
        self._pattern = re.compile("|".join(spelt), re.IGNORECASE)

    def mask(self, value: Any) -> Any:
        """Text or JSON data, without the secrets that a server may have echoed into it."""
        if not self.values:
            return value
        if isinstance(value, dict):
            return {self.mask(key): self.mask(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.mask(item) for item in value]
        masked, found = self._pattern.subn(MASK, str(value))
        return masked if found else value


def _read(name: str, where: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise InputError(f"{where}: The environment variable {name} is not set. Set it first.")
    if len(value) < MIN_SECRET_CHARS:
        raise InputError(
            f"{where}: {name} is too short to be masked without garbling other text. "
            "If it is no secret, make it an input."
        )
    return value


def _with_tokens(secrets: Iterable[str]) -> set[str]:
    """The secrets and their last parts: of `Bearer abc…`, a server may echo only `abc…`."""
    tokens = {secret: re.split(r"[\s/]", secret)[-1] for secret in secrets}
    return {*tokens, *(token for token in tokens.values() if len(token) >= _MIN_TOKEN_CHARS)}


def _any_spelling(character: str) -> str:
    """A pattern for one character: as it is, or escaped for a URL, JSON or HTML."""
    if character.isascii() and character.isalnum():
        return character
    code, encoded = ord(character), character.encode(errors="replace")
    forms = {character, json.dumps(character)[1:-1], html.escape(character)}
    forms |= {f"\\u{code:04x}", f"&#{code};", f"&#x{code:x};"}
    forms |= {"".join(f"{sign}{byte:02x}" for byte in encoded) for sign in ("%", "%25")}
    if character == " ":
        forms.add("+")
    return rf"\\{{0,3}}(?:{'|'.join(map(re.escape, sorted(forms, key=len, reverse=True)))})"
