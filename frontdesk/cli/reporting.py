"""Drawing the routing report, its short form, and lists of changed decisions."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from frontdesk.cli import terminal
from frontdesk.desk import Frontdesk
from frontdesk.history.gaps import Question
from frontdesk.history.learning import Change
from frontdesk.history.near_misses import Build, Fix, Group, NearMiss, find_near_misses
from frontdesk.history.report import (
    Report,
    Tally,
    Totals,
    add_up,
    find_alerts,
    make_report,
    withhold_private,
)
from frontdesk.history.store import Entry, Selection

WIDTH = 80
BAR = 36
MAX_QUERIES = 5  # shown of each group
MAX_GROUPS = 15  # of referrals, and of unanswered questions
MAX_CHANGES = 50


def alerts_of(desk: Frontdesk, since: float | None = None) -> dict[str, str]:
    levels, entries = desk.settings.history, desk.history.entries(Selection(since))
    return find_alerts(entries, levels.alert_fallback_rate, levels.alert_whitelist)


def builder(desk: Frontdesk) -> Build:
    """A function that builds a router for a preview, with a progress bar while it trains."""

    def progress(_: str, done: int, total: int) -> None:
        terminal.progress("Trying out examples", done, total)

    return partial(desk.routing.router_for, progress=progress)


def quotable(desk: Frontdesk, selection: Selection, show_private: bool = False) -> Iterator[Entry]:
    """The entries as a report may quote them."""
    entries = desk.history.entries(selection)
    if show_private:
        return entries
    gates = desk.routing.table.gates
    return withhold_private(entries, desk.settings.private, desk.history.corrections(), gates)


def report_of(desk: Frontdesk, since: float | None, show_private: bool = False) -> Report:
    entries, alerts = partial(quotable, desk, show_private=show_private), alerts_of(desk, since)
    corrections, table = desk.history.corrections(), desk.routing.table
    return make_report(entries, corrections, since, table, builder(desk), alerts.values())


def note_if_off(desk: Frontdesk) -> None:
    if not desk.settings.history.log:
        terminal.note(f"Logging is off ('history: log' in {desk.settings_file}).")


def summary(desk: Frontdesk, since: float) -> str:
    """A line or two on the queries since then. It trains no router, so it is quick."""
    selection = Selection(since)
    totals = add_up(desk.history.entries(selection))
    if not totals.overall.parts:
        return ""
    entries = quotable(desk, selection)
    misses = find_near_misses(entries, desk.history.corrections(), desk.router)
    shares = ", ".join(f"{name} {own.parts}" for name, own in totals.by_specialist.items())
    text = f"Routing summary: {_headline(totals)} ({shares})."
    return f"{text}\nNear misses: {len(misses)}. See 'frontdesk report'." if misses else text


def show_report(desk: Frontdesk, report: Report) -> None:
    note_if_off(desk)
    totals = report.totals
    if not totals.overall.parts:
        terminal.result("No queries are logged for this period.")
        return
    terminal.result(f"Routing report: {_headline(totals)}")
    for alert in report.alerts:
        terminal.warn(f"Alert: {alert}")
    total = totals.overall.parts
    _bars("By specialist", [(n, t.parts / total, t.parts) for n, t in totals.by_specialist.items()])
    _bars("By rule", [(rule, count / total, count) for rule, count in totals.by_rule.items()])
    _bars("Fallback rate over time", [(p.start, p.fallback_rate, p.total) for p in totals.periods])
    if totals.model_rate:
        rates = [(period.start, period.model_rate, period.total) for period in totals.periods]
        _bars("Needed a model to be routed, over time", rates)
    terminal.result()
    tallies = [*totals.by_specialist.items(), ("all", totals.overall)]
    terminal.table(
        ["Usage", "median", "95%", "tokens in", "tokens out", "cost"],
        ([f"  {fit(name, 16)}", *_usage(tally)] for name, tally in tallies),
    )
    if unpriced := totals.overall.unpriced:
        queries = terminal.count(unpriced, "query")
        terminal.result(f"  The cost of {queries} is unknown: no price, or unfinished.")
    _show_gaps(report)
    _show_near_misses(desk, report.groups)
    if totals.fallback_rate and (tip := desk.routing.meaning_tip(desk.settings_file)):
        terminal.note(f"\n{tip}")
    if tip := desk.routing.teaching_tip():
        terminal.note(f"\n{tip}")


def _headline(totals: Totals) -> str:
    queries = terminal.count(totals.overall.parts, "query")
    return f"{queries}, {totals.fallback_rate:.0%} fell back to General"


def _bars(title: str, rows: Iterable[tuple[str, float, int]]) -> None:
    from rich.cells import set_cell_size

    terminal.result(f"\n{title}")
    width = max(5, BAR - max(0, WIDTH - terminal.console().width))
    for label, share, count in rows:
        bar = "█" * max(round(share * width), share > 0)
        name = set_cell_size(fit(label, 20), 20)
        terminal.result(f"  {name} {bar:·<{width}} {share:4.0%} {count:9,}")


def _usage(tally: Tally) -> list[str]:
    times = [tally.latency_ms(share) for share in (0.5, 0.95)]
    cost = f"{tally.known_cost:,.4f}"
    if tally.unpriced:
        cost = f"at least {cost}" if tally.known_cost else "unknown"
    seconds = ("-" if ms is None else f"{ms / 1000:.2f} s" for ms in times)
    return [*seconds, f"{tally.input_tokens:,}", f"{tally.output_tokens:,}", cost]


def _show_gaps(report: Report) -> None:
    if report.referrals:
        terminal.result("\nReferrals: a model passed these on, at the cost of a second call")
    for referral in report.referrals[:MAX_GROUPS]:
        pair = f"{fit(referral.source, 25)} → {fit(referral.target, 25)}"
        terminal.result(f"\n  {pair}: {terminal.count(referral.count, 'query')}")
        terminal.result("\n".join(f"        {fit(text, WIDTH - 8)}" for text in referral.queries))
    _show_more(len(report.referrals) - MAX_GROUPS)
    if report.unanswered:
        terminal.result("\nUnanswered: the documents did not cover these")
    for subject in report.unanswered[:MAX_GROUPS]:
        about = f"about “{fit(subject.word, 25)}”" if subject.word else "various"
        queries = terminal.count(subject.count, "query")
        terminal.result(f"\n  {fit(subject.specialist, 25)}, {about}: {queries}")
        _show_counted(subject.questions)
    _show_more(len(report.unanswered) - MAX_GROUPS, "more subjects")


def _show_counted(queries: Sequence[NearMiss | Question]) -> None:
    for each in queries[:MAX_QUERIES]:
        terminal.result(f"  {each.count:4}× {fit(each.query, WIDTH - 8)}")
    _show_more(len(queries) - MAX_QUERIES)


def _show_more(count: int, what: str = "more") -> None:
    if count > 0:
        terminal.result(f"        and {count:,} {what} (see --json)")


def _show_near_misses(desk: Frontdesk, groups: Sequence[Group]) -> None:
    title = "Near misses: these went to General, and perhaps should not have"
    terminal.result(f"\n{title if groups else 'Near misses: none'}")
    for group in groups:
        queries = terminal.count(group.count, "query")
        terminal.result(f"\n  Nearest to {fit(group.route, 40)}: {queries}")
        _show_counted(group.misses)
        if group.fix:
            terminal.result(f"    Fix: {advice(desk, group.fix)}")
        else:
            terminal.result("    No fix was found. Correct those that matter with /wrong.")


def advice(desk: Frontdesk, fix: Fix) -> str:
    """What to add and where, which is never an installed file."""
    place = str(desk.home / "specialists" / f"{fix.route}.yaml")
    if desk.routes_file:
        place = f"{fix.route} in {desk.routes_file}"
    if fix.key == "examples":
        return f"add those that belong there to the 'examples' of\n      {place}"
    return f"add {fix.key}: {json.dumps(fix.texts, ensure_ascii=False)} to\n      {place}"


def show_effect(changes: Sequence[Change]) -> None:
    terminal.result(f"\nLogged decisions that would change: {sum(c.count for c in changes):,}")
    show_changes(changes)


def show_changes(changes: Sequence[Change]) -> None:
    for change in changes[:MAX_CHANGES]:
        move = f"{change.before or 'abstain'} → {change.after or 'abstain'}"
        line = f"{change.count:4}× {fit(move, 30):19} "
        terminal.result(line + fit(change.query, WIDTH - len(line)))
    if len(changes) > MAX_CHANGES:
        terminal.result(f"      and {len(changes) - MAX_CHANGES:,} more (see --json)")


def with_progress(desk: Frontdesk, selection: Selection) -> Iterator[Entry]:
    """The entries, with a progress bar if routing them all again takes a while."""
    label, total = "Routing the logged queries", desk.history.count(selection)
    for done, entry in enumerate(desk.history.entries(selection)):
        if total > 5_000 and done % 1_000 == 0:
            terminal.progress(label, done, total)
        yield entry
    terminal.progress(label, total, total)


def fit(text: str, columns: int) -> str:
    """The text on one line of at most so many columns, where a Chinese character takes two."""
    from rich.cells import cell_len, set_cell_size

    line = terminal.clean(terminal.one_line(text))
    return line if cell_len(line) <= columns else f"{set_cell_size(line, columns - 1).rstrip()}…"
