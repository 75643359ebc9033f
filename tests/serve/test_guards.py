import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import httpx2
import openai
import pytest
from click.testing import CliRunner

from frontdesk import Frontdesk
from frontdesk.cli.main import frontdesk
from frontdesk.serve.bodies import MAX_BODY_BYTES, MAX_MESSAGES
from frontdesk.serve.turns import MAX_TURNS
from tests.serve.served import serving, text_of, until
from tests.server import MUTE, error, hang, text

HELLO = {"role": "user", "content": "Hello"}
LINK = {"type": "image_url", "image_url": {"url": "https://a.example/cat.png"}}


def post(served, content=None, headers=None, **body):
    content = content or json.dumps({"model": "frontdesk", "messages": [HELLO], **body})
    return httpx2.post(f"{served.url}/chat/completions", content=content, headers=headers)


def complaint(response, status):
    assert response.status_code == status
    assert response.json()["error"].keys() == {"message", "type", "param", "code"}
    return response.json()["error"]["message"]


@contextmanager
def waiting_client(served, **options):
    """A request whose client reads nothing, and then leaves."""
    body = json.dumps({"messages": [HELLO], **options})
    head = f"POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
    with socket.create_connection(("127.0.0.1", urlsplit(served.url).port)) as connection:
        connection.sendall(f"{head}\r\n\r\n{body}".encode())
        yield


def test_route_and_health(served, office):
    decision = httpx2.post(f"{served.url}/route", json={"query": "我想请假"}).json()
    assert decision == Frontdesk(office).route("我想请假").to_dict()
    assert "'query'" in complaint(httpx2.post(f"{served.url}/route", json={"q": 1}), 400)
    assert httpx2.get(served.url.replace("/v1", "/healthz")).status_code == 200
    assert "/v1/route" in complaint(httpx2.get(f"{served.url}/embeddings"), 404)
    assert "POST" in complaint(httpx2.get(f"{served.url}/chat/completions"), 405)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"tool_choice": {"type": "function", "function": {"name": "x"}}}, "'tool_choice'"),
        ({"tool_choice": "required"}, "'tool_choice'"),
        ({"n": 2}, "'n'"),
        ({"stop": 3}, "'stop'"),
        ({"logprobs": True}, "'logprobs'"),
        ({"response_format": {"type": "json_object"}}, "'response_format'"),
        ({"temperature": "warm"}, "'temperature'"),
        ({"messages": "Hello"}, "'messages'"),
        ({"messages": []}, "nothing to answer"),
        ({"messages": [{"role": "user", "content": " "}]}, "nothing to answer"),
        ({"messages": [HELLO, {"role": "assistant", "content": "Well,"}]}, "nothing to answer"),
        ({"messages": [{"role": "tool", "content": "3"}, HELLO]}, "not 'tool'"),
        ({"messages": [{"role": "user", "content": [{"type": "input_audio"}]}]}, "input_audio"),
        ({"messages": [{"role": "user", "content": [LINK]}]}, "not as a link"),
        ({"messages": [HELLO] * (MAX_MESSAGES + 1)}, str(MAX_MESSAGES)),
        ({"messages": [{"role": "user", "content": "a" * 300_000}], "stream": True}, "200,000"),
        ({"content": b"{"}, "not valid JSON"),
        ({"content": b"\xff{}"}, "not valid JSON"),
        ({"content": b"[" * 100_000}, "not valid JSON"),
        ({"content": b"[]"}, "JSON object"),
    ],
)
def test_what_it_cannot_honour(served, model, body, words):
    assert words in complaint(post(served, **body), 400)
    assert not model.requests


def test_half_a_character_is_replaced(served, model):
    assert post(served, messages=[{"role": "user", "content": "Hi \ud83d"}]).status_code == 200
    assert model.requests[0]["messages"][1]["content"] == "Hi \ufffd"


def test_an_unknown_model(served):
    with pytest.raises(openai.NotFoundError, match="Did you mean 'frontdesk/code'") as raised:
        served.ask("Hello", model="frontdesk/cod")
    assert raised.value.code == "model_not_found"


@pytest.mark.parametrize("announced", [True, False])
def test_a_body_over_the_limit(served, announced):
    body = b" " * (MAX_BODY_BYTES + 1)
    assert "20,000,000" in complaint(post(served, body if announced else iter([body])), 413)


@pytest.mark.parametrize("stream", [False, True])
def test_a_failure_has_its_status(served, model, stream):
    model.queue(error(401), error(400, "maximum context length exceeded"))
    assert "refused the key" in complaint(post(served, stream=stream), 502)
    assert post(served, stream=stream).json()["error"]["code"] == "context_length_exceeded"


def test_a_specialists_bug_is_told_to_the_owner_alone(served, model):
    model.default = "Crash."
    assert "secret" not in complaint(post(served, model="frontdesk/shop"), 500)
    assert "KeyError: 'a secret'" in served.log.read_text()
    with pytest.raises(openai.APIError, match="failed unexpectedly"):
        list(served.ask("Hello", model="frontdesk/shop", stream=True))


def test_no_web_page_gets_in(served):
    assert "Host" in complaint(post(served, headers={"Host": "localhost.a.example"}), 421)
    for origin in "http://a.example", "http://127.0.0.1:3000", "null":
        assert "origin" in complaint(post(served, headers={"Origin": origin}), 403)
    own = post(served, headers={"Origin": served.url.removesuffix("/v1")})
    assert own.status_code == 200
    assert "access-control-allow-origin" not in own.headers


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("state", ["has sent no header", "is silent", "has begun"])
def test_a_client_that_leaves_ends_its_model_call(served, model, stream, state):
    model.default = {"has sent no header": MUTE, "is silent": hang()}.get(state, hang("Well"))
    with waiting_client(served, stream=stream):
        until(lambda: model.requests)
    assert model.client_left.wait(20)
    model.default = "Next."
    assert served.ask("Hello").choices[0].message.content == "Next."
    assert len(model.requests) == 2


def test_a_client_that_leaves_ends_a_workflows_model_call(served, model):
    model.default = hang()
    with waiting_client(served, model="frontdesk/poem"):
        until(lambda: model.requests)
    assert model.client_left.wait(20)


def test_turns_run_side_by_side_up_to_the_limit(served, model):
    assert post(served).status_code == 200  # by now, an earlier test's turn has given up its place
    model.requests.clear()
    model.default = hang()
    with ExitStack() as clients:
        for _ in range(MAX_TURNS):
            clients.enter_context(waiting_client(served))
        until(lambda: len(model.requests) == MAX_TURNS)
        refused = post(served)
        assert str(MAX_TURNS) in complaint(refused, 429)
        assert refused.headers["Retry-After"]
        assert httpx2.post(f"{served.url}/route", json={"query": "2+2"}).status_code == 200
        model.default = "Next."
    until(lambda: post(served).status_code == 200)


def test_a_token_is_checked_and_sigterm_lets_turns_finish(hosted):
    with serving({"FRONTDESK_TOKEN": "open-sesame"}) as served, ThreadPoolExecutor() as pool:
        for given in b"", b"Bearer open", b"open-sesame", b"Bearer \xff":
            assert "token" in complaint(post(served, headers={"Authorization": given}), 401)
        assert httpx2.get(f"{served.url}/models").status_code == 401
        assert httpx2.get(served.url.replace("/v1", "/healthz")).status_code == 200

        hosted.default = text("All ", "of it.", pause=0.7)
        whole = pool.submit(served.ask, "Hello")
        streamed = pool.submit(lambda: text_of(served.ask("Hello", stream=True)))
        until(lambda: len(hosted.requests) == 2)
        served.process.terminate()
        assert whole.result().choices[0].message.content == streamed.result() == "All of it."
        assert served.process.wait(30) == 143
        assert "Traceback" not in served.log.read_text()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["serve", "--host", "0.0.0.0"], "FRONTDESK_TOKEN"),
        (["serve", "--host", "::"], "FRONTDESK_TOKEN"),
        (["--yes", "serve"], "'approve'"),
        (["--routes", "missing.yaml", "serve"], "missing.yaml"),
        (["--model", "missing", "serve"], "missing"),
    ],
)
def test_it_refuses_to_start(args, message, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It listened."))
    done = CliRunner().invoke(frontdesk, args, env={"FRONTDESK_TOKEN": " "})
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("args", "config", "message"),
    [
        (["serve"], "users: {header: 'X-User:'}", "'users.header'"),
        (["serve"], "{database: 'mysql:///db', history: {log: false}}", "postgresql://"),
        (["serve-mcp", "--http"], "database: 'mysql:///db'", "postgresql://"),
    ],
)
def test_faulty_team_settings_stop_the_start(args, config, message, home, monkeypatch):
    home.mkdir(exist_ok=True)
    (home / "config.yaml").write_text(config)
    test_it_refuses_to_start(args, message, monkeypatch)
