"""The keys of all JSON that a command prints. Programs read them, so the list may only grow."""

import json
import shlex
from pathlib import Path

from click.testing import CliRunner

from frontdesk.cli.main import frontdesk
from frontdesk.history.store import Entry, History
from tests.server import calls

PROMISED = Path(__file__).with_name("json_keys.txt")
FILES = {
    "home/specialists/hr.yaml": "replace: true\ndescription: Holidays\ntriggers: [salary]",
    "home/specialists/math.yaml": "replace: true\ntriggers: [equation]",
    "home/specialists/code.yaml": "replace: true\ntriggers: [python]",
    "home/specialists/general.yaml": "replace: true",
    "docs/pay.md": "# Salary\nThe salary is paid on the last day of each month.",
    "queries.jsonl": '{"query": "salary"}',
    "dialogues.jsonl": '{"turns": [{"query": "salary", "reply": "Yes."}]}',
    "cases.csv": "query,route\nsalary,hr\nsalary,hr\npython,code\nequation,hr\nzebra,\n",
    "frozen.csv": "query,route\npython,code\n",
    "faulty.yaml": "routes: [{name: a, triggers: [x]}, {name: b, triggers: [x]}, {name: c}]",
    "flow.yaml": "steps: [{id: first, llm: {prompt: Hi}}]\noutput: '{{ steps.first.text }}'",
}


def paths(value, path):
    """Every key at every depth, such as `parts[].rule`."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from paths(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from paths(item, f"{path}[]")


def printed_keys(folder, server):
    keys = set()

    def run(line, name=None):
        done = CliRunner().invoke(frontdesk, ["--debug", *shlex.split(line)])
        assert done.stdout, (line, done.exception, done.output)
        for printed in done.stdout.splitlines():
            keys.update(paths(json.loads(printed), name or line.split()[0]))

    def configure(more=""):
        documents = f"specialists: {{hr: {{knowledge: '{folder / 'docs'}'}}}}\n"
        (folder / "home/config.yaml").write_text(more or documents)

    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    server.queue(calls(("calc", '{"expression": "6*7"}')))
    server.default = "Done."
    configure()
    run("ask --json '@math six times seven'")
    run("ask --json '@hr when is the salary paid'")
    run("knowledge search salary --in docs --json", "search")
    run("knowledge search --batch queries.jsonl --in docs", "search-batch")
    configure("gates: {score: 15}")
    run("route --json salary")
    run("route --batch queries.jsonl", "route-batch")
    run("route --batch dialogues.jsonl", "route-dialogues")
    run("lint faulty.yaml --json")
    run("calibrate --eval cases.csv --json")
    run("holdout --eval cases.csv --json")
    run("run flow.yaml --dry-run --json", "dry-run")
    run("run flow.yaml --json")
    run("runs --json")
    run("ask --json python")
    CliRunner().invoke(frontdesk, [], input="python\n/wrong hr\n")
    run("learn --json --eval frozen.csv")
    run("history --json")
    run("history --export", "export")
    configure("gates: {score: 62}")  # which neither a correction nor a trigger passes
    run("ask --json 'any salary news'")
    gap = Entry("zebra", (), "hr", "referred", "", unanswered=True, referred_by="general")
    History(folder / "home/history.db").log(gap)
    run("report --json")
    run("replay --json")
    for specialist in "hr", "math":  # the first is learned, and the second puts it in doubt
        referral = Entry("who waters the office plants", (), specialist, "referred", "")
        History(folder / "home/history.db").log(referral)
        run("learn --json --yes")
    run("learn --json --undo", "undo")
    run("history --delete --yes --json", "delete")
    return keys


def test_every_promised_key_is_printed(hosted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert sorted(printed_keys(tmp_path, hosted)) == PROMISED.read_text().split()
