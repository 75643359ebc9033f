import click

from agents.turns import Query
from cli import attachments, terminal
from cli.app import App
from cli.options import TextCommand, as_text, chat_options, json_option, text_argument
from cli.render import show_turn
from common.errors import FrontdeskError


@click.command(cls=TextCommand)
@text_argument
@json_option
@click.option("--code", is_flag=True, help="Print only the answer's code.")
@click.option("--to", type=as_text, metavar="NAME", help="Ask this specialist.")
@chat_options
@click.pass_context
def ask(
    ctx: click.Context,
    text: str | None,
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
    app.approver.always |= yes
    before = ctx.find_root().params
    conversation = app.open_chat(chat or before["chat"], resume or before["resume"])
    piped = attachments.from_pipe()
    query = Query(text, piped, to) if text else Query(piped, to=to)

    events = app.assistant(conversation, may_interrupt=not as_json).turn(query)
    turn = show_turn(events, app.responders, answer=not (as_json or code))
    if as_json:
        terminal.result_json(turn.to_dict())
    elif code:
        from cli.markdown import code_in

        if (found := code_in(turn.answer)) is None:
            raise FrontdeskError(f"The answer has no code block. It reads:\n{turn.answer}")
        terminal.result(found)
