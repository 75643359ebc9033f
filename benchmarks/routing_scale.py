"""A table of 30,000 examples beside the built-in routes, and `learn` beside one fit."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from routing_data import rows

from frontdesk.history.store import History

MAIN = Path(__file__).parent.parent / "main.py"
ROUTES, EXAMPLES, CORRECTIONS, ROUNDS = 300, 100, 500, 7


def run(home, *arguments):
    """The command's CPU seconds and peak megabytes."""
    environment = {**os.environ, "FRONTDESK_HOME": str(home), "OMP_NUM_THREADS": "1"}
    command = [sys.executable, MAIN, *arguments]
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return usage.ru_utime + usage.ru_stime, megabytes


def large_table(data):
    """Each CLINC150 intent twice: as it is, and with its words shuffled and one made up."""
    rng, examples = random.Random(0), defaultdict(list)
    for row in rows(data / "clinc150/train.jsonl"):
        if row["route"]:
            words = [*row["query"].split(), "".join(rng.choices("abcdeiklmnoprstu", k=7))]
            examples[row["route"]].append(row["query"])
            examples[f"{row['route']}_2"].append(" ".join(rng.sample(words, len(words))))
    assert sum(map(len, examples.values())) == ROUTES * EXAMPLES
    return [{"name": name, "examples": texts} for name, texts in examples.items()]


def routing(data, home):
    (table := home / "large.json").write_text(json.dumps(large_table(data), indent=1))
    query = ["route", "what is the balance of my savings account"]
    seconds, peak = run(home, "--routes", table, *query)
    print(f"fitting 30,000 examples: {seconds:.0f} s, {peak:.0f} MB (target: under 1,000)")
    run(home, *query)
    pairs = [(run(home, "--routes", table, *query), run(home, *query)) for _ in range(ROUNDS)]
    ratio = median(large[0] / built_in[0] for large, built_in in pairs)
    print(
        f"a cached route: {max(large[1] for large, _ in pairs):.0f} MB (target: under 200), "
        f"{ratio:.2f} times the built-in routes' time (target: at most 2)"
    )


def learning(data, home):
    fit, _ = run(home, "route", "hello")
    history = History(home / "history.db")
    for row in random.Random(0).sample(rows(data / "banking77/train.jsonl"), CORRECTIONS):
        history.correct(f"{row['query']} in python", "hr", "wrong")
    seconds, _ = run(home, "learn", "--yes")
    print(f"learn with {CORRECTIONS} corrections: {seconds / fit:.1f} times one fit")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with clinc150/ and banking77/")
    data = parser.parse_args().data
    for part in (learning, routing):
        with tempfile.TemporaryDirectory() as home:
            part(data, Path(home))


if __name__ == "__main__":
    main()
