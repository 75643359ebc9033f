"""Each service's own ways, scripted from its documentation or source."""

import json
import re
import socket
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents import SpecialistAgent
from agents.models.base import ContextFullError, ModelError, complete
from agents.models.registry import Service
from agents.models.response import ThinkFilter
from agents.models.service import ServiceModel
from tests.models.helpers import HELLO, called, drain, stock
from tests.server import DONE, Response, calls, delta, error, plain, raw, text
from tools import tool

CALL = {"id": "call_abc_123", "function": {"name": "stock", "arguments": '{"item": "a"}'}}
TOOL_TURN = [
    *HELLO,
    {"role": "assistant", "content": "", "reasoning_content": "Hm", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": CALL["id"], "content": "3"},
]


class Shop(SpecialistAgent):
    TOOLS = (stock,)


def assistant_turns(body):
    return [message for message in body["messages"] if message["role"] == "assistant"]


def deepseek(body):
    if "tools" in body and not all(m.get("reasoning_content") for m in assistant_turns(body)):
        return error(400, "The `reasoning_content` in the thinking mode must be passed back.")
    if body["messages"][-1]["role"] == "user":
        return raw(delta(reasoning_content="Look."), delta("tool_calls", tool_calls=[CALL]), DONE)
    return raw(delta(reasoning_content="Say it."), delta("stop", content="Three"), DONE)


def test_deepseek_gets_its_reasoning_back_on_every_turn(server, model):
    server.default = deepseek
    agent = Shop(model)
    assert [agent.answer("Lamps?"), agent.answer("Desks?")] == ["Three", "Three"]
    thoughts = [m["reasoning_content"] for m in assistant_turns(server.requests[-1])]
    assert (thoughts, len(server.requests)) == (["Look.", "Say it.", "Look."], 4)


@pytest.mark.parametrize(("path", "requests"), [("", 3), ("/api.deepseek.com", 2)])
def test_deepseek_goes_on_from_another_models_turn(server, path, requests):
    server.default = deepseek
    agent = Shop(ServiceModel(Service("m", server.url + path)))
    agent.resume([*HELLO, {"role": "assistant", "content": "Hi"}])
    assert (agent.answer("Lamps?"), len(server.requests)) == ("Three", requests)


def mistral(body):
    for n, message in enumerate(body["messages"]):
        if extra := message.keys() - {"role", "content", "tool_calls", "tool_call_id"}:
            where = ["body", "messages", n, "assistant", min(extra)]
            detail = {"type": "extra_forbidden", "loc": where, "msg": "Extra inputs not permitted"}
            return plain({"object": "error", "message": {"detail": [detail]}}, 422)
    _, asked, answered = body["messages"]
    id = asked["tool_calls"][0]["id"]
    assert id == answered["tool_call_id"]
    if not re.fullmatch(r"[a-zA-Z0-9]{9}", id):
        return plain({"message": f"Tool call id was {id} but must have a length of 9."}, 400)
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}
    return raw(delta(content=[thought]), delta("stop", content="Three"), DONE)


@pytest.mark.parametrize(("path", "requests"), [("", 4), ("/api.mistral.ai", 2)])
def test_mistral_gets_no_reasoning_and_short_ids(server, path, requests):
    server.default = mistral
    model = ServiceModel(Service("m", server.url + path))
    assert [complete(model, TOOL_TURN).text for _ in range(2)] == ["Three", "Three"]
    assert len(server.requests) == requests
    assert TOOL_TURN[1]["reasoning_content"] == "Hm"


def test_a_change_that_cured_nothing_is_not_kept(server, model):
    server.queue(*[error(400, "reasoning_content is too long")] * 2, "Three")
    with pytest.raises(ModelError, match="too long"):
        complete(model, TOOL_TURN)
    complete(model, TOOL_TURN)
    assert assistant_turns(server.requests[-1])[0]["reasoning_content"] == "Hm"


def test_openrouter_gets_its_reasoning_back_in_whole_blocks(server, model):
    said = {"type": "reasoning.text", "index": 0}
    sealed = [{"type": "reasoning.encrypted", "index": 0, "data": data} for data in "xy"]
    pieces = [said | {"text": "Lo"}, said | {"text": "ok"}, said | {"signature": "s"}, *sealed]
    thoughts = (delta(reasoning_details=[piece]) for piece in pieces)
    server.queue(raw(": OPENROUTER PROCESSING\n\n", *thoughts, delta(tool_calls=[CALL]), DONE), "3")
    Shop(model).answer("Lamps?")
    (sent,) = assistant_turns(server.requests[1])
    assert sent["reasoning_details"] == [said | {"text": "Look", "signature": "s"}, *sealed]


@pytest.mark.parametrize(
    ("said", "kind", "shown"),
    [
        ("Region not served", ModelError, "Provider returned error: Region not served"),
        ('{"error": {"message": "Bad role"}}', ModelError, "Provider returned error: Bad role"),
        ('{"error": {"message": "prompt is too long"}}', ContextFullError, "too long"),
    ],
)
def test_openrouter_passes_on_the_providers_words(server, model, said, kind, shown):
    server.queue(error(400, "Provider returned error", code=400, metadata={"raw": said}))
    with pytest.raises(kind, match=shown):
        complete(model, HELLO)


def test_openrouters_404_for_tools_is_explained(server, model):
    server.queue(error(404, "No endpoints found that support tool use.", code=404), "Hi")
    shown, notices, _ = drain(model.stream(HELLO, tools=[stock]))
    assert (shown, "cannot use tools" in notices[0]) == ("Hi", True)


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("/dashscope.aliyuncs.com", "You exceeded your current quota."),
        ("", "You exceeded your quota. See https://help.aliyun.com/zh/model-studio/error-code"),
        ("", "Allocated quota exceeded, please increase your quota limit."),
    ],
)
def test_dashscopes_quota_is_throttling(server, sleeps, path, said):
    server.queue(error(429, said, code="insufficient_quota"), "Hi")
    assert complete(ServiceModel(Service("m", server.url + path)), HELLO).text == "Hi"


@pytest.mark.parametrize("finish", ["error", "aborted", "insufficient_system_resource"])
def test_an_answer_that_the_service_broke_off_is_cut_or_asked_again(server, model, sleeps, finish):
    server.queue(text("Half", finish=finish), text(finish=finish), "Whole")
    assert "broke off" in complete(model, HELLO).cut
    again = complete(model, HELLO)
    assert (again.text, again.cut) == ("Whole", "")


def having_read(tokens, **fields):
    usage = {"choices": [], "usage": {"prompt_tokens": tokens}}
    return raw(delta("stop", content="Hi") | fields, usage, DONE)


@pytest.mark.parametrize(
    ("words", "tokens", "warned"), [(3000, 3900, False), (3300, 4096, True), (9000, 30, True)]
)
def test_ollama_is_asked_for_its_window_and_a_cut_is_noticed(server, model, words, tokens, warned):
    server.models = plain({"models": [{"name": "test-model:latest", "context_length": 4096}]})
    server.queue(having_read(tokens, system_fingerprint="fp_ollama"))
    _, notices, _ = drain(model.stream([{"role": "user", "content": "word " * words}]))
    assert any("OLLAMA_CONTEXT_LENGTH" in notice for notice in notices) == warned
    assert model.context_tokens == 3072


@pytest.mark.parametrize("a_token", ["word ", "请假", "достопримечательность "])
def test_any_server_that_counts_too_few_tokens_is_noticed(server, model, a_token):
    server.queue(having_read(4096), having_read(9000))
    long = [{"role": "user", "content": a_token * 9000}]
    assert "read only 4,096 tokens" in drain(model.stream(long))[1][0]
    assert not drain(model.stream(long))[1]


def test_a_count_of_exactly_a_usual_window_is_a_cut(server, model):
    server.queue(having_read(4096), having_read(4200))
    long = [{"role": "user", "content": "word " * 4200}]
    assert [len(drain(model.stream(long))[1]) for _ in range(2)] == [1, 0]


THINKING = ["Let me ", "see.\n</th", "ink>\n\nFo", "ur"]


def test_reasoning_with_only_a_closing_tag_is_dropped_and_next_time_hidden(server, model):
    server.queue(text(*THINKING), text(*THINKING), text("Fi", "ve"), text("Si", "x"))
    shown, notices, reply = drain(model.stream(HELLO))
    assert (reply.text, "think>" in shown, "thinks_first" in notices[0]) == ("Four", False, True)
    assert drain(model.stream(HELLO))[:2] == ("Four", [])
    assert drain(model.stream(HELLO))[0] == "Five"
    assert len(list(model.stream(HELLO))) == 2  # it has stopped thinking, so text streams again


def test_a_reply_held_to_a_schema_does_not_expose_the_next_ones_reasoning(server):
    server.queue("{}", text(*THINKING))
    model = ServiceModel(Service("qwq", server.url))
    complete(model, HELLO, schema={"type": "object"})
    assert drain(model.stream(HELLO))[:2] == ("Four", [])


@pytest.mark.parametrize("about", [{"model": "Qwen3-4B-Thinking"}, {"thinks_first": True}])
def test_a_model_known_to_think_first_never_shows_it(server, about):
    server.queue(text(*THINKING), raw(delta(reasoning="Hm"), *text("Fi", "ve").parts))
    model = ServiceModel(Service(base_url=server.url, **about))
    assert drain(model.stream(HELLO))[:2] == ("Four", [])
    assert len(list(model.stream(HELLO))) == 2


@given(
    st.sampled_from(["", "Hm.</think>", "a < b\n</think>\n\n", "Hm. </think>\n", "</think>"]),
    st.sampled_from(["Use `</think>`.", "The </think> tag", "```\n</think>\n```", "a </"]),
    st.sets(st.integers(0, 40)),
    st.booleans(),
)
def test_a_closing_tag_that_is_spoken_of_stays(thought, answer, cuts, expected):
    whole, edges, think = thought + answer, [0, *sorted(cuts), None], ThinkFilter(expected)
    shown = "".join(think.feed(whole[edges[i] : edges[i + 1]]) for i in range(len(edges) - 1))
    shown += think.flush()
    assert think.answer == answer
    assert shown == answer if expected else shown.endswith(answer)


EVENT = f"data: {json.dumps(delta(content='x' * 200))}\n\n"
STALLS = {
    "empty deltas": [delta(role="assistant", content=""), 0.05] * 200,
    "empty calls": [delta(tool_calls=[{"type": "function", "function": {}}]), 0.05] * 200,
    "a byte at a time": [part for byte in EVENT for part in (byte, 0.05)],
}


@pytest.mark.parametrize("stall", STALLS)
def test_a_stream_that_says_nothing_times_out(server, stall):
    server.queue(raw(delta(content="Half"), *STALLS[stall], DONE))
    model = ServiceModel(Service("m", server.url, timeout=0.4))
    assert "stopped responding" in complete(model, HELLO).cut


def test_long_reasoning_is_no_stall(server):
    server.queue(raw(*[delta(reasoning="Hm"), 0.1] * 15, delta("stop", content="Hi"), DONE))
    assert complete(ServiceModel(Service("m", server.url, timeout=1)), HELLO).text == "Hi"


def test_an_error_that_trickles_in_times_out(server, sleeps):
    server.queue(Response([" ", 0.05] * 200, 400), "Hi")
    _, notices, _ = drain(ServiceModel(Service("m", server.url, timeout=0.4)).stream(HELLO))
    assert "stopped responding" in notices[0]


def test_a_tool_with_a_chinese_name_gets_one_that_services_accept(server, model):
    @tool
    def 查库存(商品: str) -> int:
        """How many are in stock."""
        return 3

    server.queue(lambda body: calls((body["tools"][0]["function"]["name"], {})), "3")
    reply = complete(model, HELLO, tools=[查库存])
    complete(model, [*HELLO, reply.message], tools=[查库存])
    name = server.requests[0]["tools"][0]["function"]["name"]
    assert re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name)
    assert called(reply) == [("查库存", "{}")]
    assert assistant_turns(server.requests[1])[0]["tool_calls"][0]["function"]["name"] == name


@pytest.fixture
def proxy(monkeypatch):
    for name in ("all", "http", "https", "no"):
        monkeypatch.delenv(f"{name}_proxy", raising=False)
        monkeypatch.delenv(f"{name.upper()}_PROXY", raising=False)
    return lambda address: monkeypatch.setenv("ALL_PROXY", address)


def test_a_socks_proxy_is_used(proxy):
    def play_proxy_and_service():
        with listener.accept()[0] as client:
            for reply in (b"\5\0", b"\5\0\0\1" + bytes(6)):
                client.recv(999)
                client.sendall(reply)
            client.recv(9999)
            client.sendall(f"HTTP/1.1 200 OK\r\n\r\n{EVENT}{DONE}".encode())
            while client.recv(9999):
                pass

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=play_proxy_and_service, daemon=True).start()
        proxy(f"socks5://127.0.0.1:{listener.getsockname()[1]}")
        assert complete(ServiceModel(Service("m", "http://llm.invalid/v1")), HELLO).text


def test_a_proxy_that_cannot_be_used_is_named_and_loopback_goes_round_it(proxy, server, model):
    proxy("socks://me:hunter2@127.0.0.1:9")
    with pytest.raises(ModelError, match=r"ALL_PROXY.*socks5://") as raised:
        complete(ServiceModel(Service("m", "http://llm.invalid/v1")), HELLO)
    assert "hunter2" not in str(raised.value)
    server.queue("Hi")
    assert complete(model, HELLO).text == "Hi"
