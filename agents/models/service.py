"""A model on any OpenAI-compatible service, streamed through the openai SDK."""

import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from time import sleep
from typing import TYPE_CHECKING, Any, cast

from agents.models import quirks
from agents.models.base import (
    Events,
    Message,
    Model,
    ModelError,
    Notice,
    Reply,
    StandingNotice,
    Text,
)
from agents.models.errors import Endpoint, NoSuchPathError, RefusedError, TransientError
from agents.models.request import ChatRequest, refused_trait, with_own_names
from agents.models.response import END, ReplyBuilder, chunks
from agents.models.settings import MODEL_VARIABLE, Service
from common.errors import FrontdeskError
from common.names import unknown
from common.proxies import client_for
from tools import Tool

if TYPE_CHECKING:
    from httpx2 import Client
    from openai import OpenAI
    from tenacity import RetryCallState

CONNECT_SECONDS = 10.0
DEFAULT_CONTEXT_TOKENS = 32_000
DEFAULT_REPLY_TOKENS = 4096
DEFAULT_MODEL = "gpt-6-luna"
DEFAULT_PARAMS = {"reasoning_effort": "none"}  # or it refuses tools on this endpoint

_NO_KEY = "no-key"  # The SDK refuses an empty key, and would take OPENAI_API_KEY for a missing one.


class WithoutTools(StandingNotice):
    """The server refuses tools, so the request is sent without them."""


class ServiceModel:
    """Connects on first use, and remembers what the server refuses. Threads may share one."""

    def __init__(self, service: Service, name: str = "", client: "OpenAI | None" = None) -> None:
        self.name = name or service.model
        self.identity = service.model or self.name
        self.context_tokens = _room(service, service.context_tokens or DEFAULT_CONTEXT_TOKENS)
        self._service = service
        self._model = service.model
        self._client = client
        known = (traits for at, traits in quirks.REFUSED_AT.items() if re.search(at, service.url))
        self._refused: frozenset[str] = frozenset().union(*known)
        self._thinks_first = service.thinks_first
        self._ollama_window: int | None = None
        self._lock = threading.Lock()

    def stream(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[Tool] = (),
        temperature: float | None = None,
        schema: Mapping[str, Any] | None = None,
        max_tokens: int | None = None,
    ) -> Events:
        limit = self._service.max_tokens
        # Only a lower limit is passed on: one that the server refused would be dropped for good.
        if max_tokens and max_tokens <= (limit or DEFAULT_REPLY_TOKENS):
            limit = max_tokens
        request = ChatRequest(messages, tools, temperature, schema, limit)
        return retried(lambda: self._adapting(request))

    def check(self) -> str:
        client = self._connect()
        host, listed = self._endpoint(client).host, self._listed(client)
        if not listed:
            raise NoSuchPathError(
                f"{host} answers, but lists no models. Check the base URL; most end in /v1. "
                "If it is right, ask a question to test the model."
            )
        model = self._model_id(client)
        # Ollama lists "name:latest" and Gemini "models/name"; both accept the bare name.
        if not {model, f"{model}:latest", f"models/{model}"} & set(listed):
            raise ModelError(f"{host}: {unknown('model', model, listed)}")
        return f"{model} is available at {host}"

    def close(self) -> None:
        with self._lock:
            if self._client:
                self._client.close()
            self._client = None

    def _adapting(self, request: ChatRequest) -> Events:
        """Send the request, again without each trait that the server turns out to refuse."""
        refused = self._refused
        while True:
            if request.tools and "tools" in refused:
                yield WithoutTools(f"{self.name} cannot use tools, so it answers without them.")
            body = request.body(refused)
            try:
                reply = yield from self._send(body)
            except RefusedError as error:
                if not (trait := refused_trait(body, error.complaint, refused)):
                    raise
                refused |= {trait}
            else:
                self._refused |= refused  # only now is it known that this was the cure
                return replace(reply, message=with_own_names(reply.message, request.tools))

    def _send(self, body: dict[str, Any]) -> Events:
        client = self._connect()
        model = self._model_id(client)
        params = {**(DEFAULT_PARAMS if model == DEFAULT_MODEL else {}), **self._service.params}
        by_name = bool(re.search(quirks.THINKS_FIRST, model, re.I))
        builder = ReplyBuilder(by_name if self._thinks_first is None else self._thinks_first)
        # The SDK would walk through every message's types, but it leaves `extra_body` as it is.
        arguments = {"model": model, "messages": [], "extra_body": {**body, **params}}
        try:
            yield from self._receive(client, arguments, builder)
            cut = quirks.CUT_BY.get(builder.finish_reason, "")
        except ModelError as error:
            # Text that has been shown cannot be taken back, so it is never asked for again.
            broken = not builder.finish_reason or builder.finish_reason in quirks.BROKEN_BY
            if broken and not builder.has_shown:
                raise
            reason = error.cause if isinstance(error, TransientError) else str(error)
            cut = reason if broken else quirks.CUT_BY.get(builder.finish_reason, "")
        if rest := builder.end():
            yield Text(rest)
        if self._service.thinks_first is None and not cut:
            self._thinks_first = builder.think.met_unopened
        yield from self._if_truncated(client, body["messages"], builder)
        message = builder.message(with_calls=not cut, had_tools="tools" in body)
        if not (message["content"] or "tool_calls" in message):
            why = f": {cut}" if cut else ""
            fix = "Raise its 'max_tokens'" if builder.finish_reason == "length" else "Ask again"
            raise ModelError(f"{self.name} sent an empty reply{why}. {fix}, or use another model.")
        return Reply(message, self._service.usage(*builder.tokens), cut.rstrip("."))

    def _receive(
        self, client: "OpenAI", body: dict[str, Any], builder: ReplyBuilder
    ) -> Iterator[Text | Notice]:
        """Fill the builder."""
        from agents.models.cancel import within

        endpoint, timeout, ended = self._endpoint(client), self._service.timeout, False
        create = client.chat.completions.with_streaming_response.create
        with endpoint.translating(), ExitStack() as opened:
            with within(timeout):
                response = opened.enter_context(create(stream=True, **body))
            for chunk in chunks(response.iter_bytes(), timeout):
                ended = chunk is END
                was_in_view = builder.has_shown and not builder.think.met_unopened
                text = builder.add(chunk)
                if was_in_view and builder.think.met_unopened:
                    yield Notice(
                        f"That was the reasoning of {self.name}, not its answer. To hide it from "
                        "the start, give the model 'thinks_first: true' in the settings."
                    )
                if text:
                    yield Text(text)
        if not (ended or builder.finish_reason or builder.has_whole_calls):
            raise TransientError(f"The reply from {endpoint.host} ended early.")
        if reason := quirks.BROKEN_BY.get(builder.finish_reason):
            raise TransientError(f"The reply from {endpoint.host} broke off, as {reason}.")

    def _if_truncated(
        self, client: "OpenAI", messages: Sequence[Message], builder: ReplyBuilder
    ) -> Iterator[Notice]:
        is_ollama = builder.fingerprint == quirks.OLLAMA_FINGERPRINT
        if is_ollama and not self._ollama_window:
            self._ollama_window = ollama_window(client, self._model, CONNECT_SECONDS)
        if window := self._ollama_window:  # so that older turns are left out here, and openly
            self.context_tokens = min(self.context_tokens, _room(self._service, window))
        if was_cut(messages, builder.tokens[0], window):
            yield Notice(
                f"{self.name} read only {builder.tokens[0]:,} tokens of a longer request, so it "
                "may have missed something. Give its server a larger context (for Ollama, "
                "OLLAMA_CONTEXT_LENGTH), and the model as many 'context_tokens' in the settings."
            )

    def _connect(self) -> "OpenAI":
        with self._lock:
            self._client = self._client or connect(self._service, self._service.key())
            return self._client

    def _endpoint(self, client: "OpenAI") -> Endpoint:
        key = "" if client.api_key == _NO_KEY else client.api_key
        return Endpoint(
            str(client.base_url), self._model or self.name, key, self._service.api_key_env
        )

    def _model_id(self, client: "OpenAI") -> str:
        if not self._model:
            listed = self._listed(client) or [DEFAULT_MODEL]
            if len(listed) > 1 and DEFAULT_MODEL not in listed:
                raise ModelError(
                    f"{self._endpoint(client).host} has several models. Set {MODEL_VARIABLE}, or "
                    f"'model' in the settings, to one of them: {', '.join(listed[:30])}."
                )
            self._model = listed[0] if len(listed) == 1 else DEFAULT_MODEL
        return self._model

    def _listed(self, client: "OpenAI") -> list[str]:
        """The ids of the server's models; none if it keeps no list."""
        from agents.models.cancel import within

        seconds = min(self._service.timeout, CONNECT_SECONDS)
        with (
            suppress(NoSuchPathError, ValueError),
            self._endpoint(client).translating(),
            within(seconds),
        ):
            found = client.models.with_raw_response.list(timeout=seconds).http_response.json()
            rows = found.get("data") if isinstance(found, dict) else found
            if isinstance(rows, list):
                return [str(row["id"]) for row in rows if isinstance(row, dict) and "id" in row]
        return []


def _room(service: Service, window: int) -> int:
    """How many tokens of a window are left for the request."""
    return window - min(service.max_tokens or DEFAULT_REPLY_TOKENS, window // 4)


def connect(service: Service, key: str, http: "Client | None" = None) -> "OpenAI":
    import openai

    from agents.models.cancel import make_cancellable

    try:
        http = http or client_for(service.url, openai.DefaultHttpxClient)
    except FrontdeskError as error:
        raise ModelError(str(error)) from None
    http.event_hooks["request"].append(make_cancellable)
    client = openai.OpenAI(
        api_key=key or _NO_KEY,
        base_url=service.url,
        max_retries=0,
        timeout=openai.Timeout(service.timeout, connect=min(service.timeout, CONNECT_SECONDS)),
        http_client=http,
    )
    if not service.is_the_environments:
        # The SDK took these from the environment, and has no public way to leave them out.
        client.organization = client.project = None
        client._custom_headers = {}
    return client


def from_client(client: "OpenAI", model: str) -> Model:
    """A model on an openai client that the caller made, and still owns."""
    service = Service(model, base_url=str(client.base_url))
    return ServiceModel(service, client=client.with_options(max_retries=0))


MAX_ATTEMPTS = 4
FIRST_WAIT_SECONDS = 0.5


def retried(ask: Callable[[], Events]) -> Events:
    import tenacity

    from agents.models.cancel import CANCEL_TOKEN

    token = CANCEL_TOKEN.get()
    backoff = tenacity.wait_exponential(FIRST_WAIT_SECONDS)
    waits: list[tuple[str, float]] = []
    # A callback cannot yield, so tenacity only plans each wait, and the loop announces and sleeps.
    attempts = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(TransientError),
        stop=lambda state: state.attempt_number >= MAX_ATTEMPTS or bool(token and token.cancelled),
        wait=lambda state: _failure(state).wait or backoff(state),
        before_sleep=lambda state: waits.append((_failure(state).cause, state.upcoming_sleep)),
        sleep=lambda _: None,
        reraise=True,
    )
    for attempt in attempts:
        if waits:
            cause, seconds = waits.pop()
            yield Notice(f"{cause} Trying again in {round(seconds, 1):g} s.")
            sleep(seconds)
        with attempt:
            reply = yield from ask()
    return reply


def _failure(state: "RetryCallState") -> TransientError:
    return cast(TransientError, state.outcome and state.outcome.exception())


SMALLEST_WINDOW = 1000  # a lower count from an unknown server is more likely a miscount
USUAL_WINDOWS = (2048, 4096, 8192, 16_384, 32_768)

# No tokenizer in common use takes more than one of these as a token.
_AT_LEAST_A_TOKEN = re.compile(r"[A-Za-z]+|[0-9]{1,3}|[^\W\x00-\x7f]{1,3}[^\W一-鿿]*")


def was_cut(messages: Sequence[Message], tokens_read: int, window: int | None) -> bool:
    """Whether the server's own count fills its window, or is too low for these messages."""
    if tokens_read < (1 if window else SMALLEST_WINDOW):
        return False
    texts = [m["content"] for m in messages if isinstance(m.get("content"), str)]
    fewest = sum(len(_AT_LEAST_A_TOKEN.findall(text)) for text in texts)
    if tokens_read < 0.9 * fewest:
        return True
    if window:
        return tokens_read >= window - 1
    return tokens_read in USUAL_WINDOWS and sum(map(len, texts)) > 4 * tokens_read


def ollama_window(client: "OpenAI", model: str, seconds: float) -> int | None:
    """The context that Ollama has loaded a model with, which its chat API cannot tell or set."""
    import httpx2
    import openai

    with suppress(openai.APIError, ValueError, LookupError, TypeError):
        address = str(client.base_url.join("../api/ps"))
        response = client.get(address, cast_to=httpx2.Response, options={"timeout": seconds})
        for loaded in response.json()["models"]:
            if loaded["name"] in (model, f"{model}:latest"):
                return int(loaded["context_length"])
    return None
