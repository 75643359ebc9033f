"""`Frontdesk`: the one object that the terminal, the servers and any program talk to."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakValueDictionary

from agents import SpecialistAgent
from agents.models.base import Model
from agents.models.registry import Models
from common.callbacks import Progress, Vectors
from common.database import Backend, Database, UnreachableError
from common.errors import InputError
from common.lazy import lazy
from common.names import find_name
from common.plugins import Plugins
from frontdesk.catalog import Catalog, discover
from frontdesk.history.overlay import Overlay
from frontdesk.history.replies import ReplyLog
from frontdesk.history.store import History
from frontdesk.routing import Refresher, Routing, in_foreground
from frontdesk.settings import home_folder, read_settings, settings_document
from router import Decision, Router
from router.routes import RouteTable
from tools.calling import Approve
from tools.knowledge import Knowledge

if TYPE_CHECKING:
    from agents.assistant import Observer
    from agents.chats import ChatStore, Transcript
    from agents.dispatch.dispatcher import Dispatcher
    from agents.memory import Memory
    from agents.models.embeddings import CachedEncoder
    from frontdesk.chat import Chat
    from frontdesk.factory import Factory
    from frontdesk.tokens import Tokens
    from frontdesk.workflows import Workflows

KEPT_CHATS = 1_000  # named chats whose specialists stay in memory while no caller holds them


class Frontdesk:
    """What all chats share. Threads may share it too, and it prints nothing.

    The settings are checked at once. Every other part is made, and imported, on first need.
    """

    def __init__(
        self,
        home: str | Path | None = None,
        config: str | Path | Mapping[str, Any] | None = None,
        specialists: Mapping[str, type[SpecialistAgent]] | None = None,
        model: str | None = None,
        approve: Approve | None = None,
        *,
        routes: str | Path | None = None,
        warn: Callable[[str], None] | None = None,
        progress: Progress | None = None,
        memory: bool = True,
    ) -> None:
        self.home = home_folder(home)
        self.cache = self.home / "cache"
        self._document = settings_document(self.home, config)
        self.settings = read_settings(self._document)
        self.settings_file = Path(self._document.source or self.home / "config.yaml")
        self.routes_file = Path(routes) if routes else None
        self.chosen_model = model
        self.warn = warn or _log
        self.progress = in_foreground(progress)
        self._use_notes = memory  # off on a server, whose users do not own the notes
        self._overlay = Overlay(self.home / "learned.yaml")
        self._given = dict(specialists or {})
        self._approve = approve
        self._plugins = Plugins()
        self._started = ExitStack()
        self._indexes: dict[Path, Knowledge] = {}
        self._open_chats: WeakValueDictionary[tuple[str | None, str], Chat] = WeakValueDictionary()
        self._recent_chats: deque[Chat] = deque(maxlen=KEPT_CHATS)
        self._lock = threading.Lock()

    def route(self, query: str, *, user: str | None = None) -> Decision:
        """Where a query would go. Calls no chat model, and logs nothing."""
        return self.router.find(query) if user is None else self.dispatcher(user).find(query)

    def chat(self, name: str | None = None, *, user: str | None = None) -> "Chat":
        """The user's chat that is saved under `name`, or else a new one that is not saved.

        Without a `user` it is the owner's, who may use everything. An empty one is in no group.
        """
        from agents.chats import Transcript

        user = user and user.strip().casefold()
        if name is None:
            return self.chat_on(Transcript(), user)
        if not name.strip():
            raise InputError("A chat's name is empty. Give it one, or leave the name out.")
        with self._lock:
            chat = self._open_chats.get((user, name))
        if chat is None:
            transcript = Transcript(self.chats.of(user or ""), name)
            with suppress(UnreachableError):  # each turn tries again, and warns
                transcript.refresh()
            opened = self.chat_on(transcript, user)
            with self._lock:
                chat = self._open_chats.setdefault((user, name), opened)
                self._recent_chats.append(chat)
        return chat

    def close(self) -> None:
        """Stop whatever was started: the embedded model, MCP servers and refitting."""
        self._started.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # The shared parts. The terminal and the servers use them; they are not public.

    @lazy
    def catalog(self) -> Catalog:
        catalog = discover(self.home / "specialists")
        catalog.given = self._given
        catalog.add_settings(self.settings, self._document)
        return catalog

    @property
    def routing(self) -> Routing:
        return self._refresher.routing

    @lazy
    def _refresher(self) -> Refresher:
        routing = Routing(
            self.settings,
            self.catalog,
            self.workflows if self.has_workflows else None,
            self.routes_file,
            self._overlay,
            self.knowledge,
            self._encode if self.settings.encoder else None,
            self.cache,
            self.progress,
            self.warn,
        )
        refresher = Refresher(routing)
        self._started.callback(refresher.stop)
        return refresher

    @property
    def router(self) -> Router:
        """The router in force. From its first use on, it follows the files that it learns from."""
        router = self.routing.router
        self._refresher.watch()
        return router

    @lazy
    def models(self) -> Models:
        models = Models(
            self.settings.models,
            self.settings.default_model,
            chosen=self.chosen_model,
            progress=self.progress,
            encoders=[self.settings.meaning, self.settings.encoder or ""],
        )
        self._started.callback(models.close)
        return models

    @lazy
    def encoder(self) -> "CachedEncoder | None":
        """None while `meaning` is off. It loads its model only for a text that is new to it."""
        name, keep = self.settings.encoder, self.settings.history.log
        return self.models.encoder(name, self.cache, keep_queries=keep) if name else None

    @lazy
    def factory(self) -> "Factory":
        from frontdesk.factory import Factory

        factory = Factory(
            self.home,
            self.settings,
            self.catalog,
            self._plugins,
            model=self._model,
            knowledge=self.knowledge,
            notes=self.memory.for_prompt if self._use_notes else list,
            warn=self.warn,
        )
        self._started.callback(factory.mcp.close)
        return factory

    @lazy
    def _backend(self) -> Backend:
        if not (url := self.settings.database_url):
            return Database
        from common.postgres import Postgres

        server = Postgres(url)
        self._started.callback(server.close)
        return server.store

    @lazy
    def history(self) -> History:
        return History(self.home / "history.db", self._backend, self.settings.history.keep_days)

    @lazy
    def chats(self) -> "ChatStore":
        from agents.chats import ChatStore

        return ChatStore(self.home / "chats.db", self._backend)

    @lazy
    def tokens(self) -> "Tokens":
        from frontdesk.tokens import Tokens

        return Tokens(self.home / "tokens.db", self._backend)

    @lazy
    def memory(self) -> "Memory":
        from agents.memory import Memory

        return Memory(self.home / "memory.md", self.warn)

    @lazy
    def workflows(self) -> "Workflows":
        from frontdesk.workflows import Workflows

        taken = [*self.catalog.specialists, *self.catalog.routes]
        save = self.settings.history.log
        return Workflows(
            self.home, taken, lambda: self.factory, self._plugins, save_runs=save, warn=self.warn
        )

    @property
    def has_workflows(self) -> bool:
        """Without the folder, no turn pays for importing the package."""
        return (self.home / "workflows").is_dir()

    @lazy
    def roster(self) -> dict[str, type]:
        """The class of all that can answer a query, by name: the whitelist."""
        return {**self.factory.classes, **(self.workflows.classes if self.has_workflows else {})}

    def roster_for(self, user: str | None) -> dict[str, type]:
        hidden = self.settings.hidden_from(user)
        return {name: each for name, each in self.roster.items() if not find_name(name, hidden)}

    @lazy
    def observers(self) -> "list[Observer]":
        """All that is told of every turn. A server adds its metrics."""
        return [self.history.observe] if self.settings.history.log else []

    @lazy
    def replies(self) -> ReplyLog:
        return ReplyLog(self.history if self.settings.history.log else None, self.warn)

    def dispatcher(self, user: str | None = None) -> "Dispatcher":
        from agents.dispatch.dispatcher import Dispatcher
        from agents.dispatch.understanding import Interpreter

        settings, router, interpreter = self.settings, self.router, None
        own = {name: settings.of(name) for name in self.roster_for(user)}
        closed = settings.hidden_from(user)
        hidden = [r.name for r in router.table.routes if closed and find_name(r.name, closed)]
        if wanted := settings.understanding:
            model, store = self.models.get(wanted.model), self.home / "understood.db"
            routes = tuple(r for r in self.routing.table.routes if r.name not in hidden)
            interpreter = Interpreter(model, RouteTable(routes), store, wanted.min_confidence)
        return Dispatcher(
            router,
            list(own),
            settings.dispatch,
            interpreter=interpreter,
            private=settings.private,
            workflows=self.roster.keys() - self.factory.classes,
            with_documents=[name for name in own if own[name].knowledge],
            hidden=hidden,
            guest=user is not None,
            contacts={name: own[name].contact for name in own if own[name].contact},
        )

    def chat_on(self, transcript: "Transcript", user: str | None = None) -> "Chat":
        """A new chat that carries on from these turns."""
        from frontdesk.chat import Chat

        factory, workflows = self.factory, self.workflows if self.has_workflows else None
        if user is not None:
            factory = factory.for_guest(self.settings.hidden_from(user))
            workflows = workflows and workflows.using(factory)
        return Chat(
            transcript,
            partial(self.dispatcher, user),
            factory,
            workflows,
            user=user or "",
            history=self.history if self.settings.history.log else None,
            replies=self.replies,
            observers=self.observers,
            approve=self._approve,
        )

    def knowledge(self, folder: Path) -> Knowledge:
        """A folder's documents. Each folder has one index, whoever searches it."""
        encoder = self.encoder  # making it takes another lock
        with self._lock:
            if folder not in self._indexes:
                owners = (n for n, s in self.settings.specialists.items() if s.knowledge == folder)
                taught = [self._overlay.taught_file(name, "documents") for name in owners]
                index = Knowledge(folder, self.cache, self.progress, encoder=encoder, taught=taught)
                self._indexes[folder] = index
            return self._indexes[folder]

    def _model(self, name: str | None) -> Model:
        """The model of that name, unless one was chosen for everything."""
        return self.models.get(None if self.chosen_model else name)

    def _encode(self, texts: Sequence[str]) -> Vectors:
        """The encoder is made only when it is first asked, because that imports NumPy."""
        assert self.encoder
        return self.encoder(texts)


def _log(warning: str) -> None:
    """The default `warn`: it logs if the program has set up logging, and is silent otherwise."""
    if (logger := logging.getLogger("frontdesk")).hasHandlers():
        logger.warning("%s", warning)
