"""What the reliability runs share: a scratch home folder and a loopback model."""

import os
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from tests.program import FRONTDESK
from tests.server import Server, calls


def well_behaved(request):
    """Math calls its calculator first. Every answer repeats its question."""
    messages = request["messages"]
    if request.get("tools") and messages[-1]["role"] == "user":
        return calls(("calc", {"expression": "6*7"}))
    question = next(m["content"] for m in reversed(messages) if m["role"] == "user")
    return f"42, for {question}"


@contextmanager
def stage(model=well_behaved):
    with tempfile.TemporaryDirectory() as home, Server(default=model) as server:
        os.environ.update(server.env, FRONTDESK_HOME=home)
        subprocess.run([FRONTDESK, "route", "fit the routes"], check=True, capture_output=True)
        yield Path(home), server


def query(tag, number):
    return f"@{('math', 'code', 'general')[number % 3]} {tag}-{number}."


def select(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        return [row[0] for row in connection.execute(statement)]


def is_whole(turn):
    [part] = turn.parts
    first, last = part.answer.messages[0], part.answer.messages[-1]
    return first["content"] == part.step.query and last["content"] == f"42, for {part.step.query}"
