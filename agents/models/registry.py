"""The models that the user can name, and which of them is the default."""

import threading
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from agents.models.local.model import EmbeddedModel
from agents.models.local.weights import CHAT_MODELS
from agents.models.service import DEFAULT_MODEL, ServiceModel
from agents.models.settings import (
    KEY_VARIABLE,
    MODEL_VARIABLE,
    URL_VARIABLE,
    Service,
    check_url,
    variable,
)
from common.callbacks import Progress
from common.errors import InputError
from common.names import find_name, unknown

if TYPE_CHECKING:
    from agents.models.embeddings import CachedEncoder

EMBEDDED = "embedded"
_BY_NAME = {weights.name: weights for weights in CHAT_MODELS}
BUILT_IN = (EMBEDDED, *_BY_NAME)

ManagedModel = ServiceModel | EmbeddedModel
"""A model with a connection or a server of its own, to `check` and to `close`."""


class Models:
    """Makes each model once, on request. Nothing connects or loads until a model is asked."""

    def __init__(
        self,
        services: Mapping[str, Service],
        default: str | None,
        *,
        chosen: str | None = None,
        progress: Progress | None = None,
        encoders: Collection[str] = (),
    ) -> None:
        """`encoders` names the entries that make vectors, which cannot be the default."""
        self._services = dict(services)
        for_chat = [name for name in services if not find_name(name, encoders)]
        self._has_settings = bool(for_chat)
        self._progress = progress
        self._made: dict[str, ManagedModel] = {}
        self._encoders: list[CachedEncoder] = []
        self._lock = threading.Lock()
        # Other programs read the OPENAI_ variables too, so they alone never overrule the settings.
        in_settings = default or next(iter(for_chat), None)
        self._default = in_settings or EMBEDDED
        named = variable(MODEL_VARIABLE)
        if _environment_has_service() and not self._knows(named) and (named or not in_settings):
            self._default = self._add_from_environment(named)
        elif named:
            self._default = named
        if chosen:
            self.choose(chosen)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self._services, *BUILT_IN]))

    def get(self, name: str | None = None) -> ManagedModel:
        """The model of that name or GGUF path, or else the default."""
        key = self._resolve(name or self._default)
        with self._lock:
            if key not in self._made:
                self._made[key] = self._make(key)
            return self._made[key]

    def choose(self, name: str) -> ManagedModel:
        """Change the default, as --model does."""
        if not self._knows(name) and _environment_has_service() and not self._has_settings:
            self._add_from_environment(name)
        model = self.get(name)
        self._default = name
        return model

    def encoder(self, name: str, cache: Path, *, keep_queries: bool = True) -> "CachedEncoder":
        """The embedded encoder, or that of an entry in the settings, with its vectors in `cache`.

        Without `keep_queries`, the vector of a text that is encoded alone stays in memory.
        """
        from agents.models.embeddings import CachedEncoder, LocalSource, ServiceSource

        if not (known := find_name(name, [*self._services, EMBEDDED])):
            raise InputError(unknown("encoder", name, [EMBEDDED, *self._services, "off"]))
        service = self._services.get(known)
        source = (
            ServiceSource(service, name)
            if service and not service.file
            else LocalSource(service, self._progress)
        )
        encoder = CachedEncoder(source, cache, self._progress, keep_queries)
        self._encoders.append(encoder)
        return encoder

    def close(self) -> None:
        for model in list(self._made.values()):
            model.close()
        for encoder in self._encoders:
            encoder.close()

    def _knows(self, name: str) -> bool:
        return bool(find_name(name, self.names)) or _is_file(name)

    def _resolve(self, name: str) -> str:
        if known := name if name in self.names else find_name(name, self.names):
            return known
        if _is_file(name):
            path = Path(name).expanduser().absolute()
            if not path.is_file():
                raise InputError(f"There is no model file {path}. Check the path.")
            return str(path)
        message = unknown("model", name, self.names)
        if not _environment_has_service():
            message += f" For a hosted model, set {KEY_VARIABLE} or {URL_VARIABLE} too."
        raise InputError(message)

    def _make(self, key: str) -> ManagedModel:
        service = self._services.get(key)
        if service is None and key in self.names:
            return EmbeddedModel(name=key, progress=self._progress, chosen=_BY_NAME.get(key))
        if service is None:
            return EmbeddedModel(Service(file=Path(key)), Path(key).stem)
        if service.file:
            return EmbeddedModel(service, key)
        try:
            check_url(service.url)
        except InputError as error:
            raise InputError(f"{URL_VARIABLE}: {error}") from error
        return ServiceModel(service, key)

    def _add_from_environment(self, model: str) -> str:
        url = variable(URL_VARIABLE) or None
        model = model or ("" if url else DEFAULT_MODEL)
        key = KEY_VARIABLE if variable(KEY_VARIABLE) else None
        name = model or "hosted"
        self._services[name] = Service(model, url, key)
        return name


def _environment_has_service() -> bool:
    return bool(variable(KEY_VARIABLE) or variable(URL_VARIABLE))


def _is_file(name: str) -> bool:
    # A local server's model ids often end in .gguf too.
    if not name.casefold().endswith(".gguf"):
        return False
    is_path = name.startswith(("/", ".", "~")) or Path(name).is_file()
    return is_path or not variable(URL_VARIABLE)
