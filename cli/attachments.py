"""Text that goes along with a query: a file, or piped input."""

import sys
from pathlib import Path

from common.errors import InputError
from common.files import decode, read_text

MAX_ATTACHMENT_BYTES = 2_000_000


def from_file(path: Path) -> str:
    return _checked(read_text(path, MAX_ATTACHMENT_BYTES), str(path))


def from_pipe() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        return ""
    data = sys.stdin.buffer.read(MAX_ATTACHMENT_BYTES + 1)
    if len(data) > MAX_ATTACHMENT_BYTES:
        raise InputError(
            f"The piped input is over the limit of {MAX_ATTACHMENT_BYTES:,} bytes. Send less."
        )
    return _checked(decode(data, errors="replace"), "The piped input")


def _checked(text: str, what: str) -> str:
    if "\0" in text:
        raise InputError(f"{what} is not text. Attach a text file.")
    return text.strip("\n") if text.strip() else ""
