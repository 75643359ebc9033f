"""How reporting and logging grow with the routing history: 10,000 turns against 100,000."""

import json
import random
import sqlite3
import statistics
import tempfile
import time
import tracemalloc
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path

from frontdesk.history.report import make_report
from frontdesk.history.store import Entry, History
from router import Router

SIZES = (10_000, 100_000)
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
    """Every query differs. A third fall back, and most of those are near misses."""
    query = f"a question about {random.choice(TOPICS)}, number {number}"
    decision = ROUTER.find(query)
    went = (decision.hit.name, "hit") if decision.hit else ("general", "fallback")
    took = {"latency_ms": random.uniform(200, 9000), "input_tokens": 300, "cost": 0.001}
    return Entry(query, decision.ranked, *went, decision.reason, **took, time=1.7e9 + number * 300)


def filled(path, size):
    """Filled in one transaction: logging so many turns one by one would take minutes."""
    history = History(path)
    history.log(first := turn(0))
    rows = (asdict(turn(number)) for number in range(1, size))
    columns = asdict(first)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executemany(
            f"INSERT INTO decisions ({', '.join(columns)}) VALUES (:{', :'.join(columns)})",
            ({**row, "candidates": json.dumps(row["candidates"])} for row in rows),
        )
    return history


def report(history):
    return make_report(history, None, ROUTER.table, Router, alerts=())


def timed(actions, rounds, clock):
    """The median for each action. They take turns, so that a busy moment slows them all."""
    times = [[] for _ in actions]
    for _ in range(rounds):
        for action, own in zip(actions, times, strict=True):
            started = clock()
            action()
            own.append((clock() - started) * 1000)
    return [statistics.median(own) for own in times]


def peak_megabytes(history):
    tracemalloc.start()
    report(history)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def show(name, small, large, target):
    print(f"{name:22}{small:10.2f}{large:10.2f}{large / small:8.2f}   {target}")


def main():
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        histories = [filled(Path(folder, f"{size}.db"), size) for size in SIZES]
        print(f"{'turns':22}{SIZES[0]:10,}{SIZES[1]:10,}   ratio   target")
        reports = [partial(report, history) for history in histories]
        show("report, CPU ms", *timed(reports, 5, time.process_time), "at most 12")
        show("report, peak MB", *map(peak_megabytes, histories), "small")
        logs = [partial(history.log, turn(0)) for history in histories]
        show("logging a turn, ms", *timed(logs, 300, time.perf_counter), "about 1")


if __name__ == "__main__":
    main()
