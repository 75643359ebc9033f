"""A model passes a query on, and misuses that."""

import json

import pytest

from agents import Text, ToolCall
from agents.turns import Query
from frontdesk import Frontdesk, Routed
from tests.program import run
from tests.scripted import ScriptedModel, call
from tests.server import calls

VAGUE = "the thing will not turn on"


def refer(name, search="", text=None):
    return {**call("refer", {"specialist": name, "search": search}), "content": text}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    (folder / "it").mkdir()
    filler = "".join(f"# Port {n}\n{'Patch it at the rack. ' * 20}\n" for n in range(50))
    (folder / "it/guide.md").write_text(f"# Batteries\nCharge a flat battery.\n{filler}")
    (folder / "workflows").mkdir()
    (folder / "workflows/wipe.yaml").write_text("triggers: [wipe]\nsteps: [{id: a, set: {x: 1}}]")
    return folder


@pytest.fixture
def chat_with(office, monkeypatch):
    def chat_with(*script, embedded=False, private=False, **dispatch):
        it = {"description": "Laptops and Wi-Fi", "knowledge": office / "it"}
        config = {"specialists": {"it": it, "hr": {"private": private}}, "dispatch": dispatch}
        model = ScriptedModel(*script)
        model.is_embedded = embedded
        monkeypatch.setattr(Frontdesk, "_model", lambda *_: model)
        return Frontdesk(office, config).chat(), model

    return chat_with


def path_of(events):
    return [(e.step.specialist, e.step.rule) for e in events if isinstance(e, Routed)]


def test_general_refers_with_words_to_search_for_and_the_follow_up_stays(chat_with):
    chat, model = chat_with(
        refer("IT", "flat battery", "Let me see."), "Charge it [1].", "An hour."
    )
    *events, done = chat.stream(VAGUE)
    assert path_of(events) == [("general", "fallback"), ("it", "referred")]
    assert (done.turn.answer, done.turn.specialists) == ("Charge it [1].", ["it"])
    assert done.turn.citations[0].source == "guide.md > Batteries"
    assert done.turn.usage.input_tokens == 20 and not any(isinstance(e, ToolCall) for e in events)
    assert chat.ask("and for how long?").specialists == ["it"]
    assert "Let me see" not in model.sent() and "Charge it." in model.sent()


def test_a_query_that_the_router_places_costs_one_call(chat_with):
    chat, model = chat_with("Use slices.")
    assert chat.ask("reverse a string in Python").specialists == ["code"]
    assert [request["tools"] for request in model.requests] == [["refer"]]


def test_two_referrals_at_most_and_never_back(chat_with):
    chat, model = chat_with(refer("it"), refer("general"), refer("code"), refer("hr"), "Fine.")
    events = list(chat.stream(VAGUE))
    assert path_of(events) == [("general", "fallback"), ("it", "referred"), ("code", "handed_back")]
    assert events[-1].turn.answer == "Fine." and model.requests[-1]["tools"] == []


@pytest.mark.parametrize("stranger", ["nobody", "wipe"])
def test_a_stranger_or_a_workflow_is_never_reached(chat_with, stranger):
    chat, _ = chat_with(refer(stranger), refer(stranger), "It eats mice.")
    events = list(chat.stream("is Python slow?"))
    assert path_of(events) == [("code", "hit"), ("general", "whitelist")]
    assert events[-1].turn.answer == "It eats mice."


@pytest.mark.parametrize(
    ("options", "to", "offered"),
    [
        ({}, "code", False),
        ({"refer": False}, None, False),
        ({"embedded": True}, None, False),
        ({"embedded": True, "refer": True}, None, True),
    ],
)
def test_when_it_is_offered(chat_with, options, to, offered):
    chat, model = chat_with("Use slices.", **options)
    chat.ask("reverse a string in Python", to)
    assert ("refer" in model.requests[0]["tools"]) == offered


def test_a_private_specialist_only_names_the_right_one(chat_with):
    chat, model = chat_with(refer("it", "salary 4711"), "Hello.", private=True)
    *events, done = chat.stream("is my salary of 4711 right?")
    assert path_of(events) == [("hr", "hit")] and "@it" in done.turn.answer
    assert [e.text for e in events if isinstance(e, Text)] == [done.turn.answer]
    chat.ask("what did I ask first?")
    assert "4711" not in model.sent()


def test_a_split_query_gives_its_attachment_to_the_private_part_alone(chat_with):
    chat, model = chat_with("print(1)", "It is.", "Two things.", private=True)
    query = Query("Write a Python script for this. Also, is my salary right?", "Pay: 4711")
    assert list(chat.send(query))[-1].turn.specialists == ["code", "hr"]
    chat.ask("what did I ask first?")
    assert ["4711" in model.sent(n) for n in range(3)] == [False, True, False]


def test_a_referral_on_the_wire_in_the_trace_and_in_the_history(hosted):
    hosted.queue(calls(("refer", {"specialist": "code", "search": None})), "Reboot it.")
    done = run(stdin=f"{VAGUE}\n/why")
    [offered] = (t["function"] for t in hosted.requests[0]["tools"] if "refer" in json.dumps(t))
    assert sorted(offered["parameters"]["properties"]["specialist"]["enum"]) == [
        "code",
        "hr",
        "math",
    ]
    assert "[Router → code] referred · general passed it on" in done.stderr
    assert "by rule referred\n  general passed it on" in done.stdout
    [row] = json.loads(run("history", "--json").stdout)
    assert (row["specialist"], row["rule"]) == ("code", "referred")
