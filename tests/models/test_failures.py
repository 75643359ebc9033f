"""What is tried again, what is adapted, and what each error tells the user."""

import socket
import traceback
from email.utils import formatdate
from time import time

import pytest
from click.testing import CliRunner

from agents import SpecialistAgent
from agents.models import service
from agents.models.base import ContextFullError, ModelError, Notice, StandingNotice, complete
from agents.models.registry import Service
from agents.models.service import ServiceModel
from frontdesk.cli.main import frontdesk
from tests.models.helpers import HELLO, drain, stock
from tests.server import Response, error, plain, raw

KEY = "sk-very-secret-key"
SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}}}
PAGE = Response(["<!doctype html>\n<title>Log in</title>"], content_type="text/html")


def test_unset_parameters_are_never_sent(server, model):
    server.queue("Hi")
    complete(model, HELLO)
    assert set(server.requests[0]) == {"model", "messages", "stream", "stream_options"}


def test_refused_parameters_are_adapted_once_and_remembered(server):
    def fussy(body):
        named = [name for name in ("temperature", "stream_options", "max_tokens") if name in body]
        return error(400, f"Unsupported parameter: '{named[0]}'") if named else "Hi"

    server.default = fussy
    model = ServiceModel(Service("m", server.url, max_tokens=50))
    assert [complete(model, HELLO, temperature=0).text for _ in range(2)] == ["Hi", "Hi"]
    assert len(server.requests) == 5
    assert server.requests[0]["temperature"] == 0
    assert server.requests[-1]["max_completion_tokens"] == 50


def limits(server):
    return [r.get("max_tokens") or r.get("max_completion_tokens") for r in server.requests]


def allowing(lowest, highest, complaint):
    def answer(body):
        within = lowest <= body.get("max_tokens", lowest) <= highest
        return "Hi" if within else error(400, complaint.format(body["max_tokens"]), code=400)

    return answer


@pytest.mark.parametrize(
    ("complaint", "cap", "second"),
    [
        ("Invalid 'max_output_tokens': expected a value >= 16, but got {} instead.", 200, 16),
        ("<400> InvalidParameter: Range of max_tokens should be [16, 8192]", None, 16),
        ("Unsupported value: max_tokens is too small", 200, 200),
        ("max_tokens is too small", None, None),
    ],
)
def test_one_callers_refused_limit_changes_no_other_request(server, complaint, cap, second):
    server.default = allowing(16, 8192, complaint)
    model = ServiceModel(Service("m", server.url, max_tokens=cap))
    for limit in 1, 50, None:
        assert complete(model, HELLO, max_tokens=limit).text == "Hi"
    assert [request.get("max_tokens") for request in server.requests] == [1, second, 50, cap]


def test_a_cap_above_the_services_range_is_lowered(server):
    server.default = allowing(1, 8192, "max_tokens is too large: {}. At most 8192 for gpt-4.1.")
    complete(ServiceModel(Service("m", server.url, max_tokens=50_000)), HELLO)
    assert limits(server) == [50_000, 8192]


@pytest.mark.parametrize(
    "complaint",
    ["max_tokens must be at least 16", "Unknown field max_tokens, max_completion_tokens"],
)
def test_a_refused_cap_is_never_raised_or_dropped(server, complaint):
    server.default = error(400, complaint)
    with pytest.raises(ModelError, match=f"{complaint}.*settings"):
        complete(ServiceModel(Service("m", server.url, max_tokens=5)), HELLO)
    assert set(limits(server)) == {5}


def test_a_refused_temperature_leaves_other_temperatures_alone(server, model):
    server.queue(error(400, "temperature must be at most 1"), *["Hi"] * 3)
    for temperature in 1.5, 0.2, 1.5:
        complete(model, HELLO, temperature=temperature)
    assert [request.get("temperature") for request in server.requests] == [1.5, None, 0.2, None]


def test_a_refused_schema_leaves_other_schemas_alone(server, model):
    server.queue(error(400, "Invalid schema: 'oneOf' is not permitted"), *["{}"] * 3)
    for schema in (odd := SCHEMA | {"oneOf": []}), SCHEMA, odd:
        complete(model, HELLO, schema=schema)
    kinds = [request["response_format"]["type"] for request in server.requests]
    assert kinds == ["json_schema", "json_object", "json_schema", "json_object"]


IMAGE = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}]


@pytest.mark.parametrize(
    ("complaint", "special", "usual"),
    [
        ("Tools need reasoning_effort to 'none'", {"tools": [stock]}, {}),
        ("Tools are not supported with images", {"messages": IMAGE}, {"tools": [stock]}),
        ("Tools are not supported in JSON mode", {"schema": SCHEMA}, {"tools": [stock]}),
        ("No temperature with images", {"messages": IMAGE}, {"temperature": 0}),
    ],
)
def test_a_refusal_is_remembered_for_its_kind_of_request_only(
    server, model, complaint, special, usual
):
    server.queue("Hi", error(400, complaint), *["Hi"] * 3)
    for options in usual, usual | special, usual, usual | special:
        complete(model, **{"messages": HELLO, **options})
    before, refused, adapted, after, again = server.requests
    assert (after, again) == (before, adapted)
    assert adapted != refused


def test_a_validation_error_is_read_without_its_echo_of_the_request(server, model):
    problem = {"loc": ["body", "stream_options"], "msg": "Extra", "input": {"temperature": 1}}
    server.queue(plain({"detail": [problem]}, 422), "Hi")
    complete(model, HELLO, temperature=1)
    assert set(server.requests[1]) == {"model", "messages", "stream", "temperature"}


def test_a_refusal_that_adapting_cannot_cure_ends(server, model):
    server.default = error(400, "Bad temperature")
    with pytest.raises(ModelError, match="Bad temperature"):
        complete(model, HELLO, temperature=1)
    assert len(server.requests) == 2


def test_a_refused_schema_moves_into_the_prompt(server, model):
    refusal = error(400, "response_format is unavailable")
    server.queue(refusal, refusal, "{}")
    complete(model, HELLO, schema=SCHEMA)
    first, second, third = server.requests
    assert first["response_format"]["json_schema"]["schema"] == SCHEMA
    assert second["response_format"] == {"type": "json_object"}
    assert "response_format" not in third
    assert '"name"' in third["messages"][0]["content"]


def test_a_model_without_tools_answers_and_says_so(server, model):
    server.queue(error(400, "gemma does not support tools"), "Hi")
    shown, notices, _ = drain(model.stream(HELLO, tools=[stock]))
    assert server.requests[0]["tools"][0]["function"]["name"] == "stock"
    assert (shown, "cannot use tools" in notices[0]) == ("Hi", True)


def test_every_request_with_tools_says_that_they_are_left_out(server, model):
    server.queue(error(400, "gemma does not support tools"), "Hi", "Hi", "Hi")
    complete(model, HELLO, tools=[stock])
    notice, _ = model.stream(HELLO, tools=[stock])
    assert isinstance(notice, StandingNotice)
    usual = Notice(notice.text)
    assert (notice, usual, repr(notice), hash(notice)) == (usual, notice, repr(usual), hash(usual))
    assert drain(model.stream(HELLO))[1] == []


def test_each_specialist_says_once_that_its_model_has_no_tools(server, model):
    class Shop(SpecialistAgent):
        TOOLS = (stock,)

    server.queue(error(400, "gemma does not support tools"), *["Hi"] * 3)
    first, second = Shop(model), Shop(model)
    assert [len(drain(agent.stream("Hello"))[1]) for agent in (first, first, second)] == [1, 0, 1]


def test_a_workflow_run_says_once_that_its_model_has_no_tools(hosted, tmp_path):
    hosted.queue(error(400, "gemma does not support tools"), "One", "Two")
    (flow := tmp_path / "flow.yaml").write_text(
        "steps:\n- {id: a, agent: {name: math, query: Hi}}\n"
        "- {id: b, depends_on: a, agent: {name: math, query: Hi}}"
    )
    done = CliRunner().invoke(frontdesk, ["run", str(flow)])
    assert (done.exit_code, done.stderr.count("cannot use tools")) == (0, 1), done.output


def test_500_every_time_is_four_requests(server, model, sleeps):
    server.default = error(500, "Boom")
    with pytest.raises(ModelError, match=r"500 \(Boom\)"):
        complete(model, HELLO)
    assert (len(server.requests), sleeps) == (4, [0.5, 1, 2])


def test_a_wait_is_announced_before_it_starts(server, model, sleeps):
    server.queue(error(429, "Slow down", {"Retry-After": "2"}), "Hi")
    stream = model.stream(HELLO)
    notice = next(stream)
    assert isinstance(notice, Notice)
    assert ("in 2 s" in notice.text, sleeps) == (True, [])
    assert (drain(stream)[0], sleeps) == ("Hi", [2])


def test_ctrl_c_ends_a_wait(server, model, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(service, "sleep", interrupt)
    server.default = error(503)
    with pytest.raises(KeyboardInterrupt):
        complete(model, HELLO)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (error(429, headers={"Retry-After": "259200"}), "72 hours"),
        (error(503, headers={"Retry-After": formatdate(time() + 259_200)}), "72 hours"),
        (error(429, f"Over quota for {KEY}", code="insufficient_quota"), "Add credit"),
        (error(401, f"Incorrect API key: {KEY}"), "Set MY_KEY"),
        (plain([{"error": {"message": "API key not valid"}}], 400), "Set MY_KEY"),
        (error(403, f"{KEY} is not allowed"), "may use m"),
        (error(404, "No", code="model_not_found"), "no model 'm'.*FRONTDESK_MODEL"),
        (error(400, "Model Not Exist"), "FRONTDESK_MODEL"),
        (Response(["404 page not found"], 404, "text/plain"), "base URL"),
        (PAGE, "not as a chat API.*base URL"),
        (plain({"status": "ok"}), "base URL"),
        (raw({"error": {"message": "Pay", "code": 402}}), "Add credit"),
    ],
)
def test_hopeless_requests_fail_at_once_and_name_the_fix(server, monkeypatch, reply, advice):
    monkeypatch.setenv("MY_KEY", f"{KEY}\n")
    server.default = reply
    with pytest.raises(ModelError, match=advice) as raised:
        complete(ServiceModel(Service("m", server.url, "MY_KEY")), HELLO)
    assert len(server.requests) == 1
    assert server.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert KEY not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(
    "reply",
    [
        error(400, "Too long", code="context_length_exceeded"),
        error(400, "Too long", type="exceed_context_size_error"),
        error(400, "The maximum context length is 8 tokens. Lower max_tokens."),
        error(400, "prompt is too long: 9 tokens > 8 maximum"),
        error(413),
        raw({"error": {"message": "Context size has been exceeded."}}),
    ],
)
def test_a_full_context_is_told_apart(server, model, reply):
    server.queue(reply)
    with pytest.raises(ContextFullError):
        complete(model, HELLO)


def test_a_refused_connection_names_the_address_but_not_its_password(sleeps):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{bound.getsockname()[1]}"
        with pytest.raises(ModelError, match=f"connect to {host}.*base URL") as raised:
            complete(ServiceModel(Service("m", f"http://me:hunter2@{host}/v1")), HELLO)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(("key", "problem"), [("", "is not set"), ("“sk-1”", "holds characters")])
def test_an_unusable_key_is_named_before_anything_is_sent(server, monkeypatch, key, problem):
    monkeypatch.setenv("MY_KEY", key)
    with pytest.raises(ModelError, match=f"MY_KEY {problem}"):
        complete(ServiceModel(Service("m", server.url, "MY_KEY")), HELLO)
    assert not server.requests


def test_check_generates_nothing(server, model):
    assert "test-model is available" in model.check()
    assert not server.requests


@pytest.mark.parametrize(
    ("listing", "problem"),
    [(["test-modle"], "Did you mean"), (error(401), "needs a key"), (PAGE, "lists no models")],
)
def test_check_finds_faults(server, model, listing, problem):
    server.models = listing
    with pytest.raises(ModelError, match=problem):
        model.check()
