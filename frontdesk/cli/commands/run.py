from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from common.errors import FrontdeskError, InputError
from common.text import valid_unicode
from frontdesk.cli import terminal
from frontdesk.cli.app import App, UserPath, json_option, yes_option
from frontdesk.cli.progress import RunProgress, draw_graph, summary
from frontdesk.cli.questions import Approver
from frontdesk.history.store import local_time
from workflows import inputs
from workflows.runner import Runner
from workflows.store import SavedRun, StepResult


def _pairs(ctx: click.Context, param: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    given = {}
    for pair in typed:
        name, equals, value = valid_unicode(pair).partition("=")
        if not equals:
            raise click.BadParameter(f"Write {name!r} as NAME=VALUE.")
        if name.strip() in given:
            raise click.BadParameter(f"{name!r} is given twice. Keep one of them.")
        given[name.strip()] = value
    return given


@click.command()
@click.argument("file", type=UserPath(), required=False)
@click.option(
    "--input",
    "-i",
    "given",
    multiple=True,
    metavar="K=V",
    callback=_pairs,
    help="Give an input. Repeat it for each.",
)
@click.option("--resume", type=valid_unicode, metavar="RUN", help="Go on with a run that stopped.")
@click.option("--dry-run", is_flag=True, help="Check the file and draw its graph. Runs no step.")
@json_option
@yes_option
@click.pass_obj
def run(
    app: App,
    file: Path | None,
    given: dict[str, str],
    resume: str | None,
    dry_run: bool,
    as_json: bool,
    yes: bool,
) -> None:
    """Run a workflow: a file, or the name of one in the home folder."""
    workflows = app.desk.workflows
    workflow = workflows.load(_locate(app, file, resume))
    if dry_run:
        inputs.convert(workflow.inputs, given)
        if as_json:
            terminal.result_json({"stages": [[s.id for s in stage] for stage in workflow.stages]})
        else:
            draw_graph(workflow)
        return

    with RunProgress(workflow) as progress:
        approve = app.desk.factory.approver(Approver(app.yes or yes))
        resources = replace(workflows.resources, approve=approve)
        runner = Runner(workflow, resources, workflows.store, progress)
        ended = runner.start(given) if resume is None else runner.resume(resume, given)
    if as_json:
        terminal.result_json(ended.to_dict())
    elif ended.output is not None:
        terminal.result(ended.output.removesuffix("\n"))
    elif not (ended.error or workflow.output):
        terminal.note("The file names no 'output'. --json prints what each step gave.")
    if ended.error:
        terminal.error(FrontdeskError(ended.error))
        click.get_current_context().exit(1)


def _locate(app: App, file: Path | None, resume: str | None) -> Path:
    if file is None and resume is None:
        raise click.UsageError("Give a workflow's file, or --resume RUN.")
    if file is None:
        return Path(app.desk.workflows.store.get(resume or "").start.file)
    listed = None if file.is_file() else app.desk.workflows.listing.find(str(file))
    return listed.path if listed else file


@click.command()
@click.argument("id", type=valid_unicode, required=False, metavar="[RUN]")
@click.option(
    "--limit",
    type=click.IntRange(1, 100_000),
    default=10,
    show_default=True,
    metavar="N",
    help="Runs to list.",
)
@click.option("--delete", is_flag=True, help="Delete RUN, with its inputs and outputs.")
@json_option
@click.pass_obj
def runs(app: App, id: str | None, limit: int, delete: bool, as_json: bool) -> None:
    """List past runs of workflows, newest first, with each step's status, time and tokens."""
    store = app.desk.workflows.store
    if delete:
        if id is None:
            raise InputError("Name the run to delete: frontdesk runs RUN --delete")
        store.delete(id)
        terminal.note(f"Deleted run {id}.")
        return
    found = store.latest(limit) if id is None else [store.get(id)]
    if as_json:
        terminal.result_json([_as_dict(saved) for saved in found])
    elif found:
        terminal.result("\n\n".join(map(_as_text, found)))
    else:
        terminal.note("No workflow has run yet.")


def _as_text(saved: SavedRun) -> str:
    started = local_time(saved.time)[:16]
    lines = [f"{saved.id}  {saved.start.workflow}  {started}  {saved.status}"]
    for id, step in saved.steps.items():
        error = f" · {terminal.one_line(step.error)}" if step.stops_the_run else ""
        lines.append(f"  {id}  {summary(step)}{error}")
    return "\n".join(lines)


def _as_dict(saved: SavedRun) -> dict[str, Any]:
    start, steps = saved.start, {id: _step_as_dict(step) for id, step in saved.steps.items()}
    started = {"run": saved.id, "workflow": start.workflow, "file": start.file, "time": saved.time}
    return {**started, "status": saved.status, "steps": steps}


def _step_as_dict(step: StepResult) -> dict[str, Any]:
    ended = {"status": step.status, "error": step.error or None, "seconds": round(step.seconds, 3)}
    return {**ended, **step.usage.tokens()}
