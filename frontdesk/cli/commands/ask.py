import os
import sys
import threading

import click

from common.errors import FrontdeskError
from frontdesk import attachments
from frontdesk.cli import terminal
from frontdesk.cli.app import App, TextCommand, as_text, chat_options, json_option, text_argument
from frontdesk.cli.render import show_turn

_REMINDER_SECONDS = 1.0


class _AskCommand(TextCommand):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """The shell turns `-f *.md` into `-f a.md b.md`, where b.md is no part of the question."""
        spelled: list[str] = []
        for arg in args:
            if spelled[-2:-1] in (["-f"], ["--file"]) and os.path.isfile(arg):  # noqa: PTH113
                spelled.append("-f")
            spelled.append(arg)
        return super().parse_args(ctx, spelled)


@click.command(cls=_AskCommand)
@text_argument
@click.option(
    "--file",
    "-f",
    "files",
    multiple=True,
    type=click.Path(readable=False),
    help="Attach a file, a document, an image or a glob. Repeatable.",
)
@json_option
@click.option("--code", is_flag=True, help="Print only the answer's code.")
@click.option("--to", type=as_text, metavar="NAME", help="Ask this specialist.")
@chat_options
@click.pass_context
def ask(
    ctx: click.Context,
    text: str | None,
    files: tuple[str, ...],
    as_json: bool,
    code: bool,
    to: str | None,
    chat: str | None,
    resume: bool,
    yes: bool,
) -> None:
    """Ask one question. Piped input is attached to it."""
    if as_json and code:
        raise click.UsageError("Use --json or --code, not both.")
    app: App = ctx.obj
    app.yes |= yes
    before = ctx.find_root().params
    conversation = app.open_chat(chat or before["chat"], resume or before["resume"])
    attached = attachments.from_files(files, terminal.warn)
    piped = _piped()
    if text and piped:
        label = "[piped input]\n" if attached else ""
        attached.append(attachments.Attachment("", label + piped))
    query = attachments.query_with(attached, text or piped, to)

    if as_json:
        conversation.pick = None
    turn = show_turn(conversation.send(query), app.desk.roster, answer=not (as_json or code))
    if as_json:
        terminal.result_json(turn.to_dict())
    elif code:
        from frontdesk.cli.markdown import code_in

        if cut := next((part.answer.cut for part in turn.parts if part.answer.cut), ""):
            raise FrontdeskError(f"The code may not be whole: {cut}. It reads:\n{turn.answer}")
        if (found := code_in(turn.answer)) is None:
            raise FrontdeskError(f"The answer has no code block. It reads:\n{turn.answer}")
        terminal.result(found)


def _piped() -> str:
    """The piped input. A slow program looks like a pipe left open, so there is no time-out."""
    if sys.stdin is None or sys.stdin.isatty():
        return ""
    waiting = "Waiting for the piped input to end. If there is none, add </dev/null to the command."
    reminder = threading.Timer(_REMINDER_SECONDS, terminal.note, [waiting])
    reminder.start()
    try:
        return attachments.from_pipe(sys.stdin.buffer, terminal.warn)
    finally:
        reminder.cancel()
