"""What the user says about one model: an entry of `models:` in the settings."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from agents.models.base import ModelError
from common.errors import InputError
from common.schema import between

KEY_VARIABLE = "OPENAI_API_KEY"
URL_VARIABLE = "OPENAI_BASE_URL"
MODEL_VARIABLE = "FRONTDESK_MODEL"
OPENAI_URL = "https://api.openai.com/v1"


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable():
        raise InputError("The base URL must be a whole address, like http://localhost:11434/v1.")


def _base(url: str | None) -> str:
    whole = url or variable(URL_VARIABLE) or OPENAI_URL
    return whole.rstrip("/").removesuffix("/chat/completions")


def _check_variable_name(name: str) -> None:
    # The text is not repeated in the message, as it is probably the key itself.
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[A-Za-z_]\w{,23}", name):
        raise InputError(
            "'api_key_env' takes the name of an environment variable, such as MY_KEY, "
            "not the key itself."
        )


@dataclass(frozen=True)
class Service:
    """A model on an OpenAI-compatible service, or a GGUF `file` to serve on this machine."""

    model: str = ""
    """Its id on the service. Without one, the service is asked which model it has."""
    base_url: Annotated[str, check_url] | None = None
    api_key_env: Annotated[str, _check_variable_name] | None = None
    file: Path | None = None
    max_tokens: Annotated[int, between(1)] | None = None
    context_tokens: Annotated[int, between(256)] | None = None
    timeout: Annotated[float, between(0.1, 86_400)] = 120.0
    """Seconds without a new word after which a reply counts as stalled."""
    input_price: Annotated[float, between(0)] | None = None
    output_price: Annotated[float, between(0)] | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    """Sent with every request, over whatever Frontdesk would send under the same name."""
    thinks_first: bool | None = None
    """Whether its replies start with reasoning that only a closing </think> marks."""

    def __post_init__(self) -> None:
        if taken := sorted({"messages", "model", "stream", "tools"} & self.params.keys()):
            raise InputError(f"Frontdesk sets '{taken[0]}' itself. Take it out of 'params'.")
        if self.file and (self.base_url or self.api_key_env):
            raise InputError("A model has either a 'file' or a 'base_url'. Keep one of them.")
        # Only this one key has a known home. Any other would be sent to a guess.
        if not (self.file or self.base_url or self.api_key_env == KEY_VARIABLE):
            raise InputError(
                f"Add 'base_url' (OpenAI's is {OPENAI_URL}), or 'file' for a GGUF file."
            )
        if (self.input_price is None) != (self.output_price is None):
            raise InputError("Give both 'input_price' and 'output_price', per million tokens.")

    @property
    def url(self) -> str:
        return _base(self.base_url)

    @property
    def is_from_environment(self) -> bool:
        """Whether this is the service that the OPENAI_ variables were set for."""
        return self.url == _base(None)

    def key(self) -> str:
        """The key, read when it is needed and never kept here. A local server may need none."""
        if not self.api_key_env:
            return ""
        key = variable(self.api_key_env)
        if not key:
            raise ModelError(f"{self.api_key_env} is not set. Set it to the service's key.")
        if not (key.isascii() and key.isprintable()):
            raise ModelError(f"{self.api_key_env} holds characters that no key has. Set it again.")
        return key
