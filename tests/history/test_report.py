import csv
import io
import json
import time

import pytest
from rich.cells import cell_len

from frontdesk.history.store import Entry
from router.decision import Candidate
from tests.history.conftest import ROUTES


@pytest.fixture
def report(run):
    return lambda options="": json.loads(run(f"report --json {options}").stdout)


def add_to_route(home, name, fix):
    """As the report advises: a file of the user's that extends the route."""
    (home / "specialists" / f"{name}.yml").write_text(json.dumps(fix))


def test_an_empty_history_is_fine_and_creates_no_files(run, report, home):
    wanted = {"total": 0, "by_specialist": {}, "fallback_rate": 0, "near_misses": [], "alerts": []}
    assert wanted.items() <= report().items()
    for line in "report", "report --csv", "history", "history --export", "replay", "learn":
        run(line)
    run("history --delete")
    assert not home.exists()


def test_totals_and_since(log, report, run):
    log("python", time=time.time() - 10 * 86_400, input_tokens=7, cost=0.25)
    log("salary", input_tokens=3)
    log("zebra")
    everything, week = report(), report("--since 7d")
    assert everything["by_specialist"] == {"code": 1, "general": 1, "hr": 1}
    assert everything["by_rule"] == {"hit": 2, "fallback": 1}
    assert [everything[key] for key in ("input_tokens", "cost", "known_cost")] == [10, None, 0.25]
    assert (week["total"], week["fallback_rate"]) == (2, 0.5)
    assert "at least 0.2500" in run("report").stdout
    assert "not a time" in run("report --since soon", status=2).stderr


def test_near_misses_are_grouped_by_a_trigger_that_fixes_them(history, run, report, tmp_path):
    routes = tmp_path / "routes.yaml"
    routes.write_text("- {name: hr, description: Holidays}\n- {name: code}")
    leader = Candidate("hr", 10.0, 0.9, "description", ("holidays",))
    for query in "any holidays in May", "Any holidays in May?", "book a holiday":
        history.log(Entry(query, (leader,), "general", "fallback", ""))
    found = json.loads(run(f"--routes {routes} report --json").stdout)
    assert [(miss["nearest"], miss["count"]) for miss in found["near_misses"]] == [
        ("hr", 2),
        ("hr", 1),
    ]
    assert [group["fix"] for group in found["near_miss_groups"]] == [{"triggers": ["holidays"]}]
    assert 'triggers: ["holidays"]' in run(f"--routes {routes} report").stdout

    routes.write_text("- {name: hr, triggers: [holidays]}\n- {name: code}")
    assert json.loads(run(f"--routes {routes} report --json").stdout)["near_misses"] == []


def test_a_word_that_others_use_is_fixed_by_an_example(log, run, report, home):
    assert "benefits" in ROUTES["general"]
    log(query := "what are the benefits of staying")
    (group,) = report()["near_miss_groups"]
    assert group["fix"] == {"examples": [query]}
    add_to_route(home, "hr", group["fix"])
    assert run(f"route '{query}'").stdout.startswith("hr:")


def test_a_close_call_is_a_near_miss_with_a_fix(log, run, report, home):
    log(query := "python salary", "general", "assumed")
    (group,) = report()["near_miss_groups"]
    add_to_route(home, group["nearest"], group["fix"])
    assert run(f"route '{query}'").stdout.startswith(f"{group['nearest']}:")


def test_what_is_no_near_miss(log, history, report):
    query = "what are the benefits of staying"
    for rule in "forced", "picked", "follow_up", "handed_back", "whitelist":
        log(query, "general", rule)
    noise = Candidate("code", 9.0, 0.8, "examples", ("zebra",))
    history.log(Entry("a zebra", (noise,), "general", "fallback", ""))
    assert report()["near_misses"] == []
    log(query)
    assert len(report()["near_misses"]) == 1
    history.correct(query, "general", "wrong")
    assert report()["near_misses"] == []


def test_the_report_fits_80_columns_and_shows_text_as_text(log, run):
    log("q", "名字很长的专家" * 5, "forced")
    log("[/tmp/x] \x1b[2J what are the benefits of yoga " + "很长" * 80, "general", "fallback")
    log("[/tmp/x] \x1b[2J python salary " + "很长" * 80, "general", "assumed")
    shown = run("report").stdout
    assert "█" in shown and "[/tmp/x]" in shown and "\x1b" not in shown
    assert max(cell_len(line) for line in shown.split("\n") if ".yaml" not in line) <= 80


def test_alert_levels_are_settings(log, report, home):
    log("q", "general", "whitelist")
    assert report()["alerts"] == []
    (home / "config.yaml").write_text("history: {alert_whitelist: 0}")
    assert "whitelist" in report()["alerts"][0]


def test_csv_opens_in_a_spreadsheet(log, run, tmp_path):
    formulas = ["=1+1", "+1", "-5", "@hr x", " \t=A1", "＝1"]
    for query in [*formulas, '年假, "几"\n天']:
        log(query)
    path = tmp_path / "out.csv"
    run(f"report --csv {path}")
    for data in path.read_bytes(), run("report --csv").stdout_bytes:
        assert data.startswith(b"\xef\xbb\xbf")
        rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))[::-1]
        assert [row["query"] for row in rows] == [*(f"'{f}" for f in formulas), '年假, "几"\n天']
        assert {row["cost"] for row in rows} == {""}
    assert "exists" in run(f"report --csv {path}", status=2).stderr


def test_referrals_and_the_share_that_needed_a_model(log, report, run):
    for query in "vpn is down", "vpn is down", "printer jam":
        log(query, "it", "referred", referred_by="general", time=time.time() - 3 * 86_400)
    log("salary band", "code", "handed_back", referred_by="hr")
    log("python")
    found = report()
    assert found["referrals"] == [
        {"from": "general", "to": "it", "count": 3, "queries": ["printer jam", "vpn is down"]},
        {"from": "hr", "to": "code", "count": 1, "queries": ["salary band"]},
    ]
    assert found["model_rate"] == 0.8
    assert [period["model_rate"] for period in found["over_time"]] == [1, 0.5]
    shown = run("report").stdout
    assert "general → it: 3 queries" in shown and "Needed a model" in shown


def test_unanswered_questions_are_grouped_by_subject(log, report, run):
    asked = ["Is parking free?", "is parking free", "how many parking spaces", "how many pets"]
    for query in [*asked, "班车几点出发", "周末有班车吗"]:
        log(query, "hr", "hit", unanswered=True)
    log("parking app crashes", "code", "hit", unanswered=True)
    log("parking fines", "hr", "hit")
    found = report()
    assert found["unanswered"][0] == {"query": "is parking free", "specialist": "hr", "count": 2}
    subjects = [(s["specialist"], s["subject"], s["count"]) for s in found["unanswered_subjects"]]
    assert subjects == [("hr", "parking", 3), ("hr", "班车", 2), ("hr", "", 1), ("code", "", 1)]
    assert "hr, about “parking”: 3 queries" in run("report").stdout


def test_private_queries_are_counted_and_quoted_only_on_request(log, history, run, report, home):
    log("secret salary", unanswered=True, sources=("secret.md",), reason="secret")
    log("secret python", "code", "handed_back", referred_by="HR")
    log("secret python, private at the time", private=True)
    log("secret what are the benefits of staying")
    log("secret zebra", unanswered=True)
    history.correct("secret zebra", "hr", "wrong")
    log("an open python question", unanswered=True)
    assert len(report()["near_misses"]) == 1
    (home / "config.yaml").write_text("specialists: {hr: {private: true}}")
    for form in "", "--json", "--csv", "--html -":
        shown = run(f"report {form}").stdout
        assert "secret" not in shown and "an open python question" in shown
        assert "secret salary" in run(f"report --show-private {form}").stdout
    assert {"query": "(private)", "specialist": "hr", "count": 1} in report()["unanswered"]
    assert report()["total"] == 6
