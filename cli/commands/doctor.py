import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

from agents.dispatch.rules import registered
from cli import terminal
from cli.app import App
from common.errors import FrontdeskError, InputError, unknown
from specialists.loader.classes import load_classes
from tools.knowledge import Knowledge

Check = tuple[str, Callable[[], str]]
"""What is checked, and a function that describes it or raises what is wrong with it."""


@click.command()
@click.pass_context
def doctor(ctx: click.Context) -> None:
    """Check settings, routes, stores, models, documents and MCP servers."""
    app: App = ctx.obj
    healthy = _report("settings", partial(_settings, app))
    if healthy:
        healthy = all([_report(*check) for check in _checks(app)])  # noqa: C419 - run them all
    ctx.exit(0 if healthy else 1)


def _report(subject: str, check: Callable[[], str]) -> bool:
    terminal.spinner(subject)
    try:
        terminal.result(f"ok    {subject}: {check()}")
    except FrontdeskError as error:
        terminal.result(f"FAIL  {subject}: {error}".replace("\n", "\n      "))
        return False
    return True


def _checks(app: App) -> Iterator[Check]:
    yield "home folder", partial(_writable, app.home)
    yield "specialists", partial(_specialists, app)
    yield "routes", partial(_routes, app)
    yield "chats", lambda: f"{len(app.chats.summaries())} saved"
    yield "history", lambda: f"{app.history.count()} decisions"
    yield "default model", lambda: app.models.get().check()
    for name in app.settings.models:
        yield f"model {name}", partial(_model, app, name)
    for name, own in app.settings.specialists.items():
        if own.knowledge:
            yield f"documents of {name}", partial(_documents, app, own.knowledge)
        if own.files:
            yield f"files of {name}", partial(_folder, own.files)
    for name in app.settings.mcp:
        yield f"MCP server {name}", partial(_mcp_server, app, name)


def _settings(app: App) -> str:
    app.models.get()
    return f"{app.settings_file}{'' if app.settings_file.exists() else ' (none; using defaults)'}"


def _writable(home: Path) -> str:
    nearest = next(folder for folder in (home, *home.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"Nothing can be saved in {home}. Allow it, or set FRONTDESK_HOME.")
    return str(home)


def _specialists(app: App) -> str:
    classes, problems = load_classes(app.catalog)
    problems += app.catalog.problems
    strangers = (name for name in app.settings.specialists if not registered(name, classes))
    problems += (f"In the settings: {unknown('specialist', name, classes)}" for name in strangers)
    if problems:
        raise InputError("\n".join(problems))
    return ", ".join(classes)


def _routes(app: App) -> str:
    routes = app.router.table.candidates
    if orphans := [route.name for route in routes if not registered(route.name, app.responders)]:
        raise InputError(
            f"No specialist answers for {', '.join(orphans[:10])}, so General does. "
            "Add a NAME.py for each, or remove the route."
        )
    return f"{len(routes)} load ('frontdesk lint' looks closer)"


def _model(app: App, name: str) -> str:
    model = app.models.get(name)
    return "it is the default" if model is app.models.get() else model.check()


def _documents(app: App, folder: Path) -> str:
    found = Knowledge(folder, app.cache, terminal.progress).search("")
    if found.skipped:
        raise InputError("\n".join(found.skipped))
    if not found.trace["files"]:
        raise InputError(f"{folder} is empty. Put Markdown, text, PDF or Word files in it.")
    return f"{found.trace['files']} files in {folder}"


def _folder(folder: Path) -> str:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Correct 'files' in the settings.")
    return str(folder)


def _mcp_server(app: App, name: str) -> str:
    return ", ".join(tool.name for tool in app.mcp.tools(name)) or "it offers no tools"
