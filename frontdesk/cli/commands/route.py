from dataclasses import replace
from pathlib import Path

import click

from agents.dispatch.replay import replay
from frontdesk.cli import terminal
from frontdesk.cli.app import TextCommand, json_option, pass_desk, path_option, text_argument
from frontdesk.cli.render import show_decision
from frontdesk.desk import Frontdesk
from router.routes import GENERAL


@click.command(cls=TextCommand)
@text_argument
@json_option
@path_option(
    "--batch",
    help='Route JSON Lines of {"query"}, or of {"turns": [{"query", "reply"}]} for whole '
    "dialogues, printing one result a line.",
)
@pass_desk
def route(desk: Frontdesk, text: str | None, as_json: bool, batch: Path | None) -> None:
    """Show where a query would go, and why. Alias: find.

    Calls no chat model and logs nothing. With meaning on, it may call the encoder.
    """
    if batch and text is None:
        from router.tuning.cases import read_batch

        for line in list(read_batch(batch)):  # a bad line fails before any is printed
            if isinstance(line, str):
                terminal.result_json(desk.router.find(line).to_dict())
            else:
                terminal.result_json(_dialogue(desk, line))
    elif batch or text is None:
        raise click.UsageError("Give a query, or --batch FILE.")
    elif as_json:
        terminal.result_json(desk.router.find(text).to_dict())
    else:
        show_decision(desk.router.find(text), desk.router.gates)


def _dialogue(desk: Frontdesk, exchanges: list[tuple[str, str]]) -> dict[str, list[str]]:
    dispatcher = desk.dispatcher()
    if desk.routes_file:  # each of its routes counts as a specialist
        names = [GENERAL, *(route.name for route in desk.router.table.candidates)]
        dispatcher = replace(dispatcher, specialists=names)
    steps = [turn.parts[0].step for turn in replay(dispatcher, exchanges)]
    return {"specialists": [s.specialist for s in steps], "rules": [s.rule for s in steps]}
