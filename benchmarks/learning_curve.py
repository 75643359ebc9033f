"""How the router learns from referrals. docs/figures.md gives the method and the figures."""

import argparse
import json
import os
import random
import tempfile
from pathlib import Path
from statistics import mean

from click.testing import CliRunner
from routing_data import SPECIALISTS, intent_routes, rows

from frontdesk import Frontdesk
from frontdesk.cli.main import frontdesk
from frontdesk.history.store import Entry

SHOTS = 10


def install(home, routes):
    """Puts the routes in the home folder, in place of the built-in ones."""
    (folder := home / "specialists").mkdir()
    for route in [*routes, {"name": "general", "replace": True}]:
        (folder / f"{route['name']}.json").write_text(json.dumps(route))
    off = {p.stem: {"enabled": False} for p in SPECIALISTS.glob("*.yaml") if p.stem != "general"}
    (home / "config.yaml").write_text(json.dumps({"specialists": off}))


def serve(desk, stream, names, mistakes, rng):
    """Logs each query as a turn. An abstention is referred, now and then to a random route."""
    for row in stream:
        decision = desk.route(row["query"])
        if decision.hit:
            went = {"specialist": decision.hit.name, "rule": "hit"}
        else:
            others = [name for name in names if name != row["route"]]
            label = rng.choice(others) if rng.random() < mistakes else row["route"]
            went = {"specialist": label, "rule": "referred", "referred_by": "general"}
        desk.history.log(Entry(row["query"], decision.ranked, reason=decision.reason, **went))


def report(desk, seen, test):
    hits = [(desk.route(row["query"]).hit, row["route"]) for row in test]
    abstains = 100 * mean(hit is None for hit, _ in hits)
    right = 100 * mean(bool(hit) and hit.name == route for hit, route in hits)
    learned = sum(len(route.model_labelled) for route in desk.routing.table.routes)
    figures = f"{abstains:.1f} | {right:.1f} | {100 - abstains - right:.1f}"
    print(f"| {seen:,} | {learned:,} | {figures} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds train.jsonl and test.jsonl")
    parser.add_argument("--queries", type=int, default=3_000)
    parser.add_argument("--every", type=int, default=500, help="queries between runs of learn")
    parser.add_argument("--mistakes", type=float, default=0.1, help="the share of wrong labels")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    routes, test = intent_routes(args.folder, SHOTS), rows(args.folder / "test.jsonl")
    given = {text for route in routes for text in route["examples"]}
    unseen = [
        r for r in rows(args.folder / "train.jsonl") if r["route"] and r["query"] not in given
    ]
    rng, names = random.Random(args.seed), [route["name"] for route in routes]
    stream = rng.sample(unseen, args.queries)
    print("| queries seen | examples learned | abstains | right | wrong |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as home:
        os.environ["FRONTDESK_HOME"] = home
        install(Path(home), routes)
        for seen in [*range(0, len(stream), args.every), len(stream)]:
            with Frontdesk(home) as desk:
                report(desk, seen, test)
                serve(desk, stream[seen : seen + args.every], names, args.mistakes, rng)
            if seen < len(stream):
                done = CliRunner().invoke(frontdesk, ["learn", "--yes"])
                assert done.exit_code == 0, done.output


if __name__ == "__main__":
    main()
