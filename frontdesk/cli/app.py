"""The global options with the `Frontdesk` that they describe, and options that commands share."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from common.errors import InputError
from frontdesk.cli import terminal
from frontdesk.desk import Frontdesk

if TYPE_CHECKING:
    from frontdesk.chat import Chat

F = TypeVar("F", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Approve tools that have side effects.")


@dataclass
class App:
    config: Path | None = None
    routes: Path | None = None
    model: str | None = None
    yes: bool = False
    debug: bool = False
    memory: bool = True

    @cached_property
    def desk(self) -> Frontdesk:
        """Made on first need, because `lint` and `doctor` must run even with bad settings."""
        return self.new_desk(self.config, self.model)

    def new_desk(self, config: Path | Mapping[str, Any] | None, model: str | None) -> Frontdesk:
        return Frontdesk(
            config=config,
            model=model,
            routes=self.routes,
            warn=terminal.warn,
            progress=terminal.progress,
            memory=self.memory,
        )

    def reload(self, model: str | None = None) -> None:
        """Swap in a new desk. If it does not load, the old one stays."""
        new = self.new_desk(self.config, model or self.model)
        new.models.get()
        new.dispatcher()
        old, self.desk, self.model = self.desk, new, new.chosen_model
        old.close()

    def open_chat(self, name: str | None = None, resume: bool = False) -> "Chat":
        if name is not None and (resume or not name.strip()):
            raise InputError("Give --chat a name, or use --continue, but not both.")
        if resume:
            name = next((chat.name for chat in self.desk.chats.summaries()), None)
            if name is None:
                terminal.note("There is no chat to continue, so this is a new one.")
        chat = self.desk.chat(name)
        # With logging off, only a chat that the user names is kept.
        if name is None and self.desk.settings.history.log:
            chat.transcript.keep_in(self.desk.chats)
        return self.connect_terminal(chat)

    def connect_terminal(self, chat: "Chat") -> "Chat":
        """Connect a chat's questions, such as approvals, to the terminal. Approvals start anew."""
        from frontdesk.cli import questions

        present = terminal.is_interactive()
        chat.approve = questions.Approver(self.yes)
        chat.pick = questions.pick if present else None
        if self.desk.has_workflows:
            from frontdesk.cli.progress import RunProgress
            from frontdesk.workflows import WorkflowUI

            chat.workflow_ui = WorkflowUI(questions.ask_for if present else None, RunProgress)
        return chat

    def close(self) -> None:
        if "desk" in vars(self):
            self.desk.close()


def pass_desk(command: Callable[..., None]) -> Callable[..., None]:
    """Like `click.pass_obj`, for a command that needs only the desk."""

    @wraps(command)
    def with_desk(**options: Any) -> None:
        command(click.get_current_context().obj.desk, **options)

    return with_desk


class UserPath(click.Path):
    """A path that may start with ~, which shells on Windows leave as it is."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = os.path.expanduser(value)  # noqa: PTH111 - Path raises for an unknown ~user
        return Path(os.fsdecode(super().convert(path, param, ctx)))


def path_option(*names: str, metavar: str = "FILE", **settings: Any) -> Callable[[F], F]:
    return click.option(*names, type=UserPath(), metavar=metavar, **settings)


class TextCommand(click.Command):
    """A command whose argument is free text, which may start with a minus sign: "-5 + 3"."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_text = re.compile(r"-(?!-?([a-z][a-z-]*)?(=|$))").match
        return super().parse_args(ctx, [f" {arg}" if is_text(arg) else arg for arg in args])


def as_text(argument: str) -> str:
    """An argument as UTF-8, whatever the locale, with invalid bytes replaced."""
    return os.fsencode(argument).decode(errors="replace")


def _join_words(ctx: click.Context, param: click.Parameter, words: tuple[str, ...]) -> str | None:
    return as_text(" ".join(words).strip()) if words else None


text_argument = click.argument("text", nargs=-1, metavar="TEXT", callback=_join_words)


def chat_options(command: F) -> F:
    named_help, latest_help = "Carry on this chat, or start it.", "Carry on the most recent chat."
    named = click.option("--chat", type=as_text, metavar="NAME", help=named_help)
    latest = click.option("--continue", "-c", "resume", is_flag=True, help=latest_help)
    return named(latest(yes_option(command)))
