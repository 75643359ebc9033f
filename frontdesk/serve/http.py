"""Frontdesk behind OpenAI's chat protocol. It keeps no conversation: a request brings its own."""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import lru_cache
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from agents.dispatch.replay import ReplayCache
from common.errors import FrontdeskError
from common.names import find_name, unknown
from frontdesk.chat import Events
from frontdesk.desk import Frontdesk
from frontdesk.serve import answers
from frontdesk.serve.bodies import MAX_TEMPERATURE, ChatBody, RouteBody, read_body
from frontdesk.serve.errors import HttpError, to_http_error
from frontdesk.serve.listener import HEALTH_PATH
from frontdesk.serve.turns import Turns

ROUTING_MODEL = "frontdesk"


def build_app(desk: Frontdesk) -> Starlette:
    # A mistake in the settings should stop the start, not fail each request.
    desk.models.get()
    desk.route("hello")
    handlers = _Handlers(desk)
    routes = [
        Route("/v1/chat/completions", handlers.complete, methods=["POST"]),
        Route("/v1/models", handlers.list_models),
        Route("/v1/models/{model:path}", handlers.show_model),
        Route("/v1/route", handlers.route, methods=["POST"]),
        Route(HEALTH_PATH, JSONResponse({"status": "ok"}), methods=["GET"]),
    ]
    failures = (FrontdeskError, HTTPException, ClientDisconnect, Exception)
    return Starlette(routes=routes, exception_handlers=dict.fromkeys(failures, _error_response))


class _Handlers:
    def __init__(self, desk: Frontdesk) -> None:
        self._desk = desk
        self._turns = Turns(desk.warn)
        self._replay_cache = lru_cache(1)(lambda router: ReplayCache())  # a new one after a refit
        self._started = int(time.time())
        forcing = {f"{ROUTING_MODEL}/{name}": name for name in desk.roster}
        self._models: dict[str, str | None] = {ROUTING_MODEL: None, **forcing}

    async def complete(self, request: Request) -> Response:
        body = await read_body(request, ChatBody)
        body.check_options()
        model = self._model(body.model)
        turn = self._turns.start(lambda: self._answer(body, self._models[model]))
        # Once the body has been read, all that is left to receive is the request's end.
        ended = asyncio.ensure_future(request.receive())
        ended.add_done_callback(lambda _: turn.close())
        if not body.stream:
            return JSONResponse(await answers.completion(turn, model))
        usage_chunk = bool(body.stream_options and body.stream_options.include_usage)
        return await _streamed(answers.chunks(turn, model, usage_chunk))

    async def list_models(self, _: Request) -> Response:
        return JSONResponse({"object": "list", "data": list(map(self._describe, self._models))})

    async def show_model(self, request: Request) -> Response:
        return JSONResponse(self._describe(self._model(request.path_params["model"])))

    async def route(self, request: Request) -> Response:
        body = await read_body(request, RouteBody)
        return JSONResponse((await run_in_threadpool(self._desk.route, body.query)).to_dict())

    def _answer(self, body: ChatBody, to: str | None) -> Events:
        """A turn's events. Dispatch is deterministic, so a replay tells who had earlier turns."""
        conversation, chat = body.conversation(to), self._desk.chat()
        chat.instructions, chat.max_tokens = conversation.instructions, body.reply_limit
        if body.temperature is not None:
            chat.temperature = min(body.temperature, MAX_TEMPERATURE)
        chat.replay(conversation.earlier, self._replay_cache(self._desk.router))
        return chat.send(conversation.query)

    def _model(self, asked: str) -> str:
        if model := find_name(asked, self._models):
            return model
        message = unknown("model", asked[:100], self._models)
        raise HttpError(404, message, param="model", code="model_not_found")

    def _describe(self, model: str) -> dict[str, Any]:
        return {"id": model, "object": "model", "created": self._started, "owned_by": "frontdesk"}


async def _streamed(chunks: AsyncIterator[str]) -> Response:
    """The status waits for the first chunk, because a 200 cannot be taken back."""
    first = await anext(chunks)

    async def whole() -> AsyncIterator[str]:
        yield first
        async for chunk in chunks:
            yield chunk

    unbuffered = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return StreamingResponse(whole(), headers=unbuffered, media_type="text/event-stream")


async def _error_response(_: Request, error: Exception) -> Response:
    return to_http_error(error).response()
