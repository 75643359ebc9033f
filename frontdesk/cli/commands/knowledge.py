from functools import cache
from pathlib import Path
from typing import Any

import click

from frontdesk.cli import terminal
from frontdesk.cli.app import TextCommand, json_option, pass_desk, path_option, text_argument
from frontdesk.desk import Frontdesk

folder_option = path_option(
    "--in",
    "folder",
    required=True,
    metavar="FOLDER",
    help="Markdown, text, HTML, CSV, PDF, Word, Excel and PowerPoint files.",
)


@click.group()
def knowledge() -> None:
    """Look into a folder of documents, as a specialist does."""


@knowledge.command(cls=TextCommand)
@text_argument
@folder_option
@json_option
@path_option(
    "--batch",
    help='Search for JSON Lines of {"query", "history": [{"query", "reply"}]}, '
    "printing one result a line. The history may be left out.",
)
@click.option("--top-k", default=5, show_default=True, metavar="N", help="Passages to weigh.")
@click.option("--final-top-k", default=3, show_default=True, metavar="N", help="Passages to show.")
@click.option("--filter", metavar="PATTERN", help="Only files whose path contains this.")
@pass_desk
def search(
    desk: Frontdesk,
    /,
    text: str | None,
    folder: Path,
    as_json: bool,
    batch: Path | None,
    **limits: Any,
) -> None:
    """Print the passages that bear on a question, with their sources. Calls no chat model."""
    documents = desk.knowledge(folder)
    if batch and text is None:
        from router.tuning.cases import read_questions

        questions = list(read_questions(batch))  # a bad line fails before any is printed
        documents.prepare()
        warn_once = cache(terminal.warn)
        for query, history in questions:
            found = documents.search(query, history=history, **limits)
            for warning in found.warnings:
                warn_once(warning)
            terminal.result_json(found.to_dict())
        return
    if batch or not text:
        raise click.UsageError("Give a question to search for, or --batch FILE.")
    found = documents.search(text, **limits)
    for warning in found.warnings:
        terminal.warn(warning)
    if as_json:
        terminal.result_json(found.to_dict())
    elif found.citations:
        terminal.result(found.context)
    elif found.trace["files"]:
        advice = "" if desk.encoder else " To find other wordings too, set 'meaning: embedded'."
        terminal.note(f"Nothing relevant was found.{advice}")
    elif only := limits["filter"]:
        terminal.note(f"No document in {folder} has '{only}' in its path.")
    else:
        terminal.note(f"{folder} holds no document of a kind that is read.")


@knowledge.command()
@folder_option
@pass_desk
def index(desk: Frontdesk, folder: Path) -> None:
    """Read a folder now and, with meaning on, finish its vectors.

    After Ctrl-C it goes on from where it stopped.
    """
    documents = desk.knowledge(folder)
    documents.prepare()
    found = documents.search("")
    for warning in found.warnings:
        terminal.warn(warning)
    by = "words and meaning" if desk.encoder else "words"
    terminal.result(
        f"Ready to search by {by}. Files: {found.trace['files']:,}. "
        f"Passages: {found.trace['passages']:,}."
    )
