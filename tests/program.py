"""Running the installed command as a user would: in a pipe, or in a terminal."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pexpect
import pyte

INSTALLED = str(Path(sys.executable).with_name("frontdesk"))
# The same command, and Python, started quickly by tests/forkserver.py if pytest has set that up.
_FOLDER = Path(os.environ.get("FORKSERVER_FOLDER") or Path(sys.executable).parent)
FRONTDESK, PYTHON = str(_FOLDER / "frontdesk"), str(_FOLDER / "python")


def run(*args, stdin="", status=0, **options):
    data = stdin if isinstance(stdin, bytes) else stdin.encode()
    program = INSTALLED if {"env", "preexec_fn"} & options.keys() else FRONTDESK
    done = subprocess.run([program, *args], input=data, capture_output=True, timeout=120, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr and "Unexpected" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def ask(*args, **options):
    return json.loads(run("ask", "--json", *args, **options).stdout)


class Terminal:
    """The program in an 80 by 24 pseudo-terminal, and what a person would see on it."""

    def __init__(self, *args):
        self.screen = pyte.HistoryScreen(80, 24, history=10_000)
        self.raw = ""
        self._stream = pyte.Stream(self.screen)
        env = {**os.environ, "TERM": "xterm-256color"}
        self.child = pexpect.spawn(FRONTDESK, list(args), env=env, encoding="utf-8")
        self.screen.write_process_input = self.child.send  # answers "where is the cursor?"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def visible(self):
        return "\n".join(self._line(self.screen.buffer[row]) for row in range(24))

    @property
    def everything(self):
        return "\n".join([*map(self._line, self.screen.history.top), self.visible])

    def wait_for(self, text, count=1):
        self._until(lambda: self.everything.count(text) >= count)

    def wait_for_prompt(self):
        self._until(self._at_prompt)

    def enter(self, line):
        self.wait_for_prompt()
        echo = f"> {line[:20]}"
        before = self.everything.count(echo)
        self.child.send(line + "\r")
        # A quick command is over within one read, and the next prompt is already there.
        self._until(lambda: self.everything.count(echo) > before or not self._at_prompt())

    def exit_status(self):
        self._until(lambda: not self.child.isalive())
        return self.child.exitstatus

    def _at_prompt(self):
        return self._line(self.screen.buffer[self.screen.cursor.y]) == ">"

    def _until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.everything
            with suppress(pexpect.TIMEOUT, pexpect.EOF):
                self.raw += (data := self.child.read_nonblocking(65536, 0.05))
                self._stream.feed(data)

    def _line(self, row):
        return "".join(row[column].data for column in range(80)).rstrip()
