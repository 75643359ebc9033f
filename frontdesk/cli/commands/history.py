"""`report`, `history` and `replay` read the logged queries. `token` says who may ask them."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import asdict
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, cast, get_args

import click

from agents.chats import ChatStore
from agents.turns import Rule
from common.database import Database
from common.errors import InputError
from common.names import unknown
from common.text import valid_unicode
from frontdesk.cli import reporting, terminal
from frontdesk.cli.app import F, json_option, pass_desk
from frontdesk.desk import Frontdesk
from frontdesk.history.learning import replay as replay_entries
from frontdesk.history.page import confusion, gather, render
from frontdesk.history.report import as_cases, csv_lines
from frontdesk.history.store import (
    EVERYTHING,
    TABLES,
    Entry,
    History,
    Selection,
    local_time,
    parse_moment,
)
from frontdesk.tokens import Tokens
from router.corrections import query_key

LISTED = 20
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
@click.option("--show-private", is_flag=True, help="Quote private specialists' queries too.")
@pass_desk
def report(
    desk: Frontdesk,
    since: float | None,
    as_json: bool,
    csv_file: str | None,
    html: str | None,
    show_private: bool,
) -> None:
    """Sum up where queries went, and what nearly went elsewhere."""
    if as_json + (csv_file is not None) + (html is not None) > 1:
        raise click.UsageError("Use only one of --json, --csv and --html.")
    if html is not None:
        export(_page(desk, since, show_private), html)
    elif csv_file is not None:
        # Without a byte-order mark, Excel reads Chinese in the system's own encoding.
        mark = "" if csv_file == STDOUT and sys.stdout.isatty() else "\ufeff"
        export(csv_lines(reporting.quotable(desk, Selection(since), show_private)), csv_file, mark)
    elif as_json:
        terminal.result_json(reporting.report_of(desk, since, show_private).to_dict())
    else:
        reporting.show_report(desk, reporting.report_of(desk, since, show_private))


def _page(desk: Frontdesk, since: float | None, show_private: bool) -> Iterator[str]:
    """A generator, so that a file that cannot be made is refused before the work is done."""
    summed, selection = reporting.report_of(desk, since, show_private), Selection(since)
    entries = reporting.quotable(desk, selection, show_private)
    charts = gather(entries, summed.totals.periods, desk.routing.table.gates)
    charts.confusion = confusion(desk.history.entries(selection), desk.history.corrections())
    tips = desk.routing.meaning_tip(desk.settings_file), desk.routing.teaching_tip()
    yield render(summed, charts, partial(reporting.advice, desk), tips)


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


def _number(typed: str) -> int:
    if not (typed.isdecimal() and len(typed) < 19 and int(typed)):
        raise click.BadParameter("Use a whole number from 1, of up to 18 digits.")
    return int(typed)


def _person(typed: str) -> str:
    """A person's name as chats store it."""
    return _text(typed).strip().casefold()


def _text(typed: str) -> str:
    if not typed.strip():
        raise click.BadParameter("It is empty.")
    return valid_unicode(typed)


@click.command()
@click.option("--search", "text", type=_text, metavar="TEXT", help="Only queries with this text.")
@since_option
@click.option("--before", type=parse_moment, metavar="WHEN", help="Only what is older than this.")
@click.option("--specialist", type=_text, metavar="NAME", help="Only what went to this one.")
@click.option(
    "--rule",
    type=click.Choice(get_args(Rule), case_sensitive=False),
    metavar="RULE",
    help="Only what this rule decided.",
)
@click.option("--user", type=_person, metavar="NAME", help="Only what this person asked.")
@click.option("--id", type=_number, metavar="N", help="Only this entry.")
@click.option("--limit", "-n", type=_number, metavar="N", help=f"List this many ({LISTED}).")
@json_option
@export_option("--export", "cases_file", "Export them as cases for 'holdout --eval'")
@click.option("--delete", is_flag=True, help="Delete them, and their corrections.")
@click.option("--copy-to", metavar="URL", help="Copy the history, chats and tokens to PostgreSQL.")
@click.option("--yes", "-y", is_flag=True, help="Delete without asking.")
@pass_desk
def history(
    desk: Frontdesk,
    /,
    limit: int | None,
    as_json: bool,
    cases_file: str | None,
    delete: bool,
    copy_to: str | None,
    yes: bool,
    **filters: Any,
) -> None:
    """List, search, export or delete logged queries, newest first."""
    selection = Selection(**filters)
    if delete and (limit or cases_file is not None):
        raise click.UsageError("--delete does not go with --limit or --export.")
    if copy_to is not None:
        if delete or limit or cases_file is not None or selection != EVERYTHING:
            raise click.UsageError("--copy-to copies everything, so it takes no filter or action.")
        _copy(desk.home, copy_to, as_json)
    elif delete:
        _delete(desk, selection, yes, as_json)
    elif cases_file is not None:
        cases = as_cases(islice(desk.history.entries(selection), limit), desk.history.corrections())
        export((f"{_json_line(case)}\n" for case in cases), cases_file)
    else:
        _list(desk, islice(desk.history.entries(selection), limit or LISTED), as_json)
        if (total := desk.history.count(selection)) > (limit or LISTED):
            terminal.note(f"The latest {limit or LISTED} of {total:,}. For more, use --limit.")


def _copy(home: Path, url: str, as_json: bool) -> None:
    """Always from the home folder's files, even if the settings already name the server."""
    from common.postgres import Postgres, copy_rows

    sources = {
        **dict.fromkeys(TABLES, History(home / "history.db").database),
        "turns": ChatStore(home / "chats.db").database,
        "tokens": Tokens(home / "tokens.db").database,
    }
    copied = {}
    with closing(Postgres(url.strip())) as server:
        for table, source in sources.items():
            terminal.spinner(f"Copying {table}")
            copied[table] = copy_rows(cast(Database, source), server, table)
    if as_json:
        terminal.result_json(copied)
    else:
        counts = ", ".join(f"{table}: {count:,}" for table, count in copied.items())
        terminal.result(f"Copied the new rows to {server.name} ({counts}).")
    terminal.note("To use it, set 'database' in the settings, or FRONTDESK_DATABASE.")


def _json_line(case: dict[str, str | None]) -> str:
    """Readable, unless it holds characters that would not pass through a terminal unchanged."""
    line = json.dumps(case, ensure_ascii=False)
    return line if line.isprintable() else json.dumps(case)


def _list(desk: Frontdesk, entries: Iterable[Entry], as_json: bool) -> None:
    corrected = {key: each.route for key, each in desk.history.corrections().items()}
    rows = [(entry, corrected.get(query_key(entry.query))) for entry in entries]
    if as_json:
        terminal.result_json([_to_dict(entry, route) for entry, route in rows])
    elif rows:
        terminal.result("\n".join(_line(entry, route) for entry, route in rows))
    else:
        terminal.note("No logged query matches." if desk.history.count() else "Nothing is logged.")
    reporting.note_if_off(desk)


def _to_dict(entry: Entry, corrected: str | None) -> dict[str, Any]:
    when = datetime.fromtimestamp(entry.time).astimezone().isoformat(timespec="seconds")
    return {**asdict(entry), "time": when, "corrected_to": corrected}


def _line(entry: Entry, corrected: str | None) -> str:
    """One line, however long the query, so that a pipe can filter it."""
    moved = corrected not in (None, entry.specialist)
    went = f"{entry.specialist} → {corrected}" if moved else entry.specialist
    start = f"{entry.id:>5}  {local_time(entry.time)[:16]}  {went:<14}  {entry.rule:<11}  "
    room = terminal.console().width - len(start) if sys.stdout.isatty() else 400
    return start + reporting.fit(entry.query, max(room, 20))


def _delete(desk: Frontdesk, selection: Selection, yes: bool, as_json: bool) -> None:
    count = desk.history.count(selection)
    everything = selection == EVERYTHING and bool(count or desk.history.corrections())
    person = selection.user if selection == Selection(user=selection.user) else None
    chats = [chat.name for chat in desk.chats.of(person).summaries()] if person else []
    if not yes and (everything or chats or count > 1) and terminal.is_interactive():
        scope = "the whole history" if everything else "what matches"
        extras = "corrections and this person's saved chats" if chats else "corrections"
        question = f"Delete {scope} ({terminal.count(count, 'query')}), with its {extras}?"
        if not click.confirm(question, err=True):
            terminal.note("Nothing was deleted.")
            return
    elif not yes and everything:
        raise InputError("This would delete the whole history. Add --yes, or a filter.")
    entries, corrections = desk.history.delete(selection)
    for name in chats:
        desk.chats.of(person or "").delete(name)
    if as_json:
        terminal.result_json({"deleted": entries, "corrections": corrections, "chats": len(chats)})
    else:
        queries = terminal.count(entries, "query")
        saved = f", saved chats: {len(chats):,}" if person else ""
        terminal.result(f"Deleted {queries} (corrections: {corrections:,}{saved}).")
    if entries:
        kept = "Tokens" if person else "Saved chats"
        terminal.note(f"{kept} and learned examples are kept apart, and were not deleted.")


@click.command()
@since_option
@json_option
@pass_desk
def replay(desk: Frontdesk, since: float | None, as_json: bool) -> None:
    """Show which logged queries today's routes would send elsewhere."""
    selection = Selection(since)
    total = desk.history.count(selection)
    changes = replay_entries(reporting.with_progress(desk, selection), desk.router) if total else []
    changed = sum(change.count for change in changes)
    if as_json:
        listed = [asdict(change) for change in changes]
        terminal.result_json({"total": total, "changed": changed, "changes": listed})
    else:
        queries = terminal.count(total, "query")
        terminal.result(f"{changed:,} of {queries} would be routed differently.")
        reporting.show_changes(changes)


@click.command()
@click.argument("name", type=_person)
@click.option("--revoke", is_flag=True, help="End all of this person's tokens.")
@pass_desk
def token(desk: Frontdesk, name: str, revoke: bool) -> None:
    """Print a new personal token, with which the servers know NAME."""
    if not revoke:
        terminal.result(desk.tokens.issue(name))
        terminal.note(f"This token is {name}'s. Copy it now: only its hash is stored.")
    elif revoked := desk.tokens.revoke(name):
        terminal.result(f"Revoked {terminal.count(revoked, 'token')} of {name}.")
    else:
        raise InputError(unknown("token holder", name, sorted({*desk.tokens.holders().values()})))
