"""Wiring: the parts of the program, each made from the settings when it is first needed."""

from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from agents import SpecialistAgent
from agents.assistant import Assistant, Responder
from agents.chats import Chat, ChatStore
from agents.dispatch.rules import registered
from agents.dispatch.understanding import Interpreter
from agents.models.registry import Models
from cli import questions, terminal
from cli.learned import with_learned
from cli.settings import Settings, home_folder, read_settings
from common.errors import FrontdeskError, InputError, unknown
from router import Router
from router.history.overlay import Overlay
from router.history.store import History
from router.routes import GENERAL, RouteTable, read_table
from specialists import GeneralAgent
from specialists.loader.answering import as_responder
from specialists.loader.catalog import Catalog, discover
from specialists.loader.classes import describe_failure, load_classes
from tools.knowledge import Knowledge
from tools.mcp_client import McpServers

if TYPE_CHECKING:
    from cli.workflows.wiring import Workflows

_HOW_TO_INIT = "An __init__ must take (client, model) and pass them to super().__init__."


class App(ExitStack):
    """Closing it stops whatever it started: the embedded model and MCP servers."""

    def __init__(
        self,
        config: Path | None = None,
        routes_file: Path | None = None,
        model: str | None = None,
        *,
        debug: bool = False,
    ) -> None:
        super().__init__()
        self.home = home_folder()
        self.cache = self.home / "cache"
        self.settings_file = config or min(
            self.home.glob("config.y*ml"), default=self.home / "config.yaml"
        )
        self.routes_file = routes_file
        self.chosen_model = model
        self.debug = debug
        self.approver = questions.Approver()
        self.history = History(self.home / "history.db")
        self.overlay = Overlay(self.home / "learned.yaml")
        self.chats = ChatStore(self.home / "chats.db")
        self._settings_are_optional = config is None

    @cached_property
    def settings(self) -> Settings:
        if self._settings_are_optional and not self.settings_file.exists():
            return Settings()
        settings = read_settings(self.settings_file)
        self.approver.allowed = settings.approve
        return settings

    @cached_property
    def catalog(self) -> Catalog:
        return discover(self.home / "specialists")

    @cached_property
    def route_table(self) -> RouteTable:
        if self.routes_file:
            return read_table(self.routes_file)
        of_workflows = self.workflows.listing.problems if self.has_workflows else []
        for problem in [*self.catalog.problems, *of_workflows]:
            terminal.warn(f"Skipped {problem}")
        try:
            learned = self.overlay.read()
        except InputError as error:
            terminal.warn(f"Skipped {error}")
            learned = RouteTable(())
        return self.routes_with(learned)

    def routes_with(self, learned: RouteTable) -> RouteTable:
        workflows = self.workflows.routes() if self.has_workflows else []
        own = RouteTable((*self.catalog.routes_in_force(), *workflows), self.settings.gates)
        return with_learned(own, learned, self.catalog.modules)

    @cached_property
    def router(self) -> Router:
        return Router(self.route_table, cache=self.cache, progress=terminal.progress)

    @cached_property
    def models(self) -> Models:
        settings = self.settings
        models = Models(
            settings.models,
            settings.default_model,
            chosen=self.chosen_model,
            progress=terminal.progress,
        )
        self.callback(models.close)
        return models

    @cached_property
    def mcp(self) -> McpServers:
        servers = McpServers(self.settings.mcp)
        self.callback(servers.close)
        return servers

    @cached_property
    def classes(self) -> dict[str, type[SpecialistAgent]]:
        classes, problems = load_classes(self.catalog)
        for problem in problems:
            terminal.warn(f"Skipped {problem}")
        for name in self.settings.specialists:
            if not registered(name, classes):
                terminal.warn(f"{self.settings_file}: {unknown('specialist', name, classes)}")
        return classes

    @cached_property
    def specialists(self) -> dict[str, SpecialistAgent]:
        made = {}
        for name in self.classes:
            try:
                made[name] = self.new_specialist(name)
            except FrontdeskError:
                raise
            except Exception as error:  # noqa: BLE001 - a user's own __init__ may do anything
                file = self.catalog.modules[name.casefold()][-1]
                terminal.warn(f"Skipped {describe_failure(error, file)}. {_HOW_TO_INIT}")
        if GENERAL not in made:
            made[GENERAL] = GeneralAgent(self.models.get())
        return made

    def new_specialist(self, name: str) -> SpecialistAgent:
        """A specialist as the settings equip it, with an empty history."""
        own = self.settings.of(name)
        model = self.models.get(None if self.chosen_model else own.model)
        agent = self.classes[name](model, model.name)
        agent.instructions = "\n".join(filter(None, [self.settings.instructions, own.instructions]))
        agent.approve = self.approver
        agent.toolboxes += [partial(self.mcp.tools, server) for server in own.mcp]
        if own.temperature is not None:
            agent.temperature = own.temperature
        if own.knowledge:
            agent.knowledge = Knowledge(own.knowledge, self.cache, terminal.progress)
        if own.files:
            from tools.files import file_tools

            agent.toolboxes.append(partial(file_tools, own.files))
        return agent

    @property
    def has_workflows(self) -> bool:
        """Without the folder, no turn pays for importing the package."""
        return (self.home / "workflows").is_dir()

    @cached_property
    def workflows(self) -> "Workflows":
        from cli.workflows.wiring import Workflows

        return Workflows(self)

    @cached_property
    def responders(self) -> dict[str, Responder]:
        """All that can answer a query: the whitelist."""
        specialists = {name: as_responder(agent) for name, agent in self.specialists.items()}
        return {**specialists, **(self.workflows.responders() if self.has_workflows else {})}

    def assistant(self, chat: Chat, *, may_interrupt: bool = True) -> Assistant:
        interpreter = None
        if wanted := self.settings.understanding:
            model, store = self.models.get(wanted.model), self.home / "understood.db"
            interpreter = Interpreter(model, self.route_table, store, wanted.min_confidence)
        return Assistant(
            self.router,
            self.responders,
            chat,
            history=self.history if self.settings.history.log else None,
            policy=self.settings.dispatch,
            pick=questions.pick if may_interrupt and terminal.is_interactive() else None,
            interpreter=interpreter,
        )

    def open_chat(self, name: str | None = None, resume: bool = False) -> Chat:
        if name is not None and (resume or not name.strip()):
            raise InputError("Give --chat a name, or use --continue, but not both.")
        if resume:
            name = next((chat.name for chat in self.chats.summaries()), None)
            if name is None:
                terminal.note("There is no chat to continue, so this is a new one.")
        # With logging off, only a chat that the user names is kept.
        chat = Chat(self.chats if name or self.settings.history.log else None, name)
        if name:
            chat.refresh()
        return chat

    def choose_model(self, name: str) -> None:
        """Have every specialist use one model, as --model does."""
        self.models.choose(name)
        self.chosen_model = name
        self._forget("specialists", "responders")

    def reload(self) -> None:
        """Read every file anew. If the settings or routes no longer load, nothing changes."""
        before = dict(vars(self))
        self._forget("settings", "catalog", "route_table", "router")
        self._forget("classes", "specialists", "workflows", "responders")
        try:
            old, new = before["settings"], self.settings
            if (old.models, old.default_model) != (new.models, new.default_model):
                self._forget("models")
            if old.mcp != new.mcp:
                self._forget("mcp")
            self.assistant(Chat())
        except BaseException:
            vars(self).clear()
            vars(self).update(before)
            raise
        for part in ("models", "mcp"):
            if part in before and before[part] is not vars(self).get(part):
                before[part].close()

    def _forget(self, *parts: str) -> None:
        for part in parts:
            vars(self).pop(part, None)
