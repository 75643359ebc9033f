"""The router, and optionally the whole assistant, as an MCP server."""

import inspect
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, redirect_stdout
from dataclasses import dataclass
from importlib.metadata import version
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import ToolAnnotations
from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp

from agents.events import Done
from agents.models.base import Notice
from common.errors import FrontdeskError
from common.names import find_name
from frontdesk.desk import Frontdesk
from frontdesk.serve.turns import Turns
from router.decision import Decision
from tools.calling import within

_READ_ONLY = ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)

_QueryText = Annotated[str, Field(description="The user's request, in their own words.")]
_ChatName = Annotated[str | None, Field(description="A chat to carry on, or to start and save.")]


@dataclass(frozen=True)
class RouteSummary:
    name: str
    description: str


@dataclass(frozen=True)
class Routes:
    routes: list[RouteSummary]


@dataclass(frozen=True)
class Answered:
    """A turn, as `frontdesk ask --json` prints it, and any warnings that came with it."""

    answer: str
    specialists: list[str]
    parts: list[dict[str, Any]]
    tool_calls: list[dict[str, Any]]
    citations: list[dict[str, Any]]
    unanswered: bool
    usage: dict[str, int]
    notices: list[str]


def build_server(desk: Frontdesk, allow_ask: bool) -> MCPServer:
    _ = desk.router  # A bad routes file should stop the start, not fail each call.
    turns = Turns(desk)
    server = MCPServer(
        "frontdesk", version=version("frontdesk"), log_level=None, lifespan=_stdout_to_stderr
    )

    def route(query: _QueryText, context: Context) -> Decision:
        """Decide which route a request belongs to. Calls no chat model and logs nothing.

        If `abstained` is false, `hit` is the route to use, and its `evidence` has the words that
        matched. If `abstained` is true, no route fits well enough, or two fit alike: `hit` is
        null and `reason` says why. An abstention is an answer, not an error, and the same query
        will abstain again. Handle the request yourself or ask the user. Do not take the first of
        `ranked` for a hit.
        """
        return desk.route(query, user=_user(context))

    def list_routes(context: Context) -> Routes:
        """List the routes that `route` chooses from, each with its name and description.

        There is no catch-all among them: `route` abstains on a request that fits none.
        """
        hidden = desk.settings.hidden_from(_user(context))
        table = (each for each in desk.routing.table.candidates if not find_name(each.name, hidden))
        return Routes([RouteSummary(entry.name, entry.description) for entry in table])

    async def ask(query: _QueryText, context: Context, chat: _ChatName = None) -> Answered:
        """Have the right specialist answer a request. It may call a model, and take a while.

        Calls with the same `chat` are one conversation. Without it a call stands alone, so put
        all that matters in `query`. If the router abstains, a general assistant answers. Tools
        that need a person's approval are refused.
        """
        notices, user = [], _user(context)
        # A caller with no name shares the owner's chats, which may hold restricted turns.
        if chat and user == "" and desk.settings.hidden_from(user):
            raise ToolError("Saved chats need a personal token here. Get one, or leave out 'chat'.")
        try:
            with turns.admit(user):
                opened = await run_in_threadpool(desk.chat, chat or None, user=user)
                async with aclosing(opened.astream(query)) as events:
                    while not isinstance(event := await anext(events), Done):
                        if isinstance(event, Notice):
                            notices.append(event.text)
                            turns.warn_once(event.text)
        except FrontdeskError as error:
            raise ToolError(str(error)) from error
        return Answered(**event.turn.to_dict(), notices=notices)

    for tool in route, list_routes:
        server.add_tool(tool, description=inspect.getdoc(tool), annotations=_READ_ONLY)
    if allow_ask:
        hints = ToolAnnotations(read_only_hint=False, open_world_hint=True)
        server.add_tool(ask, description=inspect.getdoc(ask), annotations=hints)
    return server


def _user(context: Context) -> str | None:
    """Who is calling. On stdio it is the home folder's owner, who started the server."""
    request = context.request_context.request
    return None if request is None else str(request.state.asker.user)


@asynccontextmanager
async def _stdout_to_stderr(_: MCPServer) -> AsyncIterator[None]:
    """A user's specialist or tool may print, and stdout belongs to the protocol."""
    with redirect_stdout(sys.stderr):
        yield


def serve_stdio(server: MCPServer) -> None:
    """Serve until the input ends, or until interrupted."""
    # The SDK cannot give up a read of stdin, so it gets a thread that a signal can leave behind.
    within(threading.TIMEOUT_MAX, server.run)


def http_app(server: MCPServer) -> ASGIApp:
    """Stateless streamable HTTP, for a `Listener`, which guards it and cancels abandoned calls."""
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    return server.streamable_http_app(
        stateless_http=True, json_response=True, transport_security=unchecked
    )
