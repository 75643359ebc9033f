"""`doctor`: checks each part of the set-up, and says how to fix what fails."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from agents.events import Relay
from agents.models.base import Message, Model, ModelError, Reply
from agents.models.errors import NoSuchPathError
from agents.models.local.model import EmbeddedModel
from agents.models.registry import ManagedModel
from agents.models.service import WithoutTools
from common.errors import FrontdeskError, InputError
from common.names import find_name
from frontdesk.cli import terminal
from frontdesk.cli.app import App
from frontdesk.desk import Frontdesk
from frontdesk.factory import load_classes
from tools.calling import call_tool
from tools.math import calc

_QUESTION: Message = {"role": "user", "content": "What is 4817 * 293? Use the calc tool."}
_SYSTEM: Message = {"role": "system", "content": "Work out every sum with the calc tool."}
_ADVICE = "Choose a model that is made for tools; on a server of your own, turn tool calling on."


@click.command()
@click.pass_context
def doctor(ctx: click.Context) -> None:
    """Check settings, routes, stores, models, documents and MCP servers.

    Each model in use is asked for one real tool call.
    """
    app: App = ctx.obj
    healthy = _report("settings", partial(_settings, app))
    if healthy:
        healthy = all([_report(*check) for check in _checks(app.desk)])  # noqa: C419 - run them all
        with suppress(FrontdeskError):  # it has been reported above
            if advice := app.desk.routing.meaning_tip(app.desk.settings_file):
                terminal.result(f"tip   meaning: {advice}")
            if advice := app.desk.routing.teaching_tip():
                terminal.result(f"tip   teach: {advice}")
    ctx.exit(0 if healthy else 1)


def _report(subject: str, check: Callable[[], str]) -> bool:
    terminal.spinner(subject)
    try:
        terminal.result(f"ok    {subject}: {check()}")
    except FrontdeskError as error:
        terminal.result(f"FAIL  {subject}: {error}".replace("\n", "\n      "))
        return False
    return True


def _checks(desk: Frontdesk) -> Iterator[tuple[str, Callable[[], str]]]:
    """Each subject, with a function that describes it or raises what is wrong with it."""
    yield "home folder", partial(_writable, desk.home)
    yield "specialists", partial(_specialists, desk)
    yield "routes", partial(_routes, desk)
    if desk.settings.database_url:
        yield "database", partial(_database, desk)
    yield "chats", lambda: f"{len(desk.chats.summaries())} saved"
    yield "history", lambda: f"{desk.history.count()} decisions"
    yield "default model", lambda: _test_model(desk.models.get())
    chosen = [own.model for own in desk.settings.specialists.values() if own.model]
    for name in dict.fromkeys([*desk.settings.models, *chosen]):
        if name.casefold() != (desk.settings.encoder or desk.settings.meaning).casefold():
            yield f"model {name}", partial(_model, desk, name, name in chosen)
    if desk.settings.encoder:
        yield "meaning", lambda: desk.encoder.check() if desk.encoder else ""
    for name, own in desk.settings.specialists.items():
        if own.knowledge:
            yield f"documents of {name}", partial(_documents, desk, own.knowledge)
        for tool in own.tools:
            yield f"tool {tool} of {name}", partial(_tool, desk, tool)
        if own.files:
            yield f"files of {name}", partial(_folder, own.files)
    for name in desk.settings.mcp:
        yield f"MCP server {name}", partial(_mcp_server, desk, name)


def _settings(app: App) -> str:
    desk = app.desk
    desk.models.get()
    return f"{desk.settings_file}{'' if desk.settings_file.exists() else ' (none; using defaults)'}"


def _writable(home: Path) -> str:
    nearest = next(folder for folder in (home, *home.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"Nothing can be saved in {home}. Allow it, or set FRONTDESK_HOME.")
    return str(home)


def _database(desk: Frontdesk) -> str:
    with desk.history.database.write() as connection:
        connection.execute("DELETE FROM decisions WHERE FALSE")  # a read-only server refuses it
    return str(desk.history.database)


def _specialists(desk: Frontdesk) -> str:
    classes, problems = load_classes(desk.catalog)
    problems += desk.catalog.problems
    if problems:
        raise InputError("\n".join(problems))
    return ", ".join(classes)


def _routes(desk: Frontdesk) -> str:
    routes = desk.router.table.candidates
    if orphans := [route.name for route in routes if not find_name(route.name, desk.roster)]:
        raise InputError(
            f"No specialist answers for {', '.join(orphans[:10])}, so General does. "
            "Add a NAME.py for each, or remove the route."
        )
    return f"{len(routes)} load ('frontdesk lint' looks closer)"


def _model(desk: Frontdesk, name: str, in_use: bool) -> str:
    if (model := desk.models.get(name)) is desk.models.get():
        return "it is the default"
    return _test_model(model) if in_use else model.check()


def _test_model(model: ManagedModel) -> str:
    found = f"{model.name} answers"
    with suppress(NoSuchPathError):  # some services list no models, and the call will tell
        found = model.check()
    if isinstance(model, EmbeddedModel) and not model.is_fetched:
        return found
    try_tool_turn(model)
    return f"{found}, and made a streamed tool call"


def _documents(desk: Frontdesk, folder: Path) -> str:
    from tools.knowledge.folder import OTHER_KINDS
    from tools.knowledge.readers.typography import PICTURES

    found = desk.knowledge(folder).search("")
    harmless = OTHER_KINDS, f"without {PICTURES}."  # Pictures beside or in the documents
    if faults := [said for said in found.skipped if not any(each in said for each in harmless)]:
        raise InputError("\n".join(faults))
    if not found.trace["files"]:
        raise InputError(f"{folder} is empty. Put documents in it, such as .md, .pdf or .docx.")
    return f"{found.trace['files']} files in {folder}"


def _tool(desk: Frontdesk, name: str) -> str:
    return ", ".join(tool.name for tool in desk.factory.tools(name))


def _folder(folder: Path) -> str:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Correct 'files' in the settings.")
    return str(folder)


def _mcp_server(desk: Frontdesk, name: str) -> str:
    return ", ".join(tool.name for tool in desk.factory.mcp.tools(name)) or "it offers no tools"


def try_tool_turn(model: Model) -> None:
    """Have the model call a tool, then send it the result: some services fail only then."""
    messages = [_SYSTEM, _QUESTION]
    reply = _ask(model, messages, "Asking for a tool call")
    if not (calls := reply.message.get("tool_calls")):
        said = " ".join(reply.text.split())[:100]
        raise ModelError(f"{model.name} answers ({said}), but made no tool call. {_ADVICE}")
    messages.append(reply.message)
    for call in calls:
        done = call_tool([calc], call["function"]["name"], call["function"]["arguments"])
        if not done.ok:
            raise ModelError(f"{model.name} made a faulty tool call. {done.result} {_ADVICE}")
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": done.result})
    _ask(model, messages, "Sending the tool's result back")


def _ask(model: Model, messages: list[Message], stage: str) -> Reply:
    stream = Relay(model.stream(messages, tools=[calc], temperature=0))
    try:
        if any(isinstance(event, WithoutTools) for event in stream):
            raise ModelError(f"The server takes no tools for {model.name}. {_ADVICE}")
    except ModelError as error:
        raise ModelError(f"{stage} failed. {error}") from None
    if (reply := stream.result).cut:
        fix = "Check the model's 'max_tokens' and 'timeout'."
        raise ModelError(f"{stage} failed. The reply was cut: {reply.cut}. {fix}")
    return reply
