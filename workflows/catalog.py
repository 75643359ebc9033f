"""What the home folder's `workflows/` holds: workflows, and Python files that extend them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any

from common.config import Document, fold_key, load
from common.errors import InputError
from common.plugins import Plugins
from common.schema import between, bind
from router.routes import Route
from tools import Tool

MAX_FILE_BYTES = 2_000_000
BODY = ("inputs", "steps", "output")
SUFFIXES = (".yaml", ".yml", ".json")


@dataclass(frozen=True)
class Header(Route):
    """The top level of a workflow's file: all that the router needs to know of it."""

    max_parallel: Annotated[int, between(1, 64)] = 8
    # Read later, and named here so that a misspelt one is recognised.
    inputs: Any = None
    steps: Any = None
    output: Any = None

    @property
    def route(self) -> Route | None:
        """Its route, or None if it has no more than a name and a description."""
        if not (self.triggers or self.examples or self.patterns or self.templates or self.skills):
            return None
        return Route(**{field.name: getattr(self, field.name) for field in fields(Route)})


@dataclass(frozen=True)
class Listed:
    """A workflow of which only the top level has been read, to keep start-up fast."""

    path: Path
    header: Header
    document: Document


@dataclass(frozen=True)
class Listing:
    workflows: dict[str, Listed] = field(default_factory=dict)  # by name, as its author typed it
    problems: list[str] = field(default_factory=list)

    def find(self, name: str) -> Listed | None:
        """A workflow by its name, or by its file's."""
        by_file = {listed.path.stem.casefold(): listed for listed in self.workflows.values()}
        by_name = {known.casefold(): listed for known, listed in self.workflows.items()}
        return (by_file | by_name).get(name.casefold())


@dataclass(frozen=True)
class Extensions:
    """The tools that the Python files define, and what is wrong with the files that failed."""

    tools: list[Tool]
    problems: list[str]


def list_workflows(folder: Path, specialists: Collection[str]) -> Listing:
    listing = Listing()
    taken = {name.casefold(): "a specialist" for name in specialists}
    for path in _files(folder, SUFFIXES):
        try:
            header = read_header(document := load(path, MAX_FILE_BYTES))
        except InputError as error:
            listing.problems.append(str(error))
            continue
        if (owner := taken.setdefault(header.name.casefold(), path.name)) == path.name:
            listing.workflows[header.name] = Listed(path, header, document)
        else:
            where = document.where("name")
            listing.problems.append(f"{where}: '{header.name}' is taken by {owner}. Rename it.")
    return listing


def load_extensions(folder: Path, plugins: Plugins) -> Extensions:
    """Run each Python file, so that it registers its kinds and validators."""
    import workflows.kinds  # noqa: F401 - first, so that a user's kind cannot take their names

    tools, problems = [], []
    for path in _files(folder, [".py"]):
        try:
            tools += [each for each in vars(plugins.run(path)).values() if isinstance(each, Tool)]
        except InputError as error:
            problems.append(str(error))
    return Extensions(tools, problems)


def read_header(document: Document) -> Header:
    if not isinstance(document.data, dict):
        raise InputError(f"{document.where()}: A workflow is 'key: value' lines, with 'steps:'.")
    data = without(document.data, BODY)
    if entry(data, "name") is None:
        data = {**without(data, ["name"]), "name": Path(document.source).stem}
    return bind(Header, replace(document, data=data))


def entry(data: Mapping[str, Any], key: str) -> Any:
    """The value of a key, however the file spells it."""
    return next((value for found, value in data.items() if fold_key(found) == key), None)


def without(data: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if fold_key(key) not in keys}


def _files(folder: Path, suffixes: Collection[str]) -> list[Path]:
    return [path for path in sorted(folder.glob("[!._]*")) if path.suffix.lower() in suffixes]
