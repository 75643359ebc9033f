"""All output passes through here, so that no text from outside acts as an escape sequence.

Results go to stdout and everything else to stderr. rich is loaded only to draw something.
"""

import base64
import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

import click

from common.errors import FrontdeskError
from common.text import valid_unicode

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.live import Live

_CONTROLS = {
    **{code: 0x2400 + code for code in range(0x20) if chr(code) not in "\n\t"},  # ESC shows as ␛
    **dict.fromkeys([*range(0x7F, 0xA0), 0x202D, 0x202E], 0xFFFD),
    ord("\r"): None,
}


def clean(text: str) -> str:
    """Make control characters visible, so that no escape sequence reaches the terminal."""
    return valid_unicode(text).translate(_CONTROLS)


def one_line(text: str, limit: int = 200) -> str:
    line = " ".join(text[: limit * 10].split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def count(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def is_interactive() -> bool:
    """Whether there is a person to ask."""
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


@cache
def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def result(text: str = "", end: str = "\n") -> None:
    hide()
    click.echo(clean(text) + end, nl=False)


def result_json(value: Any) -> None:
    text = valid_unicode(json.dumps(value, ensure_ascii=False))
    hide()
    click.echo(re.sub("[\x7f-\x9f\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text))


def draw(renderable: "RenderableType") -> None:
    """Print a rich renderable as a result. Its text must have been through `clean`."""
    hide()
    console().print(renderable)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.table import Column, Table

    columns = (Column(header, overflow="fold") for header in headers)
    drawn = Table(*columns, box=None, pad_edge=False, show_header=any(headers))
    for row in rows:
        drawn.add_row(*(clean(str(cell)) for cell in row))
    draw(drawn)


def note(text: str, style: str = "dim", end: str = "\n") -> None:
    """Print on stderr."""
    hide()
    if sys.stderr.isatty():
        console(stderr=True).print(clean(text), style=style, end=end)
    else:
        click.echo(clean(text) + end, err=True, nl=False)


def warn(text: str) -> None:
    note(text, style="yellow")


def error(failure: Exception) -> None:
    if isinstance(failure, FrontdeskError):
        note(f"Error: {failure}", style="red")
    elif isinstance(failure, OSError):
        note(f"Error: {failure}. Check the path, its permissions and the free space.", style="red")
    else:
        kind = type(failure).__name__
        note(f"Unexpected {kind}: {failure}. Run with --debug to see where.", style="red")


def show(renderable: "RenderableType") -> None:
    """Keep something on screen below the output, until `hide` or the next print."""
    if live := _live():
        live.update(renderable)
        live.start()


def hide() -> None:
    if _live.cache_info().currsize and (live := _live()) and live.is_started:
        live.update("")
        live.stop()


def spinner(label: str = "") -> None:
    if sys.stderr.isatty():
        from rich.spinner import Spinner
        from rich.text import Text

        show(Spinner("dots", Text(clean(label), "dim"), style="dim"))


def progress(label: str, done: int, total: int) -> None:
    """The core's progress callback: a bar in a terminal, and a line at the start elsewhere."""
    if done >= total:
        hide()
    elif sys.stderr.isatty():
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        row = Table.grid(padding=(0, 1))
        row.add_row(clean(label), ProgressBar(total, done, width=24), f"{done / total:.0%}")
        show(row)
    elif done == 0:
        note(f"{label}…")


def copy_through_terminal(text: str) -> None:
    """Ask the terminal to set the clipboard (OSC 52), which also works over SSH."""
    if not sys.stderr.isatty():
        raise FrontdeskError("There is no clipboard here. Use /save FILE.")
    sys.stderr.write(f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a")


@contextmanager
def no_echo() -> Iterator[None]:
    """Keys pressed during an answer wait for the prompt, instead of landing in the answer."""
    if sys.platform == "win32" or not is_interactive():
        yield
        return
    import termios

    modes = termios.tcgetattr(sys.stdin)
    silent = [*modes[:3], modes[3] & ~termios.ECHO, *modes[4:]]
    termios.tcsetattr(sys.stdin, termios.TCSANOW, silent)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)


@cache
def _live() -> "Live | None":
    if not (sys.stderr.isatty() or sys.stdout.isatty()):
        return None
    from rich.live import Live

    return Live(
        console=console(stderr=sys.stderr.isatty()),
        transient=True,
        refresh_per_second=15,
        redirect_stdout=False,
        redirect_stderr=False,
    )
