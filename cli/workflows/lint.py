"""The part of `lint` that checks workflows."""

from collections.abc import Iterable
from pathlib import Path

from cli.workflows.wiring import Workflows
from common.document import fold_key, load
from common.errors import InputError
from router.tuning.checks import Written
from router.tuning.findings import Finding, fatal
from workflows.header import BODY


def is_workflow(path: Path) -> bool:
    """Whether a file means to be a workflow, and not a table of routes."""
    try:
        data = load(path).data
    except InputError:
        return False  # whichever it is, the same error is reported
    keys = set(map(fold_key, data)) if isinstance(data, dict) else set()
    return "routes" not in keys and not keys.isdisjoint(BODY)


def lint_files(workflows: Workflows, paths: Iterable[Path]) -> list[Finding]:
    findings = []
    for path in paths:
        try:
            workflows.load(path, warn=lambda problem: None)
        except InputError as error:
            findings += fatal(str(error), str(path))
    return findings


def lint_home(workflows: Workflows) -> list[Finding]:
    problems = [*workflows.listing.problems, *workflows.extensions[1]]
    findings = [finding for problem in problems for finding in fatal(problem, "workflows")]
    return findings + lint_files(workflows, (w.path for w in workflows.listing.workflows.values()))


def written_routes(workflows: Workflows) -> list[Written]:
    """The routes of workflows, which compete with those of specialists."""
    return [
        Written(route, ((listed.document, ()),))
        for listed in workflows.listing.workflows.values()
        if (route := listed.header.route)
    ]
