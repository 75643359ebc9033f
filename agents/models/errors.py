"""Translates every failure of a service into a `ModelError` whose message names the fix."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from agents.models import quirks
from agents.models.base import ContextFullError, ModelError
from agents.models.response import NotAnApiError, ReportedError
from agents.models.settings import KEY_VARIABLE, MODEL_VARIABLE, URL_VARIABLE
from common.proxies import has_proxy
from common.text import valid_unicode

MAX_WAIT_SECONDS = 60
_BASE_URL = f"the base URL ({URL_VARIABLE} or 'base_url'); most end in /v1."

_CONTEXT_FULL = re.compile(
    r"context.(length|size|window|limit)|(prompt|input)( \(.*\))? is too (long|large|big)"
    r"|too many (input )?tokens|input token count|maximum (prompt|input) length|reduce the length"
    r"|token limit|range of input length",
    re.I,
)
_NO_CREDIT = re.compile(r"insufficient.(quota|balance|credit|funds)|credit balance|arrearage", re.I)
_BAD_KEY = re.compile(r"(invalid|incorrect).api.key|api.key.(not valid|invalid)", re.I)
_NO_MODEL = re.compile(
    r"model.{,120}(not.found|not exist)|(unknown|invalid|no such|not a valid) model", re.I
)


class TransientError(ModelError):
    """Trying again may help: after `wait` seconds, if the server said so."""

    def __init__(self, cause: str, fix: str = "Try again later.", wait: float | None = None):
        super().__init__(f"{cause} {fix}")
        self.cause = cause
        self.wait = wait


class RefusedError(ModelError):
    """The server objects to something in the request."""

    def __init__(self, message: str, complaint: str) -> None:
        super().__init__(message)
        self.complaint = complaint


class NoSuchPathError(ModelError):
    """Something answers at the address, but not at this path."""


@dataclass(frozen=True)
class Endpoint:
    """The service that a request goes to, with what is needed to word its errors."""

    url: str
    model: str
    key: str = field(repr=False)
    key_variable: str | None

    @property
    def host(self) -> str:
        # The rest of a URL can hold a password or a token.
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @contextmanager
    def translating_errors(self) -> Iterator[None]:
        """Raise only `ModelError`s, with no cause attached: a server may echo the key."""
        import httpx2
        import openai

        try:
            yield
        except openai.APIStatusError as error:
            raise self._from_status(error.status_code, error.body, error.response.headers) from None
        except ReportedError as error:
            raise self._from_status(error.status, error.body, {}) from None
        except NotAnApiError:
            message = f"{self.host} answered, but not as a chat API does. Check {_BASE_URL}"
            raise NoSuchPathError(message) from None
        except (openai.APITimeoutError, httpx2.TimeoutException, TimeoutError):
            fix = "Try again, or raise the model's 'timeout' in the settings."
            raise TransientError(f"{self.host} stopped responding.", fix) from None
        except openai.APIConnectionError as error:
            cause = f"Cannot connect to {self.host}{self._quote(str(error.__cause__ or ''))}."
            proxy = ", and the proxy that the environment names" * has_proxy(self.url)
            raise TransientError(
                cause, f"Is the server running{proxy}? Check {_BASE_URL}"
            ) from None
        except httpx2.RequestError:
            raise TransientError(f"The connection to {self.host} broke.") from None

    def _from_status(self, status: int, body: Any, headers: Mapping[str, str]) -> ModelError:
        said, labels = _read(body)
        complaint, quote = f"{said} {labels}", self._quote(said)
        throttled = status == 429 and re.search(
            quirks.THROTTLES_BY_QUOTA, f"{self.url} {said}", re.I
        )
        if status == 402 or (_NO_CREDIT.search(complaint) and not throttled):
            return ModelError(
                f"The account at {self.host} has no quota left{quote}. "
                "Add credit, or choose another model with --model."
            )
        if status == 401 or _BAD_KEY.search(complaint):
            # Not quoted: services repeat parts of the key here.
            where = self.key_variable or f"{KEY_VARIABLE} (in the settings, 'api_key_env')"
            problem = "refused the key" if self.key else "needs a key"
            return ModelError(f"{self.host} {problem}. Set {where} to a valid API key.")
        if status == 413 or (status != 429 and _CONTEXT_FULL.search(complaint)):
            return ContextFullError(
                f"The request is too long for {self.model}{quote}. "
                "Send less text, or start a new chat."
            )
        if _NO_MODEL.search(complaint):
            return ModelError(
                f"{self.host} has no model '{self.model}'{quote}. "
                f"Set {MODEL_VARIABLE}, or 'model' in the settings, to one that it has."
            )
        if status in (408, 409, 429) or (status >= 500 and status != 501):
            problem = "is limiting requests" if status == 429 else f"failed with error {status}"
            return _try_later(f"{self.host} {problem}{quote}.", _retry_after(headers))
        lacks_tools = status == 404 and re.search(quirks.REFUSALS["tools"], said, re.I)
        if status in (404, 405, 501) and not lacks_tools:
            return NoSuchPathError(
                f"{self.host} answered {status}{quote}. Check the model's name, and {_BASE_URL}"
            )
        message = f"{self.host} refused the request with error {status}{quote}."
        if status in (400, 404, 422):
            return RefusedError(f"{message} Check the model's settings.", complaint)
        return ModelError(f"{message} Check that the key may use {self.model}.")

    def _quote(self, said: str) -> str:
        if self.key:
            said = re.sub(rf"(?<![A-Za-z0-9]){re.escape(self.key)}", "[key]", said)
        line = " ".join(valid_unicode(said).split()).rstrip(".")
        return f" ({line[:300]})" if line and not line.startswith("<") else ""


def _read(body: Any) -> tuple[str, str]:
    """An error's message, and its codes. Not the rest, which may repeat the whole request."""
    if isinstance(body, list):
        parts = [_read(item) for item in body]
        return "; ".join(said for said, _ in parts), " ".join(labels for _, labels in parts)
    if not isinstance(body, dict):
        return str(body or "")[:2000], ""
    inner = next((body[k] for k in ("error", "message", "detail", "msg") if body.get(k)), "")
    said, labels = _read(inner)
    # OpenRouter says only "Provider returned error". The provider's own words are here.
    if isinstance(metadata := body.get("metadata"), dict) and (raw := metadata.get("raw")):
        with suppress(ValueError, TypeError, RecursionError):
            raw = json.loads(raw)
        cause, more = _read(raw)
        said, labels = f"{said}: {cause or str(raw)[:2000]}", f"{labels} {more}"
    own = (str(body[key]) for key in ("code", "type", "param", "loc") if body.get(key))
    return said, " ".join([labels, *own])


def _retry_after(headers: Mapping[str, str]) -> float | None:
    from email.utils import parsedate_to_datetime

    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None


def _try_later(cause: str, wait: float | None) -> ModelError:
    if wait is None or wait <= MAX_WAIT_SECONDS:
        return TransientError(cause, wait=wait)
    delay = f"{wait / 3600:.0f} hours" if wait >= 7200 else f"{wait:.0f} seconds"
    return ModelError(
        f"{cause} It asks for a wait of {delay}. Try then, or choose another model with --model."
    )
