from pathlib import Path

import click

from cli import terminal
from cli.app import App
from cli.options import TextCommand, json_option, text_argument
from cli.render import show_decision


@click.command(cls=TextCommand)
@text_argument
@json_option
@click.option(
    "--batch",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help='Route JSON Lines of {"query"}, printing one decision a line.',
)
@click.pass_obj
def route(app: App, text: str | None, as_json: bool, batch: Path | None) -> None:
    """Show where a query would go, and why. Alias: find.

    Calls no model and logs nothing.
    """
    if batch and text is None:
        from router.tuning.cases import read_queries

        for query in read_queries(batch):
            terminal.result_json(app.router.find(query).to_dict())
    elif batch or text is None:
        raise click.UsageError("Give a query, or --batch FILE.")
    elif as_json:
        terminal.result_json(app.router.find(text).to_dict())
    else:
        show_decision(app.router.find(text), app.router.gates)
