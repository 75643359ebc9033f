"""A conversation that is replayed, as the HTTP server does, goes on as a live one would."""

import json

import pytest

from agents.dispatch.replay import ReplayCache, replay
from agents.turns import Query
from frontdesk import Frontdesk
from frontdesk.serve.bodies import ChatBody
from tests.server import calls

SALARY = "Why is my salary only 4711 this month?"


@pytest.fixture
def desk(hosted):
    hosted.default = "Fine."
    with Frontdesk(config={"specialists": {"hr": {"private": True}}}) as desk:
        yield desk


def test_remembered_plans_change_no_turn(desk):
    queries = ["When is payday?", "What if that falls on a weekend?", "Who wrote Dune?", "When?"]
    dispatcher, cache = desk.dispatcher(), ReplayCache()
    exchanges = [(query, "Fine.") for query in queries]
    expected = [turn.specialists for turn in replay(dispatcher, exchanges)]
    for _ in range(2):
        assert [turn.specialists for turn in replay(dispatcher, exchanges, cache=cache)] == expected


def test_a_change_of_model_shows_it_no_private_turn(desk, hosted):
    chat = desk.chat()
    chat.record_reply(desk.chat().ask("Who wrote Dune?", to="code"), "F.")
    hosted.requests.clear()
    chat.replay([(Query(SALARY, to="code"), "Tax."), (Query("Who wrote Dune?", to="code"), "F.")])
    chat.ask("and in Python?", to="code")
    assert "4711" not in json.dumps(hosted.requests) and "Dune" in json.dumps(hosted.requests)


def test_a_query_that_got_no_reply_is_not_joined_to_the_next():
    said = [("user", SALARY), ("assistant", ""), ("user", "@code reverse a string")]
    body = ChatBody(messages=[{"role": role, "content": text} for role, text in said])
    conversation = body.conversation(None)
    assert conversation.earlier == [(Query(SALARY), "…")]
    assert conversation.query.text == "@code reverse a string"


def test_a_query_that_failed_is_not_joined_to_the_next_where_it_may_be_private():
    body = ChatBody(messages=[{"role": "user", "content": text} for text in (SALARY, "a joke")])
    assert body.conversation(None, join=False).query.text == "a joke"
    assert SALARY in body.conversation(None).query.text


def test_a_private_specialist_cannot_hand_an_attachment_back(desk, hosted):
    hosted.queue(calls(("refer", {"specialist": "general", "search": ""})))
    turn = list(desk.chat().send(Query("Is my salary right?", "Pay: 4711")))[-1].turn
    assert turn.specialists == ["hr"] and len(hosted.requests) == 1


def test_recall_has_the_last_attachment(desk, hosted):
    chat = desk.chat()
    list(chat.send(Query("my budget is in here", "Total: 4711", "general")))
    assert chat.ask("what did I say my budget was?").parts[0].step.rule == "recall"
    assert "4711" in json.dumps(hosted.requests[-1])
