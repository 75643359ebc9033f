"""The router's accuracy on public queries, with the default gates."""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from routing_data import built_in_routes, intent_routes, rows

from router import Router


def specialists(folder, cache):
    """Files are named LANGUAGE-ROUTE-SOURCE. Each language and route counts the same."""
    router = Router({"routes": built_in_routes()}, cache=cache)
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
    print(
        f"built-in routes: right {mean(right.values()):.1%}, wrong {mean(wrong.values()):.1%} "
        "(targets: 92%, 2%, and no cell under 85%)"
    )


def intents(folder, shots, cache):
    router = Router({"routes": intent_routes(folder, shots)}, cache=cache)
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
    parser.add_argument("data", type=Path, help="the folder with queries/, clinc150/, banking77/")
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as cache:
        specialists(data / "queries", Path(cache))
        for name, shots, target in (
            ("clinc150", None, "top1 92.5%, guarded 87%"),
            ("clinc150", 10, "top1 83%, guarded 74%"),
            ("banking77", None, "top1 91.5%"),
            ("banking77", 10, "none"),
        ):
            figures = intents(data / name, shots, Path(cache))
            print(f"{name}, {shots or 'all'} examples: {figures} (target: {target})")


if __name__ == "__main__":
    main()
