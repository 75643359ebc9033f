"""A model on any OpenAI-compatible service, streamed through the openai SDK."""

import re
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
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
    Usage,
)
from agents.models.errors import Endpoint, NoSuchPathError, RefusedError, TransientError
from agents.models.request import ChatRequest, next_limit, refused_feature, with_own_names
from agents.models.response import END, ReplyBuilder, chunks
from agents.models.settings import MODEL_VARIABLE, Service
from common.errors import FrontdeskError
from common.names import unknown
from common.proxies import client_for

if TYPE_CHECKING:
    from httpx2 import Client
    from openai import OpenAI

CONNECT_SECONDS = 10.0
DEFAULT_CONTEXT_TOKENS = 32_000
DEFAULT_REPLY_TOKENS = 4096
DEFAULT_MODEL = "gpt-6-luna"
DEFAULT_PARAMS = {"reasoning_effort": "none"}  # or it refuses tools on this endpoint

_NO_KEY = "no-key"  # The SDK refuses an empty key, and would take OPENAI_API_KEY for a missing one.

MAX_ATTEMPTS = 4
FIRST_WAIT_SECONDS = 0.5

SMALLEST_WINDOW = 1000  # a lower count from an unknown server is more likely a miscount
USUAL_WINDOWS = (2048, 4096, 8192, 16_384, 32_768)

# No tokenizer in common use takes more than one of these as a token.
_AT_LEAST_A_TOKEN = re.compile(r"[A-Za-z]+|[0-9]{1,3}|[^\W\x00-\x7f]{1,3}[^\W一-鿿]*")


class WithoutTools(StandingNotice):
    """The server refuses tools, so the request is sent without them."""


class ServiceModel:
    """Connects on first use, and remembers what the server refuses. Threads may share one."""

    def __init__(self, service: Service, name: str = "", client: "OpenAI | None" = None) -> None:
        self.name = name or service.model
        self.identity = service.model or self.name
        window = service.context_tokens or DEFAULT_CONTEXT_TOKENS
        self.context_tokens = request_tokens(window, service.max_tokens)
        self._service = service
        self._model = service.model
        self._connection = Connection(service, client)
        known = (
            features for at, features in quirks.REFUSED_AT.items() if re.search(at, service.url)
        )
        self._always_refused: frozenset[str] = frozenset().union(*known)
        self._refused_scopes: set[Hashable] = set()
        self._thinks_first = service.thinks_first
        self._ollama_window: int | None = None

    def stream(self, messages: Sequence[Message], **options: Any) -> Events:
        request = ChatRequest(messages, **options)
        limit = self._service.max_tokens
        # A caller can only lower the limit: the window keeps no more room for the reply.
        if not request.max_tokens or request.max_tokens > (limit or DEFAULT_REPLY_TOKENS):
            request = replace(request, max_tokens=limit)
        return _with_retries(lambda: self._send_adapted(request))

    def check(self) -> str:
        """A line saying that the model can be used; raises if it cannot. Generates nothing."""
        host, listed = self._endpoint().host, self._model_ids()
        if not listed:
            raise NoSuchPathError(
                f"{host} answers, but lists no models. Check the base URL; most end in /v1. "
                "If it is right, ask a question to test the model."
            )
        model = self._model_id()
        # Ollama lists "name:latest" and Gemini "models/name"; both accept the bare name.
        if not {model, f"{model}:latest", f"models/{model}"} & set(listed):
            raise ModelError(f"{host}: {unknown('model', model, listed)}")
        return f"{model} is available at {host}"

    def close(self) -> None:
        self._connection.close()

    def _send_adapted(self, request: ChatRequest) -> Events:
        """Send the request, and resend it without each feature that the server refuses."""
        learned = (name for name in quirks.REFUSALS if request.scope(name) in self._refused_scopes)
        refused, cap = self._always_refused.union(learned), self._service.max_tokens
        limits: list[int | None] = []  # not remembered: their range may depend on the prompt
        while True:
            if request.tools and "tools" in refused:
                yield WithoutTools(f"{self.name} cannot use tools, so it answers without them.")
            body = request.body(refused)
            try:
                reply = yield from self._send(body)
            except RefusedError as error:
                if feature := refused_feature(body, error.complaint, refused):
                    refused |= {feature}
                    continue
                limits.append(request.max_tokens)
                if (limit := next_limit(limits, error.complaint, cap)) in limits:
                    raise
                request = replace(request, max_tokens=limit)
            else:
                # Only now is it known that leaving them out helps.
                self._refused_scopes.update(map(request.scope, refused))
                return replace(reply, message=with_own_names(reply.message, request.tools))

    def _send(self, body: dict[str, Any]) -> Events:
        model = self._model_id()
        params = {**(DEFAULT_PARAMS if model == DEFAULT_MODEL else {}), **self._service.params}
        by_name = bool(re.search(quirks.THINKS_FIRST, model, re.I))
        builder = ReplyBuilder(by_name if self._thinks_first is None else self._thinks_first)
        # The SDK would walk through every message's types, but it leaves `extra_body` as it is.
        arguments = {"model": model, "messages": [], "extra_body": {**body, **params}}
        try:
            yield from self._receive(arguments, builder)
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
        # A reply that is held to JSON shows nothing of how the model starts the others.
        if self._service.thinks_first is None and not cut and "response_format" not in body:
            self._thinks_first = builder.think.met_unopened
        yield from self._warn_if_truncated(body["messages"], builder)
        message = builder.message(with_calls=not cut, had_tools="tools" in body)
        if not (message["content"] or "tool_calls" in message):
            why = f": {cut}" if cut else ""
            fix = "Raise its 'max_tokens'" if builder.finish_reason == "length" else "Ask again"
            raise ModelError(f"{self.name} sent an empty reply{why}. {fix}, or use another model.")
        return Reply(message, _usage(self._service, *builder.tokens), cut.rstrip("."))

    def _receive(self, body: dict[str, Any], builder: ReplyBuilder) -> Iterator[Text | Notice]:
        """Send one request, feed its chunks to the builder, and yield the text to show."""
        from agents.models.cancel import within

        endpoint, timeout, ended = self._endpoint(), self._service.timeout, False
        create = self._connection.client().chat.completions.with_streaming_response.create
        with endpoint.translating_errors(), ExitStack() as opened:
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

    def _warn_if_truncated(
        self, messages: Sequence[Message], builder: ReplyBuilder
    ) -> Iterator[Notice]:
        is_ollama = builder.fingerprint == quirks.OLLAMA_FINGERPRINT
        if is_ollama and not self._ollama_window:
            self._ollama_window = _fetch_ollama_window(self._connection.client(), self._model)
        if window := self._ollama_window:  # so that we trim the history, and say so
            room = request_tokens(window, self._service.max_tokens)
            self.context_tokens = min(self.context_tokens, room)
        if _was_truncated(messages, builder.tokens[0], window):
            yield Notice(
                f"{self.name} read only {builder.tokens[0]:,} tokens of a longer request, so it "
                "may have missed something. Give its server a larger context (for Ollama, "
                "OLLAMA_CONTEXT_LENGTH), and the model as many 'context_tokens' in the settings."
            )

    def _endpoint(self) -> Endpoint:
        return self._connection.endpoint(self._model or self.name)

    def _model_id(self) -> str:
        if not self._model:
            listed = self._model_ids() or [DEFAULT_MODEL]
            if len(listed) > 1 and DEFAULT_MODEL not in listed:
                raise ModelError(
                    f"{self._endpoint().host} has several models. Set {MODEL_VARIABLE}, or "
                    f"'model' in the settings, to one of them: {', '.join(listed[:30])}."
                )
            self._model = listed[0] if len(listed) == 1 else DEFAULT_MODEL
        return self._model

    def _model_ids(self) -> list[str]:
        """The ids of the server's models; none if it keeps no list."""
        from agents.models.cancel import within

        client, seconds = self._connection.client(), min(self._service.timeout, CONNECT_SECONDS)
        with (
            suppress(NoSuchPathError, ValueError),
            self._endpoint().translating_errors(),
            within(seconds),
        ):
            found = client.models.with_raw_response.list(timeout=seconds).http_response.json()
            rows = found.get("data") if isinstance(found, dict) else found
            if isinstance(rows, list):
                return [str(row["id"]) for row in rows if isinstance(row, dict) and "id" in row]
        return []


class Connection:
    """A service's client, made on first use and shared by threads."""

    def __init__(self, service: Service, client: "OpenAI | None" = None) -> None:
        self._service, self._client = service, client
        self._lock = threading.Lock()

    def client(self) -> "OpenAI":
        with self._lock:
            self._client = self._client or connect(self._service, self._service.key())
            return self._client

    def endpoint(self, model: str) -> Endpoint:
        client = self.client()
        key = "" if client.api_key == _NO_KEY else client.api_key
        return Endpoint(str(client.base_url), model, key, self._service.api_key_env)

    def close(self) -> None:
        with self._lock:
            if self._client:
                self._client.close()
            self._client = None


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
    if not service.is_from_environment:
        # The SDK took these from the environment, and has no public way to leave them out.
        client.organization = client.project = None
        client._custom_headers = {}
    return client


def from_client(client: "OpenAI", model: str) -> Model:
    """A model on an openai client that the caller made, and still owns."""
    service = Service(model, base_url=str(client.base_url))
    return ServiceModel(service, client=client.with_options(max_retries=0))


def _with_retries(ask: Callable[[], Events]) -> Events:
    """The only retry layer. The SDK's own is off, so that attempts never multiply."""
    import tenacity

    from agents.models.cancel import CANCEL_TOKEN

    token = CANCEL_TOKEN.get()
    backoff = tenacity.wait_exponential(FIRST_WAIT_SECONDS)
    waits: list[tuple[str, float]] = []

    def plan_wait(state: tenacity.RetryCallState) -> float:
        """A callback cannot yield, so the loop below announces each wait and sleeps."""
        error = cast(TransientError, state.outcome and state.outcome.exception())
        waits.append((error.cause, error.wait or backoff(state)))
        return 0

    attempts = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(TransientError),
        stop=lambda state: state.attempt_number >= MAX_ATTEMPTS or bool(token and token.cancelled),
        wait=plan_wait,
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


def _usage(service: Service, input_tokens: int, output_tokens: int) -> Usage:
    """The tokens of one request, and their cost if the settings give prices."""
    if service.input_price is None or service.output_price is None:
        return Usage(input_tokens, output_tokens, None)
    cost = (input_tokens * service.input_price + output_tokens * service.output_price) / 1e6
    # No tokens at all means that the service did not count them, not that they were free.
    free = service.input_price == service.output_price == 0
    return Usage(input_tokens, output_tokens, cost if cost or free else None)


def _was_truncated(messages: Sequence[Message], tokens_read: int, window: int | None) -> bool:
    """Whether the server cut the request, as Ollama does silently, judging by its token count."""
    if tokens_read < (1 if window else SMALLEST_WINDOW):
        return False
    texts = [m["content"] for m in messages if isinstance(m.get("content"), str)]
    fewest = sum(len(_AT_LEAST_A_TOKEN.findall(text)) for text in texts)
    if tokens_read < 0.9 * fewest:
        return True
    if window:
        return tokens_read >= window - 1
    return tokens_read in USUAL_WINDOWS and sum(map(len, texts)) > 4 * tokens_read


def _fetch_ollama_window(client: "OpenAI", model: str) -> int | None:
    """The context that Ollama has loaded a model with, which its chat API cannot tell or set."""
    import httpx2
    import openai

    with suppress(openai.APIError, ValueError, LookupError, TypeError):
        address = str(client.base_url.join("../api/ps"))
        response = client.get(
            address, cast_to=httpx2.Response, options={"timeout": CONNECT_SECONDS}
        )
        for loaded in response.json()["models"]:
            if loaded["name"] in (model, f"{model}:latest"):
                return int(loaded["context_length"])
    return None


def request_tokens(window: int, max_reply: int | None) -> int:
    """How many tokens of a window are left for the request."""
    return window - min(max_reply or DEFAULT_REPLY_TOKENS, window // 4)
