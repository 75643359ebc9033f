"""`learn`: turn corrections and referrals into examples for the routes."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

import click

from common.errors import FrontdeskError, InputError
from frontdesk.cli import reporting, terminal
from frontdesk.cli.app import json_option, pass_desk, path_option
from frontdesk.desk import Frontdesk
from frontdesk.history import learning
from frontdesk.history.learning import (
    REFERRALS,
    Broken,
    Change,
    Ineffective,
    Label,
    compare,
    unlearned,
)
from frontdesk.history.overlay import corrections_in
from frontdesk.history.store import EVERYTHING, Correction, Selection
from router.routes import GENERAL, RouteTable
from router.tuning.cases import Case, read_cases


@dataclass(frozen=True)
class Preview:
    """What learning the new corrections and referrals would do."""

    corrections: list[Correction]
    changes: list[Change]
    broken: list[Broken]
    ineffective: list[Ineffective]
    referrals: list[Label]
    withdrawn: list[Label]  # learned earlier, and in doubt since

    @property
    def has_news(self) -> bool:
        return bool(self.corrections or self.referrals or self.withdrawn)


@click.command()
@path_option(
    "--eval", "frozen", help="Cases that must not break, beside 'history: frozen' in the settings."
)
@click.option("--yes", "-y", is_flag=True, help="Learn without asking.")
@click.option("--undo", is_flag=True, help="Take back the last learn or teach.")
@click.option("--no-referrals", is_flag=True, help="Learn only what people corrected.")
@json_option
@pass_desk
def learn(
    desk: Frontdesk, frozen: Path | None, yes: bool, undo: bool, no_referrals: bool, as_json: bool
) -> None:
    """Turn corrections and referrals into examples, after showing what would change."""
    if desk.routes_file:
        raise InputError("'learn' adds to the specialists' own routes. Leave out --routes.")
    if undo:
        _undo(desk, as_json)
        return
    files = dict.fromkeys(filter(None, [desk.settings.history.frozen, frozen]))
    cases = [case for file in files for case in read_cases(file)]
    old = desk.routing.overlay.read()
    corrections = _teachable(desk, unlearned(desk.history.corrections().values(), old))
    labels, withdrawn = ([], []) if no_referrals else _labels(desk, old, corrections)
    preview = _best_preview(partial(_preview, desk, old, cases, corrections, withdrawn), labels)
    if not as_json:
        _show(preview)

    learned = preview.has_news and not preview.broken and (yes or _agrees(as_json))
    if learned:
        desk.routing.overlay.write(
            learning.with_examples(old, corrections, preview.referrals, withdrawn)
        )
        path = desk.routing.overlay.path
        terminal.note(f"Learned, in {path}. 'frontdesk learn --undo' takes it back.")
    if as_json:
        terminal.result_json({"learned": learned, **asdict(preview)})
    if preview.broken:
        raise FrontdeskError(
            f"Nothing was learned: it would break {terminal.count(len(preview.broken), 'query')}. "
            "Update the case, or drop the correction or referral that disagrees with it: "
            "frontdesk history --delete --search TEXT"
        )


def _teachable(desk: Frontdesk, corrections: list[Correction]) -> list[Correction]:
    known = desk.catalog.specialists | {r.name.casefold() for r in desk.routing.table.routes}
    for name in sorted({each.route for each in corrections if each.route.casefold() not in known}):
        terminal.warn(f"Skipped the corrections to '{name}', which is no longer a specialist.")
    return [correction for correction in corrections if correction.route.casefold() in known]


def _labels(
    desk: Frontdesk, old: RouteTable, corrections: list[Correction]
) -> tuple[list[Label], list[Label]]:
    """The referrals to add to the learned examples, and those to take out."""
    if not (old.routes or desk.history.count()):  # nothing to find, so train no router
        return [], []
    entries = (e for rule in REFERRALS for e in desk.history.entries(Selection(rule=rule)))
    table = desk.routing.table_with(learned := learning.with_examples(old, corrections))
    labels, doubted = learning.find_labels(entries, table, desk.router, desk.settings.private)
    held = {text for route in learned.routes for text in route.model_labelled}
    return labels, [label for label in doubted if label.query in held]


def _best_preview(preview: Callable[[list[Label]], Preview], labels: list[Label]) -> Preview:
    """The preview with all referrals, or without some, so that a bad one does not block the rest.

    If a case would go to the wrong route, the referrals to that route are left out first.
    """
    whole = tried = preview(labels)
    while tried.broken and tried.referrals:
        wrong = {(case.got or GENERAL).casefold() for case in tried.broken}
        rest = [label for label in tried.referrals if label.route.casefold() not in wrong]
        tried = preview(rest if rest != tried.referrals else [])
    if tried is whole or not tried.has_news:
        return whole
    left_out, case = len(labels) - len(tried.referrals), whole.broken[0]
    if not tried.broken:
        terminal.warn(
            f"Left out {terminal.count(left_out, 'referral')}, so as not to break {case.where}. "
            "'frontdesk review' settles them one by one."
        )
    return tried


def _preview(
    desk: Frontdesk,
    old: RouteTable,
    cases: list[Case],
    corrections: list[Correction],
    withdrawn: list[Label],
    labels: list[Label],
) -> Preview:
    new = learning.with_examples(old, corrections, labels, withdrawn)
    if not (new.routes or withdrawn):
        return Preview([], [], [], [], [], [])
    before, after = desk.router, desk.routing.router_for(desk.routing.table_with(new))
    held = _teachable(desk, list(corrections_in(new).values()))
    entries = (
        reporting.with_progress(desk, EVERYTHING) if corrections or labels or withdrawn else ()
    )
    changes = compare(entries, before, after)
    broken = learning.find_broken(held, cases, before, after)
    ineffective = learning.find_ineffective(corrections or held, after)
    return Preview(corrections, changes, broken, ineffective, labels, withdrawn)


def _show(preview: Preview) -> None:
    lists: dict[str, Sequence[Correction | Label]] = {
        "New examples:": preview.corrections,
        "New model-labelled examples, from referrals:": preview.referrals,
        "Model-labelled examples that are now in doubt, and would go:": preview.withdrawn,
    }
    for title in filter(lists.get, lists):
        terminal.result(title)
        for example in lists[title]:
            terminal.result(f"  {example.route}: {reporting.fit(example.query, 60)}")
    if preview.has_news:
        reporting.show_effect(preview.changes)
    else:
        terminal.result(
            "Nothing new to learn. Correct a query with /wrong NAME, or in 'frontdesk review'."
        )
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
    left = desk.routing.overlay.undo()
    if as_json:
        terminal.result_json({"undone": True})
    elif left == desk.routing.overlay.undone:
        terminal.result("Undone. The corrections are kept, so 'learn' will offer them again.")
    else:
        terminal.result("Undone. What the last 'teach' wrote is taken back.")
    terminal.note(f"What was taken away is in {left}.")
