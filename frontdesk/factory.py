"""Builds specialists: loads their classes, and gives each its model, tools and documents."""

import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import permutations
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from agents import SpecialistAgent
from agents.grounding import NEAR, Folder, Grounding
from agents.models.base import Model
from common.callbacks import Warn
from common.errors import FrontdeskError, InputError
from common.names import find_name, unknown
from common.plugins import Plugins, describe_failure
from frontdesk.catalog import Catalog
from frontdesk.settings import Settings
from router.routes import GENERAL
from tools import BUILT_IN, Tool, tool
from tools.calling import Approve
from tools.files import file_tools
from tools.knowledge import Knowledge
from tools.mcp_client import McpServers

_HOW_TO_INIT = "An __init__ must take (client, model) and pass them to super().__init__."


class Factory:
    """Makes specialists and tools as the settings describe them, for chats and workflows alike.

    `model` gives the model that the settings name, and `notes` what the user wants remembered.
    """

    def __init__(
        self,
        home: Path,
        settings: Settings,
        catalog: Catalog,
        plugins: Plugins,
        *,
        model: Callable[[str | None], Model],
        knowledge: Callable[[Path], Knowledge],
        notes: Callable[[], Sequence[str]],
        warn: Warn,
    ) -> None:
        _check_groups(settings)
        self.settings, self.model, self.knowledge = settings, model, knowledge
        self.mcp = McpServers(settings.mcp)
        self._home, self._catalog, self._notes, self._warn = home, catalog, notes, warn
        self._modules: dict[Path, ModuleType] = {}
        self._plugins = plugins
        self.hidden: Collection[str] = ()
        self._lock = threading.Lock()
        self.classes, problems = load_classes(catalog, plugins)
        for problem in problems:
            warn(f"Skipped {problem}")

    def for_guest(self, hidden: Collection[str]) -> "Factory":
        """This factory for someone other than the owner: with none of `hidden`, and no notes."""
        closed = [own.resolve() for name in hidden if (own := self.settings.of(name).knowledge)]
        kept = {name: own for name, own in self.settings.specialists.items() if name not in hidden}
        own_folders = [own.knowledge for own in kept.values()]

        def knowledge(folder: Path) -> Knowledge:
            path = folder.resolve() if closed and folder not in own_folders else None
            if path and any(path.is_relative_to(c) or c.is_relative_to(path) for c in closed):
                raise InputError("This needs documents that are not open to you.")
            return self.knowledge(folder)

        guest = copy(self)
        guest.settings = replace(self.settings, specialists=kept)
        guest.classes = {n: each for n, each in self.classes.items() if not find_name(n, hidden)}
        guest.hidden, guest.knowledge, guest._notes = hidden, knowledge, list
        return guest

    def create(
        self, name: str, approve: Approve | None = None, instructions: str = ""
    ) -> SpecialistAgent:
        """A new specialist, with an empty history."""
        own = self.settings.of(name)
        agent = self._instance(name, self.model_of(name))
        standing = [self.settings.instructions, own.instructions, instructions]
        agent.instructions = "\n".join(filter(None, standing))
        agent.remembered = self._notes
        agent.approve = approve
        agent.toolboxes += [partial(self.tools, tool) for tool in own.tools]
        agent.toolboxes += [partial(self.mcp.tools, server) for server in own.mcp]
        if own.files:
            agent.toolboxes.append(partial(file_tools, own.files))
        if own.system:
            agent.SYSTEM = own.system
        if own.temperature is not None:
            agent.temperature = own.temperature
        if own.knowledge:
            agent.knowledge = self.knowledge(own.knowledge)
        agent.grounding = Grounding(own.links, own.documents_only, own.contact)
        return agent

    def share_documents(self, name: str, agent: SpecialistAgent, owners: Collection[str]) -> None:
        """Let a specialist search the documents of these others too, unless they are private."""
        mine, settings = self.settings.of(name).knowledge, map(self.settings.of, owners)
        folders = {s.knowledge: s.links for s in settings if s.knowledge and not s.private}
        private = [self.settings.of(each).knowledge for each in self.settings.private]
        others = [
            Folder(self.knowledge(folder), links)
            for folder, links in folders.items()
            if folder != mine and not any(_is_inside(each, folder) for each in private)
        ]
        # Math and Code are seldom helped by a handbook, so only a strong match reaches them.
        near = NEAR if mine or name == GENERAL else 1.0
        agent.grounding = replace(agent.grounding, others=others, near=near)

    def model_of(self, specialist: str) -> Model:
        return self.model(self.settings.of(specialist).model)

    def approver(self, ask: Approve | None) -> Approve:
        """A function that approves the tools that the settings list, and asks about the others."""
        listed = self.settings.approve
        return lambda tool, arguments: tool in listed or bool(ask and ask(tool, arguments))

    def tools(self, name: str) -> list[Tool]:
        """A built-in tool, or the tools at MODULE:FUNCTION in the home folder."""
        built_in = BUILT_IN.get(name.casefold())
        found = resolve_name(built_in) if built_in else self._function(*name.split(":", 1))
        several = found if isinstance(found, list | tuple) else [found]
        if not all(map(callable, several)):
            raise InputError(f"'{name}' is not a function. Correct 'tools' in the settings.")
        return [each if isinstance(each, Tool) else tool(each) for each in several]

    def local_tools(self) -> dict[str, Tool]:
        """The built-in tools and those of every specialist, except the tools of MCP servers."""
        tools = [tool for name in BUILT_IN for tool in self.tools(name)]
        for own in self.settings.specialists.values():
            with suppress(InputError):  # its specialist says what is wrong
                tools += file_tools(own.files) if own.files else []
                tools += [tool for name in own.tools for tool in self.tools(name)]
        for agent in self.classes.values():
            tools += agent.TOOLS
        return {tool.name: tool for tool in tools}

    def _instance(self, name: str, model: Model) -> SpecialistAgent:
        try:
            return self.classes[name](model, model.name)
        except FrontdeskError:
            raise
        except Exception as error:
            files = self._catalog.modules.get(name.casefold())
            if not files or self.classes[name] in self._catalog.given.values():
                raise  # a program's own class: its author wants the traceback
            failure = describe_failure(error, files[-1])
            self._warn(f"Skipped {failure}. {_HOW_TO_INIT} A plain assistant stands in.")
            return SpecialistAgent(model)

    def _function(self, module: str, function: str) -> Any:
        path = self._home / f"{module.strip().removesuffix('.py').replace('.', '/')}.py"
        if not path.is_file():
            raise InputError(f"There is no {path}. Add it, or correct 'tools' in the settings.")
        with self._lock:
            if path not in self._modules:
                self._modules[path] = self._plugins.run(path)
        names = vars(self._modules[path])
        if function.strip() not in names:
            known = (name for name, value in names.items() if callable(value))
            raise InputError(f"{path}: {unknown('function', function, known)}")
        return names[function.strip()]


def _check_groups(settings: Settings) -> None:
    """Subfolders are searched too, so an open folder must not hold a restricted one."""
    for (name, own), (other, outer) in permutations(settings.specialists.items(), 2):
        if own.groups and not outer.groups and _is_inside(own.knowledge, outer.knowledge):
            raise InputError(
                f"{name} has 'groups', but everyone could read its documents through {other}. "
                f"Move {own.knowledge} out of {outer.knowledge}."
            )


def _is_inside(inner: Path | None, outer: Path | None) -> bool:
    return bool(inner and outer and outer.resolve() in inner.resolve().parents)


def load_classes(
    catalog: Catalog, plugins: Plugins | None = None
) -> tuple[dict[str, type[SpecialistAgent]], list[str]]:
    """The classes by name, and what is wrong with the files that gave none.

    The last file of a name wins. If it is broken, the one before it stands in.
    """
    classes, problems, plugins = {}, [], plugins or Plugins()
    for key, paths in catalog.modules.items():
        for path in reversed(paths):
            try:
                classes[catalog.name(key)] = _agent_class(plugins.run(path), path)
                break
            except InputError as error:
                problems.append(str(error))
    for key in sorted(catalog.described):
        classes[catalog.name(key)] = _described(catalog.routes[key].description)
    for name, given in catalog.given.items():
        if not (isinstance(given, type) and issubclass(given, SpecialistAgent)):
            raise InputError(f"specialists['{name}'] must be a subclass of SpecialistAgent.")
        classes[find_name(name, classes) or name] = given
    return classes, problems


def _described(description: str) -> type[SpecialistAgent]:
    class Described(SpecialistAgent):
        SYSTEM = (
            f"You are a specialist. Your field: {description.strip()}\n"
            "Be brief and practical, and say so when you do not know."
        )

    return Described


def _agent_class(module: ModuleType, path: Path) -> type[SpecialistAgent]:
    found = [
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, SpecialistAgent)
        and value.__module__ == module.__name__
    ]
    if not found:
        raise InputError(
            f"{path}:1: It defines no subclass of SpecialistAgent. "
            "Add one, or start the file's name with _ to have it passed over."
        )
    return found[-1]
