"""The examples in the docs are run, and their links followed.

A block marked `file=PATH` is written into the home folder, one marked `from=PATH` must be that
file's text, and a `console` block is run: the lines shown must appear, with … for any text.
"""

import doctest
import os
import re
import runpy
import subprocess
from pathlib import Path

import pytest

from frontdesk import Frontdesk
from tests.program import FRONTDESK, PYTHON
from tests.serve.served import serving
from tests.server import calls

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(\w+)(?: (file|from)=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def shell(command, folder):
    env = {**os.environ, "PATH": f"{Path(FRONTDESK).parent}{os.pathsep}{os.environ['PATH']}"}
    pipes = {"input": "", "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    done = subprocess.run(["bash", "-ec", command], cwd=folder, env=env, **pipes)
    assert done.returncode == 0, done.stdout
    return done.stdout


def play(session, folder):
    for step in session.split("\n$ "):
        command, *expected = step.removeprefix("$ ").strip().split("\n")
        output = shell(command, folder)
        for line in expected:
            pattern = ".*".join(map(re.escape, line.strip().split("…")))
            assert re.search(pattern, output), f"{command}: no {line!r} in\n{output}"


@each_page
def test_examples(page, hosted, home):
    hosted.default = "An answer."
    (home / "examples").symlink_to(ROOT / "examples")
    for language, mark, path, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if mark == "from":
            assert text in (ROOT / path).read_text(encoding="utf-8")
        elif mark == "file":
            (home / path).parent.mkdir(exist_ok=True)
            (home / path).write_text(text, encoding="utf-8")
            if path == "config.yaml":
                Frontdesk(config=home / path)
        elif language == "console":
            play(text, home)
        elif text.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
            assert doctest.DocTestRunner().run(example).failed == 0
        elif language == "python":
            subprocess.run([PYTHON, "-c", text], cwd=home, check=True)


@each_page
def test_links(page):
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", BLOCK.sub("", page.read_text("utf-8"))):
        assert (page.parent / target).exists(), target


def test_the_first_tutorial_programs(hosted):
    hosted.queue("Indivisible.", "Kim.")
    assert "'user', 'assistant', 'user'" in shell("python examples/tutorial/1_one_agent.py", ROOT)
    for program in "2_your_loop.py", "3_the_real_loop.py":
        hosted.queue(calls(("stock", {"item": "Lamps"})), "Three.")
        assert "-> 3]\nThree." in shell(f"python examples/tutorial/{program}", ROOT)


def test_the_tutorials_comparison_of_routers(hosted):
    hosted.default = '{"desk": "hr"}'
    words, model = shell("python examples/tutorial/7_two_routers.py", ROOT).splitlines()
    assert " 0 tokens" in words and "5 of 20 right" in model and " 300 tokens" in model


def test_the_command_reference_is_current():
    generate = runpy.run_path(ROOT / "docs/generate.py")
    assert generate["PAGE"].read_text("utf-8") == "\n".join(generate["sections"]()), (
        "run: make docs"
    )


def test_the_tutorials_specialist_is_served(hosted):
    hosted.default = "Usually not."
    shell('frontdesk new travel --about "Flights, hotels, visas and luggage"', ROOT)
    with serving() as served:
        printed = shell(f"python examples/tutorial/8_a_client.py {served.url}", ROOT)
    assert printed == "['travel'] Usually not.\n"


def test_the_readmes_specialist_cites_its_document(hosted, home):
    hosted.default = "Every three years."
    (home / "examples").symlink_to(ROOT / "examples")
    (home / "config.yaml").write_text(BLOCK.search((ROOT / "README.md").read_text("utf-8"))[4])
    shown = shell('frontdesk ask "How often are laptops replaced?"', home)
    assert "[Router → it]" in shown and "guide.md > IT guide > Laptops" in shown
