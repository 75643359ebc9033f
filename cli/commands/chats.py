import time

import click

from cli import terminal
from cli.app import App
from cli.options import as_text
from common.errors import InputError, unknown


@click.command()
@click.option("--delete", type=as_text, metavar="NAME", help="Delete this chat.")
@click.pass_obj
def chats(app: App, delete: str | None) -> None:
    """List saved chats, newest first."""
    if delete is None:
        show_chats(app)
    elif turns := app.chats.delete(delete):
        terminal.note(f"Deleted '{delete}' (turns: {turns}).")
    else:
        raise InputError(unknown("chat", delete, (chat.name for chat in app.chats.summaries())))


def show_chats(app: App, limit: int | None = None) -> None:
    rows = [
        [
            chat.name,
            chat.turns,
            time.strftime("%Y-%m-%d %H:%M", time.localtime(chat.time)),
            terminal.one_line(chat.last_query, 30),
        ]
        for chat in app.chats.summaries()[:limit]
    ]
    if rows:
        terminal.table(["chat", "turns", "last used", "last query"], rows)
    else:
        terminal.note("No chats are saved yet.")
