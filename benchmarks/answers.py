"""Word problems, put to an embedded model bare and through Frontdesk. Decoding is greedy.

Each reply is added to REPLIES as it arrives, so a run that was stopped goes on where it was.
"""

import argparse
import json
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from fractions import Fraction
from pathlib import Path

from agents.models.base import complete
from agents.models.local import weights
from frontdesk import Frontdesk
from tools.math.verifying import wrong_steps

AT_ONCE = 4  # llama.cpp decodes this many replies together

REMARK = re.compile(r"\n\n[(\[](Unverified|Unchecked|The answer was cut).*", re.DOTALL)
NUMBER = r"-?\d[\d,]*(?:\.\d+)?"
# The simplest steps, read without Frontdesk's checker, so that it does not mark its own work.
STEP = re.compile(
    rf"(?:^|[a-z:=] )\$?({NUMBER}) ?([-+*/×÷x]) ?\$?({NUMBER}) ?= ?\$?({NUMBER})"
    r"(?![\d,.]*\s?[-+*/×%\d])",
    re.MULTILINE,
)


def bare(desk, query):
    question = {"role": "user", "content": f"{query}\nLet's think step by step."}
    return {"text": complete(desk.models.get(), [question]).text}


def through(desk, query):
    turn = desk.chat().ask(query)
    return {"text": turn.answer, "specialists": list(turn.specialists)}


def number(text):
    return Fraction(text.replace(",", ""))


def is_right(row, answer):
    """By the last number on the last line with one, passing over those that the query gave."""
    lines = (re.findall(NUMBER, line) for line in REMARK.sub("", row["text"]).splitlines())
    numbers = [[], *filter(None, lines)][-1]
    new = [each for each in numbers if each not in re.findall(NUMBER, row["query"])] or numbers
    return bool(new) and number(new[-1]) == number(answer)


def has_a_slip(text):
    for a, sign, b, stated in STEP.findall(text):
        a, b = number(a), number(b)
        value = {"+": a + b, "-": a - b, "/": b and a / b, "÷": b and a / b}.get(sign, a * b)
        if abs(value - number(stated)) >= Fraction(10) ** -len(stated.partition(".")[2]):
            return True
    return False


def ask(model, todo, replies):
    entry = {"file": str(model.fetch(None)), "max_tokens": 400, "params": {"temperature": 0}}
    with (
        tempfile.TemporaryDirectory() as home,
        Frontdesk(home, {"models": {"measured": entry}}, model="measured") as desk,
        ThreadPoolExecutor(AT_ONCE) as pool,
    ):
        asked = {pool.submit(way, desk, query): (way, query) for way, query in todo}
        for done in as_completed(asked):
            way, query = asked[done]
            row = {"model": model.name, "way": way.__name__, "query": query, **done.result()}
            with replies.open("a", encoding="utf-8") as file:
                print(json.dumps(row), file=file)


def report(way, rows, answers):
    right = [row for row in rows if is_right(row, answers[row["query"]])]
    print(f"{way}: {len(right)} of {len(rows)} right")
    if way == "bare":
        print(f"  {sum(bool(wrong_steps(row['text'])) for row in rows)} have a wrong step")
        return
    marked = [row for row in rows if "unverified" in row["text"].casefold()]
    missed = [row for row in rows if row not in marked and has_a_slip(row["text"])]
    print(f"  {sum(row['specialists'] == ['math'] for row in rows)} went to Math")
    print(f"  {len(marked)} marked, {sum(row in right for row in marked)} of them right after all")
    print(f"  {len(missed)} unmarked with a wrong step (target: 0)")


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def main():
    models = {model.name: model for model in weights.CHAT_MODELS}
    ways = {"bare": bare, "through": through}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=Path, help='a seeded sample: {"query", "answer"} a line')
    parser.add_argument("replies", type=Path)
    parser.add_argument("--count", type=int, default=50, help="how many, from the top")
    parser.add_argument("--model", choices=models, default=weights.SMOL.name)
    parser.add_argument("--ways", choices=ways, nargs="+", default=list(ways))
    options = parser.parse_args()

    answers = {row["query"]: row["answer"] for row in read(options.problems)[: options.count]}
    options.replies.touch()

    def replies(way):
        rows = (row for row in read(options.replies) if row["query"] in answers)
        return {r["query"]: r for r in rows if (r["model"], r["way"]) == (options.model, way)}

    for way in options.ways:
        known = replies(way)
        if todo := [(ways[way], query) for query in answers if query not in known]:
            ask(models[options.model], todo, options.replies)
        report(way, list(replies(way).values()), answers)


if __name__ == "__main__":
    main()
