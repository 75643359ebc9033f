import pytest

from common import InputError
from frontdesk.catalog import discover
from frontdesk.cli.commands.new import scaffold
from frontdesk.factory import load_classes

BUILT_IN = {"code", "general", "hr", "math"}
CLASS = "from agents import SpecialistAgent\nclass Tax(SpecialistAgent): "


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "own").mkdir()
    return tmp_path / "own"


@pytest.mark.parametrize("name", ["legal", "Tax-Law", "法务"])
def test_a_scaffold_loads_as_it_is(folder, name):
    scaffold(name, folder)
    catalog = discover(folder)
    classes, problems = load_classes(catalog)
    assert set(classes) == BUILT_IN | {name} and problems == catalog.problems == []
    assert catalog.routes[name.casefold()].description


@pytest.mark.parametrize("name", ["../up", "two words", "", "1st", "LEGAL"])
def test_a_scaffold_never_overwrites_or_leaves_its_folder(folder, name):
    scaffold("legal", folder)
    with pytest.raises(InputError):
        scaffold(name, folder)
    assert len(list(folder.iterdir())) == 2


def test_a_built_in_route_gives_up_a_trigger_that_a_user_claims(folder):
    claimed = discover(folder).routes["code"].triggers[0]
    (folder / "ops.yaml").write_text(f"triggers: ['{claimed.upper()}']")
    routes = {route.name: route for route in discover(folder).routes_in_force()}
    assert routes["ops"].triggers and claimed not in routes["code"].triggers


def test_a_users_route_extends_or_replaces_a_built_in_one(folder):
    built_in = discover(folder).routes["hr"]
    (folder / "hr.yaml").write_text("triggers: [kudos points]")
    extended = discover(folder).routes["hr"]
    assert extended.triggers[-1] == "kudos points" and set(built_in.triggers) < set(
        extended.triggers
    )
    assert extended.description == built_in.description
    (folder / "hr.yaml").write_text("replace: true\ntriggers: [kudos points]")
    assert discover(folder).routes["hr"].triggers == ("kudos points",)


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("tax.py", "x = 1\ndef (", "tax.py:2: SyntaxError"),
        ("tax.py", "\n\nimport no_such_module", "tax.py:3: ModuleNotFoundError"),
        ("tax.py", "raise SystemExit(1)", "tax.py:1: SystemExit"),
        ("tax.py", "from tools import tool\n@tool\ndef f(): ...", "tax.py:2: Tool 'f' needs"),
        ("tax.py", "x = 1", "tax.py:1: It defines no subclass"),
        ("tax.py", CLASS + "SYSTEM = 'a', 'b'", "tax.py:2: Write the prompt as SYSTEM"),
        ("tax.py", CLASS + "system = 'a'", "tax.py:2: Write the prompt as SYSTEM"),
        ("tax.py", CLASS + "TOOLS = len", "tax.py:2: TOOLS must be a list"),
        ("math.py", "def (", "math.py:1: SyntaxError"),
        ("tax.yaml", "name: tax\ntrigers: [vat]", "tax.yaml:2: Unknown key 'trigers'"),
        ("tax.yaml", "name: legal", "tax.yaml:1: The name 'legal' is not the file's"),
        ("tax.yaml", "- name: tax", "tax.yaml:1: Write one route"),
    ],
)
def test_a_broken_file_is_named_and_the_others_still_load(folder, file, text, message):
    (folder / file).write_text(text)
    catalog = discover(folder)
    classes, problems = load_classes(catalog)
    [problem] = problems + catalog.problems
    assert message in problem and set(classes) == set(catalog.routes) == BUILT_IN


def test_a_package_ships_specialists_through_an_entry_point(folder, tmp_path, monkeypatch):
    scaffold("legal", tmp_path / "site" / "acme_desk")
    (info := tmp_path / "site" / "acme_desk-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: acme-desk\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[frontdesk.specialists]\na = acme_desk\nb = gone.away")
    monkeypatch.syspath_prepend(tmp_path / "site")
    catalog = discover(folder)
    assert "legal" in catalog.routes and "legal" in load_classes(catalog)[0]
    assert "gone.away" in catalog.problems[0]
