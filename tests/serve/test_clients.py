"""What chat clients send besides questions: options, requests of their own, and commands."""

import json

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from frontdesk import Frontdesk
from frontdesk.history.store import Selection
from frontdesk.serve.stop import Cutter
from tests.serve.served import text_of
from tests.serve.test_conversations import CODE, LEAVE, said, sent
from tests.server import hang, text

OPEN_WEBUI = f"### Task:\nGenerate a title.\n<chat_history>\nUSER: {LEAVE}\n</chat_history>"
LIBRECHAT = f"Provide a concise, 5-word-or-less title for the conversation.\n\nUser: {LEAVE}"


def answer(served, *messages, stream=False, **options):
    reply = served.ask(*messages, stream=stream, **options)
    return text_of(reply) if stream else reply.choices[0].message.content


def test_tools_that_are_only_offered_are_ignored(served, model):
    tools = [{"type": "function", "function": {"name": "clients_own"}}]
    assert answer(served, CODE, tools=tools) == "An answer."
    assert "clients_own" not in json.dumps(model.requests)


@seed(0)
@given(st.lists(st.text("ab", max_size=4)), st.text("ab", min_size=1, max_size=4))
def test_a_stop_cuts_at_the_same_place_however_the_text_is_divided(pieces, stop):
    cutter = Cutter([stop])
    passed = "".join(map(cutter.feed, pieces)) + cutter.feed("", last=True)
    assert passed == "".join(pieces).partition(stop)[0]


@pytest.mark.parametrize("name", ["frontdesk", "frontdesk-bare"])
@pytest.mark.parametrize("stream", [False, True])
def test_a_stop_across_chunks_ends_the_answer_and_the_model_call(served, model, stream, name):
    model.default = hang("One.\nUs", "er: two")
    assert answer(served, CODE, stop=["Bot:", "\nUser:"], stream=stream, model=name) == "One."
    assert model.client_left.wait(20)


def test_a_stopped_turn_is_answered_and_text_that_only_looks_like_a_stop_stays(
    served, model, office
):
    model.queue(text("One. END", " Two."), text("The E", "N"), "END at once.")
    assert served.ask(CODE, stop="END").choices[0].finish_reason == "stop"
    assert next(Frontdesk(office).history.entries()).outcome == "answered"
    assert answer(served, CODE, stop="END", stream=True) == "The EN"
    assert answer(served, CODE, stop="END", stream=True) == "[The model gave no answer.]"
    assert answer(served, LEAVE, stop="\n") == "An answer."


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("message", "name"),
    [
        (said("user", OPEN_WEBUI), "frontdesk"),
        (said("user", LIBRECHAT), "frontdesk/hr"),
        (said("system", LIBRECHAT), "frontdesk"),
        (said("user", LEAVE), "frontdesk-bare"),
    ],
)
def test_a_clients_own_request_gets_the_bare_reply(served, model, office, message, name, stream):
    logged = Frontdesk(office).history.count()
    assert answer(served, message, model=name, stream=stream, max_tokens=9) == "An answer."
    [request] = model.requests
    assert (request["messages"], request["max_tokens"]) == ([message], 9)
    assert "tools" not in request and Frontdesk(office).history.count() == logged


def test_a_question_with_a_task_heading_is_still_routed(served):
    assert served.ask(f"### Task:\n{CODE}").frontdesk["specialists"] == ["code"]


def test_help_and_why_call_no_model_and_never_reach_one(served, model):
    messages = ["/why", answer(served, "/why"), CODE, answer(served, CODE)]
    for command in "/why", " /HELP\n", "/wrong", "/wrong cod", "/wrong code":
        messages += [command, answer(served, *messages, command, stream=True)]
    early, _, why, listed, usage, misspelt, same = messages[1::2]
    assert "Nothing has been answered" in early
    assert "`code`, by the rule `hit`" in why and "python" in why.lower()
    assert "`/wrong NAME`" in listed and "- `hr`: " in listed and "- `poem`" in listed
    assert "/help" in usage and "Did you mean 'code'?" in misspelt and "already" in same
    assert len(model.requests) == 1

    unanswered = said("user", "/why"), said("user", "make it shorter")
    assert served.ask(*messages, *unanswered).frontdesk["rules"] == ["follow_up"]
    assert sent(model) == [CODE, "An answer.", "make it shorter"]


@pytest.mark.parametrize("stream", [False, True])
def test_wrong_asks_the_right_specialist_in_place_of_the_last_turn(served, model, office, stream):
    query = f"Sort my Python pictures, {stream}"
    model.queue("Use sorted().", "We sell albums.")
    messages = [query, answer(served, query), "/wrong Shop"]
    messages.append(answer(served, *messages, stream=stream))
    assert (
        messages[-1] == "*Asking `shop` instead. Your correction is recorded.*\n\nWe sell albums."
    )
    assert sent(model) == [query]

    history = Frontdesk(office).history
    assert (query, "shop") in [(c.query, c.route) for c in history.corrections().values()]
    assert history.count(Selection(text="/wrong")) == 0
    assert "`shop`, by the rule `forced`" in answer(served, *messages, "/why")
    assert served.ask(*messages, "make it shorter").frontdesk["specialists"] == ["shop"]
    assert sent(model) == [query, "We sell albums.", "make it shorter"]
    assert served.ask(query).frontdesk["specialists"] == ["code"]  # until the owner learns it


def test_wrong_leaves_a_split_turn_in_place(served, model):
    both = "3+5 等于几，用 Python 写出来"
    messages = [both, answer(served, both), "/wrong shop"]
    model.requests.clear()
    assert "send that part after `@shop`" in answer(served, *messages)
    assert not model.requests
