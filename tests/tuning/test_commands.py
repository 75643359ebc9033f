import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from rich.cells import cell_len

from common.config import load
from frontdesk.cli import terminal
from frontdesk.cli.main import frontdesk

ROUTES = "- {name: '[/red]', triggers: [apple]}\n- {name: b, triggers: [pear]}\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    terminal.console.cache_clear()
    yield lambda line: CliRunner().invoke(frontdesk, line)
    terminal.console.cache_clear()


def write_cases(*pairs):
    lines = (json.dumps({"query": query, "route": route}) for query, route in pairs)
    Path("c.jsonl").write_text("\n".join(lines))


@pytest.mark.parametrize("name", ["new/r.yaml", "new/r.json"])
def test_what_init_writes_passes_before_and_after_calibration(run, name):
    assert "r.cases.yaml" in run(f"init {name}").stdout
    for step in ("holdout", "calibrate --write", "holdout"):
        result = run(f"--routes {name} {step} --eval new/r.cases.yaml --json")
        assert (result.exit_code, json.loads(result.stdout)["warnings"]) == (0, [])
    assert "gates" in load(Path(name)).data
    assert run(f"--routes {name} lint").stdout == "No problems found.\n"


def test_lint_takes_one_specialists_file(run):
    Path("legal.yaml").write_text("triggers: [contract]\nnot_for: [contract]\nreplace: true\n")
    result = run("lint legal.yaml")
    assert (result.exit_code, result.stdout.splitlines()[0]) == (1, "legal.yaml:2: error")
    assert run("--routes legal.yaml lint").exit_code == 2


@pytest.mark.parametrize("existing", ["r.yaml", "r.cases.yaml"])
def test_init_never_overwrites(run, existing):
    Path(existing).write_text("mine")
    assert run("init r.yaml").exit_code == 2
    assert [path.read_text() for path in Path().glob("r.*")] == ["mine"]


@pytest.mark.parametrize(
    ("route", "status"), [("triggers: apple", 0), ("patterns: '(a+)+$'", 1), ("trigers: x", 2)]
)
def test_lint_exit_status(run, route, status):
    Path("r.yaml").write_text(f"{ROUTES}- {{name: c, {route}}}")
    result = run("lint r.yaml --json")
    assert result.exit_code == status
    assert json.loads(result.stdout)["findings"][0]["where"] == "r.yaml:3"


def test_the_built_in_routes_are_clean(run):
    assert run("lint").stdout == "No problems found.\n"


def test_lint_matches_routes_with_specialists(run, home):
    (folder := home / "specialists").mkdir(parents=True)
    (folder / "lonely.yaml").write_text("triggers: [zyzzyva]")
    (folder / "mute.py").write_text("import agents\nclass A(agents.SpecialistAgent): pass")
    (folder / "hr.yaml").write_text("\nnot_for: [quokka]\ntriggers: [quokka]")
    findings = json.loads(run("lint --json").stdout)["findings"]
    messages = {Path(each["where"]).name: each["message"] for each in findings}
    assert "has no specialist" in messages["lonely.yaml:1"]
    assert "has no route" in messages["mute.py:1"]
    assert "own trigger" in messages["hr.yaml:2"]


def test_without_a_routes_file_the_gates_go_to_the_settings(run, home):
    write_cases(("1+2+3", "math"), ("Who wrote Dune?", "general"))
    chosen = json.loads(run("calibrate --eval c.jsonl --write --json").stdout)["gates"]
    assert (home / "config.yaml").exists()
    assert json.loads(run("holdout --eval c.jsonl --json").stdout)["gates"] == chosen


def test_gates_that_route_fewer_cases_rightly_are_saved_only_on_request(run):
    routes = "- {name: a, triggers: [apple], skills: [core, pip]}\n- {name: b, triggers: [pear]}\n"
    Path("r.yaml").write_text(routes)
    write_cases(("apple core pip", "a"), ("an apple", "a"), ("a pear", "b"), ("apple inc", None))
    refused = run("--routes r.yaml calibrate --eval c.jsonl --write")
    assert refused.exit_code == 1 and "1 in place of 3" in refused.stderr
    assert Path("r.yaml").read_text() == routes
    saved = run("--routes r.yaml calibrate --eval c.jsonl --write --yes")
    assert "1 in place of 3" in saved.stderr and "gates" in Path("r.yaml").read_text()


def test_failures_exit_1_write_nothing_and_stay_text(run):
    Path("r.yaml").write_text(ROUTES)
    write_cases(("apple", "[/red]"), ("apple \x1b[2J [/tmp/x] " + "很长" * 99, None))
    for step, verdict in ("holdout", "Rejected"), ("calibrate --write", "No setting reaches"):
        result = run(f"--routes r.yaml {step} --eval c.jsonl")
        assert result.exit_code == 1
        assert all(text in result.stdout for text in (verdict, "␛[2J [/tmp/x]", "got [/red]"))
        assert max(map(cell_len, result.stdout.split("\n"))) <= 80
    assert Path("r.yaml").read_text() == ROUTES
    assert run("--routes r.yaml holdout --eval c.jsonl --tolerance 50%").exit_code == 0
    assert run("--routes r.yaml holdout --eval c.jsonl --tolerance 50").exit_code == 2


def test_a_wrong_leader_that_is_stopped_is_not_shown_as_a_failure(run):
    Path("r.yaml").write_text(ROUTES)
    write_cases(("apple", "b"), ("apple pear", None))
    assert "abstains for now" in run("--routes r.yaml calibrate --eval c.jsonl").stdout
