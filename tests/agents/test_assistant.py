import json

import pytest

from agents import Notice, SpecialistAgent, Text, ToolCall
from agents.assistant import MAX_QUERY_CHARS, Assistant
from agents.chats import ChatStore, Transcript
from agents.dispatch.dispatcher import Dispatcher
from agents.dispatch.rules import Policy
from agents.dispatch.understanding import Interpreter
from agents.models.base import ModelError
from agents.turns import Query
from common import InputError
from frontdesk.history.store import History
from router import Router
from specialists import MathAgent
from tests.scripted import ScriptedModel

ROUTES = [
    {"name": "math", "patterns": [r"\d\+\d"]},
    {"name": "code", "triggers": ["python", "contract"]},
    {"name": "hr", "triggers": ["vacation", "contract"]},
    {"name": "ghost", "triggers": ["haunting"]},
]


@pytest.fixture
def make(tmp_path):
    def make(*script, routes=ROUTES, **options):
        model = ScriptedModel(*script)
        agents = {name: SpecialistAgent(model) for name in ("code", "hr", "general")}
        agents = {"math": MathAgent(model), **agents}
        history = History(tmp_path / "history.db")
        assistant = Assistant(
            Dispatcher(Router({"routes": routes}), list(agents), **options),
            agents.__getitem__,
            Transcript(ChatStore(tmp_path / "chats.db"), "chat"),
            lambda _: model,
            [history.observe],
        )
        assistant.history, assistant.responders = history, agents
        return assistant, model

    return make


def say(assistant, text, **options):
    return list(assistant.turn(Query(text, **options)))[-1].turn


def went(turn):
    return [(part.step.specialist, part.step.rule) for part in turn.parts]


def logged(assistant, table="decisions"):
    with assistant.history.database.read() as connection:
        return [dict(row) for row in connection.execute(f"SELECT * FROM {table}")]


def test_each_specialist_sees_only_its_own_history_after_a_restart_too(make):
    first, _ = make("Use slices.", "Twenty days.")
    say(first, "reverse in python")
    say(first, "my vacation")
    second, model = make("Use sorted.")
    assert went(say(second, "sort in python")) == [("code", "hit")]
    assert "Use slices." in model.sent() and "vacation" not in model.sent()
    assert second.chat.turns[:2] == first.chat.turns


def test_a_decision_is_logged_with_what_it_took(make):
    assistant, _ = make("Hello.")
    say(assistant, "hello")
    [row] = logged(assistant)
    assert (row["query"], row["specialist"], row["rule"]) == ("hello", "general", "fallback")
    assert (row["input_tokens"], row["output_tokens"]) == (10, 5) and row["latency_ms"] > 0


@pytest.mark.parametrize("query", [Query("a haunting"), Query("hi", to="x")])
def test_an_unregistered_name_goes_to_general_wherever_it_came_from(make, query):
    assistant, _ = make("Hello.")
    assert went(list(assistant.turn(query))[-1].turn) == [("general", "whitelist")]
    assert logged(assistant)[0]["rule"] == "whitelist"


@pytest.mark.parametrize("text", ["@code my vacation", "@Code: my vacation", "＠code请假"])
def test_a_mention_forces_a_specialist(make, text):
    assistant, model = make("Yes.")
    assert went(say(assistant, text)) == [("code", "forced")]
    assert "code" not in model.sent().lower()


@pytest.mark.parametrize("text", ["@dataclass\nclass A: pass  # python", "@property in python?"])
def test_only_a_specialists_name_is_a_mention(make, text):
    assistant, model = make("Yes.")
    assert went(say(assistant, text)) == [("code", "hit")]
    assert text.split()[0] in model.sent()


def test_a_forced_continuation_is_handed_the_last_exchange_and_no_more(make):
    assistant, model = make("First.", "Second.", "Simply.", "A joke.")
    say(assistant, "python one")
    say(assistant, "python two")
    assert "last exchange" in say(assistant, "@general explain that simply").parts[0].step.reason
    assert "Second." in model.sent() and "First." not in model.sent()
    say(assistant, "@hr tell me a joke")
    assert "Simply." not in model.sent()


def test_two_intents_run_in_order_and_the_second_is_handed_the_first_answer(make):
    assistant, model = make("print(3 + 5)")
    say(assistant, "7+7")
    turn = say(assistant, "3+5 等于几，用 Python 写出来")
    assert went(turn) == [("math", "split"), ("code", "split")]
    assert "3+5 = 8" in model.sent() and "7+7" not in model.sent()
    assert len(logged(assistant)) == 3


def test_at_most_three_parts_and_no_words_are_lost(make):
    assistant, _ = make("A.", "B.")
    turn = say(
        assistant, "what is 1+1? how long is my vacation? write python. what is my vacation?"
    )
    assert "what is my vacation" in turn.parts[-1].step.query and len(turn.parts) <= 3


def test_the_attachment_is_routed_only_if_the_text_abstains(make):
    assistant, model = make("A.", "B.")
    assert went(say(assistant, "summarise", attachment="python")) == [("code", "hit")]
    assert went(say(assistant, "my vacation", attachment="python")) == [("hr", "hit")]
    assert "python" in model.sent()


def test_a_pronoun_beside_an_attachment_is_no_follow_up(make):
    assistant, _ = make("A.", "B.")
    say(assistant, "my vacation")
    assert went(say(assistant, "what is this?", attachment="a poem")) == [("general", "fallback")]


def test_a_close_call_without_a_person_assumes_general_and_says_how_to_choose(make):
    [part] = say(make("Hm.")[0], "my contract").parts
    assert (part.step.specialist, part.step.rule) == ("general", "assumed")
    assert "@code or @hr" in part.step.reason


@pytest.mark.parametrize(("cost", "assumed"), [(1, "code"), (5, "general")])
def test_the_leader_may_be_assumed_unless_it_is_costly(make, cost, assumed):
    routes = [{**route, "cost": cost} for route in ROUTES]
    assistant, _ = make("Hm.", routes=routes, policy=Policy(assume="leader"))
    assert went(say(assistant, "my contract")) == [(assumed, "assumed")]


@pytest.mark.parametrize(("cost", "rule"), [(1, "assumed"), (3, "picked")])
def test_a_person_is_interrupted_only_when_a_wrong_guess_costs_more(make, cost, rule):
    routes = [{**route, "cost": cost} for route in ROUTES]
    assistant, _ = make("Hm.", routes=routes, policy=Policy(2), pick=lambda names: names[1])
    assert say(assistant, "my contract").parts[0].step.rule == rule
    picked = [(row["route"], row["source"]) for row in logged(assistant, "corrections")]
    assert picked == [("hr", "picked")] * (rule == "picked")


def test_context_settles_a_close_call(make):
    assistant, _ = make("A.", "B.", pick=pytest.fail)
    say(assistant, "my vacation")
    assert went(say(assistant, "where is my contract kept")) == [("hr", "follow_up")]


def described(**fields):
    return json.dumps({"candidates": ["hr"], "reason": "time off", "confidence": 0.9, **fields})


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (described(), ("hr", "understood")),
        (f"Sure [1]!\n```json\n{described()}\n```\nDone {{ok}}.", ("hr", "understood")),
        (described(candidates=["root"]), ("general", "whitelist")),
        (described(confidence=0.3), ("general", "fallback")),
        (described(candidates=[]), ("general", "fallback")),
        (described(confidence="high"), ("general", "fallback")),
        ("I cannot say.", ("general", "fallback")),
        (ModelError("down"), ("general", "fallback")),
    ],
)
def test_rules_decide_from_a_models_description(make, tmp_path, reply, expected):
    reader = ScriptedModel(reply)
    interpreter = Interpreter(reader, Router({"routes": ROUTES}).table, tmp_path / "u.db", 0.6)
    assistant, _ = make("Answer.", interpreter=interpreter)
    assert went(say(assistant, "I need a break")) == [expected]
    assert reader.requests[0]["temperature"] == 0


def test_a_description_is_stored_by_query_and_routes(tmp_path):
    def describe(routes, *script):
        table = Router({"routes": routes}).table
        return Interpreter(ScriptedModel(*script), table, tmp_path / "u.db", 0.6).describe("q")[0]

    assert describe(ROUTES, described()) == describe(ROUTES)
    assert describe(ROUTES[:2], described(candidates=["code"])).candidates == ("code",)


def test_missing_context_gets_a_clarifying_question(make, tmp_path):
    reader = ScriptedModel(described(needs_context=True, question="Which form?"))
    interpreter = Interpreter(reader, Router({"routes": ROUTES}).table, tmp_path / "u.db", 0.6)
    assistant, model = make("Sign it.", interpreter=interpreter)
    assert say(assistant, "is the form due").answer == "Which form?"
    assert went(say(assistant, "the blue one")) == [("hr", "follow_up")]
    assert "is the form due" in model.sent()


@pytest.mark.parametrize("failure", [ModelError("down"), KeyboardInterrupt()])
def test_a_split_turn_that_fails_keeps_its_first_part_and_goes_on_from_there(make, failure):
    assistant, _ = make(failure, "print(8)")
    with pytest.raises(type(failure)):
        say(assistant, "3+5 等于几，用 Python 写出来")
    assert [row["outcome"] for row in logged(assistant)] == ["answered", "unfinished"]
    assistant.chat.refresh()
    [half] = assistant.chat.turns
    assert half.answer == "3+5 = 8"
    events = list(assistant.turn(half.query, replacing=half))
    assert not any(isinstance(event, ToolCall) for event in events)
    assert [turn.answer for turn in assistant.chat.turns] == ["3+5 = 8\n\nprint(8)"]


def test_a_turn_that_fails_is_logged_but_not_saved(make):
    assistant, _ = make(ModelError("down"))
    with pytest.raises(ModelError):
        say(assistant, "python")
    assert [row["outcome"] for row in logged(assistant)] == ["unfinished"]
    assert assistant.chat.turns == []


def test_a_retry_replaces_the_turn_only_if_it_succeeds(make):
    assistant, model = make("Old.", ModelError("down"), "New.")
    old = say(assistant, "python")
    with pytest.raises(ModelError):
        list(assistant.turn(old.query, replacing=old))
    assert assistant.chat.turns == [old]
    list(assistant.turn(old.query, replacing=old))
    assistant.chat.refresh()
    assert [turn.answer for turn in assistant.chat.turns] == ["New."] and "Old." not in model.sent()


def test_a_store_that_fails_costs_no_answer_and_catches_up_later(make, tmp_path):
    (tmp_path / "chats.db").mkdir()
    assistant, model = make("One.", "Two.")
    events = list(assistant.turn(Query("python one")))
    assert Text("One.") in events
    assert any(isinstance(event, Notice) and "Not saved" in event.text for event in events)
    (tmp_path / "chats.db").rmdir()
    say(assistant, "python two")
    assert "One." in model.sent()
    assert ChatStore(tmp_path / "chats.db").summaries()[0].turns == 2


@pytest.mark.parametrize("text", [" ", "@code", "x" * (MAX_QUERY_CHARS + 1)], ids=len)
def test_an_empty_or_huge_query_is_refused(make, text):
    with pytest.raises(InputError):
        say(make()[0], text)
