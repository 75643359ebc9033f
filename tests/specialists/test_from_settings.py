"""A specialist that is a sentence and a folder."""

import pytest

from frontdesk import Frontdesk, SpecialistAgent
from tests.program import ask, run
from tests.server import calls

IT = "Laptops, Wi-Fi, passwords and printers"
GUIDE = """# IT guide
## VPN access
Install the VPN client from the portal, and sign in with your token.
## Lost badge readers
Report a broken badge reader on extension 4711.
"""


@pytest.fixture
def guide(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/guide.md").write_text(GUIDE)
    return tmp_path / "docs"


def test_new_writes_one_that_works_at_once(hosted, home, guide):
    (home / "config.yaml").write_text("# mine\ninstructions: Be kind.\n")
    done = run("new", "it", "--about", IT, "--knowledge", "docs", cwd=guide.parent)
    assert "now reach it:\n  VPN access" in done.stdout and "meaning: embedded" in done.stderr
    assert (home / "config.yaml").read_text().startswith("# mine\ninstructions: Be kind.\n")

    hosted.default = "From the portal."
    turn = ask("Where do I get the VPN client?")
    assert turn["specialists"] == ["it"] and "guide.md" in turn["citations"][0]["source"]
    assert IT in hosted.requests[0]["messages"][0]["content"]
    assert "not from your documents" in ask("@it who won the cup?")["answer"]
    assert "already" in run("new", "IT", "--about", "More", status=2).stderr
    assert "no problems" in run("lint").stdout.lower()


def test_new_gives_a_built_in_specialist_a_folder_once(hosted, home, guide):
    run("new", "hr", "--about", "Badges and leave", "--knowledge", str(guide))
    assert not (home / "specialists").exists()
    hosted.default = "Call 4711."
    turn = ask("@hr how do I report a broken badge reader?")
    assert "guide.md" in turn["citations"][0]["source"]
    assert Frontdesk().route("how much sick leave do I get").hit.name == "hr"
    assert "already" in run("new", "hr", "--about", "x", "--knowledge", str(home), status=2).stderr


@pytest.mark.parametrize("before", [None, "", "instructions: Be kind.\n"])
def test_new_writes_to_the_settings_file_that_is_named(warm_home, tmp_path, before):
    file = tmp_path / "team.yaml"
    if before is not None:
        file.write_text(before)
    run("--config", str(file), "new", "it", "--about", IT)
    assert Frontdesk(config=file).settings.of("it").description == IT
    assert not (warm_home / "config.yaml").exists()


@pytest.mark.parametrize(
    "arguments", [["a/b", "--about", "x"], ["it", "--about", " "], ["it", "--knowledge", "gone"]]
)
def test_a_refused_new_writes_nothing(home, arguments):
    run("new", *arguments, status=2)
    assert not list(home.glob("**/*.y*ml"))


def test_a_prompt_and_tools_come_from_the_settings(hosted, home):
    (home / "my_tools.py").write_text(
        'def open_ticket(title: str) -> str:\n    """Open a ticket."""\n    return "T-1"\n'
    )
    tools = ["dates", "my_tools:open_ticket", "my_tools:open_tiket"]
    it = {"description": IT, "system": "You fix things.", "tools": tools}
    hosted.queue(calls(("open_ticket", {"title": "x"})), "Opened.")
    with Frontdesk(config={"specialists": {"it": it}}) as desk:
        events = list(desk.chat().stream("@it open one"))
    assert events[-1].turn.to_dict()["tool_calls"][0]["result"] == "T-1"
    assert "Did you mean 'open_ticket'" in str(events)
    assert hosted.requests[0]["messages"][0]["content"].startswith("You fix things.")
    assert len(hosted.requests[0]["tools"]) == 2


def test_route_keys_add_to_a_built_in_and_a_built_in_can_be_off(warm_home):
    changes = {"HR": {"triggers": ["kudos points"]}, "code": {"enabled": False}}
    desk = Frontdesk(config={"specialists": changes})
    assert desk.route("my kudos points").hit.name == desk.route("sick leave").hit.name == "hr"
    assert desk.route("Write a Python function").abstained
    assert set(desk.roster) == {"general", "hr", "math"}


def test_a_misspelt_name_defines_no_specialist(warm_home):
    desk = Frontdesk(config={"specialists": {"mth": {"temperature": 0}}}, warn=(said := []).append)
    desk.route("hello")
    assert "Did you mean 'math'" in said[0] and "'description'" in said[0]
    assert "mth" not in desk.roster


def test_a_name_that_is_an_everyday_word_draws_no_query(warm_home):
    run("new", "it")
    assert Frontdesk().route("is it going to rain tomorrow").abstained


def test_documents_alone_give_a_class_its_route(warm_home, guide):
    config = {"specialists": {"help": {"knowledge": guide}}}
    desk = Frontdesk(config=config, specialists={"help": SpecialistAgent})
    assert desk.route("Where do I get the VPN client?").hit.name == "help"


def test_a_models_rewordings_cost_a_route_none_of_its_queries(warm_home):
    examples = ["my screen flickers", "the keyboard is dead", "my headset crackles"]
    reworded = [f"{start} {example}" for example in examples for start in ("help,", "oh", "so")]

    def score(**keys):
        it = {"description": IT, "examples": examples, **keys}
        return Frontdesk(config={"specialists": {"it": it}}).router.scores("headset broke")["it"]

    assert score(model_written=reworded) >= score()
