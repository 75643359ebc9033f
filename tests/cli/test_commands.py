import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.program import FRONTDESK, INSTALLED, ask, run
from tests.server import Server, calls, error

pytestmark = pytest.mark.usefixtures("hosted")

MAILER = '''
from pathlib import Path
from agents import SpecialistAgent
from tools import tool

@tool(side_effects=True)
def send(to: str) -> str:
    """Send a letter."""
    Path(__file__).with_name("sent").write_text(to)
    return "sent"

class MailAgent(SpecialistAgent):
    TOOLS = [send]
'''


def test_a_turn_as_json(hosted):
    turn = ask("1+2+3 等于几？")
    assert turn["answer"] == "1+2+3 = 6" and turn["specialists"] == ["math"]
    assert turn["tool_calls"] == [
        {"name": "calc", "arguments": {"expression": "1+2+3"}, "result": "6"}
    ]
    assert turn["parts"][0]["route"]["hit"]["tier"] == "pattern"
    assert turn["usage"] == {"input_tokens": 0, "output_tokens": 0} and hosted.requests == []


def test_on_windows_a_question_is_sent_as_typed(hosted, tmp_path, monkeypatch):
    script = """
import os, types, click.core
from frontdesk.cli.main import main
click.core.os = types.SimpleNamespace(**{**vars(os), "name": "nt"})
main()
"""
    monkeypatch.setenv("MY_API_KEY", "sk-secret")
    hosted.queue("Hi")
    words = ["Explain", "$MY_API_KEY", "%PATH%", "*", "~"]
    subprocess.run([sys.executable, "-c", script, "ask", *words], cwd=tmp_path, check=True)
    assert hosted.requests[0]["messages"][-1]["content"] == " ".join(words)


def test_paths_expand_where_the_shell_leaves_them(tmp_path, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    run("init", "~/a.yaml")
    assert (tmp_path / "a.yaml").is_file()
    (tmp_path / "b.yaml").write_text("routes: [")
    said = run("lint", "~/*.yaml", status=2).stdout
    assert "b.yaml" in said and "*.yaml" not in said


def test_the_answer_goes_to_stdout_and_the_rest_to_stderr(hosted):
    hosted.queue("**Hello** [/tmp/x] \x1b]0;title\x07\x9b2J")
    done = run("ask", "你好")
    assert done.stdout == "**Hello** [/tmp/x] ␛]0;title␇\ufffd2J\n"
    assert done.stderr.startswith("[Router → general] fallback") and "\x1b" not in done.stderr


def test_json_keeps_control_characters_escaped(hosted):
    hosted.queue("a\x1b\x9bb")
    done = run("ask", "--json", "hello")
    assert json.loads(done.stdout)["answer"] == "a\x1b\x9bb" and done.stdout.strip().isprintable()


def test_a_query_may_start_with_a_minus_but_a_misspelt_option_is_an_error():
    assert ask("-5 + 3")["answer"].endswith("-2")
    assert "--json" in run("ask", "--jsno", "hi", status=2).stderr


def test_only_the_code(hosted):
    hosted.queue("Here:\n```python\nprint(1)\n```\nDone.", "No code.")
    assert run("ask", "--code", "--to", "code", "print one").stdout == "print(1)\n"
    assert "No code." in run("ask", "--code", "hi", status=1).stderr


def test_piped_input_is_attached_and_invalid_bytes_are_replaced(hosted):
    hosted.queue("Seen.")
    run("ask", b"look \xff", stdin=b"\xef\xbb\xbfcaf\xe9\r\nend")
    sent = hosted.requests[0]["messages"][-1]["content"]
    assert "\ncaf\ufffd\nend" in sent and sent.endswith("look \ufffd")


@pytest.mark.parametrize(
    ("args", "stdin", "message"),
    [
        (["ask", ""], b"", "empty"),
        (["ask", "read"], b"x" * 2_000_001, "limit"),
        (["ask", "read"], b"\x7fELF\x02\x01\x00\x00", "not text"),
        (["--model", "nope", "--config", os.devnull + "/x", "ask", "hi"], b"", "Cannot read"),
        (["--routes", "missing.yaml", "route", "hi"], b"", "missing.yaml"),
        (["ask", "hi", "--model", "x"], b"", "before the command"),
        (["rout"], b"", "Did you mean 'route'"),
        (["route"], b"", "Give a query"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_exits_2(args, stdin, message):
    assert message in run(*args, stdin=stdin, status=2).stderr


def test_a_failing_service_exits_1_without_the_key(hosted):
    hosted.queue(error(401, "Bad key test-key"))
    done = run("ask", "hello", status=1)
    assert "OPENAI_API_KEY" in done.stderr and "test-key" not in done.stderr


def test_a_chat_carries_on_by_name_or_as_the_latest(hosted):
    hosted.queue("First.", "Other.", "Second.", "Third.")
    ask("--chat", "work", "Write a Python function")
    ask("hello")
    assert ask("--chat", "work", "make it shorter")["parts"][0]["rule"] == "follow_up"
    ask("--continue", "and in Java?")
    assert [m["content"] for m in hosted.requests[-1]["messages"][2::2]] == ["First.", "Second."]
    assert "work" in run("chats").stdout
    run("chats", "--delete", "work")
    assert "work" not in run("chats").stdout


def test_settings_give_a_specialist_its_model_and_instructions(hosted, home):
    with Server("From the other.") as other:
        (home / "config.yaml").write_text(
            "instructions: I work in Germany.\n"
            f"models:\n  big: {{base_url: {other.url}, model: m}}\n"
            "specialists:\n  Code: {model: big, instructions: Use tabs., temperature: 0}\n"
        )
        assert ask("@code hi")["answer"] == "From the other."
    assert "Germany.\nUse tabs." in other.requests[0]["messages"][0]["content"]
    assert other.requests[0]["temperature"] == 0
    assert "big" in run("--model", "nope", "ask", "hi", status=2).stderr


def test_a_mistake_in_the_settings_names_its_line(home):
    (home / "config.yaml").write_text("specialists:\n  hr:\n    model: nope\n")
    assert "config.yaml:3: Unknown model 'nope'" in run("ask", "hi", status=2).stderr


def test_hr_lists_its_sources(hosted, home):
    (home / "book").mkdir()
    (home / "book/leave.md").write_text("# Vacation\nYou get 28 vacation days.\n# Pay\nMonthly.")
    (home / "config.yaml").write_text("specialists:\n  hr: {knowledge: book}")
    hosted.default = "You get 28."
    out = run(stdin="How many vacation days do I get?\n/sources\n").stdout
    assert "Sources:\n  leave.md" in out and "28 vacation days" in out and "not from" not in out


def test_with_logging_off_nothing_typed_is_stored(home):
    (home / "config.yaml").write_text("history: {log: false}")
    ask("2+2")
    assert {path.name for path in home.iterdir()} == {"cache", "config.yaml"}


def test_stored_files_are_private(tmp_path, monkeypatch):
    monkeypatch.setenv("FRONTDESK_HOME", str(home := tmp_path / "new"))
    ask("2+2")
    assert len(list(home.glob("*.db"))) == 2
    assert [path for path in [home, *home.rglob("*")] if path.stat().st_mode & 0o077] == []


def test_route_calls_no_model_and_logs_nothing(hosted, home, tmp_path):
    assert json.loads(run("find", "--json", "我想请假").stdout)["hit"]["name"] == "hr"
    assert "score gate" in run("route", "[/tmp/x] a[i]").stdout
    (batch := tmp_path / "q.jsonl").write_text('{"query": "2+2"}\n\n{"query": ""}\n')
    decisions = map(json.loads, run("route", "--batch", batch).stdout.splitlines())
    assert [decision["abstained"] for decision in decisions] == [False, True]
    assert hosted.requests == [] and not list(home.glob("*.db"))


def test_a_new_specialist_is_live_and_a_broken_one_harms_no_other(hosted, home):
    hosted.queue("Sue them.")
    run("new", "legal")
    (home / "specialists/tax.py").write_text("\ndef (")
    done = run("ask", "--json", "I have a legal question")
    assert json.loads(done.stdout)["specialists"] == ["legal"] and "tax.py:2" in done.stderr


STUDENT = '''
from agents import SpecialistAgent
from _shared import SHOUT

def stock(item: str) -> int:
    """A plain function."""
    print("looking")
    return 3

class Shop(SpecialistAgent):
    TOOLS = [stock]

    def __init__(self, client, model):
        super().__init__(client, model)

    def answer(self, query):
        return super().answer(query) + SHOUT
'''


def test_a_specialist_as_a_student_writes_it(hosted, home):
    (folder := home / "specialists").mkdir()
    (folder / "shop.py").write_text(STUDENT)
    (folder / "_shared.py").write_text("SHOUT = '!'")
    (folder / "general.py").write_text(STUDENT.replace("super().__init__(client, model)", "1 / 0"))
    hosted.queue(calls(("stock", {"item": "lamp"})), "Three", "Hello.")
    done = run("ask", "--json", "@shop lamps?")
    assert json.loads(done.stdout)["answer"] == "Three!"
    assert "looking" in done.stderr
    done = run("ask", "hello")
    assert done.stdout == "Hello.\n" and "general.py:14: ZeroDivisionError" in done.stderr


def test_no_code_is_loaded_from_the_current_directory(tmp_path):
    (tmp_path / "specialists").mkdir()
    for name in "specialists/__init__.py", "specialists/math.py", "tools.py", "main.py":
        (tmp_path / name).write_text("raise SystemExit(9)")
    assert ask("2+2", cwd=tmp_path)["answer"] == "2+2 = 4"


@pytest.mark.parametrize(
    ("flags", "settings", "sent"),
    [([], "", False), (["--yes"], "", True), ([], "approve: [send]", True)],
)
def test_without_a_terminal_side_effects_need_yes_or_a_setting(hosted, home, flags, settings, sent):
    (home / "specialists").mkdir()
    (home / "specialists/mail.py").write_text(MAILER)
    (home / "config.yaml").write_text(settings)
    hosted.queue(calls(("send", {"to": "finance"})), "Done.")
    ask(*flags, "@mail write")
    assert (home / "specialists/sent").exists() == sent


def test_a_closed_pipe_is_no_error(hosted):
    hosted.queue("line\n" * 50_000)
    done = subprocess.run(
        f"'{FRONTDESK}' ask hello </dev/null | head -1", shell=True, capture_output=True
    )
    assert done.stdout == b"line\n" and b"rror" not in done.stderr


def test_sixteen_processes_start_on_a_new_home():
    with ThreadPoolExecutor(16) as pool:
        done = list(pool.map(lambda n: run("ask", "--chat", "one", f"{n}+1"), range(16)))
    assert not any("Not saved" in each.stderr for each in done)
    assert json.loads(run("report", "--json").stdout)["total"] == 16
    assert run("--chat", "one", stdin="/history").stdout.count("## You") == 16


@pytest.mark.parametrize("args", [["route", "hello"], ["ask", "2+2"]])
def test_quick_commands_load_no_heavy_library(args):
    command = [sys.executable, "-X", "importtime", INSTALLED, *args]
    done = subprocess.run(command, capture_output=True, text=True, input="", check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {
        "openai",
        "sklearn",
        "sympy",
        "mcp",
        "pydantic",
        "jinja2",
        "prompt_toolkit",
    }
