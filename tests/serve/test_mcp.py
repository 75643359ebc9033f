import asyncio
import json
import os
import re
import signal
import socket
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest
from click.testing import CliRunner
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from frontdesk.cli.main import frontdesk
from router import Router
from tests.program import PYTHON, run
from tests.serve.served import until
from tests.serve.test_people import furnish
from tests.server import MUTE, Server, calls

FRONTDESK = [PYTHON, str(Path(__file__).parents[2] / "main.py")]
ROUTES = "routes: [{name: crawler, description: Collects pages, triggers: [scrape, 爬虫]}]"
LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
SHOP = '''
from pathlib import Path
from agents import SpecialistAgent
from tools import tool

print("loading the shop")

@tool(side_effects=True)
def order(path: str) -> str:
    """Order a lamp."""
    Path(path).touch()
    return "ordered"

class Shop(SpecialistAgent):
    TOOLS = [order]
'''


@pytest.fixture
def routes(tmp_path):
    (path := tmp_path / "routes.yaml").write_text(ROUTES, "utf-8")
    return str(path)


def over_stdio(*args, **env):
    command, *args = *FRONTDESK, *args
    return StdioServerParameters(command=command, args=args, env={**os.environ, **env})


@contextmanager
def over_http(*args, token="", options=()):
    command = [*FRONTDESK, *args, "serve-mcp", "--http", "--port", "0", *options]
    env = {**os.environ, "FRONTDESK_MCP_TOKEN": token}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process.stderr.readline().split()[-1]
        finally:
            process.terminate()


def talk(server, *wanted, **options):
    """The server's tools by name, then the result of each call."""

    async def session():
        async with Client(server, **options) as client:
            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            return tools, *[await client.call_tool(*call) for call in wanted]

    return asyncio.run(session())


def check_routing(server, routes, **options):
    asked = ("route", {"query": "写个爬虫"}), ("route", {"query": "hello"}), ("list_routes", {})
    tools, hit, miss, listed = talk(server, *asked, **options)
    assert list(tools) == ["route", "list_routes"]
    for tool in tools.values():
        assert tool.annotations.read_only_hint
        assert tool.output_schema["properties"]
        assert "abstain" in tool.description
    assert hit.structured_content == Router.from_file(routes).find("写个爬虫").to_dict()
    assert hit.structured_content["hit"]["name"] == "crawler"
    assert (miss.is_error, miss.structured_content["abstained"]) == (False, True)
    assert listed.structured_content == {
        "routes": [{"name": "crawler", "description": "Collects pages"}]
    }


def test_stdio(routes):
    check_routing(over_stdio("--routes", routes, "serve-mcp"), routes)


def test_http_serves_old_and_new_clients_but_no_web_page(routes):
    with over_http("--routes", routes) as url:
        assert url.startswith("http://127.0.0.1:")
        check_routing(url, routes)
        check_routing(url, routes, mode="legacy")
        for headers, status in ({"Host": "a.example"}, 421), ({"Origin": "http://a.example"}, 403):
            assert httpx2.post(url, json=LIST_TOOLS, headers=headers).status_code == status


def test_a_token_is_checked(routes):
    with over_http("--routes", routes, token="open-sesame") as url:
        for given in b"", b"Bearer open", b"open-sesame", b"Bearer \xff":
            answer = httpx2.post(url, json=LIST_TOOLS, headers={"Authorization": given})
            assert answer.status_code == 401
        http = httpx2.AsyncClient(headers={"Authorization": "Bearer open-sesame"})
        check_routing(streamable_http_client(url, http_client=http), routes)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["serve-mcp", "--http", "--host", "0.0.0.0"], "FRONTDESK_MCP_TOKEN"),
        (["serve-mcp", "--http", "--host", "::"], "FRONTDESK_MCP_TOKEN"),
        (["serve-mcp", "--port", "9000"], "go with --http"),
        (["--yes", "serve-mcp"], "'approve'"),
        (["--routes", "missing.yaml", "serve-mcp"], "missing.yaml"),
    ],
)
def test_it_refuses_to_start(args, message, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It listened."))
    done = CliRunner().invoke(frontdesk, args, env={"FRONTDESK_MCP_TOKEN": " "})
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_port_in_use(routes):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        args = ["--routes", routes, "serve-mcp", "--http", "--port", port]
        done = CliRunner().invoke(frontdesk, args)
    assert done.exit_code == 1
    assert "Try another --port" in done.stderr


@pytest.fixture
def shop(home):
    (folder := home / "specialists").mkdir(parents=True)
    (folder / "shop.py").write_text(SHOP)
    (folder / "shop.yaml").write_text("{name: shop, triggers: [lamp]}")


@pytest.mark.parametrize("allowed", [False, True])
def test_ask_runs_only_tools_that_the_settings_approve(shop, home, tmp_path, allowed):
    if allowed:
        (home / "config.yaml").write_text("approve: [order]")
    ordered = tmp_path / "ordered"
    with Server(calls(("order", {"path": str(ordered)})), "That is all.") as model:
        server = over_stdio("serve-mcp", "--allow-ask", **model.env)
        tools, answer, empty = talk(server, ("ask", {"query": "a lamp"}), ("ask", {"query": ""}))
    assert not tools["ask"].annotations.read_only_hint
    assert answer.structured_content["answer"] == "That is all."
    assert answer.structured_content["specialists"] == ["shop"]
    assert ordered.exists() is allowed
    assert empty.is_error
    assert "The query is empty" in empty.content[0].text


def test_ask_carries_on_a_named_chat_without_the_owners_notes(hosted, home):
    (home / "memory.md").write_text("- My door code is 4711.")
    hosted.queue("Hello, Kim.", "Kim.", "I can't know.")
    asked = [{"query": "I am Kim", "chat": "kim"}, {"query": "Who am I?", "chat": "kim"}]
    talk(
        over_stdio("serve-mcp", "--allow-ask"),
        *[("ask", each) for each in [*asked, {"query": "Who am I?"}]],
    )
    assert ["Hello, Kim." in json.dumps(each) for each in hosted.requests] == [False, True, False]
    assert "4711" not in json.dumps(hosted.requests)
    assert "Hello, Kim." in run("chats", "--export", "kim").stdout


def test_asks_run_side_by_side_and_a_cancelled_one_hangs_up(hosted):
    all_three = threading.Barrier(3, timeout=60)

    def reply(request):
        all_three.wait()
        query = request["messages"][-1]["content"]
        return MUTE if query == "never" else query.upper()

    async def session():
        async with Client(over_stdio("serve-mcp", "--allow-ask")) as client:
            never, *others = (
                asyncio.ensure_future(client.call_tool("ask", {"query": query}))
                for query in ("never", "hello", "goodbye")
            )
            answers = [done.structured_content["answer"] for done in await asyncio.gather(*others)]
            never.cancel()
            return answers, await asyncio.to_thread(hosted.client_left.wait, 20)

    hosted.default = reply
    assert asyncio.run(session()) == (["HELLO", "GOODBYE"], True)


def test_a_personal_token_reaches_its_own_chats_and_specialists(home):
    def as_holder(token, *wanted):
        headers = {"Authorization": f"Bearer {token}", "X-User": "kim"}
        http = httpx2.AsyncClient(headers=headers, timeout=60)
        return talk(streamable_http_client(url, http_client=http), *wanted)[1:]

    with Server(default="Noted.") as model, furnish(home, model.url, header="X-User") as desk:
        desk.chat("notes").ask("@general The owner says 4710")
        tokens = desk.tokens.issue("kim"), desk.tokens.issue("lee"), "shared"
        with over_http(token="shared", options=["--allow-ask"]) as url:
            for number, token in enumerate(tokens):
                notes = [("ask", {"query": f"@general Pin 471{number + 1}", "chat": "notes"})] * 2
                others = ("list_routes", {}), ("route", {"query": "my bonus"})
                model.requests.clear()
                *_, asked, listed, routed = as_holder(token, *notes, *others)
                assert asked.is_error is (token == "shared")
                pins = re.findall(r"\b471\d\b", json.dumps(model.requests))
                assert pins == ([] if asked.is_error else [f"471{number + 1}"] * 3)
                for result in listed, routed:
                    assert ("treasury" in json.dumps(result.structured_content)) is (number == 0)


def test_a_call_over_http_that_is_cancelled_hangs_up(hosted):
    async def cancelling(url):
        async with Client(url) as client:
            call = asyncio.ensure_future(client.call_tool("ask", {"query": "hello"}))
            await asyncio.to_thread(until, lambda: hosted.requests)
            call.cancel()
            return await asyncio.to_thread(hosted.client_left.wait, 20)

    hosted.default = MUTE
    with over_http(options=["--allow-ask"]) as url:
        assert asyncio.run(cancelling(url))
        hosted.client_left.clear()
        call = {"name": "ask", "arguments": {"query": "hello"}}
        older = {**LIST_TOOLS, "method": "tools/call", "params": call}
        with pytest.raises(httpx2.ReadTimeout):  # a client of the older protocol gives up
            httpx2.post(url, json=older, timeout=2)
        assert hosted.client_left.wait(20)


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGINT])
def test_stdout_holds_only_messages_and_the_server_leaves_when_told(shop, ending):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    requests = [
        ("initialize", {**hello, "clientInfo": {"name": "test", "version": "1"}}),
        ("tools/call", {"name": "ask", "arguments": {"query": "6*7"}}),
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*FRONTDESK, "serve-mcp", "--allow-ask"], text=True, **pipes) as process:
        for number, (method, params) in enumerate(requests):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(request), file=process.stdin, flush=True)
            reply = json.loads(process.stdout.readline())
        process.send_signal(ending) if ending else process.stdin.close()
        assert process.wait(10) == (128 + ending if ending else 0)
        assert process.stdout.read() == ""
        assert "Traceback" not in process.stderr.read()
    assert "42" in reply["result"]["structuredContent"]["answer"]
