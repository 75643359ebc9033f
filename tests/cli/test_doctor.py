import subprocess
from pathlib import Path

import pytest

from tests.program import FRONTDESK, run
from tests.server import Server

pytestmark = pytest.mark.usefixtures("hosted")


def test_a_healthy_home():
    out = run("doctor").stdout
    assert "ok    default model" in out and "FAIL" not in out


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
