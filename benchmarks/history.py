"""How reporting and logging grow with the routing history: 100,000 turns against a million."""

import random
import resource
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from common.database import insert_sql
from frontdesk.history.report import make_report
from frontdesk.history.store import Entry, History, encode
from router import Router

SIZES = (100_000, 1_000_000)
ROUTER = Router(
    {
        "routes": [
            {"name": "math", "triggers": ["equation", "方程"]},
            {"name": "code", "triggers": ["python", "函数"], "description": "Debugging"},
            {"name": "hr", "triggers": ["salary", "年假"], "description": "Holidays"},
        ]
    }
)
TOPICS = ("equation", "方程", "python", "函数", "salary", "年假", "holidays", "debugging", "zebras")


def turn(number):
    """Every query differs. A third fall back, most of them near misses. A tenth go unanswered."""
    query = f"a question about {random.choice(TOPICS)}, number {number}"
    decision = ROUTER.find(query)
    went = (decision.hit.name, "hit") if decision.hit else ("general", "fallback")
    took = {"latency_ms": random.uniform(200, 9000), "input_tokens": 300, "cost": 0.001}
    took["unanswered"] = number % 10 == 0
    return Entry(query, decision.ranked, *went, decision.reason, **took)


def filled(path, size):
    """Filled in one transaction: logging so many turns one by one would take minutes."""
    history = History(path)
    rows = [encode(turn(number)) for number in range(1_000)]
    varied = (
        {**rows[n % 1_000], "query": f"{rows[n % 1_000]['query']} {n}", "time": 1.7e9 + n * 30}
        for n in range(size)
    )
    with history.database.write() as connection:
        connection.executemany(insert_sql("decisions", rows[0]), varied)
    return history


def report(history):
    return make_report(history.entries, {}, None, ROUTER.table, Router, alerts=())


def timed(actions, rounds, clock):
    """The median for each action. They take turns, so that a busy moment slows them all."""
    times = [[] for _ in actions]
    for _ in range(rounds):
        for action, own in zip(actions, times, strict=True):
            started = clock()
            action()
            own.append((clock() - started) * 1000)
    return [statistics.median(own) for own in times]


def cost_of_report(history):
    """CPU seconds, and the process's peak memory so far in MB, as Linux counts it."""
    started = time.process_time()
    report(history)
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def show(name, small, large, target):
    print(f"{name:22}{small:10.2f}{large:10.2f}{large / small:8.2f}   {target}")


def main():
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        histories = [filled(Path(folder, f"{size}.db"), size) for size in SIZES]
        print(f"{'turns':22}{SIZES[0]:10,}{SIZES[1]:10,}   ratio   target")
        seconds, megabytes = zip(*map(cost_of_report, histories), strict=True)
        show("report, CPU s", *seconds, "at most 12")
        show("process, peak MB", *megabytes, "about 1")
        logs = [partial(history.log, turn(0)) for history in histories]
        show("logging a turn, ms", *timed(logs, 300, time.perf_counter), "about 1")


if __name__ == "__main__":
    main()
