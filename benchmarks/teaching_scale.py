"""10,000 passages with 40,000 taught questions: the fit, a cached start, and one changed file."""

import json
import os
import random
import subprocess
import sys
import tempfile
from itertools import accumulate
from pathlib import Path
from statistics import median

from routing_scale import MAIN, ROUNDS, run

from common.text import english_word_list
from tools.knowledge.taught import Fact, Taught, digest, write_taught

SPECIALISTS, FILES, PASSAGES, QUESTIONS = 5, 100, 20, 4  # each is for one of the one before
WORDS, OWN_WORDS = 30_000, 2_000


def writer(rng):
    """Random words by Zipf's law. One in four is from a vocabulary of the writer's own."""
    counts = dict(map(str.split, english_word_list().strip().splitlines()))
    common = sorted(counts, key=lambda word: -int(counts[word]))[:WORDS]
    own = rng.sample(common[500:], OWN_WORDS)
    zipf = list(accumulate(1 / rank for rank in range(1, WORDS + 1)))

    def sentence(length):
        words = rng.choices(common, cum_weights=zipf, k=length - length // 4)
        words += rng.choices(own, cum_weights=zipf[:OWN_WORDS], k=length // 4)
        return " ".join(rng.sample(words, length))

    return sentence


def fill(home):
    rng, specialists = random.Random(0), {}
    for name in (f"desk{n}" for n in range(SPECIALISTS)):
        sentence, facts, asked = writer(rng), [], []
        (home / name).mkdir()
        for file in range(FILES):
            texts = [". ".join(sentence(15) for _ in range(6)) for _ in range(PASSAGES)]
            sections = (f"# {sentence(4)}\n\n{text}\n" for text in texts)
            (home / name / f"{file:03}.md").write_text("\n".join(sections))
            for text in texts:
                questions = tuple(sentence(9) for _ in range(QUESTIONS))
                facts.append(Fact(text.split(". ")[1], questions))
                asked.append(digest(text))
        about, queries = sentence(12), tuple(sentence(9) for _ in range(120))
        specialists[name] = {"description": about, "knowledge": name}
        for source, taught in {
            "documents": Taught(facts=tuple(facts), asked=tuple(asked)),
            "description": Taught(queries=queries, asked=(digest(about),)),
        }.items():
            write_taught(home / f"taught/{name}-{source}.yaml", taught)
    (home / "config.yaml").write_text(json.dumps({"specialists": specialists}))


def main():
    query = ["route", "where do I send the form for a new parking permit"]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as plain:
        fill(home := Path(folder))
        seconds, peak = run(home, *query)
        print(f"reading and fitting: {seconds:.0f} s, {peak:.0f} MB (target: under 1,000)")
        run(plain, *query)
        ratio = median(run(home, *query)[0] / run(plain, *query)[0] for _ in range(ROUNDS))
        print(f"a cached route: {ratio:.2f} times the built-in routes' time (target: at most 2)")
        with (home / "desk0/000.md").open("a") as file:
            file.write("\n# Parking\n\nPermits are issued at the front desk.\n")
        print("after one file changes:", flush=True)
        environment = {**os.environ, "FRONTDESK_HOME": folder}
        command = [sys.executable, MAIN, "teach", "--all"]
        subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    main()
