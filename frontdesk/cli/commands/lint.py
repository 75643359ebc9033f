"""`lint`: checks routes, specialists and workflows."""

from collections import Counter
from dataclasses import asdict, fields, replace
from pathlib import Path

import click

from common.config import fold_key, load
from common.errors import InputError
from common.schema import bind
from frontdesk.attachments import matches
from frontdesk.catalog import Catalog
from frontdesk.cli import terminal
from frontdesk.cli.app import App, UserPath, json_option
from frontdesk.cli.commands.tuning import show_finding
from frontdesk.cli.terminal import count
from frontdesk.desk import Frontdesk
from frontdesk.factory import load_classes
from frontdesk.settings import RouteFile
from frontdesk.workflows import Workflows
from router import tuning
from router.tuning.checks import Finding, Written, fatal, lint_routes
from workflows.catalog import BODY

_STATUS = {"fatal": 2, "error": 1, "warning": 0}


@click.command()
@click.argument("files", nargs=-1, type=UserPath(), metavar="[FILE]...")
@json_option
@click.pass_obj
def lint(app: App, files: tuple[Path, ...], as_json: bool) -> None:
    """Check routes and workflow files, or else your settings, specialists and workflows.

    Exits with 2 if a file cannot be used, with 1 on other errors, and with 0 on warnings.
    """
    try:
        desk, findings = app.desk, []
    except InputError as error:
        desk, findings = app.new_desk({}, None), fatal(str(error), str(app.config or "settings"))
    named = [path for file in files for path in matches(str(file)) or [file]]
    if paths := [*filter(None, [desk.routes_file]), *named]:
        findings += [finding for path in dict.fromkeys(paths) for finding in _lint_file(desk, path)]
    else:
        findings = findings or _lint_workflows(desk.workflows)
        findings += _lint_specialists(desk.catalog, desk.workflows)
    severities = Counter(finding.severity for finding in findings)
    status = max((_STATUS[severity] for severity in severities), default=0)
    if as_json:
        terminal.result_json({"passed": not status, "findings": list(map(asdict, findings))})
    else:
        for finding in findings:
            show_finding(finding)
        warnings = severities["warning"]
        summary = f"{count(len(findings) - warnings, 'error')}, {count(warnings, 'warning')}."
        terminal.result(summary if findings else "No problems found.")
    click.get_current_context().exit(status)


def _lint_file(desk: Frontdesk, path: Path) -> list[Finding]:
    """A file's keys tell whether it is a workflow, a specialist's route or a table of routes."""
    try:
        document = load(path)
        keys = set(map(fold_key, document.data)) if isinstance(document.data, dict) else set()
        if "routes" not in keys and path != desk.routes_file:
            if keys.intersection(BODY):
                return _lint_workflow(desk.workflows, path)
            if keys.intersection(field.name for field in fields(RouteFile)):
                name = {} if "name" in keys else {"name": path.stem}
                route = bind(RouteFile, replace(document, data=name | document.data))
                return lint_routes([Written(route, ((document, ()),))])
    except InputError as error:
        return fatal(str(error), str(path))
    return tuning.lint(path)


def _lint_specialists(catalog: Catalog, workflows: Workflows) -> list[Finding]:
    problems = [*catalog.problems, *load_classes(catalog)[1]]
    findings = [finding for problem in problems for finding in fatal(problem, "specialists")]
    written = []
    for key, route in catalog.routes.items():
        written.append(Written(route, tuple(catalog.places[key])))
        if key not in catalog.specialists:
            message = f"The route {route.name} has no specialist, so General answers. Add {key}.py."
            findings.append(Finding("warning", catalog.places[key][-1][0].where("name"), message))
    for key, modules in catalog.modules.items():
        if key not in catalog.routes:
            problem = f"The specialist {key} has no route, so only @{key} reaches it."
            findings.append(Finding("warning", f"{modules[-1]}:1", f"{problem} Add {key}.yaml."))
    for listed in workflows.listing.workflows.values():  # their routes compete with these
        if listed.header.route:
            written.append(Written(listed.header.route, ((listed.document, ()),)))
    return findings + lint_routes(written)


def _lint_workflows(workflows: Workflows) -> list[Finding]:
    problems = [*workflows.listing.problems, *workflows.extensions.problems]
    findings = [finding for problem in problems for finding in fatal(problem, "workflows")]
    for listed in workflows.listing.workflows.values():
        findings += _lint_workflow(workflows, listed.path)
    return findings


def _lint_workflow(workflows: Workflows, path: Path) -> list[Finding]:
    try:
        workflows.load(path, warn=lambda problem: None)
    except InputError as error:
        return fatal(str(error), str(path))
    return []
