"""`Frontdesk` as a program uses it."""

import json
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import frontdesk
from frontdesk import (
    Done,
    Frontdesk,
    InputError,
    Notice,
    Objection,
    SpecialistAgent,
    Text,
    tool,
)
from tests.scripted import assert_valid
from tests.server import calls, error, hang, text

pytestmark = pytest.mark.usefixtures("hosted")


@tool(side_effects=True)
def order(item: str) -> str:
    """Order an item."""
    return "ordered"


class Shop(SpecialistAgent):
    TOOLS = (order,)


class Diary(SpecialistAgent):
    """Keeps state on `self`, and sends all of it to the model."""

    def __init__(self, client, model):
        super().__init__(client, model)
        self.seen = []

    def stream(self, query):
        self.seen.append(query.text)
        self.instructions = " ".join(self.seen)
        return super().stream(query)


class Shouter(SpecialistAgent):
    def answer(self, query):
        return super().answer(query).upper()


def test_sixteen_chats_in_threads_share_nothing(hosted):
    hosted.default = lambda body: text("ok ", body["messages"][-1]["content"], pause=0.005)
    start = threading.Barrier(16)

    def converse(number):
        start.wait()
        chat = desk.chat(f"chat{number}" if number % 2 else None)
        for to in ["diary", "shouter", None] * 2:
            assert f"mark{number}x" in chat.ask(f"hello mark{number}x", to).answer.lower()
        return len(chat.turns)

    with (
        Frontdesk(specialists={"diary": Diary, "shouter": Shouter}) as desk,
        ThreadPoolExecutor(16) as threads,
    ):
        assert list(threads.map(converse, range(16))) == [6] * 16
    assert len(hosted.requests) == 96
    for request in hosted.requests:
        assert len(set(re.findall(r"mark\d+x", json.dumps(request).lower()))) == 1


def test_a_chat_keeps_its_specialists_and_is_found_by_name(hosted):
    hosted.default = "Noted."
    with Frontdesk(specialists={"diary": Diary}) as desk:
        desk.chat("kim").ask("first", to="diary")
        desk.chat("kim").ask("second", to="diary")
        desk.chat().ask("not saved")
    assert "first second" in hosted.requests[1]["messages"][0]["content"]
    with Frontdesk() as desk:
        assert [turn.specialists for turn in desk.chat("kim").turns] == [["diary"]] * 2
        assert [saved.name for saved in desk.chats.summaries()] == ["kim"]


def test_two_threads_on_one_chat_take_turns(hosted):
    hosted.default = text("One ", "moment.", pause=0.02)
    with Frontdesk() as desk, ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: desk.chat("one").ask(f"hello {n}", "general"), range(4)))
    assert [len(request["messages"]) for request in hosted.requests] == [2, 4, 6, 8]


@pytest.mark.parametrize("closed", [True, False], ids=["closed", "left half read"])
def test_abandoning_a_stream_ends_the_request_and_leaves_the_chat_whole(hosted, closed):
    hosted.queue(hang("Once upon"), "Next.")
    with Frontdesk() as desk:
        chat = desk.chat("a")
        events = chat.stream("tell me a story")
        next(event for event in events if isinstance(event, Text))
        if closed:
            events.close()
            assert hosted.client_left.wait(10)
        assert [*chat.stream("hello")][-1] == Done(chat.turns[0])
        assert hosted.client_left.wait(10)
    assert_valid(hosted.requests[-1]["messages"])
    assert "story" not in json.dumps(hosted.requests[-1])


def test_approvals_belong_to_one_chat_and_the_default_declines(hosted):
    hosted.queue(*[calls(("order", {"item": "lamp"})), "Done."] * 3)

    def ordered(chat):
        return chat.ask("a lamp", to="shop").parts[0].tool_calls[0].ok

    with Frontdesk(specialists={"shop": Shop}) as desk:
        trusting, other = desk.chat(), desk.chat()
        trusting.approve = lambda name, arguments: True
        assert ordered(trusting) and not ordered(other)
    with Frontdesk(specialists={"shop": Shop}, approve=lambda name, _: name == "order") as desk:
        assert ordered(desk.chat())


def test_a_learned_context_limit_and_its_warning_belong_to_one_chat(hosted):
    def notices(chat):
        return [e for e in chat.stream("hello " * 50, "general") if isinstance(e, Notice)]

    hosted.queue("A.", error(400, "maximum context length", code="context_length_exceeded"))
    hosted.default = "B."
    with Frontdesk() as desk:
        full, other = desk.chat(), desk.chat()
        assert not notices(full) and notices(full)
        assert not any(notices(other) for _ in range(3))
    assert len(hosted.requests[-1]["messages"]) == 6


def test_a_check_asks_again_once_and_then_leaves_its_remark(hosted):
    class Brief(SpecialistAgent):
        CHECK_FIRST = True

        def check_answer(self, attempt):
            return Objection("(Long.)", "Be brief.") if len(attempt.text) > 5 else None

    hosted.queue("A long story.", "Yes.", "A long story.", "Still long.")
    with Frontdesk(specialists={"brief": Brief}) as desk:
        chat = desk.chat()
        assert [e.text for e in chat.stream("@brief well?") if isinstance(e, Text)] == ["Yes."]
        assert chat.ask("@brief and?").answer == "Still long.\n\n(Long.)"
    assert hosted.requests[1]["messages"][-1]["content"] == "Be brief."
    assert "story" not in json.dumps(hosted.requests[2])


def test_files_go_with_the_query(hosted, tmp_path):
    (tmp_path / "note.txt").write_text("The door code is 4711.")
    hosted.queue("4711.")
    with Frontdesk() as desk:
        desk.chat().ask("what is in this?", files=[tmp_path / "note.txt"])
    assert "4711" in json.dumps(hosted.requests[0])


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ({"modles": {}}, "modles"),
        ({"gates": {"score": "high"}}, "gates.score"),
        ({"specialists": {"hr": {"tools": ["clock"]}}}, "specialists.hr.tools"),
        ({"specialists": {"general": {"enabled": False}}}, "general.enabled"),
        ({"default_model": "gone"}, "default_model"),
    ],
)
def test_a_bad_setting_is_named_at_once(config, named):
    with pytest.raises(InputError, match=named):
        Frontdesk(config=config)


def test_it_prints_nothing_and_warns_whoever_listens(home, capfd):
    (home / "specialists").mkdir()
    (home / "specialists/broken.py").write_text("def (")
    program = "from frontdesk import Frontdesk; Frontdesk().chat().ask('2+2')"
    subprocess.run([sys.executable, "-c", program], check=True)
    assert capfd.readouterr() == ("", "")
    Frontdesk(warn=(warnings := []).append).chat().ask("2+2")
    assert len(warnings) == 1 and "broken.py:1" in warnings[0]


@pytest.mark.parametrize("file", ["tools.py", "router.py", "agents/__init__.py"])
def test_a_module_that_hides_one_of_frontdesks_is_named(tmp_path, file):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("")
    (tmp_path / "mine.py").write_text("import frontdesk")
    done = subprocess.run([sys.executable, tmp_path / "mine.py"], capture_output=True, text=True)
    assert f"{tmp_path / file} hides" in done.stderr and "rename it" in done.stderr


def test_the_agents_sdk_in_the_same_environment_is_named(tmp_path):
    (tmp_path / "openai_agents-0.9.dist-info").mkdir()
    (tmp_path / "frontdesk").symlink_to(Path(frontdesk.__file__).parents[1] / "frontdesk")
    (tmp_path / "mine.py").write_text("import frontdesk")
    done = subprocess.run([sys.executable, tmp_path / "mine.py"], capture_output=True, text=True)
    assert "OpenAI Agents SDK" in done.stderr and "environment of its own" in done.stderr


def test_a_model_without_tools_is_announced_once_in_each_chat(hosted):
    refusal = error(400, "This model does not support tools")
    hosted.default = lambda body: refusal if "tools" in body else "Fine."
    with Frontdesk() as desk:
        for chat in desk.chat(), desk.chat():
            events = [e for to in ("general", "math", "general") for e in chat.stream("Hi", to)]
            assert sum("cannot use tools" in e.text for e in events if isinstance(e, Notice)) == 1


def test_a_desk_does_not_wait_for_another_that_loads_a_slow_specialist(warm_home, tmp_path):
    (slow := tmp_path / "slow/specialists").mkdir(parents=True)
    os.mkfifo(gate := tmp_path / "gate")
    (slow / "slow.py").write_text(f"open({str(gate)!r}).read()")
    with ThreadPoolExecutor() as pool:
        loading = pool.submit(lambda: Frontdesk(slow.parent).roster)
        with gate.open("w"):  # returns once the specialist is waiting at the other end
            assert "math" in pool.submit(lambda: Frontdesk().roster).result(30)
            assert not loading.done()
