import json

from frontdesk.history.store import Entry
from router.tuning.cases import read_cases


def listed(run, options=""):
    return [row["query"] for row in json.loads(run(f"history --json {options}").stdout)]


def test_listing_and_searching(log, history, run):
    log("python [a]", time=1e9)
    log("salary")
    log("年假")
    history.correct("年假", "hr", "wrong")
    assert listed(run) == ["年假", "salary", "python [a]"]
    assert listed(run, "-n 1") == listed(run, "--rule fallback") == ["年假"]
    assert listed(run, "--search PYTH") == listed(run, "--before 1d") == ["python [a]"]
    assert listed(run, "--specialist HR --since today") == ["salary"]
    shown = run("history").stdout
    assert "general → hr" in shown and "python [a]" in shown


def test_exported_cases(log, history, run, tmp_path):
    for query in "python", "Python?", "zebra \x1b\u2028", "python eats":
        log(query)
    log("and again", "code", "follow_up")
    log("hello", "hr", "forced")
    log("explain", "code", "hit", reason="in the attachment: code passed both gates")
    path, piped = tmp_path / "cases.jsonl", tmp_path / "piped.jsonl"
    run(f"history --export {path}")
    run(f"holdout --eval {path}")

    history.correct("python eats", "general", "wrong")
    piped.write_bytes(run("history --export").stdout_bytes)
    cases = [(case.query, case.route) for case in read_cases(piped)]
    assert cases == [("python eats", None), ("zebra \x1b", None), ("Python?", "code")]


def test_deleting_everything_needs_a_yes(log, history, run):
    log("python")
    log("salary")
    history.correct("salary", "code", "wrong")
    for refused in "", "--search ''", "--limit 1":
        run(f"history --delete {refused}", status=2)
    assert "1 query (corrections: 1)" in run("history --delete --search salary").stdout
    assert listed(run) == ["python"]
    run("history --delete --yes")
    assert listed(run) == []


def test_replay_ignores_what_rules_decided(log, run):
    log("python")
    log("python", "hr", "forced")
    log("and again", "code", "follow_up")
    log("python salary", "hr", "picked")
    log("python salary", "general", "assumed")
    log("zebra", "hr", "understood")
    log("salary", "general", "whitelist")
    assert json.loads(run("replay --json").stdout) == {"total": 7, "changed": 0, "changes": []}


def test_replay_leaves_out_decisions_that_the_query_alone_did_not_make(log, history, run):
    log("python")
    (hit,) = history.entries()
    history.log(Entry("explain", hit.candidates, "code", "hit", "in the attachment: code"))
    history.log(Entry("explain", hit.candidates, "code", "forced", "you chose it"))
    history.log(Entry("salary", (), "general", "handed_back", "outside its field"))
    assert json.loads(run("replay --json").stdout)["changes"] == []


def test_replay_honours_other_routes(log, run, tmp_path):
    for query in "zebra", "zebra", "python", "salary":
        log(query)
    routes = tmp_path / "routes.yaml"
    routes.write_text("- {name: zoo, triggers: [zebra]}\n- {name: HR, triggers: [salary]}")
    assert json.loads(run(f"--routes {routes} replay --json").stdout)["changes"] == [
        {"query": "zebra", "before": None, "after": "zoo", "count": 2},
        {"query": "python", "before": "code", "after": None, "count": 1},
    ]
    assert "abstain → zoo" in run(f"--routes {routes} replay").stdout
