"""Read a line, act on it, and survive whatever goes wrong."""

import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from agents.assistant import MAX_QUERY_CHARS
from common.database import StoreError
from common.errors import InputError
from common.text import fold, valid_unicode
from frontdesk.chat import Chat
from frontdesk.cli import reporting, terminal
from frontdesk.cli.app import App
from frontdesk.cli.commands.chats import show_recap
from frontdesk.cli.repl.session import Session
from frontdesk.cli.repl.slash import run_command

# A path, such as /usr/bin/env, is not a command.
_COMMAND = re.compile(r"[/／]([a-zA-Zａ-ｚＡ-Ｚ?]+)(?:\s+(.*))?", re.DOTALL)

FIRST_SUMMARY = 10  # a routing summary is shown after this many queries, and on leaving


def run(app: App, chat: Chat) -> int:
    """Chat until the input ends. Returns the exit status."""
    session = Session(app, chat)
    alerts = HistoryAlerts(session)
    interactive = terminal.is_interactive() and sys.stdout.isatty()
    app.desk.models.get()  # a mistake in the settings shows before the first query
    names = ", ".join(app.desk.roster)
    if interactive:
        terminal.note(f"Frontdesk: {names}. Ask in English or 中文, or type /help.", style="bold")
    if chat.turns:
        show_recap(chat.name, chat.turns)

    failed = False
    for line in _typed_lines(session) if interactive else _piped_lines():
        try:
            with terminal.no_echo():
                _handle(session, valid_unicode(line).strip())
                alerts.after_line()
        except KeyboardInterrupt:
            if not interactive:
                raise
            terminal.note("Stopped. /retry asks again.")
        except BrokenPipeError:
            raise
        except Exception as error:  # noqa: BLE001 - a specialist's bug must not end the chat
            failed = True
            terminal.error(error)
            if app.debug:
                terminal.note(traceback.format_exc())
        if not session.running:
            break
    alerts.summarise()
    return 1 if failed and not interactive else 0


def _handle(session: Session, line: str) -> None:
    if command := _COMMAND.fullmatch(line):
        run_command(session, fold(command[1]), command[2] or "")
    elif line.casefold() in ("exit", "quit", "退出"):
        run_command(session, "quit", "")
    elif line:
        session.send(line)


def _typed_lines(session: Session) -> Iterator[str]:
    from frontdesk.cli.repl.prompt import line_editor

    editor = line_editor(session)
    while True:
        try:
            terminal.result()
            yield editor.prompt()
        except KeyboardInterrupt:
            terminal.note("To leave, press Ctrl-D or type /quit.")
        except EOFError:
            return


def _piped_lines() -> Iterator[str]:
    while sys.stdin and (line := sys.stdin.readline(MAX_QUERY_CHARS + 2)):
        if len(line.rstrip("\n")) > MAX_QUERY_CHARS:
            raise InputError(f"A line is over the limit of {MAX_QUERY_CHARS:,} characters. Cut it.")
        yield line


@dataclass
class HistoryAlerts:
    """Shows each routing alert and summary once. The turn itself reports a broken history."""

    session: Session
    checked: int = 0
    summarised: int = 0
    alerted: set[str] = field(default_factory=set)

    def after_line(self) -> None:
        session = self.session
        if session.answered == self.checked or not session.desk.settings.history.log:
            return
        self.checked = session.answered
        with suppress(StoreError):
            for kind, alert in reporting.alerts_of(session.desk).items():
                if kind not in self.alerted:
                    self.alerted.add(kind)
                    terminal.warn(f"Alert: {alert} See /report.")
        if session.answered == FIRST_SUMMARY:
            self.summarise()

    def summarise(self) -> None:
        session = self.session
        if session.answered == self.summarised or not session.desk.settings.history.log:
            return
        self.summarised = session.answered
        with suppress(StoreError):
            if text := reporting.summary(session.desk, session.started):
                terminal.note(text)
