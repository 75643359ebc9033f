import json
from pathlib import Path

import pytest

from tests.program import run
from workflows import run_workflow

EXAMPLES = Path(__file__).parents[2] / "examples/workflows"
LEAVE = "How many days of annual leave do I get?"
PASSWORD = "A password has 8 to 64 characters."


def test_article(model):
    outline = {"title": "Bees", "headings": ["Why", "How", "When"]}
    model.queue("Bees dance.", json.dumps(outline), "A draft.", "The text.")
    done = run("run", str(EXAMPLES / "article.yaml"), "--input", "topic=bees")
    assert done.stdout == "# Bees\n\nThe text.\n"
    assert "## Why\n## How\n## When" in model.requests[2]["messages"][-1]["content"]


def test_handbook(model):
    model.queue("22 days.")
    output = run_workflow(EXAMPLES / "handbook.yaml", {"query": LEAVE}).output
    assert output.startswith("22 days.\n[1] en/time-off.md")
    assert "earn 22 days" in model.requests[0]["messages"][-1]["content"]
    unknown = run_workflow(EXAMPLES / "handbook.yaml", {"query": "zebra migration"})
    assert unknown.output == "The handbook does not cover this.\n" and len(model.requests) == 1


def test_test_cases(model):
    case = {"title": "Short", "input": "abc", "expected": "Refused"}
    model.queue('{"rules": ["At least 8"]}', '{"cases": [{"title": "Half a case"}]}')
    model.default = json.dumps({"cases": [case]})
    output = run_workflow(EXAMPLES / "test-cases.yaml", {"requirement": PASSWORD}).output
    assert json.loads(output) == [case] * 3 and len(model.requests) == 5


@pytest.mark.live
def test_parallel_steps_share_the_embedded_model():
    ended = run_workflow(EXAMPLES / "test-cases.yaml", {"requirement": PASSWORD})
    assert ended.status == "ok" and len(json.loads(ended.output)) >= 3
