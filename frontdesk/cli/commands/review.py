"""`review`: settle recent fallbacks, referrals and flagged answers, with one key each."""

import sys
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import click

from common.database import StoreError
from common.errors import InputError
from common.names import find_name
from frontdesk.cli import reporting, terminal
from frontdesk.cli.app import App
from frontdesk.cli.commands.learn import learn
from frontdesk.history.learning import REFERRALS, is_follow_up
from frontdesk.history.store import WITHHELD, Entry, History, Selection, parse_moment
from router.corrections import query_key
from router.routes import GENERAL

KEYS = "0123456789bcdefghijklmnoprtvwx"  # a page of specialists; a, s, u and q are commands
HELP = "[a] accept  [s] skip  [u] undo  [q] quit"
CELL = 26  # columns for a key and a name, so that three fit a line


@click.command()
@click.option(
    "--since", type=parse_moment, default="30d", metavar="WHEN", help="How far back. Default: 30d."
)
@click.option("--show-private", is_flag=True, help="Show private specialists' queries too.")
@click.pass_obj
def review(app: App, since: float, show_private: bool) -> None:
    """Settle recent fallbacks, referrals and flagged answers, one key each, then learn."""
    desk = app.desk
    if desk.routes_file:
        raise InputError("'review' adds to the specialists' own routes. Leave out --routes.")
    if not terminal.is_interactive():
        raise InputError(
            "'review' reads keys, so it needs a terminal. Without one, 'frontdesk report' lists "
            "these queries, and 'frontdesk learn --yes' learns the referrals."
        )
    if not desk.settings.history.log:
        raise InputError("'review' records corrections. Set 'history: {log: true}' to allow that.")
    entries = reporting.quotable(desk, Selection(since), show_private)
    if items := unsettled(entries, {*desk.history.corrections(), WITHHELD}):
        names = sorted(desk.roster, key=lambda name: (name != GENERAL, name.casefold()))
        session = Review(items, names, desk.history)
        try:
            _read_keys(session)
        finally:
            settled = sum(each is not None for each in session.done)
            terminal.note(f"Settled and saved: {settled:,} of {len(items):,}.")
    else:
        terminal.note("Nothing to review. --since looks further back.")
    click.get_current_context().invoke(learn)


def unsettled(newest_first: Iterable[Entry], settled: Collection[str]) -> list[tuple[Entry, int]]:
    """Each doubtful query's latest such turn, and how many it has. The most frequent first."""
    found: dict[str, tuple[Entry, int]] = {}
    for entry in newest_first:
        fell_back = entry.fell_back and entry.rule not in ("follow_up", "recall")
        doubtful = entry.flagged or entry.rule in REFERRALS or fell_back
        if doubtful and (key := query_key(entry.query)) and key not in settled:
            latest, count = found.get(key, (entry, 0))
            found[key] = latest, count + 1
    # A correction decides the same words in any chat, and with any attachment.
    items = (
        (entry, count)
        for entry, count in found.values()
        if not (entry.routed_by_attachment or is_follow_up(entry.query))
    )
    return sorted(items, key=lambda item: -item[1])


@dataclass
class Review:
    """The state of one review. Each answer is stored at once, so an interruption loses none."""

    items: list[tuple[Entry, int]]
    names: list[str]
    history: History
    done: list[int | None] = field(default_factory=list)  # a correction's id, or None for a skip
    page: int = 0
    status: str = ""

    @property
    def choices(self) -> dict[str, str]:
        return dict(zip(KEYS, self.names[self.page * len(KEYS) :], strict=False))

    def press(self, key: str) -> None:
        entry = self.items[len(self.done)][0] if len(self.done) < len(self.items) else None
        if key == "u" and self.done:
            if (correction := self.done[-1]) is not None:
                self.history.retract(correction)
            self.done.pop()
            self.status = "Undone."
        elif key == "\t":
            self.page = self.page + 1 if (self.page + 1) * len(KEYS) < len(self.names) else 0
        elif entry and key == "s":
            self.done.append(None)
            self.status = f"Skipped: {entry.query}"
        elif entry and key in ("a", *self.choices):
            if name := self.choices.get(key) or find_name(entry.specialist, self.names):
                self.done.append(self.history.correct(entry.query, name, "review"))
                self.status, self.page = f"{name}: {entry.query}", 0
            else:
                self.status = f"'{entry.specialist}' is no longer a specialist. Choose another."

    def screen(self) -> list[tuple[str, str]]:
        """The lines to show, each with its style."""
        from rich.cells import cell_len

        status = "italic", reporting.fit(self.status, 79)
        if len(self.done) == len(self.items):
            return [status, ("", "That was the last.  [u] undo  [q] quit, and see what it teaches")]
        entry, count = self.items[len(self.done)]
        how = f"{entry.referred_by} referred it" if entry.referred_by else "it went"
        what = f"{count:,}× {'flagged, ' * entry.flagged}{how} to {entry.specialist}"
        cells = [f"[{key}] {reporting.fit(name, CELL - 5)}" for key, name in self.choices.items()]
        cells = [cell + " " * (CELL - cell_len(cell)) for cell in cells]
        return [
            status,
            ("", f"\n{len(self.done) + 1:,} of {len(self.items):,}: {what}"),
            ("bold", f"  {terminal.one_line(entry.query, 230)}"),
            ("", f"  Nearest routes: {', '.join(c.name for c in entry.candidates) or 'none'}\n"),
            *(("", "".join(cells[n : n + 3])) for n in range(0, len(cells), 3)),
            ("", HELP + "  [Tab] more specialists" * (len(self.names) > len(KEYS))),
        ]


def _read_keys(session: Review) -> None:
    """Show the review until it is quit. Keys that are typed ahead count, but pasted text not."""
    from prompt_toolkit import Application
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
    from prompt_toolkit.layout import FormattedTextControl, Layout, Window
    from prompt_toolkit.output import create_output

    keys = KeyBindings()

    @keys.add("<any>")
    def press(event: KeyPressEvent) -> None:
        try:
            session.press(event.data.lower())
        except StoreError as error:
            event.app.exit(exception=error)

    keys.add("<bracketed-paste>")(lambda event: None)
    keys.add("c-c")(lambda event: event.app.exit(exception=KeyboardInterrupt))
    for key in "q", "Q", "c-d":
        keys.add(key)(lambda event: event.app.exit())
    text = FormattedTextControl(
        lambda: [(style, f"{terminal.clean(line)}\n") for style, line in session.screen()],
        show_cursor=False,
    )
    layout, output = Layout(Window(text, wrap_lines=True)), create_output(sys.stderr)
    Application(layout, key_bindings=keys, output=output, erase_when_done=True).run()
