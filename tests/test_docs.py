"""The examples in the docs are run, and their links followed.

A block marked `file=PATH` is written into the home folder, and a `console` block is run:
the lines shown must appear, with … for any text.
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

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
CHAPTERS = [ROOT / "docs/tutorial.md", ROOT / "docs/tutorial.zh.md"]  # test_tutorial.py runs them
BLOCK = re.compile(r"^```(\w+)(?: (file)=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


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


@pytest.mark.parametrize("page", sorted({*PAGES} - {*CHAPTERS}), ids=lambda page: page.name)
def test_examples(page, hosted, home):
    hosted.default = "An answer."
    (home / "examples").symlink_to(ROOT / "examples")
    for language, mark, path, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if mark == "file":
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


def anchors(page):
    """The fragment that GitHub gives each heading."""
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    for path, fragment in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not fragment or fragment in anchors(target), f"{path}#{fragment}"


def test_the_command_reference_is_current():
    generate = runpy.run_path(ROOT / "docs/generate.py")
    assert generate["PAGE"].read_text("utf-8") == "\n".join(generate["sections"]()), (
        "run: make docs"
    )


def test_the_readmes_first_screen_is_what_its_specialist_prints(hosted, home):
    hosted.default = "Laptops are replaced every three years. [1]"
    (home / "examples").symlink_to(ROOT / "examples")
    readme = (ROOT / "README.md").read_text("utf-8")
    shell(re.search(r"^\$ (frontdesk new .*)", readme, re.MULTILINE)[1], home)
    query, trace, *_, source = BLOCK.search(readme)[4].splitlines()
    shown = shell(f'frontdesk ask "{query.removeprefix("> ")}"', home)
    assert trace in shown and source in shown
