"""The tutorial is followed as a student would follow it, against a scripted model.

A block's first line says which file it goes into. A link to a starter file's solution is where the
student has written its missing functions. The lines of a `console` block must be printed.
"""

import ast
import re
import runpy
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.serve.served import serving
from tests.server import calls
from tests.test_docs import CHAPTERS, ROOT, shell

STARTERS = ROOT / "examples/tutorial"
STEP = re.compile(r"^```(\w+)\n(.*?)^```|/solutions/(\w+\.py)\)", re.MULTILINE | re.DOTALL)
WEEKS = runpy.run_path(STARTERS / "queries.py")["WEEKS"]
ADDRESS = "http://127.0.0.1:8000/v1"


def model(request):
    """Looks stock up, and refers each of the two weeks' queries to where it belongs."""
    last = request["messages"][-1]
    tools = {each["function"]["name"]: each["function"] for each in request.get("tools", ())}
    if last["role"] == "tool":
        return f"We have {last['content']}."
    if "stock" in tools:
        return calls(("stock", {"item": "lamp"}))
    wanted = (WEEKS[1] | WEEKS[2]).get(last["content"])
    if "refer" in tools and f"- {wanted}: " in tools["refer"]["description"]:
        return calls(("refer", {"specialist": wanted, "search": ""}))
    return "About 40." if last["content"].startswith("Guess") else "An answer."


def steps(page):
    """What the page has the student do. Diagrams, whose labels are translated, are left out."""
    return [step for step in STEP.findall(page.read_text("utf-8")) if step[0] != "text"]


def solve(file):
    """Replace the file's unwritten functions, and nothing else, with the solution's."""

    def functions(source):
        nodes = (node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))
        return {node.name: ast.get_source_segment(source, node) for node in nodes}

    text = file.read_text("utf-8")
    solution = (STARTERS / "solutions" / file.name).read_text("utf-8")
    for name, stub in functions(text).items():
        if "NotImplementedError" in stub:
            text = text.replace(stub, functions(solution)[name])
    assert text == solution
    file.write_text(text, "utf-8")


def copy(block, folder):
    verb, name = re.match(r"# (Save as|Add to the end of) (\S+)\n", block).groups()
    assert (folder / name).exists() == (verb != "Save as")
    with (folder / name).open("a", encoding="utf-8") as file:
        file.write(block)


def play(session, folder):
    """Run each command. The server gets a free port, in place of the one that is shown."""
    address = ADDRESS
    with ExitStack() as server:
        for step in session.split("\n$ "):
            command, *shown = step.removeprefix("$ ").strip().split("\n")
            if command == "frontdesk serve --port 8000 &":
                served = server.enter_context(serving(cwd=folder))
                address = served.url
                output = served.log.read_text().replace(address, ADDRESS)
            elif command == "kill %1":
                server.close()
            else:
                fails = any(line.startswith("Not yet") for line in shown)
                output = shell("! " * fails + command.replace(ADDRESS, address), folder)
            lines = (".*".join(map(re.escape, line.strip().split("…"))) for line in shown)
            assert re.search("(?s:.*)".join(lines), output), f"{step}\nbut it printed\n{output}"


def test_both_languages_have_the_same_code_commands_and_output():
    english, chinese = map(steps, CHAPTERS)
    assert english == chinese


@pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.name)
def test_the_chapter_as_it_is_written(page, hosted, fitted, tmp_path, monkeypatch):
    hosted.default = model
    install, setup, *rest = steps(page)
    assert "pip install" in install[1]  # the tests run in such an environment already
    script = f'HOME={tmp_path}\n{setup[1]}pwd; echo "$FRONTDESK_HOME"'
    folder, home = map(Path, shell(script, ROOT).splitlines())
    monkeypatch.setenv("FRONTDESK_HOME", str(home))
    shutil.copytree(fitted, home / "cache")
    for language, text, solution in rest:
        if solution:
            solve(folder / solution)
        elif language == "console":
            play(text, folder)
        else:
            copy(text, folder)
    assert shell("python gates.py", folder) == "None\n"
    for _, text, _ in steps(STARTERS / "solutions/README.md"):
        play(text, folder)
    assert shell("python guard.py", folder) == "About 40.\n\n(Not looked up.)\nAn answer.\n"


@pytest.fixture
def solved(hosted, tmp_path):
    hosted.default = model
    folder = shutil.copytree(STARTERS, tmp_path / "work")
    return shutil.copytree(STARTERS / "solutions", folder, dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("name", "right", "wrong", "advice"),
    [
        ("loop", "str(result)", "result", "the result as a string"),
        ("loop", 'in message["tool_calls"]', 'in message["tool_calls"][:1]', "for each call"),
        ("loop", "ask(messages, tools)", "ask(messages)", "Pass the tools"),
        ("loop", "messages.append(reply.message)", "pass", "Append reply.message"),
        ("loop", "messages += run_tools", "run_tools", "add each message"),
        ("loop", "return reply.text", "return reply", "Return the text"),
        ("loop", "return reply.text", "continue", "is the answer"),
        ("loop", "range(rounds)", "range(1)", "ask again"),
        ("loop", "range(rounds)", "range(5)", "Stop after `rounds`"),
        ("loop", "return None", "return reply.text", "Return None"),
        ("scorer", "in words(query))", "in query.lower().split())", "splits Chinese"),
        ("scorer", "in words(query))", "in own if word in query.lower())", "whole words"),
        ("scorer", "points[leader] < SCORE_GATE or ", "", "the score gate"),
        ("scorer", " or confidences(points)[leader] < CONFIDENCE_GATE", "", "confidence gate"),
        ("measure", "routed[-1]", "routed[0]", "the last Routed"),
        ("measure", "len(calls)", "len(events)", "Count the Usage"),
        ("measure", "sum(calls, Usage())", "calls[-1]", "Add up"),
        ("measure", "routed[-1]", "routed[9]", "routed[9]"),
        ("scorer", "def route(query):", "def route(query)", "SyntaxError"),
    ],
)
def test_the_check_says_what_is_wrong(solved, name, right, wrong, advice):
    file = solved / f"{name}.py"
    file.write_text(file.read_text("utf-8").replace(right, wrong), "utf-8")
    output = shell(f"! python check.py {name}", solved)
    assert output.startswith("Not yet.") and advice in output and "Traceback" not in output


def test_the_check_does_not_blame_the_student_for_the_model(solved, hosted):
    hosted.default = "Plenty."
    assert "The model called no tool" in shell("! python check.py loop", solved)
    output = shell("! FRONTDESK_MODEL=./absent.gguf python check.py loop", solved)
    assert output.startswith("Your code could not be tried. There is no model file")


def test_the_measure_counts_what_the_service_saw(solved, hosted, home):
    (config,) = (text for language, text, _ in steps(CHAPTERS[0]) if language == "yaml")
    (home / "config.yaml").write_text(config, "utf-8")
    output = shell("python measure.py cascade", solved)
    count = len(hosted.requests)  # of 10 tokens in and 5 out, at 1.00 and 4.00 a million
    assert f"{count} calls, {count * 15} tokens, cost {count * 30 / 24_000:.2f} per" in output
    assert "Nothing new to learn" in shell("frontdesk learn", solved)  # week 2 is the test set


def test_a_download_is_shown_with_its_size(monkeypatch, capsys):
    def download(repo, file, tqdm_class):
        tqdm_class(total=100).update(25)
        raise KeyboardInterrupt

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr("agents.models.local.weights.Weights.find", lambda _: None)
    with pytest.raises(KeyboardInterrupt):
        runpy.run_path(STARTERS / "connect.py")["ask"]([{"role": "user", "content": "Hello"}])
    assert re.search(r"Downloading \S+ \([\d.]+ GB\): 25%", capsys.readouterr().err)
