"""The router's accuracy on public queries, with the default gates."""

import argparse
import json
import random
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean

from routing_data import built_in_routes, intent_routes, rows

from frontdesk import Frontdesk
from router import Router

INTENT_SETS = ("clinc150", "banking77")
DRAWS, SUBJECTS = 10, 5


def beside_built_in(own, cases, home, meaning):
    """Own, kept and wrong, for specialists that a user's settings put beside the built-in ones."""
    with Frontdesk(home, {"meaning": meaning, "specialists": own}) as desk:
        hits = [(row["route"], desk.route(row["query"]).hit) for row in cases]
    pairs = [(want, hit and hit.name) for want, hit in hits]
    return (
        mean(got == want for want, got in pairs if want in own),
        mean(got == want for want, got in pairs if want not in own),
        mean(got not in (want, None) for want, got in pairs),
    )


def show(label, own, kept, wrong):
    print(f"{label}: own {own:.1%}, kept {kept:.1%}, wrong {wrong:.1%}")


def narrow_subjects(folder, home, meaning):
    """Seeded draws of a set's intents, each with its name for a description, and ten examples."""
    tests = rows(folder / "test.jsonl")
    others = [row for path in sorted(folder.parent.glob("queries/en-*")) for row in rows(path)]
    # An intent that gave queries to `others`, or to a tuned desk, is not a new subject.
    tuned = [row for path in folder.parent.glob("desks/*/test.jsonl") for row in rows(path)]
    used = {row["query"] for row in others + tuned}
    taken = {row["route"] for row in tests + rows(folder / "train.jsonl") if row["query"] in used}
    routes = [route for route in intent_routes(folder, 10) if route["name"] not in taken]
    rng, figures = random.Random(0), []
    for _ in range(DRAWS):
        own = {
            route["name"]: {
                "description": route["name"].replace("_", " "),
                "examples": route["examples"],
            }
            for route in rng.sample(routes, SUBJECTS)
        }
        cases = [row for row in tests if row["route"] in own]
        figures.append(beside_built_in(own, cases + rng.sample(others, len(cases)), home, meaning))
    show(
        f"{SUBJECTS} of {len(routes)} intents of {folder.name}",
        *map(mean, zip(*figures, strict=True)),
    )


def desks(folder, home, meaning, written=None):
    own = {each.pop("name"): each for each in json.loads((folder / "desks.json").read_bytes())}
    for name, each in own.items():
        each["model_written"] = written[name] if written else []
        if "knowledge" in each:
            each["knowledge"] = str(folder / each["knowledge"])
    figures = beside_built_in(own, rows(folder / "test.jsonl"), home, meaning)
    show(f"{folder.name}{', taught' if written else ''}", *figures)


def specialists(folder, build):
    """Files are named LANGUAGE-ROUTE-SOURCE. Each language and route counts the same."""
    router = build(built_in_routes())
    cells = defaultdict(list)
    for path in sorted(folder.glob("*.jsonl")):
        for row in rows(path):
            hit = router.find(row["query"]).hit
            cells[path.stem.rsplit("-", 1)[0]].append((hit and hit.name, row["route"]))
    right = {cell: mean(got == want for got, want in own) for cell, own in cells.items()}
    wrong = {
        cell: mean(got not in (want, None) for got, want in own) for cell, own in cells.items()
    }
    for cell in cells:
        print(f"  {cell:12} right {right[cell]:.1%}, wrong specialist {wrong[cell]:.1%}")
    print(f"built-in routes: right {mean(right.values()):.1%}, wrong {mean(wrong.values()):.1%}")


def intents(folder, shots, build):
    router = build(intent_routes(folder, shots))
    inside, outside, decided = [], [], []
    for row in rows(folder / "test.jsonl"):
        decision = router.find(row["query"])
        name, score = next(((top.name, top.score) for top in decision.ranked), (None, 0))
        decided.append((decision.hit and name) == row["route"])
        if row["route"]:
            inside.append((name == row["route"], score))
        else:
            outside.append(score)
    figures = f"top1 {mean(right for right, _ in inside):.1%}"
    if outside:
        gate = sorted(outside)[int(0.9 * len(outside))]
        figures += f", guarded {mean(right and score > gate for right, score in inside):.1%}"
    return f"{figures}, default gates {mean(decided):.1%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="docs/figures.md describes the folder")
    parser.add_argument("--meaning", choices=["off", "embedded"], default="off")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        for name in INTENT_SETS:
            narrow_subjects(args.data / name, home, args.meaning)
        for folder in sorted(args.data.glob("desks/*")):
            desks(folder, home, args.meaning)
            if (written := folder / "written.json").exists():
                desks(folder, home, args.meaning, json.loads(written.read_bytes()))
        with Frontdesk(home, {"meaning": args.meaning}) as desk:
            build = partial(Router, cache=desk.cache, encoder=desk.encoder)
            specialists(args.data / "queries", build)
            for name in INTENT_SETS:
                for shots in (10,) if desk.encoder else (10, None):
                    figures = intents(args.data / name, shots, build)
                    print(f"{name}, {shots or 'all'} examples: {figures}")


if __name__ == "__main__":
    main()
