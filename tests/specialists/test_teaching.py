"""`teach`, with a scripted model."""

import json
import re
import signal
import subprocess
import time

import pytest
import yaml

from agents.models.local.model import EmbeddedModel
from common.errors import InputError
from frontdesk import Frontdesk, teaching
from frontdesk.cli.commands.teach import estimate, lessons_for
from router import Router
from router.routes import Route, RouteTable
from tests.program import FRONTDESK, Terminal, ask, run
from tests.server import MUTE, Server, error, text
from tools.knowledge import taught
from tools.knowledge.taught import Fact, Taught, locate, read_taught, write_taught

SOFA, FLICKER = "how do I reach the intranet from my sofa", "my monitor keeps flickering"
FACTS = [
    {"quote": "install the VPN  client\nfrom the portal", "questions": [SOFA, "\x1b[2J", 7]},
    {"quote": "Toner is in the blue cupboard", "questions": ["my printouts are faint"]},
    {"quote": "Lunch is free on Fridays", "questions": ["who pays for sandwiches"]},
    {"quote": 3, "questions": "what"},
]
VPN = "# VPN\n\nInstall the VPN client from the portal, and sign in with your token."
TONER = "# Printers\n\nToner is in the blue cupboard."
OFF = {name: {"enabled": False} for name in ("code", "hr", "math")}  # so that fits are quick


def prompt(request):
    return request["messages"][-1]["content"]


def about_documents(requests):
    return [prompt(each) for each in requests if "facts" in str(each.get("response_format"))]


def teacher(request):
    if about_documents([request]):
        known = "VPN client" in prompt(request) or "Toner" in prompt(request)
        return json.dumps({"facts": FACTS if known else []})
    reworded = FLICKER in prompt(request)
    return json.dumps({"queries": ["why does the screen flicker"] if reworded else [FLICKER]})


def configure(home, docs, models=None, **keys):
    it = {"description": "Laptops and software", "knowledge": str(docs), **keys}
    settings = {"specialists": {**OFF, "it": it}, "models": models or {}}
    (home / "config.yaml").write_text(json.dumps(settings))


@pytest.fixture
def docs(hosted, home, tmp_path):
    (folder := tmp_path / "docs").mkdir()
    (folder / "vpn.md").write_text(VPN)
    (folder / "printers.md").write_text(TONER)
    (folder / "motto.md").write_text("# Motto\n\nWe try harder.")
    configure(home, folder)
    hosted.default = teacher
    return folder


@pytest.fixture
def file(home):
    return home / "taught/it-documents.yaml"


def many_files(docs, count):
    for n in range(count):
        (docs / f"room{n:03}.md").write_text(f"Room {n} has a desk.")


def teach(desk):
    lessons = list(lessons_for(desk, desk.catalog.routes["it"], named=True))
    return teaching.teach(lessons, desk.routing.overlay, lambda *_: None)


def sources(docs, query):
    return Frontdesk().knowledge(docs).search(query).sources


def test_it_asks_first_then_teaches_the_router_and_the_search(hosted, docs, file):
    assert "Passages not taught yet: it (3 of 3)" in run("doctor", status=1).stdout
    assert ask(FLICKER)["specialists"] == ["general"] and not sources(docs, SOFA)
    assert "not taught yet" in run("report").stderr
    assert "not taught yet: it (3 of 3)" in run("report", "--html", "-").stdout
    hosted.requests.clear()
    assert "6 requests to test-model" in run("teach", "IT").stdout and not hosted.requests

    shown = run("teach", "--all", "--yes").stdout
    assert f"  {SOFA}" in shown and "abstain → it" in shown
    assert file.read_text().startswith("# Model-written") and file.stat().st_mode & 0o077 == 0
    written = yaml.safe_load(file.read_text())
    assert written["version"] == 1
    assert [fact["questions"] for fact in written["facts"]] == [["my printouts are faint"], [SOFA]]
    assert Frontdesk().route("why does the screen flicker").hit.name == "it"
    assert not Frontdesk().routing.teaching_tip()

    hosted.default = "From the portal."
    turn = ask("reach the intranet from the sofa")
    assert turn["specialists"] == ["it"] and turn["citations"][0]["source"] == "vpn.md > VPN"
    assert SOFA not in str(hosted.requests[-1]) + str(turn)


def test_only_what_is_new_is_asked_about_and_a_question_goes_with_its_quote(hosted, docs, file):
    teach(Frontdesk())
    hosted.requests.clear()
    (docs / "printers.md").rename(docs / "moved.md")
    assert "Nothing new" in run("teach", "it", "--yes").stdout and not hosted.requests
    assert sources(docs, "faint printouts") == ("moved.md > Printers",)

    (docs / "vpn.md").write_text("# VPN\n\nThe VPN has been shut down.")
    assert not sources(docs, SOFA) and Frontdesk().route(SOFA).abstained
    assert "1 dropped" in run("teach", "it", "--yes").stdout and "sofa" not in file.read_text()
    [asked] = map(prompt, hosted.requests)
    assert "shut down" in asked and "Toner" not in asked and "harder" not in asked


def test_a_new_description_replaces_the_old_ones_queries(hosted, home, docs):
    teach(Frontdesk())
    configure(home, docs, description="Telephones")
    hosted.default = '{"queries": ["no dial tone"]}'
    teach(Frontdesk())
    assert read_taught(home / "taught/it-description.yaml").queries == ("no dial tone",)


def test_undo_takes_back_whichever_came_last(home, docs, file):
    learned = home / "learned.yaml"
    learned.write_text("routes: [{name: it, model_written: [the mouse is stuck]}]")
    teach(desk := Frontdesk())
    desk.history.correct("order a dongle", "it", "wrong")
    run("learn", "--yes")
    run("learn", "--undo")
    assert "dongle" not in learned.read_text() and file.exists()
    assert "'teach'" in run("learn", "--undo").stdout and not list(file.parent.iterdir())
    assert SOFA in (home / "learned-versions/undone" / file.name).read_text()
    assert not sources(docs, SOFA) and Frontdesk().route("the mouse is stuck").hit.name == "it"


def test_undo_goes_back_through_teach_learn_and_teach(home, docs, file):
    teach(desk := Frontdesk())
    first, overlay = file.read_text(), desk.routing.overlay
    overlay.write(RouteTable((Route("it", examples=("order a dongle",)),)))
    (docs / "vpn.md").unlink()
    teach(Frontdesk())
    assert SOFA not in file.read_text()
    overlay.undo()
    assert file.read_text() == first and overlay.path.exists()
    overlay.undo()
    assert file.read_text() == first and not overlay.path.exists()
    overlay.undo()
    assert not file.exists()


def test_all_spares_the_built_in_specialists(hosted):
    assert "Nothing new" in run("teach", "--all", "--yes").stdout and not hosted.requests
    assert "5 requests" in run("teach", "hr").stdout
    for arguments in [], ["hr", "--all"], ["hrr"]:
        run("teach", *arguments, status=2)


def test_a_model_that_writes_no_query_is_asked_again_later(hosted, docs):
    hosted.default = lambda request: json.dumps({"facts": [], "queries": []})
    assert "no new query" in run("teach", "--all", "--yes").stderr
    assert "takes 5 requests" in run("teach", "--all").stdout


def test_documents_go_to_their_specialists_model_unless_one_is_chosen(hosted, home, docs):
    with Server(default=teacher) as own:
        entry = {"base_url": own.url, "model": "m", "input_price": 1000, "output_price": 1000}
        configure(home, docs, {"own": entry}, model="own", private=True)
        line = run("teach", "it").stdout
        read, written, cost = re.findall(r"[\d,.]+\d", line.replace(",", ""))
        assert float(cost) == pytest.approx((int(read) + int(written)) / 1000)
        assert "to test-model" in run("--model", "test-model", "teach", "it").stdout
        teach(Frontdesk())
    assert about_documents(own.requests) and not hosted.requests


def test_an_embedded_model_is_said_to_take_minutes(docs):
    desk = Frontdesk(model="embedded")
    lessons = list(lessons_for(desk, desk.catalog.routes["it"], named=True))
    assert isinstance(lessons[0].model, EmbeddedModel)
    assert re.search(r"about \d+ minutes", next(estimate(desk, lessons)))


@pytest.mark.parametrize("failure", [error(400, "No."), "I would rather not."])
def test_a_failed_request_costs_only_its_own_passages(hosted, docs, failure):
    many_files(docs, 30)
    hosted.default = lambda request: failure if "Room 15 " in prompt(request) else teacher(request)
    assert "Run it again" in run("teach", "it", "--yes", status=1).stderr
    hosted.default = teacher
    hosted.requests.clear()
    assert not teach(Frontdesk())
    [asked] = map(prompt, hosted.requests)
    assert "Room 15 " in asked


def test_generals_documents_are_named_as_untaught_too(docs):
    desk = Frontdesk(config={"specialists": {"general": {"knowledge": str(docs)}}})
    assert "general (3 of 3)" in desk.routing.teaching_tip()


def test_a_file_that_was_edited_by_hand_is_used_and_loses_nothing(docs, file):
    lines = ["Queries: [a note]", "Facts:", "- Quote: WE TRY HARDER", "  Questions: our slogan", ""]
    file.parent.mkdir()
    file.write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert sources(docs, "slogan") == ("motto.md > Motto",)
    assert not teach(Frontdesk())
    after = read_taught(file)
    assert after.queries == ("a note",) and Fact("WE TRY HARDER", ("our slogan",)) in after.facts


@pytest.mark.parametrize("junk", [json.dumps({"facts": FACTS[2:]}), "I cannot help with that [1]."])
def test_invented_quotes_and_junk_leave_the_passages_untaught(hosted, docs, file, junk):
    hosted.default = lambda request: junk if about_documents([request]) else teacher(request)
    assert "3 passages left" in run("teach", "--all", "--yes").stderr and not file.exists()
    hosted.default = teacher
    assert not teach(Frontdesk()) and sources(docs, SOFA)


def test_a_named_specialist_that_gains_nothing_is_a_failure(hosted):
    hosted.default = '{"queries": []}'
    assert "wrote no new query" in run("teach", "hr", "--yes", status=1).stderr


def test_a_workflow_is_taught_only_when_it_is_named(hosted, home):
    (home / "workflows").mkdir(parents=True)
    steps = [{"id": "a", "kind": "llm", "prompt": "Hi"}]
    flow = {"description": "Repairs", "triggers": ["repair"], "steps": steps}
    (home / "workflows/repair.yaml").write_text(json.dumps(flow))
    (home / "config.yaml").write_text(json.dumps({"specialists": OFF}))
    hosted.default = teacher
    assert "Nothing new" in run("teach", "--all", "--yes").stdout
    run("teach", "repair", "--yes")
    assert Frontdesk().route(FLICKER).hit.name == "repair"


def test_an_edit_that_is_made_during_the_run_is_kept(hosted, docs, file):
    own = Fact("We try harder", ("our slogan",))

    def slow_teacher(request):
        if about_documents([request]):
            write_taught(file, Taught(facts=(own,)))
        return teacher(request)

    hosted.default = slow_teacher
    assert not teach(Frontdesk())
    assert own in read_taught(file).facts and len(read_taught(file).facts) == 3


def test_a_model_that_keeps_failing_is_left_alone(hosted, docs):
    many_files(docs, 300)
    hosted.default = error(401, "Bad key.")
    assert teach(Frontdesk())
    assert len(hosted.requests) < teaching.MAX_FAILURES + teaching.AT_ONCE


def test_a_reply_that_is_cut_is_asked_for_in_halves(hosted, docs, file):
    cut = text('{"facts": [{"quo', finish="length")
    hosted.default = lambda request: cut if prompt(request).count("===") > 1 else teacher(request)
    assert not teach(Frontdesk())
    assert len(read_taught(file).asked) == 3 and len(read_taught(file).facts) == 2


@pytest.mark.parametrize(
    ("note", "chinese"), [("Ask 王 for it.", False), ("墨盒在蓝色柜子里。" * 9, True)]
)
def test_the_request_is_in_the_language_of_most_of_the_text(hosted, docs, note, chinese):
    (docs / "note.md").write_text(note, encoding="utf-8")
    teach(Frontdesk())
    assert about_documents(hosted.requests)[0].startswith("A help desk") != chinese


def test_ctrl_c_keeps_what_is_done(hosted, docs, file):
    many_files(docs, 200)
    hosted.default = lambda request: teacher(request) if len(hosted.requests) < 10 else MUTE
    with subprocess.Popen([FRONTDESK, "teach", "it", "--yes"], stdout=subprocess.PIPE) as process:
        while len(hosted.requests) < 10 + teaching.AT_ONCE - 1:
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert 0 < len(read_taught(file).asked) < 200


def test_new_offers_to_teach(hosted, home, docs):
    with Terminal("new", "site", "--about", "The building", "--knowledge", str(docs)) as terminal:
        terminal.wait_for("Go ahead?")
        assert not hosted.requests
        terminal.child.send("y\r")
        assert terminal.exit_status() == 0
    assert SOFA in (home / "taught/site-documents.yaml").read_text()


def test_the_questions_are_not_read_again_once_they_are_cached(docs, monkeypatch):
    teach(Frontdesk())
    assert Frontdesk().route(SOFA).hit and sources(docs, SOFA)
    load = taught.load
    monkeypatch.setattr(taught, "load", lambda path: "documents" in path.name or load(path))
    assert Frontdesk().route(SOFA).hit and sources(docs, SOFA)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("facts: [", ":2: Cannot read"),
        ("version: 2\nnew: 1", "newer"),
        ("Version: 2", "newer"),
    ],
)
def test_a_faulty_file_is_named_and_left_alone(docs, file, content, cause):
    file.parent.mkdir()
    file.write_text(content)
    desk = Frontdesk(warn=(said := []).append)
    assert desk.route("install the VPN client").hit and cause in said[0]
    found = desk.knowledge(docs).search("VPN client")
    assert found.sources and cause in found.skipped[0]
    with pytest.raises(InputError, match=cause):
        teach(desk)
    assert file.read_text() == content


def test_a_quote_is_placed_in_order_and_across_a_new_boundary():
    texts = ["Ask your manager.", "Leave is 25 days. Ask your", "manager for more. 年假 25 天。"]
    facts = map(Fact, ["leave is 25", "Ask your manager", "年假25天", "25", "no such"])
    assert [number for number, _ in locate(facts, texts)] == [1, 2, 2]


def test_any_text_survives_the_file(tmp_path):
    odd = ("null", "~", "12", "a: b # c", "'\"", "请假？🙂", "- [x]")
    written = Taught(queries=odd, facts=(Fact("{null}", odd),), asked=("000000000001", "1e5"))
    write_taught(tmp_path / "t.yaml", written)
    assert read_taught(tmp_path / "t.yaml") == written


def test_model_written_examples_take_a_built_in_trigger_only_if_the_description_has_it():
    built_in = {"name": "pay", "triggers": ["payslip"], "examples": ["my wages"], "yields": True}
    written = ["show my account statement", "download a statement", "check my balance"]

    def winner(description):
        bank = {"name": "bank", "description": description, "model_written": written}
        return (
            Router({"routes": [built_in, bank]})
            .find("I lost the payslip statement for June")
            .hit.name
        )

    assert (winner("Statements"), winner("Statements and payslips")) == ("pay", "bank")
