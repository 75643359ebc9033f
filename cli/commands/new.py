import click

from cli import terminal
from cli.app import App
from specialists.loader.scaffold import scaffold


@click.command()
@click.argument("name")
@click.pass_obj
def new(app: App, name: str) -> None:
    """Write a specialist of your own into the home folder."""
    replaces = name.casefold() in app.catalog.modules
    python, route = scaffold(name, app.home / "specialists")
    terminal.result(f"{python}\n{route}")
    terminal.note("Edit the prompt in the first file and the triggers in the second. It is live.")
    if replaces:
        terminal.warn(
            f"There was a specialist named {name} already. {python.name} takes its place, and "
            f"{route.name} extends its route. Delete either file to keep that half as it was."
        )
