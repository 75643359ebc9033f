"""Reading the text files that users write, and replacing them without risk."""

import json
import os
import tempfile
from pathlib import Path

from common.errors import FrontdeskError, InputError

MAX_FILE_BYTES = 20_000_000


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A Unicode file's text, without its byte-order mark and with plain line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit:,} bytes. Use a smaller file.")
    try:
        return decode(data)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: This is not UTF-8 text. Save it as UTF-8.") from error


def decode(data: bytes, errors: str = "strict") -> str:
    text = data.decode(json.detect_encoding(data), errors)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def stamp(path: Path) -> str:
    """Changes whenever the file does. Empty if there is none."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def make_private_folder(folder: Path) -> None:
    """Unlike `mkdir(parents=True)`, this makes any missing parents private too."""
    for each in reversed([folder, *folder.parents]):
        if not each.is_dir():
            each.mkdir(mode=0o700, exist_ok=True)


def write_text(path: Path, text: str) -> None:
    """Replace a file in one step, so a crash leaves the old or the new. New files are private."""
    target = path.resolve()
    try:
        make_private_folder(target.parent)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".writing-") as scratch:
            draft = Path(scratch, target.name)
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.chmod(target.stat().st_mode if target.exists() else 0o600)
            draft.replace(target)
    except OSError as error:
        raise FrontdeskError(
            f"Cannot write {path}: {error.strerror}. Check the path and the free space."
        ) from error
