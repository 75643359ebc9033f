"""Whole turns on a handbook that is divided among specialists.

    python -m benchmarks.turns FOLDER [--replay] [--teach]

FOLDER holds `desks.json` (each specialist's name, description and knowledge folder),
`questions.jsonl` (query, route, and a piece of the answering passage) and `recorded.json`.
The chat model is a script. It says nothing useful, unless --replay has it repeat a capable
model's recorded referrals and search words, and cite the right passage whenever it is sent that.
--teach first gives `frontdesk teach` the recorded questions about each passage.
"""

import argparse
import json
import os
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from frontdesk import Frontdesk
from tests.program import run
from tests.server import Server, calls


def letters(text):
    return "".join(filter(str.isalnum, text))


def holds_answer(text, question):
    wanted = filter(None, [question["answer"], *(question.get("also") or ())])
    return any(letters(answer) in letters(text) for answer in wanted)


def text_of(body):
    return "\n".join(message.get("content") or "" for message in body["messages"])


def teacher(facts):
    def reply(body):
        shown = letters(text_of(body))
        found = [fact for fact in facts if letters(fact["quote"]) in shown]
        return json.dumps({"facts": found, "queries": []})

    return reply


def replayer(question, recorded):
    def reply(body):
        tools = {tool["function"]["name"]: tool["function"] for tool in body.get("tools", ())}
        choices = tools["refer"]["parameters"]["properties"] if "refer" in tools else {}
        if choices and recorded["specialist"] in choices["specialist"]["enum"]:
            return calls(("refer", recorded))
        for number, passage in re.findall(r"(?ms)^\[(\d+)\](.*?)(?=^\[\d+\]|\Z)", text_of(body)):
            if holds_answer(passage, question):
                return f"Here [{number}]."
        if recorded["search"] and "search_documents" in tools and len(body["messages"]) == 2:
            return calls(("search_documents", {"query": recorded["search"]}))
        return "NOT_IN_DOCUMENTS" if question["route"] else "Hello."

    return reply


def judge(question, turn, requests):
    sent = "".join(map(text_of, requests))
    yield "characters sent", len(sent)
    if not question["route"]:
        yield "off-topic left to General, %", 100 * (turn.specialists == ["general"])
    elif not question["answer"]:
        yield "no source for what is not there, %", 100 * (not turn.citations)
    else:
        cited = "".join(citation.text for citation in turn.citations)
        yield "right specialist, %", 100 * (turn.specialists == [question["route"]])
        yield "answer sent to the model, %", 100 * holds_answer(sent, question)
        yield "answer among the sources, %", 100 * holds_answer(cited, question)
        yield "model calls", len(requests)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda path: Path(path).resolve())
    parser.add_argument("--replay", action="store_true")
    parser.add_argument("--teach", action="store_true")
    options = parser.parse_args()
    desks, recorded = (
        json.loads((options.folder / f"{name}.json").read_bytes()) for name in ("desks", "recorded")
    )
    questions = map(json.loads, (options.folder / "questions.jsonl").read_bytes().splitlines())
    specialists = {
        desk.pop("name"): desk | {"knowledge": str(options.folder / desk["knowledge"])}
        for desk in desks
    }
    figures = defaultdict(list)
    with Server() as model, tempfile.TemporaryDirectory() as home:
        os.environ.update(model.env, FRONTDESK_HOME=home)
        Path(home, "config.yaml").write_text(json.dumps({"specialists": specialists}))
        if options.teach:
            model.default = teacher(recorded["facts"])
            run("teach", "--all", "--yes")
        with Frontdesk() as desk:
            for question in questions:
                said = recorded["turns"][question["query"]]
                model.default = replayer(question, said) if options.replay else "Hello."
                model.requests.clear()
                turn = desk.chat().ask(question["query"])
                for name, value in judge(question, turn, model.requests):
                    figures[name].append(value)
    for name, values in figures.items():
        print(f"{name:36}{mean(values):8.2f}")


if __name__ == "__main__":
    main()
