"""How well, and how fast, documents are searched: python benchmarks/knowledge.py"""

import json
import random
import re
import statistics
import tempfile
import time
from pathlib import Path

from tools.knowledge import Knowledge

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "tools" / "knowledge" / "data"
HANDBOOKS = {
    "larkspur": ROOT / "examples" / "handbook",
    "quayside": DATA / "quayside",
    "meridian": DATA / "meridian",
}
PASSAGES_A_FILE = 20


def cases(name: str) -> list[dict[str, str]]:
    return list(map(json.loads, (DATA / f"{name}.jsonl").read_text("utf-8").splitlines()))


def report_relevance(name: str, cache: Path) -> None:
    knowledge = Knowledge(HANDBOOKS[name], cache)
    right, silent = [], []
    for case in cases(name):
        sources = knowledge.search(case["query"]).sources
        if case["heading"]:
            right.append(any(source.endswith(f"> {case['heading']}") for source in sources))
        else:
            silent.append(not sources)
    print(
        f"{name}: right passage in the top 3 for {sum(right)} of {len(right)} (target 85%); "
        f"nothing for {sum(silent)} of {len(silent)} unrelated questions (target: all)"
    )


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


def search_seconds(passages: int, scratch: Path) -> float:
    write_folder(folder := scratch / str(passages), passages)
    started = time.perf_counter()
    Knowledge(folder, scratch).search("")
    indexing = time.perf_counter() - started

    read_again = []
    knowledge = Knowledge(folder, scratch, lambda label, done, total: read_again.append(done))
    times = []
    for case in cases("larkspur"):
        started = time.perf_counter()
        knowledge.search(case["query"])
        times.append(time.perf_counter() - started)
    print(
        f"{passages:,} passages: indexed in {indexing:.1f} s; a search takes "
        f"{statistics.mean(times) * 1000:.0f} ms; {len(read_again)} files read again (target 0)"
    )
    return statistics.mean(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in HANDBOOKS:
            report_relevance(name, Path(scratch))
        small, large = (search_seconds(size, Path(scratch)) for size in (1000, 10_000))
    print(f"Ten times the passages cost {large / small:.1f} times as much (target: at most 10)")


if __name__ == "__main__":
    main()
