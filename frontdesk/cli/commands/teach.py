"""`teach`: have the chat model write example queries for a specialist."""

import click

from common.errors import InputError
from common.names import find_name, unknown
from frontdesk.catalog import merge_routes
from frontdesk.cli import reporting, terminal
from frontdesk.cli.app import as_text, pass_desk
from frontdesk.desk import Frontdesk
from frontdesk.history.learning import compare
from frontdesk.history.store import EVERYTHING
from frontdesk.teaching import write_examples
from router.routes import Route


@click.command()
@click.argument("name", type=as_text)
@click.option("--yes", "-y", is_flag=True, help="Save them without asking.")
@pass_desk
def teach(desk: Frontdesk, name: str, yes: bool) -> None:
    """Have the chat model write example queries for a specialist."""
    if desk.routes_file:
        raise InputError("'teach' adds to the specialists' own routes. Leave out --routes.")
    routes = {route.name: route for route in desk.routing.table.candidates}
    if not (known := find_name(name, routes)):
        raise InputError(f"{unknown('route', name, routes)} 'frontdesk new' adds one.")
    old, own = desk.routing.overlay.read(), desk.settings.of(known)
    passages = desk.knowledge(own.knowledge).passages() if own.knowledge else []
    texts = ["\n".join([*passage.headings, passage.text]) for passage in passages]
    written = write_examples(desk.factory.model(own.model), routes[known], texts, terminal.progress)

    terminal.result(f"Model-written examples for {known}:")
    terminal.result("\n".join(f"  {query}" for query in written))
    new = merge_routes(old, [Route(known, model_written=tuple(written))])
    after = reporting.builder(desk)(desk.routing.table_with(new))
    reporting.show_effect(compare(reporting.with_progress(desk, EVERYTHING), desk.router, after))

    if yes or (terminal.is_interactive() and click.confirm("Save them?", err=True)):
        desk.routing.overlay.write(new)
        path = desk.routing.overlay.path
        terminal.note(f"Saved in {path}. 'frontdesk learn --undo' takes them back.")
    else:
        terminal.note("Nothing was saved. With --yes, the model writes again and they are saved.")
