"""`serve` and `serve-mcp`: offer the specialists to other programs."""

from collections.abc import Callable
from importlib.util import find_spec

import click

from common.errors import missing_extra
from frontdesk.cli import terminal
from frontdesk.cli.app import App, F
from frontdesk.desk import Frontdesk

TOKEN_VARIABLE = "FRONTDESK_TOKEN"
MCP_TOKEN_VARIABLE = "FRONTDESK_MCP_TOKEN"


def address_options(token_variable: str) -> Callable[[F], F]:
    host_help = f"127.0.0.1 by default. Any but loopback needs a token in {token_variable}."
    port_help = "8000 by default. 0 takes a free one."
    host = click.option("--host", metavar="ADDRESS", help=host_help)
    port = click.option("--port", type=click.IntRange(0, 65535), metavar="PORT", help=port_help)
    return lambda command: host(port(command))


@click.command()
@address_options(TOKEN_VARIABLE)
@click.pass_obj
def serve(app: App, host: str | None, port: int | None) -> None:
    """Offer the specialists to any chat client that speaks OpenAI's protocol."""
    if not all(map(find_spec, ("starlette", "uvicorn", "prometheus_client"))):
        raise missing_extra("serve", "serve")
    from frontdesk.serve.http import build_app
    from frontdesk.serve.listener import Listener
    from frontdesk.serve.monitoring import Metrics

    listener = Listener.at(host, port, TOKEN_VARIABLE)
    desk, metrics = _served_desk(app), Metrics()
    api = build_app(desk, metrics)
    listener.serve(api, desk, lambda url: terminal.note(f"Serving at {url}/v1"), metrics.count)


@click.command("serve-mcp")
@click.option("--allow-ask", is_flag=True, help="Also offer ask, which uses your model.")
@click.option("--http", is_flag=True, help="Serve streamable HTTP in place of stdio.")
@address_options(MCP_TOKEN_VARIABLE)
@click.pass_obj
def serve_mcp(app: App, allow_ask: bool, http: bool, host: str | None, port: int | None) -> None:
    """Offer the router to other programs, as an MCP server."""
    if not http and (host, port) != (None, None):
        raise click.UsageError("--host and --port go with --http.")
    if find_spec("mcp") is None:
        raise missing_extra("serve-mcp", "mcp")
    from frontdesk.serve.listener import Listener
    from frontdesk.serve.mcp import build_server, http_app, serve_stdio

    listener = Listener.at(host, port, MCP_TOKEN_VARIABLE) if http else None
    server = build_server(desk := _served_desk(app), allow_ask)
    if listener:
        listener.serve(
            http_app(server), desk, lambda url: terminal.note(f"Serving MCP at {url}/mcp")
        )
    else:
        serve_stdio(server)


def _served_desk(app: App) -> Frontdesk:
    """The desk for other people: it has no one to approve tools, and none of the owner's notes."""
    if app.yes:
        raise click.UsageError("--yes has no effect here. List tools under 'approve' in settings.")
    app.memory = False
    return app.desk
