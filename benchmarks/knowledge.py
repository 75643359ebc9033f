"""How well, and how fast, documents are searched.

    python -m benchmarks.knowledge handbooks
    python -m benchmarks.knowledge questions FOLDER    (it holds documents/ and *.jsonl)
    python -m benchmarks.knowledge scale

The first two search as your settings say, so FRONTDESK_MEANING=embedded turns meaning on.
"""

import json
import random
import re
import statistics
import sys
import tempfile
import time
import tracemalloc
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from common.callbacks import Vectors
from frontdesk import Frontdesk
from tests.tools.knowledge.handbooks import HANDBOOKS, cases, score
from tools.knowledge import Found, Knowledge
from tools.knowledge.folder import list_documents

SIZES = (5_000, 50_000)
PASSAGES_A_FILE = 20
DIMENSIONS = 384  # as the embedded encoder's
QUERIES = [case["query"] for case in cases("larkspur")]


def handbooks() -> None:
    with Frontdesk() as desk:
        for name, folder in HANDBOOKS.items():
            right, quiet = score(name, desk.knowledge(folder))
            print(f"{name}: found for {right} of 40; quiet for {quiet} of 30 unrelated questions")


def questions(folder: str) -> None:
    """A line has a `query`, a piece of the right passage as its `answer`, and maybe a `history`."""
    with Frontdesk() as desk:
        knowledge = desk.knowledge(Path(folder, "documents"))
        knowledge.prepare()
        for path in sorted(Path(folder).glob("*.jsonl")):
            rows = list(map(json.loads, path.read_text("utf-8").splitlines()))
            histories = [[(t["query"], t["reply"]) for t in r.get("history", [])] for r in rows]
            report(path.name, rows, [knowledge.search(row["query"]) for row in rows])
            if any(histories):
                asked = zip(rows, histories, strict=True)
                found = [knowledge.search(row["query"], history=turns) for row, turns in asked]
                report(f"{path.name} with history", rows, found)


def report(name: str, rows: list[dict], results: list[Found]) -> None:
    right, quiet = [], []
    for row, found in zip(rows, results, strict=True):
        texts = ["".join(cited.text.split()) for cited in found.citations]
        if row["answer"] is None:
            quiet.append(not texts)
        else:
            answers = ["".join(each.split()) for each in [row["answer"], *row.get("also", [])]]
            right.append(any(answer in text for answer in answers for text in texts))
    shares = {"found": right, "quiet": quiet}
    print(name, *(f"{key} {statistics.mean(of):.1%}" for key, of in shares.items() if of))


def scale() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (measure(size, Path(scratch)) for size in SIZES)
    print(f"{'passages':36}{SIZES[0]:>10,}{SIZES[1]:>10,}{'ratio':>8}")
    for name in small:
        print(f"{name:36}{small[name]:10.2f}{large[name]:10.2f}{large[name] / small[name]:8.1f}")
    print("Targets: at most 12 times the indexing, and 3 times the search by words.")
    print("Vectors come from a stand-in, so the time that a real encoder takes is left out.")


def measure(size: int, scratch: Path) -> dict[str, float]:
    write_folder(folder := scratch / str(size), size)
    Knowledge(HANDBOOKS["larkspur"], scratch).search(QUERIES[0])  # loads the word lists
    words = Knowledge(folder, scratch)
    figures = {
        "indexing, s": seconds(lambda: words.search("")),
        "loading the saved index, s": seconds(lambda: Knowledge(folder, scratch).search("")),
        "checking the files for changes, ms": 1000 * seconds(lambda: list_documents(folder)),
        "a search by words, ms": search_ms(words),
    }
    tracemalloc.start()
    both = Knowledge(folder, scratch, encoder=stand_in)
    both.search("")
    index = tracemalloc.get_traced_memory()[0]
    both.prepare()
    vectors = tracemalloc.get_traced_memory()[0] - index
    tracemalloc.stop()
    return figures | {
        "a search with vectors, ms": search_ms(both),
        "memory of the index, MB": index / 1e6,
        "memory of the vectors, MB": vectors / 1e6,
    }


def write_folder(folder: Path, passages: int) -> None:
    """Shuffled pieces of the handbooks, so that every question matches many passages."""
    files = sorted(path for source in HANDBOOKS.values() for path in source.rglob("*.md"))
    text = "\n".join(path.read_text("utf-8") for path in files)
    headings = re.findall(r"(?m)^## .*", text)
    lines = re.findall(r"(?m)^[^#\n].*", text)
    chance = random.Random(0)
    folder.mkdir()
    for number in range(passages // PASSAGES_A_FILE):
        chosen = chance.sample(headings, PASSAGES_A_FILE)
        sections = ("\n".join([heading, *chance.sample(lines, 4)]) for heading in chosen)
        (folder / f"{number}.md").write_text("\n\n".join(sections), "utf-8")


def stand_in(texts: Sequence[str]) -> Vectors:
    """Random unit vectors: they mean nothing, but cost as much to search as real ones."""
    chance = np.random.default_rng(zlib.crc32(texts[0].encode()))
    vectors = chance.standard_normal((len(texts), DIMENSIONS), np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def search_ms(knowledge: Knowledge) -> float:
    """The mean, so it includes a check of the files about once a second."""
    asked = QUERIES * 10
    return 1000 * seconds(lambda: [knowledge.search(query) for query in asked]) / len(asked)


def seconds(work: Callable[[], object]) -> float:
    """Processor time, which other programs disturb less than the clock's."""
    started = time.process_time()
    work()
    return time.process_time() - started


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (handbooks, questions, scale)}
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[1]](*sys.argv[2:])
