"""`new`: adds a specialist, in the settings or as two files."""

import re
from itertools import chain, islice
from pathlib import Path

import click

from agents.models.base import is_embedded
from common.config import set_values
from common.errors import InputError
from common.files import write_text
from frontdesk.cli import reporting, terminal
from frontdesk.cli.app import App, as_text, path_option
from frontdesk.cli.commands.teach import estimate, lessons_for, run_lessons
from frontdesk.desk import Frontdesk
from frontdesk.history.near_misses import sends
from router.routes import split_list

SHOWN = 5
TRIED = 200  # of the logged queries, and of the headings

_PYTHON = '''\
from frontdesk import SpecialistAgent

# To give it a tool, take the # off these lines and write TOOLS = [count_words].
#
# from frontdesk import tool
#
# @tool
# def count_words(text: str) -> int:
#     """How many words a text has."""
#     return len(text.split())


class {title}Agent(SpecialistAgent):
    EMOJI = "🤖"
    SYSTEM = "You are a {topic} specialist. Be brief, and say so when you do not know."
    TOOLS = []
'''

_ROUTE = """\
# When a query goes to this specialist. Try it with: frontdesk route "your query"
name: {name}
description: {topic}

# Words and phrases that only its queries have. Name things, not actions.
triggers: []

# Whole queries, in the words that people use.
examples: []

# Phrases that rule it out.
not_for: []
"""


@click.command()
@click.argument("name")
@click.option("--about", type=as_text, metavar="TEXT", help="What it answers, in a sentence.")
@path_option(
    "--knowledge",
    metavar="FOLDER",
    help="Documents that it answers from, and learns its route from.",
)
@click.pass_obj
def new(app: App, name: str, about: str | None, knowledge: Path | None) -> None:
    """Add a specialist of your own.

    With --about it goes into the settings. Without, it is a Python file and a route file.
    With --about and --knowledge, a built-in specialist such as hr gets the folder.
    """
    file = app.config
    if file and not file.exists():
        app.desk = app.new_desk({}, app.model)
    desk, keys = app.desk, {}
    file = file or desk.settings_file
    _check_name(name)
    if knowledge:
        if not (knowledge := knowledge.absolute()).is_dir():
            raise InputError(f"{knowledge} is not a folder. Name the folder of the documents.")
        keys = {"knowledge": str(knowledge)}
    taken = desk.catalog.specialists | set(map(str.casefold, desk.settings.specialists))
    own = desk.settings.of(name)
    takes_folder = knowledge and own.enabled and not (own.knowledge or own.description)
    if about is None:
        _write_files(desk, name)
    elif not about.strip():
        raise InputError('--about is empty. Say what it answers: --about "Laptops and Wi-Fi"')
    elif name.casefold() in taken and not takes_folder:
        raise InputError(
            f"There is a specialist named {name} already. Choose another name, or change it "
            f"under 'specialists' in {file}."
        )
    else:
        keys = {"description": about.strip(), **keys}
    if keys:
        set_values(file, ["specialists", name], keys)
        terminal.result(str(file))
        with app.new_desk(app.config, app.model) as changed:
            _show_what_reaches(changed, name)
            _offer_to_teach(changed, name)


def _write_files(desk: Frontdesk, name: str) -> None:
    replaces = name.casefold() in desk.catalog.specialists
    python, route = scaffold(name, desk.home / "specialists")
    terminal.result(f"{python}\n{route}")
    terminal.note("Edit the prompt in the first file and the triggers in the second. It is live.")
    if replaces:
        terminal.warn(
            f"There was a specialist named {name} already. {python.name} takes its place, and "
            f"{route.name} extends its route. Delete either file to keep that half as it was."
        )


def _show_what_reaches(desk: Frontdesk, name: str) -> None:
    """Show some queries that now reach the specialist: logged ones, then headings and topics."""
    own = desk.settings.of(name)
    passages = desk.knowledge(own.knowledge).passages() if own.knowledge else []
    headings = dict.fromkeys(passage.headings[-1] for passage in passages if passage.headings)
    logged = (entry.query for entry in islice(desk.history.entries(), TRIED))
    tried = dict.fromkeys(chain(logged, islice(headings, TRIED), split_list(own.description)))
    router = desk.routing.router
    reaching = list(islice((query for query in tried if sends(router, query, name)), SHOWN))
    if reaching:
        terminal.result(f"Queries like these now reach {name}:")
        terminal.result("\n".join(f"  {reporting.fit(query, 76)}" for query in reaching))
    else:
        terminal.warn(f"So far only '@{name} …' reaches it. Name its subjects in the description.")
    if own.knowledge and not passages:
        terminal.warn(f"Nothing could be read in {own.knowledge}. 'frontdesk doctor' says why.")
    if tip := desk.routing.meaning_tip(desk.settings_file):
        terminal.note(tip)


def _offer_to_teach(desk: Frontdesk, name: str) -> None:
    """An embedded model would take long, so for that the command is only named."""
    route = desk.catalog.routes.get(name.casefold())
    lessons = list(lessons_for(desk, route, named=False)) if route else []
    if any(lesson.jobs for lesson in lessons):
        terminal.note(f"'frontdesk teach {name}' has the model write queries, so more reach it.")
        if terminal.is_interactive() and not is_embedded(lessons[0].model):
            run_lessons(desk, lessons, yes=False)
        else:
            terminal.note("\n".join(estimate(desk, lessons)))


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[^\W\d_][\w-]{0,59}", name) or name == "null":
        raise InputError(
            f"'{name}' cannot name a specialist. Start with a letter, and use at most 60 letters, "
            "digits, - and _."
        )


def scaffold(name: str, folder: Path) -> tuple[Path, Path]:
    """Write a specialist that works as it is, and return its two files."""
    _check_name(name)
    for path in folder.glob("*.*"):
        if path.stem.casefold() == name.casefold():
            raise InputError(f"{path} exists already. Edit it, or choose another name.")
    topic = re.sub(r"[-_]+", " ", name).strip()
    python, route = folder / f"{name}.py", folder / f"{name}.yaml"
    write_text(python, _PYTHON.format(title=topic.title().replace(" ", ""), topic=topic))
    write_text(route, _ROUTE.format(name=name, topic=topic))
    return python, route
