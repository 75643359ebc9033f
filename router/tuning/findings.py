"""What a check reports."""

import re
from dataclasses import dataclass
from typing import Literal

Severity = Literal["fatal", "error", "warning"]


@dataclass(frozen=True)
class Finding:
    """`fatal` means that a file cannot be used at all. `where` is `file:line`."""

    severity: Severity
    where: str
    message: str


def fatal(problems: str, source: str) -> list[Finding]:
    """A finding for each line of the error that stopped a file from loading."""
    found = []
    for line in problems.split("\n"):
        place = re.fullmatch(r"(.+?:\d+): (.*)", line)
        where, message = place.groups() if place else (source, line.removeprefix(f"{source}: "))
        found.append(Finding("fatal", where, message))
    return found
