"""A server for a team: who is asking, what they may see, their feedback, and its operator."""

import json
import shutil
from types import SimpleNamespace

import httpx2
import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from frontdesk import Frontdesk
from frontdesk.history.store import Selection
from frontdesk.serve import people
from frontdesk.serve.bare import bare_model
from frontdesk.serve.errors import HttpError
from frontdesk.serve.monitoring import failures
from tests.serve.served import serving, until
from tests.serve.test_conversations import CODE
from tests.serve.test_guards import complaint
from tests.server import Server, error

FRONT, LIMIT = "the-fronts-token", 12
SECRET = "Who wrote Dune? My pin is 4711."


def settings(home, url):
    treasury = {"description": "Bonuses", "triggers": ["bonus"], "groups": ["managers"]}
    return {
        "models": {name: {"base_url": url, "model": name} for name in ("cloud", "local")},
        "users": {"groups": {"managers": ["kim", "Zoë"]}, "turns_per_minute": LIMIT},
        "specialists": {
            "treasury": {**treasury, "knowledge": str(home / "pay")},
            "hr": {"private": True, "model": "local"},
        },
    }


def furnish(home, url, **users):
    (home / "pay").mkdir(parents=True)
    (home / "pay/bonus.md").write_text("# Bonus\n\nThe bonus is paid in March.")
    config = settings(home, url)
    config["users"] |= users
    (home / "config.yaml").write_text(yaml.safe_dump(config))
    return Frontdesk(home)


@pytest.fixture(scope="module")
def _team(tmp_path_factory, fitted):
    shutil.copytree(fitted, (home := tmp_path_factory.mktemp("team")) / "cache")
    with (
        Server(models=("cloud", "local")) as model,
        furnish(home, model.url, header="X-User") as desk,
        serving({"FRONTDESK_HOME": str(home), "FRONTDESK_TOKEN": FRONT}) as served,
    ):
        yield SimpleNamespace(model=model, desk=desk, served=served)


@pytest.fixture
def team(_team):
    _team.model.default = "An answer."
    _team.model.requests.clear()
    return _team


def call(team, path, user=None, token=FRONT, body=None):
    headers = {"Authorization": f"Bearer {token}"} | ({"X-User": user.encode()} if user else {})
    url = team.served.url.removesuffix("/v1") + path
    return httpx2.request("POST" if body else "GET", url, headers=headers, json=body, timeout=60)


def ask(team, user, *texts, token=FRONT, more=()):
    messages = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]
    return call(team, "/v1/chat/completions", user, token, {"messages": messages, **dict(more)})


def content(response):
    return response.json()["choices"][0]["message"]["content"]


def test_a_restricted_specialist_is_named_only_to_its_group(team):
    for user, allowed in ("KIM", True), ("zoë", True), ("lee", False), (None, False):
        first = ask(team, user, "When is the bonus paid?")
        earlier = "When is the bonus paid?", content(first)
        responses = [
            first,
            call(team, "/v1/models", user),
            call(team, "/v1/models/frontdesk/treasur", user),
            call(team, "/v1/route", user, body={"query": "my bonus"}),
            call(team, "/v1/feedback", user, body={"id": "x", "specialist": "treasur"}),
            ask(team, user, "Hello", more={"model": "frontdesk/treasur"}),
            *(
                ask(team, user, *earlier, command)
                for command in ("/help", "/why", "/wrong treasur")
            ),
        ]
        assert ["treasury" in each.text for each in responses] == [allowed] * len(responses)
        forced = ask(team, user, "Hello", more={"model": "frontdesk/treasury"})
        assert forced.status_code == (200 if allowed else 404)


def test_only_the_front_may_name_a_user(team):
    token = team.desk.tokens.issue("max")
    reply = ask(team, "kim", "@treasury Hello", token=token, more={"user": "kim"})
    assert reply.json()["frontdesk"]["specialists"] == ["general"]
    assert next(team.desk.history.entries()).user == "max"
    ask(team, None, "Hello", more={"user": "kim"})  # the settings name a header instead
    assert next(team.desk.history.entries()).user == ""
    assert "one line" in complaint(ask(team, "k" * 201, "Hello"), 400)
    team.desk.tokens.revoke("max")
    assert "token" in complaint(ask(team, "kim", "Hello", token=token), 401)


@pytest.mark.parametrize("token", [FRONT, ""])
def test_without_a_header_the_holder_of_the_token_names_the_user_in_the_body(home, token):
    with Server(default="Hi.") as model, furnish(home, model.url) as desk:
        with serving({"FRONTDESK_TOKEN": token}) as served:
            served.ask("Hello", user="Kim")
            for no_name in {"id": "kim"}, "k" * 201, "kim\nlee":
                served.ask("Hello", extra_body={"user": no_name})
        users = [entry.user for entry in desk.history.entries()]
        assert users == ["", "", "", "kim" if token else ""]


def test_no_unknown_token_gets_in_while_the_database_fails(home):
    with Server(default="Hi.", models=("cloud", "local")) as model:
        furnish(home, model.url)
        for name in "tokens.db", "history.db":
            (home / name).write_text("This is not a database. " * 100)
        with serving({"FRONTDESK_TOKEN": FRONT}) as served:
            team = SimpleNamespace(served=served)
            token = Frontdesk(home / "elsewhere").tokens.issue("kim")
            assert "Try again" in complaint(ask(team, None, "Hello", token=token), 503)
            assert not model.requests
            assert content(ask(team, None, "Hello")) == "Hi."
            assert "Not saved" in served.log.read_text()
            assert list(call(team, "/readyz").json()["failing"]) == ["database"]


def test_damaged_tokens_fail_the_readiness_check(home):
    with Server(models=("cloud", "local")) as model, furnish(home, model.url) as desk:
        (home / "tokens.db").write_text("This is not a database. " * 100)
        assert "tokens.db" in failures(desk)["database"]


def test_a_private_turn_reaches_no_other_model(team):
    messages = [SECRET, content(ask(team, "ann", SECRET, more={"model": "frontdesk/hr"}))]
    messages += ["/wrong code", content(ask(team, "ann", *messages, "/wrong code"))]
    assert "was private, so it was not passed on" in messages[-1]
    assert len(team.model.requests) == 1
    ask(team, "ann", *messages, "@general What did I say my pin was?")
    ask(team, "ann", f"### Task:\nA title.\n<chat_history>\nUSER: {SECRET}\n</chat_history>")
    seen = [(each["model"], "4711" in json.dumps(each)) for each in team.model.requests]
    assert seen == [("local", True), ("cloud", False), ("local", True)]


def test_a_wrong_whose_turn_was_deleted_does_not_move_the_private_one_before(team):
    private = [SECRET, content(ask(team, "amy", SECRET, more={"model": "frontdesk/hr"}))]
    team.model.default = "Another answer."
    deleted = [f"@math {CODE}", content(ask(team, "amy", *private, f"@math {CODE}"))]
    wrong = ["/wrong code", content(ask(team, "amy", *private, *deleted, "/wrong code"))]
    ask(team, "amy", *private, *deleted, *wrong, "@code make it shorter")
    history = [message["content"] for message in team.model.requests[-1]["messages"][1:3]]
    assert history == [CODE, "Another answer."]
    ask(team, "amy", *private, *wrong, "@code make it shorter")
    assert "4711" not in json.dumps(team.model.requests[1:])


def test_no_model_is_asked_for_a_title_if_two_hold_private_turns(home):
    config = settings(home, "http://127.0.0.1/v1")
    config["specialists"]["treasury"] = {"description": "Bonuses", "private": True}
    with pytest.raises(HttpError, match="may quote private turns"):
        bare_model(Frontdesk(config=config))


def test_each_person_has_a_rate_limit_that_bare_requests_count_against(team):
    for _ in range(LIMIT):
        assert ask(team, "sam", "Hello", more={"model": "frontdesk-bare"}).status_code == 200
    refused = ask(team, "Sam", "Hello", more={"stream": True})
    assert f"{LIMIT} turns" in complaint(refused, 429)
    assert 1 <= int(refused.headers["Retry-After"]) <= 60
    assert ask(team, "tom", "Hello").status_code == 200
    assert len(team.model.requests) == LIMIT + 1


def test_the_rate_limit_lifts_when_it_says_and_forgets_idle_people(monkeypatch):
    limit, clock = people.RateLimit(2), SimpleNamespace()
    monkeypatch.setattr(people, "time", clock)

    def count(at, user):
        clock.monotonic = lambda: at
        limit.count(user)

    count(0, "kim")
    count(10, "kim")
    with pytest.raises(HttpError, match="in 40 s"):
        count(20, "kim")
    count(60, "kim")
    count(121, "lee")
    assert "kim" not in repr(vars(limit))


def test_feedback_is_taken_on_ones_own_turns_alone(team):
    def feedback(user, **body):
        return call(team, "/v1/feedback", user, body={"id": turn, **body})

    streamed = ask(team, "eve", query := f"{CODE}, for Eve", more={"stream": True})
    turn = json.loads(streamed.text.splitlines()[0].removeprefix("data: "))["id"]
    for other in "bob", None:
        assert "No turn of yours" in complaint(feedback(other, specialist="math"), 404)
    assert "'helpful'" in complaint(feedback("eve"), 400)
    assert "Did you mean 'math'" in complaint(feedback("eve", specialist="maths"), 400)
    assert query not in repr(team.desk.history.corrections())

    assert feedback("Eve", specialist="Math", helpful=False).json() == {
        "id": turn,
        "recorded": True,
    }
    assert (query, "math") in [(c.query, c.route) for c in team.desk.history.corrections().values()]
    assert [entry.flagged for entry in team.desk.history.entries(Selection(user="eve"))] == [True]


def test_metrics_and_the_access_log_count_turns_and_quote_none(team):
    def total(name, **labels):
        families = text_string_to_metric_families(call(team, "/metrics").text)
        found = (s for family in families for s in family.samples if s.name == f"frontdesk_{name}")
        return sum(s.value for s in found if labels.items() <= s.labels.items())

    def figures():
        return [
            total("turns_total", specialist="code", rule="hit", outcome="answered"),
            total("turn_seconds_count", specialist="code"),
            total("tokens_total", specialist="code", kind="input"),
            total("unanswered_total", specialist="treasury"),
            total("errors_total", status="502"),
        ]

    before = figures()
    team.model.queue("Fine.", error(401), "NOT_IN_DOCUMENTS")
    for user, query in ("una", f"{CODE} 4711"), ("una", CODE), ("kim", "@treasury A bonus car?"):
        ask(team, user, query)
    assert [now - then for now, then in zip(figures(), before, strict=True)] == [1, 2, 10, 1, 1]
    assert call(team, "/metrics", token="guess").status_code == 401
    assert call(team, "/metrics", token=team.desk.tokens.issue("una")).status_code == 403

    log = team.served.log.read_text()
    lines = [json.loads(line) for line in log.splitlines() if '"user": "una"' in line]
    assert [line["status"] for line in lines if line["method"] == "POST"] == [200, 502]
    assert not any(text in log + call(team, "/metrics?q=4711").text for text in (CODE, FRONT, "q="))


def test_readyz_names_what_fails_and_generates_nothing(team):
    def failing(token=FRONT):
        return call(team, "/readyz", token=token).json().get("failing", {})

    assert call(team, "/readyz", token="none").status_code == 200
    away = (folder := team.desk.home / "pay").rename(team.desk.home / "away")
    team.model.models = error(401)
    try:
        until(lambda: list(failing()) == ["folders", "model"])
        assert str(folder) in failing()["folders"] and "key" in failing()["model"]
        hidden = call(team, "/readyz", token="none")
        assert hidden.status_code == 503 and str(folder) not in hidden.text
    finally:
        away.rename(folder)
        team.model.models = ("cloud", "local")
    until(lambda: not failing())
    assert not team.model.requests
