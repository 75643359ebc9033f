"""The router's accuracy on public queries, with the default gates."""

import argparse
import json
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean

from routing_data import built_in_routes, intent_routes, rows

from frontdesk import Frontdesk
from router import Router


def desks(folder, home, meaning, written=None):
    """The specialists of desks.json beside the built-in ones, as a user's settings give them."""
    own = {each.pop("name"): each for each in json.loads((folder / "desks.json").read_bytes())}
    for name, each in own.items():
        each["model_written"] = written[name] if written else []
        if "knowledge" in each:
            each["knowledge"] = str(folder / each["knowledge"])
    with Frontdesk(home, {"meaning": meaning, "specialists": own}) as desk:
        hits = [(row["route"], desk.route(row["query"]).hit) for row in rows(folder / "test.jsonl")]
    pairs = [(want, hit and hit.name) for want, hit in hits]
    print(
        f"{folder.name}{', taught' if written else ''}: "
        f"own {mean(got == want for want, got in pairs if want in own):.1%}, "
        f"kept {mean(got == want for want, got in pairs if want not in own):.1%}, "
        f"wrong {mean(got not in (want, None) for want, got in pairs):.1%}"
    )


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
        for folder in sorted(args.data.glob("desks/*")):
            desks(folder, home, args.meaning)
            if (written := folder / "written.json").exists():
                desks(folder, home, args.meaning, json.loads(written.read_bytes()))
        with Frontdesk(home, {"meaning": args.meaning}) as desk:
            build = partial(Router, cache=desk.cache, encoder=desk.encoder)
            specialists(args.data / "queries", build)
            for name in ("clinc150", "banking77"):
                for shots in (10,) if desk.encoder else (10, None):
                    figures = intents(args.data / name, shots, build)
                    print(f"{name}, {shots or 'all'} examples: {figures}")


if __name__ == "__main__":
    main()
