"""What the user asked to have remembered in every chat: a plain file, one note a line."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path

from common.errors import FrontdeskError, InputError
from common.files import make_private_folder, read_text, write_text

MAX_CHARS = 4_000  # of all notes together, for every request carries them

_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])(?:\s+|$)")
_HEADING = re.compile(r"#+\s")


class Memory:
    """It reads the file each time, so an edit by hand counts from the next query on."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self.path = path
        self._warn = warn
        self._warned = ""

    def notes(self) -> list[str]:
        return list(_notes(self._lines()).values())

    def for_prompt(self) -> list[str]:
        """As many notes as fit the limit. A file that cannot be read gives a warning and none."""
        try:
            notes = self.notes()
        except InputError as error:
            self._warn_once(f"{error} Going on without the memory.")
            return []
        fitting = sum(total <= MAX_CHARS for total in accumulate(map(len, notes)))
        if fitting < len(notes):
            self._warn_once(
                f"{self.path} is over the limit of {MAX_CHARS:,} characters, so specialists get "
                f"only {fitting} of its {len(notes)} notes. Shorten it, or /forget some."
            )
        return notes[:fitting]

    def remember(self, text: str) -> int:
        """Add a note, unless it is there already, and return its number."""
        note = " ".join(text.split())
        with self._editing() as lines:
            notes = list(_notes(lines).values())
            if note in notes:
                return notes.index(note) + 1
            if sum(map(len, [*notes, note])) > MAX_CHARS:
                raise InputError(
                    f"That would take the memory over its limit of {MAX_CHARS:,} characters. "
                    "Shorten it, or /forget another note."
                )
            lines.append(f"- {note}")
            return len(notes) + 1

    def forget(self, number: int) -> str:
        """Take a note out, and return it. Every other line stays as it was written."""
        with self._editing() as lines:
            notes = list(_notes(lines).items())
            if not 1 <= number <= len(notes):
                raise InputError(f"There is no note {number}. /memory lists them.")
            line, note = notes[number - 1]
            del lines[line]
            return note

    def _lines(self) -> list[str]:
        return read_text(self.path).splitlines() if self.path.exists() else []

    @contextmanager
    def _editing(self) -> Iterator[list[str]]:
        from filelock import FileLock

        try:
            make_private_folder(self.path.parent)
            with FileLock(self.path.with_name(f".{self.path.name}.lock")):
                yield (lines := self._lines())
                write_text(self.path, "".join(f"{line}\n" for line in lines))
        except OSError as error:
            raise FrontdeskError(f"Cannot change {self.path}: {error.strerror}.") from error

    def _warn_once(self, warning: str) -> None:
        if warning != self._warned:
            self._warned = warning
            self._warn(warning)


def _notes(lines: list[str]) -> dict[int, str]:
    """The notes by their line. Blank lines and headings are there for the user."""
    kept = ((n, line.strip()) for n, line in enumerate(lines) if not _HEADING.match(line))
    return {n: note for n, line in kept if (note := _BULLET.sub("", line))}
