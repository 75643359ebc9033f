"""The line editor: history, completion, keys and the status line."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.styles import Style

from common.files import make_private_folder
from common.text import valid_unicode
from frontdesk.cli import terminal
from frontdesk.cli.repl.session import Session
from frontdesk.cli.repl.slash import COMMANDS

_STYLE = Style.from_dict({"prompt": "bold", "bottom-toolbar": "noreverse fg:ansibrightblack"})


def line_editor(session: Session) -> PromptSession[str]:
    keys = KeyBindings()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    saved, file = session.desk.settings.history.log, session.desk.home / "input-history"
    return PromptSession(
        [("class:prompt", "> ")],
        history=_PrivateHistory(file) if saved else InMemoryHistory(),
        auto_suggest=AutoSuggestFromHistory(),
        completer=_Completer(session),
        reserve_space_for_menu=4,
        enable_open_in_editor=True,
        tempfile_suffix=".md",
        key_bindings=keys,
        prompt_continuation="  ",
        bottom_toolbar=lambda: terminal.clean(session.status()),
        style=_STYLE,
    )


class _PrivateHistory(FileHistory):
    """Readable by the user alone, and no reason to stop if the disk is full."""

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            path = Path(str(self.filename))
            make_private_folder(path.parent)
            path.touch(mode=0o600)
            super().store_string(valid_unicode(string))


def _paths(typed: str, event: CompleteEvent) -> Iterator[Completion]:
    """A folder gets its slash, so that the next Tab looks inside it."""
    for found in PathCompleter(expanduser=True).get_completions(Document(typed), event):
        slash = "/" if found.display_text.endswith("/") else ""
        yield Completion(found.text + slash, display=found.display)


class _Completer(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        desk, text = self._session.desk, document.text_before_cursor
        if path := re.fullmatch(r"/(?:file|save) +['\"]?(.*)", text):
            yield from _paths(path[1].replace("\\ ", " "), event)
            return
        if not (typed := re.fullmatch(r"([/@]\S* )?(\S*)", text)):
            return
        command, word = (typed[1] or "").strip(), typed[2]
        choices: dict[str, str | None] = {}
        if command in ("/pin", "/wrong", "/history"):
            choices = dict.fromkeys(desk.roster)
        elif command == "/model":
            choices = dict.fromkeys(desk.models.names)
        elif not command and word.startswith("/"):
            choices = {f"/{name}": c.action.__doc__ for name, c in COMMANDS.items()}
        elif not command and word.startswith("@"):
            choices = dict.fromkeys(f"@{name}" for name in desk.roster)
        for choice, meaning in choices.items():
            if choice.casefold().startswith(word.casefold()):
                yield Completion(choice, -len(word), display_meta=meaning)
