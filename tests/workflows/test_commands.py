"""`run`, `runs` and `lint`, through the installed command."""

import json
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.program import FRONTDESK, PYTHON, Terminal, run
from tests.server import error, hang

SHOP_SERVER = Path(__file__).parents[1] / "tools/mcp_client/shop_server.py"
TWO_STEPS = """
    inputs: [topic]
    steps:
      - {id: first, llm: {prompt: "{{ inputs.topic }}"}}
      - {id: second, depends_on: first, llm: {prompt: "{{ inputs.topic }} {{ steps.first.text }}"}}
    output: "{{ steps.second.text }}"
"""
MAILER = '''
    from agents import SpecialistAgent
    from tools import tool

    @tool(side_effects=True)
    def send(to: str) -> str:
        """Send a letter."""
        return f"sent to {to}"

    class Mail(SpecialistAgent):
        TOOLS = [send]
'''
SENDS = """
    steps: [{id: a, tool: {name: send, arguments: {to: Ada}}}]
    output: "{{ steps.a.result }}"
"""


def runs():
    return json.loads(run("runs", "--json").stdout)


@contextmanager
def stuck_in_the_second_step(flow, model):
    model.queue("One.", hang("Tw"))
    command = [FRONTDESK, "run", flow, "--input", "topic=bees"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            id = process.stderr.readline().split()[1]
            while len(model.requests) < 2:
                assert process.poll() is None
                time.sleep(0.02)
            yield process, id
        finally:
            process.kill()


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_resumes_without_repeating_a_step(write, model, stop):
    with stuck_in_the_second_step(flow := write(TWO_STEPS), model) as (process, id):
        process.send_signal(stop)
        assert process.wait(30) == (130 if stop == signal.SIGINT else -9)
        assert (f"--resume {id}" in process.stderr.read()) == (stop == signal.SIGINT)
    assert [(r["run"], r["status"], list(r["steps"])) for r in runs()] == [
        (id, "interrupted", ["first"])
    ]
    model.queue("Two.")
    assert run("run", flow, "--resume", id).stdout == "Two.\n"
    assert [r["messages"][0]["content"] for r in model.requests[2:]] == ["bees One."]


def test_a_run_that_is_going_on_cannot_be_resumed(write, model):
    with stuck_in_the_second_step(flow := write(TWO_STEPS), model) as (_, id):
        assert runs()[0]["status"] == "running"
        assert "another process" in run("run", flow, "--resume", id, status=1).stderr
    assert len(model.requests) == 2


def test_a_failed_run_is_printed_listed_resumed_and_deleted(write, model):
    flow = write(TWO_STEPS)
    model.queue("One.", error(400, "No."), "Two.")
    failed = json.loads(run("run", flow, "-i", "topic=a=b", "--json", status=1).stdout)
    assert (failed["status"], failed["steps"]["first"]["text"]) == ("failed", "One.")
    listed = run("runs").stdout
    assert "first  ok · " in listed and "15 tokens" in listed and "second  failed" in listed

    resume = ("--resume", failed["run"])
    assert "keeps its inputs" in run("run", flow, *resume, "-i", "topic=c", status=2).stderr
    write(TWO_STEPS.replace("second.text", "first.text"))
    assert "has changed" in run("run", flow, *resume, status=2).stderr
    write(TWO_STEPS)
    assert run("run", *resume).stdout == run("run", flow, *resume).stdout == "Two.\n"
    assert len(model.requests) == 3

    run("runs", failed["run"], "--delete")
    assert "Unknown run" in run("run", flow, *resume, status=2).stderr


def test_nothing_runs_for_a_missing_input_or_a_dry_run(write, model):
    flow = write(TWO_STEPS)
    assert "--input topic=" in run("run", flow, status=2).stderr
    assert "NAME=VALUE" in run("run", flow, "--input", "topic", status=2).stderr
    assert "● second [llm] ← first" in run("run", flow, "--dry-run").stdout
    assert not model.requests and not runs()


def test_a_full_disk_warns_and_still_gives_the_output(write):
    resource = pytest.importorskip("resource")
    flow = write("""
        steps: [{id: a, set: {x: "{{ 'a' * 200000 }}"}}]
        output: "{{ steps.a.x | length }}"
    """)
    for size in (0, 100_000):

        def limit(size=size):
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        done = run("run", flow, preexec_fn=limit)
        assert done.stdout == "200000\n" and done.stderr.count("not being saved") == 1


def test_a_specialists_tool_needs_approval(write):
    write(MAILER, "home/specialists/mail.py")
    assert "--yes" in run("run", write(SENDS), status=1).stderr
    assert run("run", write(SENDS), "--yes").stdout == "sent to Ada\n"


def test_ctrl_c_at_an_approval_leaves_the_terminal_sane(write):
    write(MAILER, "home/specialists/mail.py")
    with Terminal("run", write(SENDS)) as terminal:
        terminal.wait_for("Allow it?")
        assert terminal.child.waitnoecho(30)
        terminal.child.send("\x03")
        assert terminal.exit_status() == 130
        terminal.wait_for("--resume")
        assert terminal.child.getecho() and not terminal.screen.cursor.hidden


def test_a_tool_of_an_mcp_server(write):
    pytest.importorskip("mcp")
    shop = {"command": PYTHON, "args": [str(SHOP_SERVER)]}
    write(json.dumps({"mcp": {"shop": shop}}), "home/config.yaml")
    flow = write("""
        steps:
          - {id: a, tool: {name: shop__stock, arguments: {item: lamp}}}
          - {id: b, tool: {name: stock, arguments: {item: wick}}}
        output: "{{ steps.a.data.lamp + steps.b.result.wick }}"
    """)
    assert run("run", flow, "--yes").stdout == "6\n"


def test_kinds_come_from_the_home_folder_alone(write, tmp_path):
    kind = """
        from workflows import step_kind

        @step_kind
        def shout(context, text: str):
            return {"text": text.upper()}
    """
    flow = write("steps: [{id: a, shout: {text: hi}}]\noutput: '{{ steps.a.text }}'")
    write(kind, "shout.py")
    assert "Unknown key 'shout'" in run("run", flow, cwd=tmp_path, status=2).stderr
    write(kind, "home/workflows/shout.py")
    write("1/0", "home/workflows/broken.py")
    done = run("run", flow)
    assert done.stdout == "HI\n" and "broken.py:1: ZeroDivisionError" in done.stderr


def test_lint_covers_a_named_file_and_the_home_folder(write):
    run("lint", write(TWO_STEPS))
    broken = write(TWO_STEPS.replace("depends_on: first, ", ""), "home/workflows/broken.yaml")
    for files in ([broken], []):
        findings = json.loads(run("lint", *files, "--json", status=2).stdout)["findings"]
        assert [f["where"] for f in findings if f["severity"] == "fatal"] == [f"{broken}:4"]
