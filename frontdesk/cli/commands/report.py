import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import click

from common.errors import InputError
from frontdesk.cli import reporting, terminal
from frontdesk.cli.app import F, json_option, pass_desk
from frontdesk.desk import Frontdesk
from frontdesk.history.export import csv_lines
from frontdesk.history.page import gather, render
from frontdesk.history.store import Selection, parse_moment

STDOUT = "-"

since_option = click.option(
    "--since", type=parse_moment, metavar="WHEN", help="Such as 12h, 7d, today or 2026-03-01."
)


def export_option(flag: str, name: str, purpose: str) -> Callable[[F], F]:
    text = f"{purpose}, to a new file or to stdout."
    return click.option(flag, name, is_flag=False, flag_value=STDOUT, metavar="[FILE]", help=text)


@click.command()
@since_option
@json_option
@export_option("--csv", "csv_file", "Export the queries for a spreadsheet")
@click.option("--html", metavar="FILE", help="Write the report, with charts, as one new page.")
@pass_desk
def report(
    desk: Frontdesk, since: float | None, as_json: bool, csv_file: str | None, html: str | None
) -> None:
    """Sum up where queries went, and what nearly went elsewhere."""
    if as_json + (csv_file is not None) + (html is not None) > 1:
        raise click.UsageError("Use only one of --json, --csv and --html.")
    if html is not None:
        export(_page(desk, since), html)
    elif csv_file is not None:
        # Without a byte-order mark, Excel reads Chinese in the system's own encoding.
        mark = "" if csv_file == STDOUT and sys.stdout.isatty() else "\ufeff"
        export(csv_lines(desk.history.entries(Selection(since))), csv_file, mark)
    elif as_json:
        terminal.result_json(reporting.report_of(desk, since).to_dict())
    else:
        reporting.show_report(desk, reporting.report_of(desk, since))


def _page(desk: Frontdesk, since: float | None) -> Iterator[str]:
    """A generator, so that a file that cannot be made is refused before the work is done."""
    summed = reporting.report_of(desk, since)
    entries, corrections = desk.history.entries(Selection(since)), desk.history.corrections()
    charts = gather(entries, corrections, summed.totals.periods, desk.routing.table.gates)
    tip = desk.routing.meaning_tip(desk.settings_file)
    yield render(summed, charts, partial(reporting.advice, desk), tip)


def export(lines: Iterable[str], file: str, start: str = "") -> None:
    """Write lines as they come, to stdout or to a new private file."""
    if file == STDOUT:
        terminal.result(start, end="")
        for line in lines:
            terminal.result(line, end="")
        return
    path = Path(file).expanduser()
    try:
        path.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise InputError(
            f"Cannot create {path}: {error.strerror}. Name a new file in a writable folder."
        ) from error
    try:
        with path.open("w", encoding="utf-8", newline="") as opened:
            opened.write(start)
            opened.writelines(lines)
    except BaseException:
        path.unlink()  # half an export would pass for a whole one
        raise
    terminal.note(f"Exported to {path}.")
