"""Two hundred `kill -9`s, at random moments of turns and of workflow runs."""

import json
import random
import re
import subprocess
import time
from collections import Counter

from agents.chats import ChatStore
from benchmarks.reliability.stage import is_whole, query, select, stage
from tests.program import FRONTDESK, run
from tests.scripted import assert_valid
from workflows.store import RunStore

KILLS_EACH, STEPS = 100, 60
chance = random.Random(0)


def kill_once_busy(server, arguments, lines=()):
    """Start-up is passed over, so that every kill lands in the work. Returns what was printed."""
    server.requests.clear()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([FRONTDESK, *arguments], text=True, **pipes) as process:
        print(*lines, sep="\n", file=process.stdin, flush=True)
        while not server.requests and process.poll() is None:
            time.sleep(0.002)
        time.sleep(chance.uniform(0, 0.25))
        process.kill()
        return process.stdout.read()


def check_stores(home):
    for path in home.glob("*.db"):
        assert select(path, "PRAGMA integrity_check") == ["ok"], path


def turns(home, server, counts):
    for kill in range(KILLS_EACH):
        lines = [query(f"k{kill}", number) for number in range(200)]
        shown = kill_once_busy(server, ["--chat", "one"], lines)
        check_stores(home)
        saved = ChatStore(home / "chats.db").load("one", {}).values()
        own = [turn.query.text for turn in saved if f" k{kill}-" in turn.query.text]
        # A turn has finished once the next has begun.
        assert own == lines[: len(own)] and len(own) >= shown.count("[Router") - 1
        assert all(map(is_whole, saved))
        for request in list(server.requests):
            assert_valid(request["messages"])
        counts["whole turns"] = len(saved)


def runs(home, server, counts):
    steps = [{"id": f"s{n}", "llm": {"prompt": f"s{n}"}} for n in range(STEPS)]
    (file := home / "long.json").write_text(json.dumps({"steps": steps}))
    for _ in range(KILLS_EACH):
        shown = kill_once_busy(server, ["run", str(file)])
        check_stores(home)
        run_id = re.search(r"\b[0-9a-f]{8}\b", shown)[0]
        finished = set(RunStore(home).get(run_id).steps)
        server.requests.clear()
        resumed = json.loads(run("run", file, "--resume", run_id, "--json").stdout)
        asked = {request["messages"][-1]["content"] for request in server.requests}
        assert not asked & finished and len(asked | finished) == STEPS
        assert all(step["text"] == f"42, for {id}" for id, step in resumed["steps"].items())
        counts["runs resumed midway"] += bool(asked)
        counts["steps kept"] += len(finished)


def main():
    counts = Counter()
    with stage() as (home, server):
        turns(home, server, counts)
        runs(home, server, counts)
    print(f"{2 * KILLS_EACH} kills; every store opened, nothing finished was lost: {dict(counts)}")


if __name__ == "__main__":
    main()
