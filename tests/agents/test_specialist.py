from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openai import OpenAI

from agents import Notice, SpecialistAgent
from agents.context import estimate_tokens, newest_turns
from agents.models.base import ContextFullError, Reply
from common import FrontdeskError
from tests.scripted import ScriptedModel, assert_valid, call
from tests.server import Server, calls
from tools import tool
from tools.knowledge import Knowledge


@tool
def stock(item: str) -> int:
    """How many of an item are in stock."""
    return 3


class ShopAgent(SpecialistAgent):
    SYSTEM = "You answer stock questions."
    TOOLS = (stock,)


LOOK_UP = call("stock", {"item": "lamp"})


def test_a_students_own_client():
    with Server(calls(("stock", {"item": "lamp"})), "Three.") as server:
        agent = ShopAgent(OpenAI(base_url=server.url, api_key="key"), "some-model")
        assert agent.answer("Any lamps left?") == "Three."
    assert [m["role"] for m in agent.messages] == [
        "system",
        "user",
        "assistant",
        "tool",
        "assistant",
    ]
    assert server.requests[1]["messages"][-1]["content"] == "3"
    assert server.requests[0]["temperature"] == 0.2


def test_the_prompt_has_the_date_and_the_standing_instructions():
    ShopAgent(model := ScriptedModel("Ja."), instructions="I work in Germany.").answer("Hi")
    for expected in ShopAgent.SYSTEM, date.today().isoformat(), "I work in Germany.", "language":
        assert expected in model.sent()


def test_after_five_rounds_of_tools_comes_a_final_answer_without_them():
    model = ScriptedModel(*[LOOK_UP] * 5, "Three.")
    assert ShopAgent(model).answer("Lamps?") == "Three."
    assert [request["tools"] for request in model.requests] == [["stock"]] * 5 + [[]]


def test_a_model_that_never_stops_calling_leaves_a_valid_history():
    agent = ShopAgent(ScriptedModel(*[LOOK_UP] * 6, "Next."))
    assert "no answer" in agent.answer("Lamps?")
    assert agent.answer("And?") == "Next."


@pytest.mark.parametrize("bad", [call("nothing", {}), call("stock", '{"item')])
def test_a_bad_call_goes_back_to_the_model(bad):
    model = ScriptedModel(bad, "Sorry.")
    assert ShopAgent(model).answer("Lamps?") == "Sorry."
    assert model.requests[1]["messages"][-1]["content"].startswith("Error:")


def test_a_cut_answer_is_marked():
    cut = Reply({"role": "assistant", "content": "We have"}, cut="the stream broke")
    assert ShopAgent(ScriptedModel(cut)).answer("Lamps?").endswith("cut: the stream broke.]")


@pytest.mark.parametrize("events_read", range(1, 6))
def test_an_abandoned_turn_leaves_no_trace(events_read):
    agent = ShopAgent(ScriptedModel(LOOK_UP, ["Th", "ree."]))
    events = agent.stream("Lamps?")
    for _ in range(events_read):
        next(events)
    events.close()
    assert len(agent.messages) == 1


def test_a_full_context_is_trimmed_for_the_request_only():
    model = ScriptedModel(*["Fine."] * 4, ContextFullError("full"), "Still here.")
    agent = ShopAgent(model)
    for number in range(4):
        agent.answer(f"question {number}")
    assert any(isinstance(e, Notice) and "trimming" in e.text for e in list(agent.stream("last")))
    assert "question 0" not in model.sent() and "question 3" in model.sent()
    assert len(agent.messages) == 11


def test_one_huge_turn_does_not_push_out_the_others():
    agent = ShopAgent(model := ScriptedModel(*["Fine."] * 3))
    agent.answer("my name is Ann")
    assert any(isinstance(event, Notice) for event in list(agent.stream("x" * 1_000_000)))
    agent.answer("who am I?")
    assert "Ann" in model.sent() and "xxx" not in model.sent()


def test_a_query_too_long_by_itself_fails():
    with pytest.raises(ContextFullError):
        ShopAgent(ScriptedModel(ContextFullError("full"))).answer("long")


@given(st.lists(st.tuples(st.integers(0, 3), st.text(min_size=1, max_size=8)), max_size=4))
def test_trimming_drops_whole_turns_at_every_limit(turns):
    history = []
    for rounds, words in turns:
        history.append({"role": "user", "content": words})
        history += [LOOK_UP, {"role": "tool", "tool_call_id": "call_1", "content": "3"}] * rounds
        history.append({"role": "assistant", "content": words})
    system, question = {"role": "system", "content": "s"}, {"role": "user", "content": "q"}
    sizes = {id(message): estimate_tokens([message]) for message in history}

    def size(messages):
        return sum(sizes[id(message)] for message in messages)

    for budget in range(estimate_tokens(history) + 1):
        kept = newest_turns(history, budget, size)
        assert_valid([system, *kept, question])
        assert size(kept) <= budget
    assert kept == history


def test_documents_are_in_the_request_but_not_in_the_history(tmp_path):
    (folder := tmp_path / "docs").mkdir()
    (folder / "shop.md").write_text("# Lamps\nLamps ship in nine days.\n# Sofas\nSofas are blue.")
    agent = ShopAgent(model := ScriptedModel("Nine days."))
    agent.knowledge = Knowledge(folder, tmp_path / "cache")
    agent.answer("When do lamps ship?")
    assert model.sent().index("nine days") < model.sent().index("blue")  # a small folder goes whole
    assert agent.messages[1]["content"] == "When do lamps ship?"


def test_it_goes_on_without_a_folder_or_a_toolbox_that_fails(tmp_path):
    def broken():
        raise FrontdeskError("The server died.")

    agent = ShopAgent(model := ScriptedModel("Fine."))
    agent.knowledge = Knowledge(tmp_path / "missing", tmp_path / "cache")
    agent.toolboxes.append(broken)
    notices = [event.text for event in agent.stream("Hi") if isinstance(event, Notice)]
    assert "missing" in notices[0] and "The server died." in notices[1]
    assert model.requests[0]["tools"] == ["stock"]
