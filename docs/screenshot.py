"""Draws the README's picture from the real REPL, on whichever model is set up.

python -m docs.screenshot
"""

import io
import os
import re
import tempfile
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from tests.program import Terminal

WARM_UP = "hello"  # so that the notices about the model have scrolled away
QUERIES = [
    "1+2+3 等于几？",
    "Write a Python function that reverses a string",
    "Who wrote Dune?",
]
# The terminal emulator keeps no "dim", and calls yellow brown.
DIM_LINE = re.compile(r"\[Router|\w+ · .* tokens")
COLOURS = {"default": "", "brown": "yellow", "brightblack": "bright_black"}


def styled(row):
    line = Text()
    for cell in (row[column] for column in range(80)):
        colour = COLOURS.get(cell.fg, cell.fg.replace("bright", "bright_"))
        line.append(cell.data, f"{'bold' * cell.bold} {colour}".strip())
    line.rstrip()
    if DIM_LINE.match(line.plain):
        return Text(line.plain, "dim")
    return line


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["FRONTDESK_HOME"] = home
        with Terminal() as terminal:
            for query in [WARM_UP, *QUERIES]:
                terminal.enter(query)
            terminal.wait_for_prompt()
            terminal.wait_for("tokens")
            rows = [*terminal.screen.history.top, *(terminal.screen.buffer[n] for n in range(24))]
    lines = [styled(row) for row in rows]
    first = next(n for n, line in enumerate(lines) if QUERIES[0] in line.plain)
    console = Console(file=io.StringIO(), record=True, width=80, color_system="standard")
    console.print(*lines[first:], sep="\n")
    svg = console.export_svg(title="frontdesk", theme=MONOKAI)
    # No web fonts, and no fixed text lengths, which squeeze Chinese characters.
    svg = re.sub(r'@font-face \{.*?\}| textLength="[\d.]+"', "", svg, flags=re.DOTALL)
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    Path(__file__).with_name("repl.svg").write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    main()
