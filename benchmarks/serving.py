"""`frontdesk serve` before a scripted model: throughput, long conversations, memory and a team.

python -m benchmarks.serving [throughput] [length] [memory] [team]

`team` needs the `postgres` extra and PostgreSQL's programs.
"""

import json
import os
import re
import sys
import tempfile
import time
from collections import Counter, defaultdict, namedtuple
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from itertools import count, cycle, repeat
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import psutil

from benchmarks.reliability.stage import select, stage
from frontdesk import Frontdesk
from tests.program import FRONTDESK
from tests.serve.served import serving
from tests.server import text

QUERIES = [
    "Write a Python function that merges two sorted lists",
    "make it shorter",
    "How many days of annual leave do I get?",
    "does that include weekends?",
    "推荐一本适合周末读的小说",
]
MODEL_SECONDS, CLIENTS, TURNS_EACH = 1.0, 64, 10
SHORT, LONG, REPEATS = 10, 100, 7
MEMORY_TURNS, MEMORY_CLIENTS = 12_000, 25
TEAM_CHATS, OUTAGE_SECONDS, TOKEN = 1_000, 3, "the-fronts-token"
WITH_SMALL_TABLES = f"""#!{sys.executable}
import runpy
from agents.dispatch import replay
from frontdesk.history import replies
replay.MAX_CACHED_TURNS = replies.MAX_IN_MEMORY = 1_000
runpy.run_path({str(FRONTDESK)!r}, run_name="__main__")
"""

Asked = namedtuple("Asked", "user query started ended")

_clients = count()


def echo(seconds):
    """A model whose answer names every client whose words it was sent, and the last query."""

    def reply(request):
        asked = [m["content"] for m in request["messages"] if m["role"] == "user"]
        clients = sorted(set(re.findall(r"client-\d+", " ".join(asked))))
        return text(f"{' '.join(clients)}: ", asked[-1].splitlines()[-1], pause=seconds / 2)

    return reply


@contextmanager
def running(seconds, program=FRONTDESK):
    with stage(echo(seconds)) as (home, model), serving(program=program) as served:
        converse([served], len(QUERIES))
        yield served, model, home


def converse(copies, turns):
    """Hold a streamed conversation, with each copy in turn, and check each answer.

    The client is the standard library's, which leaves the processor to the server.
    """
    client, messages, asked = f"client-{next(_clients)}", [], []
    headers = {"Authorization": f"Bearer {TOKEN}"}
    with ExitStack() as stack:
        hosts = (HTTPConnection(urlsplit(served.url).netloc) for served in copies)
        connections = [stack.enter_context(closing(each)) for each in hosts]
        for turn, connection in zip(range(turns), cycle(connections)):
            query = f"{QUERIES[turn % len(QUERIES)]} ({client} turn-{turn})"
            messages.append({"role": "user", "content": query})
            body = json.dumps({"messages": messages, "stream": True, "user": client})
            started = time.perf_counter()
            connection.request("POST", "/v1/chat/completions", body.encode(), headers)
            events = re.findall(rb"^data: (\{.*)", connection.getresponse().read(), re.MULTILINE)
            asked.append(Asked(client, query, started, time.perf_counter()))
            answer = "".join(
                json.loads(e)["choices"][0]["delta"].get("content", "") for e in events
            )
            assert answer.startswith(f"{client}: {query}"), (query, answer)
            messages.append({"role": "assistant", "content": answer})
    return asked


def together(served, clients, turns):
    """Turns a second."""
    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(lambda _: converse([served], turns), range(clients)))
    return clients * turns / (time.perf_counter() - started)


def throughput():
    with running(MODEL_SECONDS) as (served, _, home):
        cpu = sum(psutil.Process(served.process.pid).cpu_times()[:2])
        one, many = together(served, 1, TURNS_EACH), together(served, CLIENTS, TURNS_EACH)
        cpu = sum(psutil.Process(served.process.pid).cpu_times()[:2]) - cpu
        logged = select(home / "history.db", "SELECT 1 FROM decisions WHERE outcome = 'answered'")
    assert len(logged) == len(QUERIES) + (1 + CLIENTS) * TURNS_EACH
    print(f"One client: {one:.2f} turns/s. {CLIENTS}: {many:.1f}, or {many / one:.1f} times that.")
    print(f"The server's CPU time: {cpu / len(logged) * 1000:.0f} ms a turn.")
    print("Every turn was answered and logged, and none saw another client's words.")


def length():
    """The model answers at once, so all of the time counts as Frontdesk's."""
    times = defaultdict(list)
    with running(0) as (served, *_):
        for _ in range(REPEATS):
            for turn, asked in enumerate(converse([served], LONG)):
                times[turn].append((asked.ended - asked.started) * 1000)
    typical = [median(times[turn]) for turn in range(LONG)]
    last = typical[SHORT - 1], typical[LONG - 1]
    for what, (short, long) in (
        ("Last turn", last),
        ("All turns", (sum(typical[:SHORT]), sum(typical))),
    ):
        print(
            f"{what}: {short:.0f} ms of {SHORT}, {long:.0f} ms of {LONG}, {long / short:.1f} times."
        )


def memory():
    """Every conversation is a new one. The two bounded tables are made small, to fill early."""
    with tempfile.TemporaryDirectory() as folder:
        (program := Path(folder, "frontdesk")).write_text(WITH_SMALL_TABLES)
        program.chmod(0o700)
        with running(0, program) as (served, model, _):
            process = psutil.Process(served.process.pid)
            for thousands in range(1, MEMORY_TURNS // 1000 + 1):
                for _ in range(1000 // (MEMORY_CLIENTS * TURNS_EACH)):
                    together(served, MEMORY_CLIENTS, TURNS_EACH)
                model.requests.clear()
                print(f"{thousands},000 turns: {size(served)}, {process.num_fds()} open files")


def team():
    """Two copies share a PostgreSQL, which is restarted halfway. HR is private."""
    from tests.cluster import Cluster

    with Cluster() as cluster, stage(echo(0)) as (home, model):
        (home / "config.yaml").write_text("specialists: {hr: {private: true}}")
        os.environ["FRONTDESK_DATABASE"], env = cluster.new_database(), {"FRONTDESK_TOKEN": TOKEN}
        with serving(env) as one, serving(env) as other, ThreadPoolExecutor(CLIENTS) as pool:
            asked, started = [], time.perf_counter()
            for turns in pool.map(converse, [[one, other]] * TEAM_CHATS, repeat(TURNS_EACH)):
                asked += turns
                model.requests.clear()
                if len(asked) % 1000 == 0:
                    print(f"{len(asked):,} turns: {size(one)} and {size(other)}", flush=True)
                if len(asked) == TEAM_CHATS * TURNS_EACH // 2:
                    down = time.perf_counter()
                    cluster.stop()
                    time.sleep(OUTAGE_SECONDS)
                    cluster.start()
                    up = time.perf_counter()
            rate = len(asked) / (time.perf_counter() - started)
        with Frontdesk() as desk:
            logged = Counter((entry.user, entry.query) for entry in desk.history.entries())
        del os.environ["FRONTDESK_DATABASE"]
    assert not logged - Counter((each.user, each.query) for each in asked), "doubled or mixed"
    print(f"{len(asked):,} turns at {rate:.0f} a second. Each got its own answer.")
    lost = [each for each in asked if (each.user, each.query) not in logged]
    print(f"The database was away for {up - down:.1f} s, and the log lacks {len(lost)} turns.")
    assert all(each.ended > down for each in lost), "lost before the restart"
    late = max((each.started - up for each in lost), default=0)
    print(f"The last of those began {late:.1f} s after it was back.")


def size(served):
    return f"{psutil.Process(served.process.pid).memory_info().rss / 1e6:.1f} MB"


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (throughput, length, memory, team)}
    for name in sys.argv[1:] or measures:
        measures[name]()
