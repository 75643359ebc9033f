"""What the routing benchmarks share. docs/figures.md describes the data folder."""

import json
import random
from collections import defaultdict
from pathlib import Path

from common.config import load

SPECIALISTS = Path(__file__).parent.parent / "specialists"


def built_in_routes():
    return [load(path).data for path in sorted(SPECIALISTS.glob("*.yaml"))]


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def intent_routes(folder, shots=None):
    """A route for each intent of the training split, with all its examples or a seeded few."""
    examples = defaultdict(list)
    for row in rows(folder / "train.jsonl"):
        if row["route"]:
            examples[row["route"]].append(row["query"])
    rng = random.Random(0)
    return [
        {"name": name, "examples": rng.sample(texts, min(shots or len(texts), len(texts)))}
        for name, texts in sorted(examples.items())
    ]
