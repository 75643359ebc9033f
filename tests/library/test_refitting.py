"""A running desk follows the files that its routes are learned from."""

import asyncio
import gc
import json
import threading
import time

import pytest
from mcp import Client

from frontdesk import Frontdesk, routing
from frontdesk.serve.mcp import build_server
from router import training
from tests.serve.served import serving
from tools.knowledge import index

QUERY = "where do I park my bicycle?"
BICYCLES = "# Bicycles\n\nPark your bicycle in the bicycle shed behind the canteen."
LEARNED = f"routes: [{{name: site, examples: ['{QUERY}']}}]"


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/doors.md").write_text("# Doors\n\nThe doors open at seven.")
    return tmp_path / "docs"


@pytest.fixture
def said():
    return []


@pytest.fixture
def config(folder, monkeypatch):
    monkeypatch.setattr(routing, "CHECK_SECONDS", 0.02)
    off = {name: {"enabled": False} for name in ("code", "hr", "math")}
    return {"specialists": {**off, "site": {"description": "The building", "knowledge": folder}}}


@pytest.fixture
def desk(config, said):
    with Frontdesk(config=config, warn=said.append, progress=lambda *bar: said.append(bar)) as desk:
        assert desk.route(QUERY).abstained
        said.clear()
        yield desk


def test_a_new_file_is_followed_with_no_wait_and_no_progress_bar(desk, folder, said, monkeypatch):
    fitting, may_finish, fit = threading.Event(), threading.Event(), training.fit

    def slow_fit(*arguments):
        fitting.set()
        assert may_finish.wait(60)
        return fit(*arguments)

    monkeypatch.setattr(training, "fit", slow_fit)
    (folder / "bicycles.md").write_text(BICYCLES)
    assert fitting.wait(60) and desk.route(QUERY).abstained
    may_finish.set()
    eventually(lambda: desk.dispatcher().router.find(QUERY).hit)
    assert not said


def test_a_search_does_not_wait_for_a_file_that_the_refit_is_reading(desk, folder, monkeypatch):
    reading, may_finish, read = threading.Event(), threading.Event(), index.read_document

    def slow_read(*arguments):
        reading.set()
        assert may_finish.wait(60)
        return read(*arguments)

    monkeypatch.setattr(index, "read_document", slow_read)
    monkeypatch.setattr(index, "WAIT_SECONDS", 0.01)
    (folder / "bicycles.md").write_text(BICYCLES)
    assert reading.wait(60) and desk.knowledge(folder).search("when do doors open").sources
    may_finish.set()


def test_what_was_learned_is_followed_and_a_broken_file_keeps_the_old_routes(desk, home, said):
    (home / "learned.yaml").write_text(LEARNED)
    eventually(lambda: desk.route(QUERY).hit)
    (home / "learned.yaml").write_text("routes: [")
    eventually(lambda: desk.route(QUERY).hit and said)
    assert "stay as they were" in said[0] and "learned.yaml" in said[0]
    (home / "learned.yaml").unlink()
    eventually(lambda: desk.route(QUERY).abstained)


def test_the_mcp_server_routes_by_the_new_router(desk, home):
    server = build_server(desk, allow_ask=False)
    (home / "learned.yaml").write_text(LEARNED)
    eventually(lambda: desk.route(QUERY).hit)

    async def route():
        async with Client(server) as client:
            return await client.call_tool("route", {"query": QUERY})

    assert asyncio.run(route()).structured_content["hit"]["name"] == "site"


def test_a_served_conversation_is_replayed_by_the_new_router(hosted, home, config):
    (home / "config.yaml").write_text(json.dumps(config, default=str))
    hosted.default = "Noted."
    with serving() as served:

        def follow_up():
            return served.ask(QUERY, "In the shed.", "why is that?").frontdesk["specialists"]

        assert follow_up() == ["general"]
        (home / "learned.yaml").write_text(LEARNED)
        eventually(lambda: follow_up() == ["site"])


@pytest.mark.parametrize("closed", [True, False])
def test_the_thread_ends_with_its_desk(config, closed):
    before, desk = set(threading.enumerate()), Frontdesk(config=config)
    desk.route(QUERY)
    [thread] = set(threading.enumerate()) - before
    if closed:
        desk.close()
    else:
        del desk
    eventually(lambda: gc.collect() >= 0 and not thread.is_alive())
