"""The slash commands. Each is a function, and its docstring is its line in `/help`."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from common.database import StoreError
from common.errors import InputError
from common.files import write_text
from common.names import find_name, unknown
from frontdesk import attachments
from frontdesk.cli import reporting, terminal
from frontdesk.cli.commands.chats import as_markdown, exchanges, show_chats, show_recap
from frontdesk.cli.render import show_decision, title
from frontdesk.cli.repl.session import Session
from frontdesk.history.store import parse_moment

Action = Callable[[Session, str], None]


@dataclass(frozen=True)
class Command:
    action: Action
    argument: str  # as /help shows it: in brackets if it may be left out


COMMANDS: dict[str, Command] = {}
ALIASES = {"exit": "quit", "q": "quit", "?": "help"}
KEYS = [
    ("@NAME …", "Send one query to that specialist."),
    ("Alt-Enter", "Start a new line. Pasted lines stay together."),
    ("Ctrl-X Ctrl-E", "Write the query in your editor."),
    ("Ctrl-R", "Search what you typed before."),
    ("Ctrl-C", "Stop the answer."),
]


def command(name: str, argument: str = "") -> Callable[[Action], Action]:
    def register(action: Action) -> Action:
        COMMANDS[name] = Command(action, argument)
        return action

    return register


def run_command(session: Session, name: str, argument: str) -> None:
    if not (found := COMMANDS.get(ALIASES.get(name, name))):
        raise InputError(unknown("command", f"/{name}", (f"/{known}" for known in COMMANDS)))
    missing = found.argument[:1].isalpha() and not argument
    if missing or (argument and not found.argument):
        raise InputError(f"Write it like this: /{name} {found.argument}".strip())
    found.action(session, argument)


@command("help")
def show_help(session: Session, _: str) -> None:
    """Show this list."""
    rows = [(f"/{name} {c.argument}", c.action.__doc__) for name, c in COMMANDS.items()]
    terminal.table(["", ""], [*rows, *KEYS])


@command("why")
def why(session: Session, _: str) -> None:
    """Explain the last routing: the ranking and both gates."""
    for step in session.last_steps():
        terminal.result(terminal.one_line(step.query))
        terminal.result(f"→ {step.specialist}, by rule {step.rule}")
        if step.reason != step.decision.reason:
            terminal.result(f"  {step.reason}")
        for line in step.weighed.splitlines():
            terminal.result(f"  {line}")
        show_decision(step.decision, session.desk.router.gates)


@command("wrong", "NAME")
def wrong(session: Session, name: str) -> None:
    """Ask the right specialist instead, and record the correction."""
    name, step = _responder(session, name), session.last_steps()[-1]
    text = step.query
    if step.specialist == name and step.rule == "hit":
        raise InputError(f"The router chose {name} already. /retry asks again.")
    if session.desk.settings.history.log:
        try:
            session.desk.history.correct(text, name, "wrong")
            terminal.note("Recorded. 'frontdesk learn' teaches the router your corrections.")
        except StoreError as error:
            terminal.warn(f"Not recorded. {error}")
    if session.unanswered:
        session.ask(replace(session.unanswered, text=text, to=name))
        return
    turn = session.last_turn()
    # The other parts of a split turn were not wrong, so such a turn stays.
    session.ask(replace(turn.query, text=text, to=name), turn if len(turn.parts) == 1 else None)


@command("report", "[SINCE]")
def report(session: Session, since: str) -> None:
    """Sum up the routing history, or its last 12h, 7d…"""
    moment = parse_moment(since) if since else None
    reporting.show_report(session.desk, reporting.report_of(session.desk, moment))


@command("pin", "NAME")
def pin(session: Session, name: str) -> None:
    """Send every query to one specialist."""
    session.pinned = _responder(session, name)
    terminal.note(f"Every query goes to {session.pinned} until /unpin.")


@command("unpin")
def unpin(session: Session, _: str) -> None:
    """Let the router choose again."""
    session.pinned = None
    terminal.note("The router chooses again.")


@command("specialists")
def specialists(session: Session, _: str) -> None:
    """List who can answer."""
    descriptions = {r.name.casefold(): r.description for r in session.desk.routing.table.routes}
    rows = (
        [title(name, responder), f"@{name}", descriptions.get(name.casefold(), "")]
        for name, responder in session.desk.roster.items()
    )
    terminal.table(["", "", ""], rows)


@command("run", "NAME [INPUTS]")
def run(session: Session, argument: str) -> None:
    """Run a workflow of the home folder."""
    listing, (name, *rest) = session.desk.workflows.listing, argument.split(maxsplit=1)
    if not (listed := listing.find(name)):
        raise InputError(unknown("workflow", name, listing.workflows))
    session.send("".join(rest) or listed.header.name, listed.header.name)


@command("reload")
def reload(session: Session, _: str) -> None:
    """Pick up edits to specialists, routes and settings."""
    session.reload()
    terminal.note(f"Reloaded: {', '.join(session.desk.roster)}.")


@command("model", "[NAME]")
def model(session: Session, name: str) -> None:
    """List the models, or switch to one."""
    if name:
        session.reload(name)
    models = session.desk.models
    terminal.result(f"Using {models.get().name}. Known: {', '.join(models.names)}.")


@command("file", "PATH")
def attach(session: Session, argument: str) -> None:
    """Attach a file, a document, an image or a glob to the next query."""
    path, question = _path(argument), ""
    # A question may follow the path.
    first = re.match(r"""(".*?"|'.*?'|(?:\\ |\S)+)\s*""", argument)
    if first and not attachments.matches(str(path)) and attachments.matches(str(_path(first[1]))):
        path, question = _path(first[1]), argument[first.end() :]
    session.attachments = attachments.from_files([path], terminal.warn, session.attachments)
    if question:
        session.send(question)
    else:
        names = ", ".join(Path(each.name).name for each in session.attachments)
        terminal.note(f"Your next query goes with {names}.")


@command("sources")
def sources(session: Session, _: str) -> None:
    """Show the passages behind the last answer."""
    citations = session.last_turn().citations
    titles = (each.label if each.number else f"[{each.source}]" for each in citations)
    shown = "\n\n".join(f"{title}\n{c.text}" for title, c in zip(titles, citations, strict=True))
    terminal.result(shown or "The last answer used no documents.")


@command("retry")
def retry(session: Session, _: str) -> None:
    """Ask the last query again."""
    if session.unanswered and not session.half_done:
        session.ask(session.unanswered)
    else:
        session.ask(session.last_turn().query, replacing=session.last_turn())


@command("undo")
def undo(session: Session, _: str) -> None:
    """Take the last turn out of the chat."""
    unanswered, session.unanswered = session.unanswered, None
    if unanswered and not session.half_done:
        terminal.note("The last query had no answer, so nothing was kept. /undo again for more.")
        return
    turn = session.last_turn()
    session.chat.transcript.remove(turn)
    terminal.note(f"Undone: {terminal.one_line(turn.query.text, 60)}")


@command("copy", "[code]")
def copy(session: Session, what: str) -> None:
    """Copy the last answer, or only its code."""
    import pyperclip

    from frontdesk.cli.markdown import code_in

    answer = session.last_turn().answer
    if not (text := code_in(answer) if what else answer):
        raise InputError("The last answer has no code block. Use /copy alone.")
    try:
        pyperclip.copy(text)
    except pyperclip.PyperclipException:
        terminal.copy_through_terminal(text)
        terminal.note("Sent to your terminal's clipboard. If it has none, use /save FILE.")
    else:
        terminal.note("Copied.")


@command("save", "FILE")
def save(session: Session, file: str) -> None:
    """Write the chat to a new Markdown file."""
    session.last_turn()
    if (path := _path(file)).exists():
        raise InputError(f"{path} exists already. Choose another name.")
    write_text(path, as_markdown(session.chat.turns) + "\n")
    terminal.note(f"Saved to {path}.")


@command("history", "[NAME]")
def history(session: Session, name: str) -> None:
    """Show this chat, or one specialist's share of it."""
    shown = exchanges(session.chat.turns, _responder(session, name) if name else None)
    terminal.result(shown or "Nothing yet.")


@command("clear")
def clear(session: Session, _: str) -> None:
    """Start afresh: every specialist forgets this chat."""
    kept_as = session.chat.clear()
    session.attachments, session.unanswered = [], None
    session.app.connect_terminal(session.chat)
    terminal.note(f"Cleared. To get it back: /chats {kept_as}" if kept_as else "Cleared.")


@command("chats", "[NAME]")
def chats(session: Session, name: str) -> None:
    """List saved chats, or switch to one."""
    if not name:
        show_chats(session.desk, limit=20)
        return
    session.chat, session.unanswered = session.app.open_chat(name), None
    if session.chat.turns:
        show_recap(name, session.chat.turns)
    else:
        terminal.note(f"'{name}' is a new chat.")


@command("remember", "TEXT")
def remember(session: Session, text: str) -> None:
    """Tell every specialist this, in every chat."""
    terminal.note(f"Remembered, as note {session.desk.memory.remember(text)}.")


@command("memory")
def show_memory(session: Session, _: str) -> None:
    """List what is remembered."""
    memory = session.desk.memory
    listed = "\n".join(f"{number}. {note}" for number, note in enumerate(memory.notes(), 1))
    terminal.result(listed or "Nothing is remembered. Add a note with /remember TEXT.")
    terminal.note(f"You may edit {memory.path}.")


@command("forget", "N")
def forget(session: Session, number: str) -> None:
    """Take a note out of the memory."""
    digits = number.strip("#. ")
    if not digits.isdecimal() or len(digits) > 9:
        raise InputError("Give the note's number, such as /forget 2. /memory lists them.")
    terminal.note(f"Forgotten: {session.desk.memory.forget(int(digits))}")


@command("quit")
def leave(session: Session, _: str) -> None:
    """Leave. So does Ctrl-D."""
    session.running = False


def _responder(session: Session, typed: str) -> str:
    known = session.desk.roster
    if not (name := find_name(typed.removeprefix("@"), known)):
        raise InputError(unknown("specialist", typed, known))
    return name


def _path(typed: str) -> Path:
    """A path as it is typed, or as a terminal pastes a dragged file."""
    return Path(os.path.expanduser(typed.strip("'\"").replace("\\ ", " ")))  # noqa: PTH111
