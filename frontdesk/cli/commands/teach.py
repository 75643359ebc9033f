"""`teach`: have a chat model write the queries that specialists will get."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import click

from agents.models.base import is_embedded
from common.errors import FrontdeskError, InputError
from common.names import find_name, unknown
from frontdesk import teaching
from frontdesk.cli import reporting, terminal
from frontdesk.cli.app import as_text, pass_desk
from frontdesk.cli.terminal import count
from frontdesk.desk import Frontdesk
from frontdesk.history.learning import compare
from frontdesk.history.store import EVERYTHING
from frontdesk.routing import ENOUGH_EXAMPLES
from frontdesk.teaching import Lesson
from router.routes import Route
from tools.knowledge.taught import Taught, untaught

READ_RATE, WRITE_RATE = 20, 8  # an embedded model's tokens a second, roughly, on two cores
SHOWN = 5


@click.command()
@click.argument("name", type=as_text, required=False)
@click.option("--all", "everyone", is_flag=True, help="Teach every specialist that needs it.")
@click.option("--yes", "-y", is_flag=True, help="Start without asking.")
@pass_desk
def teach(desk: Frontdesk, name: str | None, everyone: bool, yes: bool) -> None:
    """Have the model write queries for a specialist's description and documents.

    It asks only about what is new since the last time.
    """
    if desk.routes_file:
        raise InputError("'teach' adds to the specialists' own routes. Leave out --routes.")
    if (name is None) != everyone:
        raise InputError("Name one specialist, or use --all.")
    routes = {route.name: route for route in desk.catalog.routes.values()}
    if name is not None:
        # A workflow has side effects, so it is taught only when it is named.
        routes |= {route.name: route for route in desk.routing.workflow_routes}
        if not (known := find_name(name, routes)):
            raise InputError(f"{unknown('specialist', name, routes)} 'frontdesk new' adds one.")
        routes = {known: routes[known]}
    lessons: list[Lesson] = []
    problems = []
    for route in routes.values():
        try:
            lessons += lessons_for(desk, route, named=not everyone)
        except InputError as error:
            if name:
                raise
            problems.append(f"{route.name}: {error}")
    in_vain = run_lessons(desk, lessons, yes, problems)
    if in_vain and name:
        raise FrontdeskError("The model wrote no new query. Try again, or choose another --model.")


def lessons_for(desk: Frontdesk, route: Route, *, named: bool) -> Iterator[Lesson]:
    """A route that has many examples gains little from its description, so it must be `named`."""
    own, file = desk.settings.of(route.name), desk.routing.overlay.taught_file
    model = desk.factory.model_of(route.name)
    sparse = len(route.examples) < ENOUGH_EXAMPLES and (route.description or route.examples)
    if not route.is_general and (sparse or (named and not own.knowledge)):
        yield teaching.description_lesson(route, model, file(route.name, "description"))
    if own.knowledge and (passages := desk.knowledge(own.knowledge).passages()):
        yield teaching.documents_lesson(route, model, file(route.name, "documents"), passages)


def run_lessons(
    desk: Frontdesk, lessons: Sequence[Lesson], yes: bool, problems: Sequence[str] = ()
) -> bool:
    """Say what it will take, ask, teach, and show it. Returns whether requests were in vain."""
    if not (estimates := list(estimate(desk, lessons))):
        terminal.result("Nothing new to teach.")
    else:
        terminal.result("\n".join(estimates))
        if not (yes or (terminal.is_interactive() and click.confirm("Go ahead?", err=True))):
            terminal.note("Nothing was sent. To start without a question: frontdesk teach --yes …")
            return False
    earlier = [lesson.taught for lesson in lessons]
    before = desk.routing.router if estimates and desk.history.count() else None
    try:
        failures = teaching.teach(lessons, desk.routing.overlay, terminal.progress)
    finally:
        changed = [_show(lesson, old) for lesson, old in zip(lessons, earlier, strict=True)]
    if any(changed):
        after = replace(desk.routing).router  # fitted now, so that no query waits for it
        if before:
            reporting.show_effect(compare(reporting.with_progress(desk, EVERYTHING), before, after))
        terminal.note("You may edit what was written. 'frontdesk learn --undo' takes it back.")
    if problems := [*problems, *failures]:
        raise FrontdeskError("\n".join([*problems[:SHOWN], "Run it again to teach what is left."]))
    return bool(estimates) and not any(changed)


def estimate(desk: Frontdesk, lessons: Sequence[Lesson]) -> Iterator[str]:
    """For each model, a line on whom it would teach, and on the tokens, cost or time."""
    for model in dict.fromkeys(lesson.model for lesson in lessons if lesson.jobs):
        own = [lesson for lesson in lessons if lesson.model is model and lesson.jobs]
        jobs = [job for lesson in own for job in lesson.jobs]
        read, written = sum(j.input_tokens for j in jobs), sum(j.output_tokens for j in jobs)
        service, price = desk.settings.models.get(model.name), "at a price that is not set"
        if is_embedded(model):
            minutes = 1 + int(read / READ_RATE + written / WRITE_RATE) // 60
            price = f"taking about {count(minutes, 'minute')} on two cores"
        elif service and service.input_price is not None and service.output_price is not None:
            cost = (read * service.input_price + written * service.output_price) / 1e6
            price = f"costing about {cost:,.4f}"
        yield (
            f"Teaching {', '.join(dict.fromkeys(lesson.name for lesson in own))} takes "
            f"{count(sum(job.requests for job in jobs), 'request')} to {model.name}: about "
            f"{read:,} tokens in and {written:,} out, {price}."
        )


def _show(lesson: Lesson, old: Taught) -> bool:
    """Print what a lesson has added and dropped. Returns whether its file has changed."""
    had, has = (
        dict.fromkeys([*each.queries, *(text for fact in each.facts for text in fact.questions)])
        for each in (old, lesson.taught)
    )
    new, gone = [text for text in has if text not in had], len(had.keys() - has.keys())
    if new or gone:
        dropped = f", {gone:,} dropped" if gone else ""
        terminal.result(f"{lesson.name}: {count(len(new), 'new query')}{dropped}, in {lesson.file}")
        for text in new[:: len(new) // SHOWN or 1][:SHOWN]:
            terminal.result(f"  {reporting.fit(text, 76)}")
    elif lesson.jobs:
        terminal.warn(f"{lesson.name}: no new query for {lesson.file.name}.")
    if left := len(untaught(lesson.taught, lesson.texts)):
        terminal.warn(f"{lesson.name}: {count(left, 'passage')} left for the next 'teach'.")
    return lesson.taught != old
