"""The home folder, and what `config.yaml` may hold."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from agents.dispatch.rules import Policy
from agents.models.registry import BUILT_IN, EMBEDDED
from agents.models.settings import Service, variable
from common.config import Document, load
from common.errors import InputError
from common.names import find_name, unknown
from common.schema import between, bind
from router.routes import GENERAL, Gates, Route
from tools import BUILT_IN as BUILT_IN_TOOLS
from tools.mcp_client import McpServer

MAX_SETTINGS_BYTES = 1_000_000
MEANING_VARIABLE = "FRONTDESK_MEANING"
DATABASE_VARIABLE = "FRONTDESK_DATABASE"
_OFF = ("off", "false", "no", "none", "0", "")


def _check_links(address: str) -> None:
    if not re.fullmatch(r"(https?|file)://[^\s<>]+", address, re.IGNORECASE):
        raise InputError("'links' must be an address, such as https://wiki.example.com/hr/.")


def _check_tool(name: str) -> None:
    module, colon, function = name.partition(":")
    if not colon and name.casefold() not in BUILT_IN_TOOLS:
        problem = unknown("tool", name, BUILT_IN_TOOLS)
        raise InputError(f"{problem} Name your own as MODULE:FUNCTION.")
    if colon and not (module and function.strip().isidentifier()):
        raise InputError(f"Write '{name}' as MODULE:FUNCTION, such as my_tools:open_ticket.")


@dataclass(frozen=True)
class RouteFile(Route):
    """A `NAME.yaml`. It extends an earlier route of the same name, unless it says `replace`."""

    replace: bool = False


@dataclass(frozen=True)
class SpecialistSettings(RouteFile):
    """Any key of a route, and how the specialist answers. With a description it needs no class."""

    name: str = ""
    enabled: bool = True
    private: bool = False
    system: str = ""
    tools: tuple[Annotated[str, _check_tool], ...] = ()
    model: str | None = None
    instructions: str = ""
    temperature: Annotated[float, between(0, 2)] | None = None
    knowledge: Path | None = None
    groups: tuple[str, ...] = ()
    documents_only: bool = False
    contact: str = ""
    links: Annotated[str, _check_links] = ""
    files: Path | None = None
    mcp: tuple[str, ...] = ()


@dataclass(frozen=True)
class UnderstandingSettings:
    model: str | None = None
    min_confidence: Annotated[float, between(0, 1)] = 0.6


@dataclass(frozen=True)
class HistorySettings:
    log: bool = True
    alert_fallback_rate: Annotated[float, between(0, 1)] = 0.5
    alert_whitelist: Annotated[int, between(0)] = 3
    frozen: Path | None = None
    keep_days: Annotated[int, between(1, 100_000)] | None = None


@dataclass(frozen=True)
class UserSettings:
    header: str = ""  # in which a trusted front names the user
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    turns_per_minute: Annotated[int, between(1)] | None = None


@dataclass(frozen=True)
class Settings:
    default_model: str | None = None
    meaning: str = "off"
    instructions: str = ""
    models: Mapping[str, Service] = field(default_factory=dict)
    specialists: Mapping[str, SpecialistSettings] = field(default_factory=dict)
    mcp: Mapping[str, McpServer] = field(default_factory=dict)
    approve: tuple[str, ...] = ()
    gates: Gates = Gates()
    dispatch: Policy = Policy()
    understanding: UnderstandingSettings | None = None
    history: HistorySettings = HistorySettings()
    users: UserSettings = UserSettings()
    database: str = field(default="", repr=False)  # it may hold a password

    @property
    def encoder(self) -> str | None:
        """The name of the encoder in force, or None if `meaning` is off."""
        name = variable(MEANING_VARIABLE) or self.meaning
        return None if name.casefold() in _OFF else name

    @property
    def database_url(self) -> str:
        """The PostgreSQL database in force. Empty for SQLite in the home folder."""
        return variable(DATABASE_VARIABLE) or self.database.strip()

    @property
    def private(self) -> list[str]:
        """The specialists whose turns no other is shown."""
        return [name for name, own in self.specialists.items() if own.private]

    def hidden_from(self, user: str | None) -> list[str]:
        """The specialists whose `groups` leave this user out. None is the home folder's owner."""
        if user is None:
            return []
        groups = [name for name, members in self.users.groups.items() if find_name(user, members)]
        return [
            name
            for name, own in self.specialists.items()
            if own.groups and not (user and any(find_name(group, groups) for group in own.groups))
        ]

    def of(self, specialist: str) -> SpecialistSettings:
        by_name = {name.casefold(): own for name, own in self.specialists.items()}
        return by_name.get(specialist.casefold(), SpecialistSettings())


def home_folder(chosen: str | Path | None = None) -> Path:
    if chosen := chosen or os.environ.get("FRONTDESK_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("frontdesk", appauthor=False)


def settings_document(home: Path, config: str | Path | Mapping[str, Any] | None) -> Document:
    """The settings that were given, or else the home folder's, which need not exist."""
    if isinstance(config, Mapping):
        return Document(config)
    path = Path(config).expanduser() if config else min(home.glob("config.y*ml"), default=None)
    return load(path, MAX_SETTINGS_BYTES) if path else Document({})


def read_settings(document: Document) -> Settings:
    def check_name(kind: str, name: str | None, known: list[str], *keys: str) -> None:
        if name and name.casefold() not in map(str.casefold, known):
            raise InputError(f"{document.where(*keys)}: {unknown(kind, name, known)}")

    settings = bind(Settings, document)
    encoders = [EMBEDDED, *settings.models, "off"]
    if settings.encoder and settings.encoder.casefold() not in map(str.casefold, encoders):
        where = MEANING_VARIABLE if variable(MEANING_VARIABLE) else document.where("meaning")
        raise InputError(f"{where}: {unknown('encoder', settings.encoder, encoders)}")
    models = [*settings.models, *BUILT_IN]
    check_name("model", settings.default_model, models, "default_model")
    if settings.understanding:
        check_name("model", settings.understanding.model, models, "understanding")
    for name, own in settings.specialists.items():
        check_name("model", own.model, models, "specialists", name, "model")
        for server in own.mcp:
            check_name("MCP server", server, [*settings.mcp], "specialists", name, "mcp")
        for group in own.groups:
            check_name("group", group, [*settings.users.groups], "specialists", name, "groups")
        if name.casefold() == GENERAL and own.groups:
            where = document.where("specialists", name, "groups")
            raise InputError(f"{where}: General answers everyone, so it can have no 'groups'.")
        if own.documents_only and not own.knowledge:
            where = document.where("specialists", name, "documents_only")
            raise InputError(f"{where}: '{name}' has no documents. Give it a 'knowledge' folder.")
        if name.casefold() == GENERAL and not own.enabled:
            raise InputError(
                f"{document.where('specialists', name, 'enabled')}: General answers what no "
                "other specialist does, so it cannot be off. Remove 'enabled'."
            )
    return settings
