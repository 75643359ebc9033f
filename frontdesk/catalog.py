"""The specialists that files, packages and the settings define, and the routes they add up to."""

import importlib.util
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from common.config import Document, Keys, fold_key, load
from common.errors import InputError
from common.names import unknown
from common.schema import bind
from common.text import phrase
from frontdesk.settings import RouteFile, Settings
from router.routes import Route, RouteTable

ENTRY_POINT_GROUP = "frontdesk.specialists"
BUILT_IN = Path(__file__).parent.parent / "specialists"


@dataclass
class Catalog:
    """Every definition of a specialist, by its name in lower case, in the order of loading."""

    routes: dict[str, Route] = field(default_factory=dict)
    places: dict[str, list[tuple[Document, Keys]]] = field(default_factory=dict)  # in the files
    modules: dict[str, list[Path]] = field(default_factory=dict)
    given: dict[str, type] = field(default_factory=dict)  # classes that a program passed in
    described: set[str] = field(default_factory=set)  # in the settings, with no class
    problems: list[str] = field(default_factory=list)

    @property
    def specialists(self) -> set[str]:
        return {*self.modules, *map(str.casefold, self.given), *self.described}

    def add_folder(self, folder: Path) -> None:
        for path in sorted(folder.glob("[!._]*")):
            if path.suffix.lower() == ".py":
                self.modules.setdefault(path.stem.casefold(), []).append(path)
            elif path.suffix.lower() in (".yaml", ".yml", ".json"):
                try:
                    self._add_route(path)
                except InputError as error:
                    self.problems.append(str(error))

    def _add_route(self, path: Path) -> None:
        key, document = path.stem.casefold(), load(path)
        if not isinstance(given := document.data or {}, dict):
            raise InputError(f"{document.where()}: Write one route as 'key: value' lines.")
        if "name" not in map(fold_key, given):
            document = replace(document, data={"name": path.stem, **given})
        file = bind(RouteFile, document)
        if file.name.casefold() != key:
            raise InputError(
                f"{document.where('name')}: The name '{file.name}' is not the file's name. "
                f"Write 'name: {path.stem}', or rename the file."
            )
        self._add(file, document, ())

    def add_settings(self, settings: Settings, document: Document) -> None:
        for name, own in settings.specialists.items():
            key, keys = name.casefold(), ("specialists", name)
            known = self.specialists | self.routes.keys()
            if key not in known and not (own.enabled and own.description.strip()):
                self.problems.append(
                    f"{document.where(*keys)}: {unknown('specialist', name, sorted(known))} "
                    "To define a new one, give it a 'description'."
                )
            elif not own.enabled:
                self.routes.pop(key, None)
                self.modules.pop(key, None)
                self.given = {n: given for n, given in self.given.items() if n.casefold() != key}
            else:
                if _route_in(own) != Route(own.name) or (own.knowledge and key not in self.routes):
                    self._add(replace(own, name=name), document, keys)
                if key not in self.specialists:
                    self.described.add(key)

    def _add(self, file: RouteFile, document: Document, keys: Keys) -> None:
        key, route = file.name.casefold(), _route_in(file)
        if key in self.routes and not file.replace:
            self.routes[key] = _extend(self.routes[key], route)
            self.places[key].append((document, keys))
        else:
            self.routes[key], self.places[key] = route, [(document, keys)]

    def routes_in_force(self) -> list[Route]:
        """All routes, where a built-in one loses any trigger that a user's or package's has too."""
        added = [route for route in self.routes.values() if not self._is_built_in(route)]
        if not (claimed := {phrase(text) for route in added for text in route.triggers}):
            return list(self.routes.values())
        return [
            replace(route, triggers=tuple(t for t in route.triggers if phrase(t) not in claimed))
            if self._is_built_in(route)
            else route
            for route in self.routes.values()
        ]

    def _is_built_in(self, route: Route) -> bool:
        return Path(self.places[route.name.casefold()][0][0].source).parent == BUILT_IN

    def name(self, key: str) -> str:
        """A specialist's name as its author typed it."""
        return self.routes[key].name if key in self.routes else self.modules[key][-1].stem


def discover(own_folder: Path) -> Catalog:
    """The built-in specialists, then those of installed packages, then the user's own."""
    catalog = Catalog()
    catalog.add_folder(BUILT_IN)
    _add_packages(catalog)
    catalog.add_folder(own_folder)
    return catalog


def merge_routes(table: RouteTable, extras: Iterable[Route]) -> RouteTable:
    """The table with each extra added to the route of its name, or else as a new route."""
    routes = {route.name.casefold(): route for route in table.routes}
    for extra in extras:
        key = extra.name.casefold()
        routes[key] = _extend(routes.get(key, Route(extra.name)), extra)
    return replace(table, routes=tuple(routes.values()))


def _extend(route: Route, extra: Route) -> Route:
    """Both routes as one. Lists are joined; any other value that `extra` sets wins."""
    merged: dict[str, Any] = {}
    for item in fields(Route)[1:]:
        old, new = getattr(route, item.name), getattr(extra, item.name)
        if new != item.default:
            merged[item.name] = tuple(dict.fromkeys(old + new)) if isinstance(new, tuple) else new
    return replace(route, **merged)


def _route_in(file: RouteFile) -> Route:
    return Route(**{f.name: getattr(file, f.name) for f in fields(Route)})


def _add_packages(catalog: Catalog) -> None:
    """importlib.metadata is slow to load, so it is asked only if some package names the group."""
    files = (file for place in sys.path for file in Path(place).glob("*-info/entry_points.txt"))
    if not any(ENTRY_POINT_GROUP.encode() in file.read_bytes() for file in files):
        return
    from importlib.metadata import entry_points

    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            spec = importlib.util.find_spec(entry.module)
            if spec is None or not spec.submodule_search_locations:
                raise InputError("It must name a package that holds NAME.py and NAME.yaml.")
            for folder in spec.submodule_search_locations:
                catalog.add_folder(Path(folder))
        except Exception as error:  # noqa: BLE001 - finding a package runs its parent's code
            catalog.problems.append(f"Entry point '{entry.name} = {entry.value}': {error}")
