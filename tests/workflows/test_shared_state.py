"""What belongs to a desk stays with it, and a step behaves as the same thing does in a chat."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from pathlib import Path
from types import SimpleNamespace

import pytest

from agents import SpecialistAgent
from common import InputError
from common.plugins import Plugins
from frontdesk import Frontdesk
from tests.server import calls
from tools import tool
from workflows import run_workflow, step_kind, validator
from workflows.runner import Runner

FLOW = "steps: [{id: a, sign: {}, validator: mine}]\noutput: '{{ steps.a.text }}'"
EXTENSION = """
    import _helper
    from workflows import step_kind, validator

    {pause}

    @step_kind
    def sign(context):
        return {{"text": "{name} " + _helper.NAME}}

    @validator
    def mine(value):
        return value.startswith("{name}")
"""


def run_on(desk, path):
    workflows = desk.workflows
    run = Runner(workflows.load(Path(path)), workflows.resources).start({})
    return run.error or run.output


@pytest.fixture
def desk_of(write, tmp_path):
    def desk_of(name, pause=""):
        write(EXTENSION.format(name=name, pause=pause), f"{name}/workflows/ext.py")
        write("from _deep.names import NAME", f"{name}/workflows/_helper.py")
        write(f"NAME = '{name}'", f"{name}/workflows/_deep/names.py")
        return Frontdesk(home=tmp_path / name)

    return desk_of


@pytest.mark.parametrize("order", ["abab", "baba"])
def test_each_desk_runs_its_own_kinds_validators_and_helpers(desk_of, write, order):
    flow = write(FLOW)
    with desk_of("a") as a, desk_of("b") as b:
        for name in order:
            assert run_on({"a": a, "b": b}[name], flow) == f"{name} {name}"
    with pytest.raises(InputError, match="Unknown key 'sign'"):
        run_workflow(flow)


def test_two_desks_load_their_files_at_the_same_time(desk_of, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "meeting", SimpleNamespace(both=threading.Barrier(2)))
    flow, pause = write(FLOW), "import meeting; meeting.both.wait(20)"
    with desk_of("a", pause) as a, desk_of("b", pause) as b, ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run_on, [a, b], [flow, flow])) == ["a a", "b b"]


@pytest.mark.parametrize("module", ["home/workflows/_kinds", "site/library_of_kinds"])
def test_an_imported_kind_reaches_every_desk_that_imports_it(write, tmp_path, monkeypatch, module):
    write(
        EXTENSION.format(name="x", pause="")
        .replace("import _helper", "")
        .replace("_helper.NAME", "'y'"),
        f"{module}.py",
    )
    write(f"import {Path(module).name}", "home/workflows/ext.py")
    monkeypatch.syspath_prepend(tmp_path / "site")
    for _ in range(2):
        with Frontdesk(home=tmp_path / "home") as desk:
            assert run_on(desk, write(FLOW)) == "x y"
    sys.modules.pop("library_of_kinds", None)


def test_each_desk_has_its_own_helper_beside_a_specialist(write, tmp_path, model):
    specialist = """
        from _helper import NAME
        from agents import SpecialistAgent

        class Signer(SpecialistAgent):
            def answer(self, query):
                return NAME
    """
    flow = write("steps: [{id: a, agent: {name: signer, query: hi}}]\noutput: '{{ steps.a.text }}'")
    for name in "ab":
        write(specialist, f"{name}/specialists/signer.py")
        write(f"NAME = '{name}'", f"{name}/specialists/_helper.py")
        with Frontdesk(home=tmp_path / name) as desk:
            assert run_on(desk, flow) == name


def test_a_kind_in_a_specialists_file_belongs_to_its_desk(write, tmp_path):
    for name in "ab":
        text = EXTENSION.format(name=name, pause="from agents import SpecialistAgent")
        write(f"{text}\n    class Signer(SpecialistAgent): ...", f"{name}/specialists/signer.py")
        write(f"NAME = '{name}'", f"{name}/specialists/_helper.py")
        with Frontdesk(home=tmp_path / name) as desk:
            assert "signer" in desk.roster
            assert run_on(desk, write(FLOW)) == f"{name} {name}"


def test_what_a_program_registers_is_known_everywhere(write, tmp_path):
    with Frontdesk(home=tmp_path / "home") as desk:
        assert not desk.workflows.extensions.problems  # loaded before the program registers

        @step_kind
        def sign(context):
            return {"text": "program"}

        @validator
        def mine(value):
            return value == "program"

        assert run_on(desk, write(FLOW)) == run_workflow(write(FLOW)).output == "program"


def test_an_agent_step_uses_an_overridden_answer(write, tmp_path, model):
    class Echo(SpecialistAgent):
        def answer(self, query):
            return query.upper()

    flow = write("steps: [{id: a, agent: {name: echo, query: hi}}]\noutput: '{{ steps.a.text }}'")
    with Frontdesk(home=tmp_path / "home", specialists={"echo": Echo}) as desk:
        assert run_on(desk, flow) == "HI"


def test_run_workflow_has_every_built_in_tool(play):
    flow = """
        steps:
          - {id: a, tool: {name: units, arguments: {amount: 2, unit: km, to: m}}}
          - {id: b, tool: {name: dates, arguments: {start: 2024-10-01}}}
        output: "{{ steps.a.result }}, {{ steps.b.result }}"
    """
    assert play(flow)["output"] == "2 kilometer = 2000 meter, Tuesday 2024-10-01"


def test_a_tool_sees_its_callers_context_variables(play, model, tmp_path):
    user = ContextVar("user", default="nobody")

    @tool
    def whoami() -> str:
        """Who is asking."""
        return user.get()

    user.set("kim")
    flow = "steps: [{id: a, tool: {name: whoami}}]\noutput: '{{ steps.a.result }}'"
    assert play(flow, tools=[whoami])["output"] == "kim"

    class Clerk(SpecialistAgent):
        TOOLS = (whoami,)

    model.replies.extend([calls(("whoami", {})), "Done."])
    with Frontdesk(home=tmp_path / "home", specialists={"general": Clerk}) as desk:
        desk.chat().ask("hello there")
    assert model.requests[-1]["messages"][-1]["content"] == "kim"


def test_a_helper_may_be_loaded_through_importlib(tmp_path):
    (tmp_path / "_rates.py").write_text("VAT = 19")
    (tmp_path / "a.py").write_text("import importlib\nVAT = importlib.import_module('_rates').VAT")
    assert Plugins().run(tmp_path / "a.py").VAT == 19
