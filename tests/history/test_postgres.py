"""What only a database server meets. `make test-postgres` also runs the rest of this folder."""

import json
import os
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pytest

from agents.models.base import Notice
from common.database import StoreError, UnreachableError
from frontdesk import Frontdesk
from frontdesk.history.store import Authorship, Entry, Selection
from tests import program
from tests.cluster import PASSWORD

ENTRY = Entry("q", (), "general", "fallback", "why")


@contextmanager
def down(cluster):
    cluster.stop()
    try:
        yield
    finally:
        cluster.start()


def reconnected(desk):
    for _ in range(300):
        with suppress(UnreachableError):
            return desk.history.count()
        time.sleep(0.1)
    pytest.fail("It did not reconnect.")


def test_copies_that_start_together_migrate_once(cluster, history, home):
    def start(_):
        with Frontdesk() as desk:
            desk.history.log(ENTRY)
            return desk.chats.summaries()

    with ThreadPoolExecutor(8) as pool:
        assert [*pool.map(start, range(8))] == [[]] * 8
    assert history.count() == 8
    assert not home.exists()


def test_a_newer_format_is_refused(cluster, history):
    with history.database.write() as connection:
        connection.execute("INSERT INTO migrations VALUES ('history', 99)")
    with Frontdesk() as other, pytest.raises(StoreError, match="newer Frontdesk"):
        other.history.count()


def test_a_restart_between_turns_loses_nothing(cluster, history):
    history.log(ENTRY)
    with down(cluster):
        pass
    history.log(ENTRY)
    assert history.count() == 2


def test_while_it_is_down_turns_are_answered_and_no_stranger_gets_in(cluster, hosted, desk):
    hosted.default = "Hello."
    kims, revoked = desk.tokens.issue("kim"), desk.tokens.issue("lee")
    desk.tokens.revoke("lee")
    assert desk.tokens.user_of(kims) == "kim"
    with down(cluster):
        *events, done = desk.chat("work").stream("good morning")
        assert done.turn.answer == "Hello."
        warnings = " ".join(event.text for event in events if isinstance(event, Notice))
        assert "Cannot reach" in warnings and PASSWORD not in warnings
        assert desk.tokens.user_of(kims) == "kim"
        for token in revoked, "fd-unknown":
            with pytest.raises(UnreachableError):
                desk.tokens.user_of(token)
    assert reconnected(desk) == 0
    desk.chat("work").ask("good evening")
    assert (desk.history.count(), desk.chats.summaries()[0].turns) == (1, 2)


def test_a_frozen_connection_is_given_up(cluster, history, monkeypatch):
    monkeypatch.setattr("common.postgres.STATEMENT_SECONDS", 0.3)
    with pytest.raises(UnreachableError), history.database.write() as connection:
        [process] = connection.execute("SELECT pg_backend_pid()").fetchone()
        os.kill(process, signal.SIGSTOP)
        try:
            connection.execute("DELETE FROM decisions")
        finally:
            os.kill(process, signal.SIGCONT)
    monkeypatch.undo()
    history.log(ENTRY)
    assert history.count() == 1


def test_doctor_names_the_database_and_never_its_password(cluster, database, hosted, monkeypatch):
    hosted.default = "Hello."  # no tool call, so the model's check fails
    assert "ok    database: PostgreSQL" in (good := program.run("doctor", status=1)).stdout
    monkeypatch.setenv("FRONTDESK_DATABASE", database.replace(PASSWORD, f"{PASSWORD}x"))
    assert "password authentication failed" in (bad := program.run("doctor", status=1)).stdout
    assert PASSWORD not in good.stdout + good.stderr + bad.stdout + bad.stderr


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://desk:a@secret@/db",
        "postgresql://desk:1/secret@/db",
        "postgresql://desk:secret%zz@/db",
        "postgresql://desk:secret",
        "postgresql:///db?password=a&secret",
        "postgresql:///db&password=secret",
        "postgresql://localhost;password=secret",
        "mysql://desk:secret@/db",
        "password=secret",
    ],
)
def test_a_faulty_url_is_refused_and_not_quoted(url, run, home, monkeypatch):
    monkeypatch.delenv("FRONTDESK_DATABASE", raising=False)
    home.mkdir()
    (home / "config.yaml").write_text(f"database: '{url}'")
    for line in "history", f"history --copy-to '{url}'":
        said = run(line, status=2).output
        assert "write @ as %40" in said and "secret" not in said


def contents(desk):
    chats = {chat: [*desk.chats.load(chat.name, {}).values()] for chat in desk.chats.summaries()}
    entries = [replace(entry, id=None) for entry in desk.history.entries()]
    replies = desk.history.who_replied(["d"], "kim")
    return entries, desk.history.corrections(), chats, desk.tokens.holders(), replies


@pytest.mark.parametrize("release", ["format-1", "release-84fa860"])
def test_copying_moves_every_row_once(release, cluster, database, home, run, monkeypatch):
    monkeypatch.setattr("common.postgres._BATCH", 2)
    shutil.copytree(Path(__file__).parents[1] / "stores" / release, home)
    monkeypatch.delenv("FRONTDESK_DATABASE")
    with Frontdesk() as local, Frontdesk(config={"database": database}) as shared:
        local.tokens.issue("kim")
        local.history.record_reply("d", "kim", Authorship((("hr", "hit"),)))
        for _ in range(2):
            run(f"history --copy-to {database}")
            assert contents(shared) == contents(local) and all(contents(shared))
        shared.tokens.revoke("kim")
        shared.history.delete(Selection(specialist="general"))
        local.history.log(ENTRY)
        copied = json.loads(run(f"history --json --copy-to {database}").stdout)
        assert copied == {"decisions": 1, "corrections": 0, "replies": 0, "turns": 0, "tokens": 0}
