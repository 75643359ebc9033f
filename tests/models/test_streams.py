"""How replies are put together, from raw events through the real SDK."""

import json
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.models.base import ModelError, Text, Usage, complete
from agents.models.registry import Service
from agents.models.response import ThinkFilter
from agents.models.service import ServiceModel, from_client
from tests.models.helpers import HELLO, called, drain, stock
from tests.server import DONE, DROP, USAGE, Response, calls, delta, error, hang, plain, raw, text

A, B = '{"item": "a"}', '{"item": "b"}'


def piece(arguments, name=None, **fields):
    return delta(tool_calls=[{**fields, "function": {"name": name, "arguments": arguments}}])


def test_text_arrives_piece_by_piece(server, model):
    server.queue(text("Hel", "lo"))
    assert list(model.stream(HELLO)) == [Text("Hel"), Text("lo")]


TWO_CALLS = {
    "no index": [piece(A[:4], "f", id="1"), piece(A[4:]), piece(B, "f", id="2")],
    "no id": [piece(A, "f", index=0), piece(B, "f", index=1)],
    "neither": [piece(A[:4], "f"), piece(A[4:]), piece("", "f"), piece(B)],
    "one index": [piece(A, "f", index=0, id="1"), piece(B, "f", index=0, id="2")],
    "one index, no id": [piece(A, "f", index=0), piece(B, "f", index=0)],
    "one index, one name": [piece(A, "f", index=0), piece(B, index=0)],
    "one id": [piece(A, "f", index=0, id="1"), piece(B, "f", index=1, id="1")],
    "interleaved": [
        piece(A[:4], "f", index=0, id="1"),
        piece(B[:4], "f", index=1, id="2"),
        piece(A[4:], index=0),
        piece(B[4:], index=1),
    ],
    "header repeated": [
        *(piece(part, "f", index=0, id="1") for part in (A[:4], A[4:], "")),
        piece(B, "f", index=1, id="2"),
    ],
    "a new id on every delta": [
        piece(A[:4], "f", index=0, id="1"),
        piece(A[4:], index=0, id="2"),
        piece(B, "f", index=1, id="3"),
    ],
    "objects": [piece({"item": "a"}, "f", index=0), piece({"item": "b"}, "f", index=1)],
}


@pytest.mark.parametrize("finish", ["tool_calls", "stop", None])
@pytest.mark.parametrize("quirk", TWO_CALLS)
def test_each_call_is_assembled_apart(server, model, quirk, finish):
    server.queue(raw(*TWO_CALLS[quirk], delta(finish), DONE))
    reply = complete(model, HELLO, tools=[stock])
    assert called(reply) == [("f", A), ("f", B)]
    assert len({call["id"] for call in reply.message["tool_calls"]} - {""}) == 2
    assert not reply.cut


def test_whole_calls_run_though_the_stream_closes_without_a_word(server, model):
    server.queue(raw(piece(A, "f")))
    assert called(complete(model, HELLO)) == [("f", A)]


def test_null_arguments_are_an_empty_object(server, model):
    server.queue(raw(piece(None, "f"), DONE))
    assert called(complete(model, HELLO)) == [("f", "{}")]


def test_broken_arguments_reach_the_tool_loop_but_are_not_sent_back(server, model):
    server.queue(calls(("stock", '{"item": ')), "Sorry")
    reply = complete(model, HELLO)
    complete(model, [*HELLO, reply.message])
    assert called(reply) == [("stock", '{"item":')]
    assert server.requests[1]["messages"][1]["tool_calls"][0]["function"]["arguments"] == "{}"


def test_chunks_without_choices_are_skipped_and_their_usage_kept(server, model):
    odd = [{}, {"choices": None}, {"choices": [{"delta": None}]}, ": ping\n\n", "data:\n\n"]
    server.queue(raw(USAGE, *odd, delta("stop", content="Hi"), DONE))
    reply = complete(model, HELLO)
    assert (reply.text, reply.usage) == ("Hi", Usage(10, 5, None))


def test_cost_comes_from_prices_and_is_unknown_without_a_count(server):
    priced = ServiceModel(Service("m", server.url, input_price=2, output_price=10))
    server.queue("Hi", raw(delta("stop", content="Hi")))
    assert complete(priced, HELLO).usage.cost == pytest.approx(70e-6)
    assert complete(priced, HELLO).usage.cost is None


def test_reasoning_is_hidden_and_sent_back_on_a_tool_turn(server, model):
    signed = {"google": {"thought_signature": "abc"}}
    thoughts = [delta(reasoning_content="Let me "), delta(reasoning_content="look.")]
    call = piece(A, "stock", extra_content=signed)
    server.queue(raw(*thoughts, delta(extra_content=signed), call, DONE))
    server.queue(raw(*thoughts, delta(content="Three"), DONE))
    shown, _, reply = drain(model.stream(HELLO))
    final = complete(model, [*HELLO, reply.message])
    sent = server.requests[1]["messages"][1]
    assert shown == ""
    assert sent["reasoning_content"] == "Let me look."
    assert sent["extra_content"] == sent["tool_calls"][0]["extra_content"] == signed
    assert final.message == {"role": "assistant", "content": "Three"}


def test_think_is_hidden_but_survives_in_a_code_block(server, model):
    answer = "Use:\n```xml\n<think>hm</think>\n```"
    server.queue(text("<th", "ink>secret</th", "ink>\n\n", *answer))
    shown, _, reply = drain(model.stream(HELLO))
    assert shown == reply.text == answer


@given(st.sampled_from(["", "\n<think>a < b</think>\n"]), st.sets(st.integers(0, 40)), st.data())
def test_the_think_filter_does_not_depend_on_where_chunks_end(thought, cuts, data):
    answer = data.draw(st.sampled_from(["<", "<thin", "<b>x</b>", "    code", "a <think> tag"]))
    whole, edges, think = thought + answer, [0, *sorted(cuts), None], ThinkFilter()
    shown = [think.feed(whole[edges[i] : edges[i + 1]]) for i in range(len(edges) - 1)]
    assert "".join(shown) + think.flush() == answer


def test_split_surrogates_are_joined_and_lone_ones_replaced(server, model):
    server.queue(text("\ud83d", "\ude00 \udc00 \ud83d"), calls(("f", '{"a": "\ud800"}')))
    shown, _, reply = drain(model.stream([{"role": "user", "content": "\udcff"}]))
    assert shown == reply.text == "😀 � �"
    assert server.requests[0]["messages"][0]["content"] == "�"
    assert called(complete(model, HELLO)) == [("f", '{"a": "�"}')]


def test_bytes_may_be_cut_anywhere_and_the_content_type_be_wrong(server, model):
    event = json.dumps(delta("stop", content="你\u2028好"), ensure_ascii=False)
    data = f"event: message\r\ndata:{event}\r\n\r\n".encode()
    server.queue(Response([bytes([byte]) for byte in data], content_type="text/plain"))
    assert complete(model, HELLO).text == "你\u2028好"


ENDINGS = {
    "broke": [DROP],
    "stopped responding": hang().parts,
    "ended early": [],
    "length limit": [delta("length"), DONE],
    "content filter": [delta("content_filter"), DONE],
    "Overloaded": [{"error": {"message": "Overloaded"}}],
    "broken JSON": ['data: {"choices": [\n\n'],
}


@pytest.mark.parametrize("reason", ENDINGS)
def test_a_cut_answer_is_marked_and_never_shown_twice(server, reason):
    server.queue(raw(delta(content="Half"), piece('{"it', "stock"), *ENDINGS[reason]), "Again")
    model = ServiceModel(Service("m", server.url, timeout=0.5))
    shown, _, reply = drain(model.stream(HELLO))
    assert shown == "Half"
    assert reply.message == {"role": "assistant", "content": "Half"}
    assert reason in reply.cut
    assert len(server.requests) == 1


def test_keep_alive_comments_do_not_hide_a_stall(server):
    server.queue(raw(delta(content="Half"), *[": ping\n\n", 0.05] * 200, DONE))
    model = ServiceModel(Service("m", server.url, timeout=0.5))
    assert "stopped responding" in complete(model, HELLO).cut


def test_a_break_after_the_last_word_cuts_nothing(server, model):
    server.queue(raw(delta("stop", content="All"), DROP))
    assert not complete(model, HELLO).cut


@pytest.mark.parametrize("ending", [[DROP], [], [{"error": "busy"}]])
def test_a_break_before_any_text_is_tried_again(server, model, sleeps, ending):
    server.queue(raw(piece('{"it', "stock"), *ending), calls(("stock", A)))
    assert called(complete(model, HELLO)) == [("stock", A)]


def test_plain_json_is_an_answer_too(server, model):
    call = {"id": "1", "function": {"name": "stock", "arguments": A}}
    message = {"content": [{"type": "text", "text": "Hi"}], "tool_calls": [call]}
    server.queue(plain({**USAGE, "choices": [{"message": message}]}))
    shown, _, reply = drain(model.stream(HELLO))
    assert (shown, called(reply), reply.usage.input_tokens) == ("Hi", [("stock", A)], 10)


@pytest.mark.parametrize(
    ("reply", "advice"),
    [(text(), "Ask again"), (text("<think>Hm", finish="length"), "max_tokens")],
)
def test_an_empty_reply_is_an_error(server, model, reply, advice):
    server.queue(reply)
    with pytest.raises(ModelError, match=f"empty reply.*{advice}"):
        complete(model, HELLO)


@pytest.mark.parametrize("ctrl_c", [False, True])
def test_stopping_closes_the_stream(server, model, ctrl_c):
    server.queue(hang("Hi"), "Next")
    stream = model.stream(HELLO)
    next(stream)
    if ctrl_c:
        with pytest.raises(KeyboardInterrupt):
            stream.throw(KeyboardInterrupt())
    stream.close()
    assert server.client_left.wait(5)
    assert complete(model, HELLO).text == "Next"


def test_threads_share_a_model(server, model):
    def echo(body):
        if "stream_options" in body:
            return error(400, "Unknown field stream_options")
        return text(*body["messages"][0]["content"], pause=0.005)

    server.default = echo
    queries = [f"query {n}" for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(lambda q: complete(model, [{"role": "user", "content": q}]), queries)
    assert [reply.text for reply in replies] == queries


def test_a_students_client_is_used_without_its_own_retries(server, sleeps):
    client = openai.OpenAI(base_url=server.url, api_key="mine")
    server.default = error(500)
    with pytest.raises(ModelError):
        complete(from_client(client, "m"), HELLO)
    assert len(server.requests) == 4
    assert server.headers[0]["Authorization"] == "Bearer mine"
    assert client.max_retries == 2
