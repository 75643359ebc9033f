"""Frontdesk behind OpenAI's chat protocol. It keeps no conversation: a request brings its own."""

import asyncio
import re
import time
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from agents.dispatch.replay import ReplayCache
from agents.models.base import Limited
from agents.turns import Turn
from common.errors import FrontdeskError, InputError
from common.names import find_name, named, unknown
from frontdesk.chat import Chat, from_thread
from frontdesk.desk import Frontdesk
from frontdesk.serve import commands
from frontdesk.serve.answers import ID_PREFIX, Completion, without_sources
from frontdesk.serve.bare import BARE_MODEL, CLIENT_TASK, bare_model, bare_reply
from frontdesk.serve.bodies import Body, ChatBody, FeedbackBody, RouteBody, read_body
from frontdesk.serve.errors import HttpError, to_http_error
from frontdesk.serve.monitoring import Metrics, failures
from frontdesk.serve.people import Asker
from frontdesk.serve.stop import Stopping
from frontdesk.serve.turns import Turns

ROUTING_MODEL = "frontdesk"
READY_SECONDS = 2  # a check's result is reused for so long, since anyone may call /readyz


def build_app(desk: Frontdesk, metrics: Metrics) -> Starlette:
    # A mistake in the settings should stop the start, not fail each request.
    if not re.fullmatch(r"[\w.-]*", desk.settings.users.header, re.ASCII):
        raise InputError("Set 'users.header' to a header's name alone, such as X-User-Email.")
    desk.models.get()
    desk.route("hello", user="")
    desk.observers.append(metrics.observe)
    handlers = _Handlers(desk, metrics)
    routes = [
        Route("/v1/chat/completions", handlers.complete, methods=["POST"]),
        Route("/v1/models", handlers.list_models),
        Route("/v1/models/{model:path}", handlers.show_model),
        Route("/v1/route", handlers.route, methods=["POST"]),
        Route("/v1/feedback", handlers.feedback, methods=["POST"]),
        Route("/metrics", handlers.metrics),
        Route("/readyz", handlers.ready),
        Route("/healthz", JSONResponse({"status": "ok"}), methods=["GET"]),
    ]
    errors = (FrontdeskError, HTTPException, ClientDisconnect, Exception)
    return Starlette(routes=routes, exception_handlers=dict.fromkeys(errors, _error_response))


class _Handlers:
    def __init__(self, desk: Frontdesk, metrics: Metrics) -> None:
        self._desk, self._metrics = desk, metrics
        self._turns = Turns(desk)
        # What was cached holds for one router only, so a refitted router gets an empty cache.
        self._replay_cache = lru_cache(1)(lambda router: ReplayCache())
        self._started = int(time.time())
        self._failures: dict[str, str] = {}
        self._checking, self._next_check = asyncio.Lock(), 0.0

    async def complete(self, request: Request) -> ASGIApp:
        body = await read_body(request, ChatBody)
        body.check_options()
        user = self._user(request, body)
        model = self._model(body.model, user)
        usage_chunk = bool(body.stream_options and body.stream_options.include_usage)
        completion = Completion(model, body.stops, bool(body.stream), usage_chunk)

        async def respond(scope: Scope, receive: Receive, send: Send) -> None:
            async with completion.sending(scope, receive, send):
                with self._turns.admit(user):
                    is_task = any(CLIENT_TASK.match(last.text) for last in body.messages[-1:])
                    if is_task or model == BARE_MODEL:
                        await self._bare_reply(body, completion)
                    else:
                        await self._answer(body, user, model.partition("/")[2] or None, completion)

        return respond

    async def list_models(self, request: Request) -> Response:
        models = self._models(self._user(request))
        return JSONResponse({"object": "list", "data": list(map(self._describe, models))})

    async def show_model(self, request: Request) -> Response:
        model = self._model(request.path_params["model"], self._user(request))
        return JSONResponse(self._describe(model))

    async def route(self, request: Request) -> Response:
        body = await read_body(request, RouteBody)
        user = self._user(request, body)
        decision = await run_in_threadpool(self._desk.route, body.query, user=user)
        return JSONResponse(decision.to_dict())

    async def feedback(self, request: Request) -> Response:
        body = await read_body(request, FeedbackBody)
        user, turn_id = self._user(request, body), body.id.removeprefix(ID_PREFIX)
        if not body.specialist and body.helpful is None:
            raise HttpError(400, "Give 'specialist', 'helpful' or both.")
        names = {name: name for name in self._desk.roster_for(user)}
        name = body.specialist and named("specialist", body.specialist[:100], names)
        record = self._desk.history.feedback
        if not await run_in_threadpool(record, turn_id, user, name, body.helpful):
            raise HttpError(404, "No turn of yours is logged under that id.", param="id")
        return JSONResponse({"id": body.id, "recorded": True})

    async def metrics(self, request: Request) -> Response:
        if not request.state.asker.is_operator:  # they name every specialist
            raise HttpError(403, "The metrics need the server's own token, not a personal one.")
        text = generate_latest(self._metrics.registry)
        return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)

    async def ready(self, request: Request) -> Response:
        async with self._checking:
            if time.monotonic() >= self._next_check:
                self._failures = await run_in_threadpool(failures, self._desk)
                self._next_check = time.monotonic() + READY_SECONDS
        if not (failing := self._failures):
            return JSONResponse({"status": "ok"})
        if not request.state.asker.is_operator:  # a cause may name a folder or a host
            failing = dict.fromkeys(failing, "Send the server's token to see the cause.")
        return JSONResponse({"status": "failing", "failing": failing}, 503)

    async def _answer(self, body: ChatBody, user: str, to: str | None, out: Completion) -> None:
        said = await run_in_threadpool(body.conversation, to, not self._desk.settings.private)
        replayed = partial(self._replayed, body, user, said.instructions)
        chat, last = await run_in_threadpool(replayed, said.earlier)
        query, typed, preface = said.query, said.query, ""
        if command := commands.COMMAND.fullmatch(query.text):
            result = await run_in_threadpool(commands.run, self._desk, chat, last, command)
            await out.write(result.text, last=True)
            if not result.ask_again:
                return
            chat, _ = await run_in_threadpool(replayed, said.earlier[:-1])
            query, typed, preface = result.ask_again, said.earlier[-1][0], out.text
        await out.relay(chat.asend(query, out.turn_id), self._turns.warn_once)
        # Before the response ends, so that the client's next request finds it on any copy.
        reply = without_sources(out.text.removeprefix(preface))
        await run_in_threadpool(chat.record_reply, replace(out.turn, query=typed), reply)
        # A chat and its specialists refer to each other, so its text and images would otherwise
        # stay in memory until Python next collects cycles, which may be hundreds of turns later.
        await run_in_threadpool(chat.clear)

    def _replayed(
        self, body: ChatBody, user: str, instructions: str, earlier: commands.Exchanges
    ) -> tuple[Chat, Turn | None]:
        """A chat that has had the earlier turns, and the last of them."""
        chat = self._desk.chat(user=user)
        chat.instructions, chat.max_tokens = instructions, body.reply_limit
        chat.temperature = body.capped_temperature
        chat.wrap_model = partial(Stopping, stops=body.stops) if body.stops else None
        turns = chat.replay(earlier, self._replay_cache(self._desk.router))
        return chat, turns[-1] if turns else None

    async def _bare_reply(self, body: ChatBody, out: Completion) -> None:
        model = Stopping(Limited(bare_model(self._desk), body.reply_limit), body.stops)
        start = partial(bare_reply, model, body.for_model(), temperature=body.capped_temperature)
        await out.relay(from_thread(start), self._turns.warn_once)
        self._metrics.spend(BARE_MODEL, out.turn.usage)

    def _user(self, request: Request, body: Body | None = None) -> str:
        asker: Asker = request.state.asker
        if header := self._desk.settings.users.header:
            sent = request.headers.get(header, "").encode("latin-1")
            asker.name(sent.decode(errors="replace"))
        elif body:
            with suppress(HttpError):  # clients put anything here; what is no name names nobody
                asker.name(body.user)
        return asker.user

    def _models(self, user: str) -> list[str]:
        forcing = (f"{ROUTING_MODEL}/{name}" for name in self._desk.roster_for(user))
        return [ROUTING_MODEL, *forcing, BARE_MODEL]

    def _model(self, asked: str, user: str) -> str:
        if model := find_name(asked, known := self._models(user)):
            return model
        message = unknown("model", asked[:100], known)
        raise HttpError(404, message, param="model", code="model_not_found")

    def _describe(self, model: str) -> dict[str, Any]:
        return {"id": model, "object": "model", "created": self._started, "owned_by": "frontdesk"}


async def _error_response(_: Request, error: Exception) -> Response:
    return to_http_error(error).response()
