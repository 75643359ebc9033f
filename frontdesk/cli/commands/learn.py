"""`learn`: turn corrections into examples for the routes."""

from dataclasses import asdict, dataclass
from pathlib import Path

import click

from common.errors import FrontdeskError, InputError
from frontdesk.cli import reporting, terminal
from frontdesk.cli.app import json_option, pass_desk, path_option
from frontdesk.desk import Frontdesk
from frontdesk.history import learning
from frontdesk.history.learning import Broken, Change, Ineffective, compare, untaught
from frontdesk.history.overlay import taught
from frontdesk.history.store import EVERYTHING, Correction
from router.routes import RouteTable
from router.tuning.cases import Case, read_cases


@dataclass(frozen=True)
class Preview:
    """What learning the new corrections would do."""

    corrections: list[Correction]
    changes: list[Change]
    broken: list[Broken]
    ineffective: list[Ineffective]


@click.command()
@path_option(
    "--eval", "frozen", help="Cases that must not break, beside 'history: frozen' in the settings."
)
@click.option("--yes", "-y", is_flag=True, help="Learn without asking.")
@click.option("--undo", is_flag=True, help="Take back the last learning.")
@json_option
@pass_desk
def learn(desk: Frontdesk, frozen: Path | None, yes: bool, undo: bool, as_json: bool) -> None:
    """Turn your corrections into examples, after showing what would change."""
    if desk.routes_file:
        raise InputError("'learn' adds to the specialists' own routes. Leave out --routes.")
    if undo:
        _undo(desk, as_json)
        return
    files = dict.fromkeys(filter(None, [desk.settings.history.frozen, frozen]))
    cases = [case for file in files for case in read_cases(file)]
    old = desk.routing.overlay.read()
    corrections = _teachable(desk, untaught(desk.history.corrections().values(), old))
    new = learning.teach(old, corrections)
    preview = _preview(desk, corrections, new, cases)
    if not as_json:
        _show(desk, preview)

    learned = bool(corrections) and not preview.broken and (yes or _agrees(as_json))
    if learned:
        desk.routing.overlay.write(new)
        path = desk.routing.overlay.path
        terminal.note(f"Learned, in {path}. 'frontdesk learn --undo' takes it back.")
    if as_json:
        terminal.result_json({"learned": learned, **asdict(preview)})
    if preview.broken:
        raise FrontdeskError(
            f"Nothing was learned: it would break {terminal.count(len(preview.broken), 'query')}. "
            "Update the case, or drop the correction that disagrees with it: "
            "frontdesk history --delete --search TEXT"
        )


def _teachable(desk: Frontdesk, corrections: list[Correction]) -> list[Correction]:
    known = desk.catalog.specialists | {r.name.casefold() for r in desk.routing.table.routes}
    for name in sorted({each.route for each in corrections if each.route.casefold() not in known}):
        terminal.warn(f"Skipped the corrections to '{name}', which is no longer a specialist.")
    return [correction for correction in corrections if correction.route.casefold() in known]


def _preview(
    desk: Frontdesk, corrections: list[Correction], new: RouteTable, cases: list[Case]
) -> Preview:
    if not new.routes:
        return Preview([], [], [], [])
    before, after = desk.router, desk.routing.router_for(desk.routing.table_with(new))
    held = _teachable(desk, list(taught(new).values()))
    entries = reporting.with_progress(desk, EVERYTHING) if corrections else ()
    changes = compare(entries, before, after)
    broken = learning.find_broken(held, cases, before, after)
    ineffective = learning.find_ineffective(corrections or held, after)
    return Preview(corrections, changes, broken, ineffective)


def _show(desk: Frontdesk, preview: Preview) -> None:
    if not preview.corrections:
        terminal.result("Nothing new to learn. Correct a query with /wrong NAME in the chat.")
    else:
        terminal.result("New examples:")
        for correction in preview.corrections:
            terminal.result(f"  {correction.route}: {reporting.fit(correction.query, 60)}")
        reporting.show_effect(preview.changes)
    for each in preview.ineffective:
        terminal.result(f"\nThis correction does not take effect: {reporting.fit(each.query, 42)}")
        terminal.result(f"    It goes to {each.got or 'general'}, not {each.route}: {each.reason}.")
    for case in preview.broken:
        terminal.result(f"\nThis would break {case.where}: {reporting.fit(case.query, 60)}")
        got, wanted = case.got or "general", case.route or "general"
        terminal.result(f"    It would go to {got}, not {wanted}.")


def _agrees(as_json: bool) -> bool:
    if as_json or not terminal.is_interactive():
        terminal.note("Nothing was learned. To learn this, run: frontdesk learn --yes")
        return False
    if not (agreed := click.confirm("Learn this?", err=True)):
        terminal.note("Nothing was learned.")
    return agreed


def _undo(desk: Frontdesk, as_json: bool) -> None:
    desk.routing.overlay.undo()
    if as_json:
        terminal.result_json({"undone": True})
    else:
        terminal.result("Undone. The corrections are kept, so 'learn' will offer them again.")
    terminal.note(f"What was taken away is in {desk.routing.overlay.undone}.")
