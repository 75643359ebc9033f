"""Interludes, recall and private specialists, as the model's server sees them."""

import json

import pytest

from agents.dispatch.replay import replay
from frontdesk import Frontdesk
from tests.program import run

BUFFER = "My Python server reads uploads into a fixed buffer and cuts big files"
SALARY = "Is my salary of 91500 paid during sick leave?"
PRIVATE = {"specialists": {"HR": {"private": True}}}


@pytest.fixture
def talk(hosted):
    """Holds a chat. Gives who had each turn, and all that was sent for the last."""

    def talk(*queries, config=None):
        hosted.default = lambda body: f"Answer {len(hosted.requests)}."
        with Frontdesk(config=config or {}) as desk:
            chat = desk.chat()
            turns = [chat.ask(query) for query in queries]
        went = [f"{p.step.specialist} {p.step.rule}" for turn in turns for p in turn.parts]
        return went, json.dumps(hosted.requests[-1]["messages"], ensure_ascii=False)

    return talk


def test_a_thread_goes_on_after_sums_and_knows_their_results(talk):
    went, sent = talk(BUFFER, "512*8", "4096*3", "so is the buffer too small?")
    assert [each.split()[0] for each in went] == ["code", "math", "math", "code"]
    assert "512*8 = 4096" in sent and "12288" in sent and "fixed buffer" in sent


def test_a_thread_goes_on_after_one_other_question(talk):
    went, sent = talk(BUFFER, "Who wrote Dune?", "so is the buffer too small for those uploads?")
    assert [each.split()[0] for each in went] == ["code", "general", "code"]
    assert "Answer 2." in sent


def test_an_answer_to_a_real_question_is_not_passed_on_unasked(talk):
    went, sent = talk(BUFFER, SALARY, "Write a Python function to sort a list")
    assert went[-1] == "code hit" and "91500" not in sent


@pytest.mark.parametrize(
    "query", ["days until 1 March", "5 miles in km", "9:00 Berlin in Tokyo", "5英里是多少公里"]
)
@pytest.mark.parametrize("before", [(), (BUFFER,), (SALARY,)])
def test_dates_and_units_reach_a_specialist_that_has_the_tools(talk, hosted, before, query):
    talk(*before, query)
    assert {"dates", "units"} <= {tool["function"]["name"] for tool in hosted.requests[-1]["tools"]}


@pytest.mark.parametrize("query", ["what did I say my salary was?", "@general sum up this chat"])
def test_recall_is_answered_from_every_specialists_turns(talk, query):
    went, sent = talk(BUFFER, SALARY, "2+2", query)
    assert went[-1] == "general recall"
    assert all(text in sent for text in ("fixed buffer", "91500", "Answer 2.", "2+2 = 4"))


def test_after_recall_general_has_only_its_own_history_again(talk):
    went, sent = talk(SALARY, "我刚才问了什么", "Who wrote Dune?")
    assert went[1] == "general recall" and "91500" not in sent


@pytest.mark.parametrize(
    "queries",
    [
        (BUFFER, SALARY, "sum up this chat"),
        (SALARY, "@code put that in a table"),
        (BUFFER, SALARY, "so is that Python buffer too small?"),
        (f"{SALARY} Also, write a Python function to sort a list",),
    ],
    ids=["recall", "hand-over", "interlude", "split"],
)
def test_a_private_specialists_turn_reaches_no_other(talk, hosted, queries):
    assert "91500" in talk(*queries)[1]
    went, sent = talk(*queries, config=PRIVATE)
    assert went[-2].startswith("hr") and not went[-1].startswith("hr")
    assert "91500" not in sent and f"Answer {len(hosted.requests) - 1}." not in sent


def test_a_private_specialist_keeps_its_own_history_and_gets_an_interludes_result(talk):
    _, sent = talk(SALARY, "91500/12", "so is that my monthly sick pay?", config=PRIVATE)
    assert "sick leave" in sent and "7625" in sent


def test_the_understanding_model_is_not_asked_after_a_private_turn(talk, hosted):
    went, _ = talk(
        SALARY, "Who wrote Dune?", config={**PRIVATE, "understanding": {"min_confidence": 0.5}}
    )
    assert went[-1] == "general fallback" and len(hosted.requests) == 2


def test_a_replayed_split_turn_keeps_a_private_reply_from_the_other_part(hosted):
    query = f"{SALARY} Also, write a Python function to sort a list"
    with Frontdesk(config=PRIVATE) as desk:
        [turn] = replay(desk.dispatcher(), [(query, "In full.")], split=True)
    assert [part.answer.text for part in turn.parts] == ["In full.", "…"]


def test_why_shows_what_weighed_most(hosted):
    hosted.queue("Use io.", "Yes.")
    out = run(stdin=f"{BUFFER}\nis it too small?\n/why").stdout
    assert "staying with code weighs +" in out and "sure_thread +" in out


def test_a_batch_of_dialogues_goes_as_a_live_chat_does(talk, tmp_path):
    queries = [BUFFER, "512*8", "so is the buffer too small?", "sum up this chat", SALARY]
    turns = [{"Query": query, "reply": "An answer."} for query in queries]
    lines = [{"turns": turns}, {"query": "2+2"}, {"turns": []}]
    (batch := tmp_path / "batch.jsonl").write_text("\n".join(map(json.dumps, lines)))
    dialogue, single, empty = map(json.loads, run("route", "--batch", batch).stdout.splitlines())
    assert list(map(" ".join, zip(*dialogue.values(), strict=True))) == talk(*queries)[0]
    assert single["hit"]["name"] == "math" and empty == {"specialists": [], "rules": []}


@pytest.mark.parametrize(
    ("line", "message"),
    [('{"turns": "hi"}', ":1: Write"), ('{"turns": [{"reply": "a"}]}', ":1, turn 1: 'query'")],
)
def test_a_bad_dialogue_is_named_by_its_line(warm_home, tmp_path, line, message):
    (batch := tmp_path / "batch.jsonl").write_text(line)
    assert message in run("route", "--batch", batch, status=2).stderr
