import subprocess
from pathlib import Path

import pytest

from agents.models.base import ModelError
from agents.models.service import ServiceModel
from agents.models.settings import Service
from frontdesk.cli.commands.doctor import try_tool_turn
from tests.program import FRONTDESK, run
from tests.server import Server, calls, error, text

CALL = calls(("calc", {"expression": "4817 * 293"}))


@pytest.fixture(autouse=True)
def able_model(hosted):
    hosted.default = lambda body: "Done." if body["messages"][-1]["role"] == "tool" else CALL


def test_a_healthy_home(hosted):
    hosted.models = error(404)
    out = run("doctor").stdout
    assert "made a streamed tool call" in out and "FAIL" not in out and "tip " not in out
    assert [body["stream"] for body in hosted.requests] == [True, True]
    assert hosted.requests[1]["messages"][-1]["content"] == "1411381"


@pytest.mark.parametrize(
    ("replies", "advice"),
    [
        (["About a million."], "no tool call. Choose a model"),
        ([error(400, "m does not support tools")], "takes no tools.*turn tool calling on"),
        ([calls(("calc", "{"))], "faulty tool call.*not valid JSON"),
        ([text("Let me", finish="length")], "was cut.*'max_tokens'"),
        ([CALL, error(400, "Unknown role")], "result back failed.*Unknown role"),
    ],
)
def test_a_model_that_cannot_use_tools_is_found_out(hosted, replies, advice):
    hosted.queue(*replies)
    with pytest.raises(ModelError, match=advice):
        try_tool_turn(ServiceModel(Service("m", hosted.url)))


def test_a_specialists_own_model_is_tried_and_meaning_suggested(home):
    with Server("No tools here.") as other:
        (home / "config.yaml").write_text(
            f"models: {{other: {{base_url: '{other.url}'}}}}\n"
            "specialists: {it: {description: Laptops and passwords, model: other}}"
        )
        out = run("doctor", status=1).stdout
    assert "FAIL  model other: other answers (No tools here.)" in out
    assert "'meaning: embedded'" in out


def test_every_fault_is_named_in_one_run(home):
    with Server() as stopped:
        pass
    (home / "docs").mkdir()
    (home / "docs/old.txt").write_bytes("请假".encode("gbk"))
    (home / "specialists").mkdir()
    (home / "specialists/tax.py").write_text("def (")
    (home / "specialists/tax.yaml").write_text("triggers: [vat]")
    (home / "chats.db").write_text("not a database" * 100)
    (home / "config.yaml").write_text(
        f"models:\n  old: {{base_url: {stopped.url}, model: m}}\n"
        "specialists:\n  hr: {knowledge: docs}\n  code: {files: nowhere}\n"
        "mcp:\n  gone: {command: no-such-program}\n"
    )
    failed = [line for line in run("doctor", status=1).stdout.splitlines() if "FAIL" in line]
    expected = [
        "tax.py:1",
        "for tax",
        "damaged",
        "model old",
        "old.txt",
        "nowhere",
        "no-such-program",
    ]
    for line, word in zip(failed, expected, strict=True):
        assert word in line


def test_broken_settings(home):
    (home / "config.yaml").write_text("modles: {}")
    assert "config.yaml:1" in run("doctor", status=1).stdout


def test_version_and_debug():
    assert run("--version").stdout.startswith("frontdesk, version ")
    done = subprocess.run([FRONTDESK, "--debug", "ask", ""], input=b"", capture_output=True)
    assert b"Traceback" in done.stderr


def test_bash_completes_a_command():
    script = (
        f'PATH="{Path(FRONTDESK).parent}:$PATH"; eval "$(frontdesk completion bash)"; '
        "COMP_WORDS=(frontdesk cali); COMP_CWORD=1; "
        '_frontdesk_completion frontdesk; echo "$COMPREPLY"'
    )
    assert subprocess.check_output(["bash", "-c", script], text=True) == "calibrate\n"
