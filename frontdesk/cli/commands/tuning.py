"""`init`, `calibrate` and `holdout`: write a table of routes, tune its gates and accept it."""

import shlex
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path

import click

from common.config import set_values
from common.errors import FrontdeskError
from frontdesk.cli import terminal
from frontdesk.cli.app import F, UserPath, json_option, pass_desk, path_option
from frontdesk.cli.terminal import count
from frontdesk.desk import Frontdesk
from router import tuning
from router.routes import Gates
from router.tuning.acceptance import Acceptance, Trial
from router.tuning.calibration import Calibration, Outcome
from router.tuning.checks import Finding

MAX_WARNINGS = 5
PLOT_ROWS = 12
PLOT_WIDTH = 40

cases_option = path_option(
    "--eval",
    "cases",
    required=True,
    help="Cases with a query and a route: JSON Lines, JSON, YAML or CSV.",
)


def rate(text: str) -> float:
    """A share, typed as 0.02 or as 2%."""
    try:
        value = float(text.strip().removesuffix("%")) / (100 if "%" in text else 1)
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise click.BadParameter(f"{text!r} is not a rate. Write it like 0.02 or 2%.")
    return value


def rate_option(flag: str, may: str) -> Callable[[F], F]:
    text = f"The share of cases that may {may}. Default: none."
    return click.option(flag, type=rate, default="0", metavar="RATE", help=text)


@click.command()
@click.argument("file", type=UserPath())
def init(file: Path) -> None:
    """Write a first routes file, and cases beside it."""
    cases = tuning.init(file)
    terminal.result(f"Routes: {file}\nCases:  {cases}")
    command = f"frontdesk --routes {shlex.quote(str(file))}"
    terminal.note(
        f"Edit them, then check them:\n  {command} lint\n"
        f"  {command} holdout --eval {shlex.quote(str(cases))}"
    )


@click.command()
@cases_option
@rate_option("--max-wrong", "go to a wrong route, like 2%")
@click.option("--write", is_flag=True, help="Save the gates in the routes file, or the settings.")
@click.option("--yes", "-y", is_flag=True, help="Save them even if fewer cases are routed rightly.")
@json_option
@pass_desk
def calibrate(
    desk: Frontdesk, cases: Path, max_wrong: float, write: bool, yes: bool, as_json: bool
) -> None:
    """Find the gates that route the most cases, and none wrongly."""
    labelled = tuning.read_cases(cases)  # first, because a mistake should not wait for a fit
    result = tuning.calibrate(desk.router, labelled, max_wrong=max_wrong)
    if as_json:
        terminal.result_json(result.to_dict())
    else:
        _warn(result.warnings)
        _show_calibration(result)
    if result.gates is None:
        click.get_current_context().exit(1)
    target = desk.routes_file or desk.settings_file
    if write:
        if result.outcome.right < result.current.right:
            _confirm_loss(result, yes)
        set_values(target, ["gates"], asdict(result.gates))
        terminal.note(f"Saved the gates in {target}.")
    elif not as_json:
        terminal.note(f"--write saves them in {target}.")


@click.command()
@cases_option
@rate_option("--tolerance", "fail, like 5%")
@json_option
@pass_desk
def holdout(desk: Frontdesk, cases: Path, tolerance: float, as_json: bool) -> None:
    """Accept or reject the routes on a frozen set of cases."""
    labelled = tuning.read_cases(cases)  # first, because a mistake should not wait for a fit
    result = tuning.holdout(desk.router, labelled, tolerance=tolerance)
    if as_json:
        terminal.result_json(result.to_dict())
    else:
        _warn(result.warnings)
        _show_failures(result)
        _show_routes(result)
        _show_margins(result)
        _show_verdict(result)
    click.get_current_context().exit(0 if result.passed else 1)


def _confirm_loss(result: Calibration, yes: bool) -> None:
    new, old = result.outcome, result.current
    terminal.warn(
        f"These gates route fewer cases rightly: {new.right:,} in place of {old.right:,}, "
        f"with {new.wrong:,} wrong in place of {old.wrong:,}."
    )
    if not (yes or (terminal.is_interactive() and click.confirm("Save them?", err=True))):
        raise FrontdeskError("Nothing was saved. Raise --max-wrong, or add --yes to save them.")


def _show_calibration(result: Calibration) -> None:
    _say(f"{count(result.total, 'case')}, {result.routable:,} of them with a route.")
    if result.trade_off:
        _plot(result)
    if result.obstacles and result.outcome.right < result.routable:
        _heading("The wrong leaders that are hardest to stop")
        for trial in result.obstacles:
            _show_trial(trial)
    _heading(f"Now: {_setting(result, result.current_gates, result.current)}")
    if result.gates:
        _say(f"Best: {_setting(result, result.gates, result.outcome)}")
    else:
        _say(
            f"No setting reaches the aim of at most {count(result.allowed_wrong, 'wrong route')} "
            "and still routes a case rightly. Improve the routes, or raise --max-wrong."
        )


def _setting(result: Calibration, gates: Gates, outcome: Outcome) -> str:
    return (
        f"score {gates.score:g} and confidence {gates.confidence:g} give "
        f"{outcome.right / result.routable:.1%} coverage, with {outcome.wrong:,} wrong."
    )


def _plot(result: Calibration) -> None:
    points = result.trade_off
    # Denser at the start, where the curve is steep and where people choose.
    picked = {round((len(points) - 1) * (row / (PLOT_ROWS - 1)) ** 2) for row in range(PLOT_ROWS)}
    width = max(min(PLOT_WIDTH, terminal.console().width - 36), 4)
    rows = []
    for index, point in enumerate(points):
        if index in picked or point == result.outcome or len(points) <= PLOT_ROWS:
            coverage = point.right / result.routable
            bar = ("█" * int(coverage * width)).ljust(width, "·")
            mark = " ◀ best" if point == result.outcome else ""
            wrong = f"{point.wrong:,} ({point.wrong / result.total:.1%})"
            rows.append([wrong, f"{bar} {coverage:6.1%}{mark}"])
    terminal.result()
    terminal.table(["wrong routes", "the most coverage at that price"], rows)


def _show_failures(result: Acceptance) -> None:
    if not result.failures:
        return
    for trial in result.failures:
        _show_trial(trial)
    terminal.result()
    rows = ([_route_name(c.expected), _route_name(c.got), c.count] for c in result.confusions)
    terminal.table(["expected", "got", "cases"], rows)
    terminal.result()


def _show_routes(result: Acceptance) -> None:
    def percent(ratio: float | None) -> str:
        return "-" if ratio is None else f"{ratio:.1%}"

    seen = [score for score in result.routes if score.cases or score.precision is not None]
    rows = ([_route_name(s.route), s.cases, percent(s.precision), percent(s.recall)] for s in seen)
    terminal.table(["route", "cases", "precision", "recall"], rows)
    if untested := [_route_name(score.route) for score in result.routes if not score.cases]:
        _say(f"No case tests: {terminal.one_line(', '.join(untested))}")


def _show_margins(result: Acceptance) -> None:
    gates = result.gates
    _heading(f"Margins to the gates (score {gates.score:g}, confidence {gates.confidence:g})")
    rows = [
        [m.side, m.gate, f"{m.margin:g}{' fragile' * m.fragile}", terminal.one_line(m.query, 60)]
        for m in result.margins
    ]
    for side in sorted({"answering", "abstaining"} - {m.side for m in result.margins}):
        rows.append([side, "-", "-", "none that the gates decide rightly"])
    terminal.table(["side", "gate", "margin", "nearest case"], rows)


def _show_verdict(result: Acceptance) -> None:
    verdict = "Accepted" if result.passed else "Rejected"
    right = f"{result.total - len(result.failures):,} of {count(result.total, 'case')} right"
    allowed = f", and {result.allowed_failures:,} may fail" if result.allowed_failures else ""
    fragile = " Fragile: a small edit may flip a case." if result.fragile else ""
    _heading(f"{verdict}: {right}{allowed}.{fragile}")


def _say(text: str, indent: int = 0) -> None:
    """Print a paragraph, wrapped to the terminal."""
    from rich.text import Text

    console = terminal.console()
    width = max(console.width - indent, 20)
    for line in Text(terminal.clean(" ".join(text.split()))).wrap(console, width):
        terminal.result(" " * indent + line.plain.rstrip())


def _heading(text: str) -> None:
    terminal.result()
    _say(text)


def _route_name(route: str | None) -> str:
    return "(abstain)" if route is None else terminal.one_line(route)


def show_finding(finding: Finding) -> None:
    # The place is never wrapped, so that an editor can follow it.
    terminal.result(f"{finding.where}: {finding.severity}")
    _say(terminal.one_line(finding.message, 1_000), indent=2)


def _show_trial(trial: Trial) -> None:
    terminal.result(trial.case.where)
    _say(f'"{terminal.one_line(trial.case.query)}"', indent=2)
    outcome = f"expected {_route_name(trial.case.route)}, got {_route_name(trial.got)}"
    if trial.is_right:  # the top route is wrong, but the present gates stop it
        outcome = "abstains for now"
    _say(outcome if trial.got else f"{outcome}: {trial.decision.reason}", indent=2)
    for each in trial.decision.ranked:
        figures = f"score {each.score:g} · confidence {each.confidence:g}"
        _say(f"{each.name}: {figures} · {each.tier} · {', '.join(each.evidence)}", indent=4)


def _warn(findings: Iterable[Finding]) -> None:
    from rich.text import Text

    lines = [f"Warning: {each.where}: {terminal.one_line(each.message)}" for each in findings]
    if len(lines) > MAX_WARNINGS:
        lines[MAX_WARNINGS:] = [f"And {len(lines) - MAX_WARNINGS:,} more. --json lists them all."]
    for line in lines:
        terminal.console(stderr=True).print(Text(terminal.clean(line), "yellow"))
