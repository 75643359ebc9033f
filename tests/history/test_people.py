"""What is stored about each person: feedback, tokens, replies and chats."""

import json
import time

from agents.assistant import Outcome
from agents.models.base import Usage
from agents.turns import Answer, Part, Query, Step, Turn
from frontdesk.history.store import Authorship, Correction, Entry, Selection
from router.decision import Decision
from tools.knowledge import Citation

BY_HR = Authorship((("hr", "forced"), ("code", "split")), "t1")


def entry(query, user, **fields):
    return Entry(query, (), "general", "fallback", "why", user=user, **fields)


def test_a_turn_is_logged_with_its_sources_and_its_user(history):
    step = Step("q", "hr", "referred", "why", Decision(True, None, (), ""), referred_by="general")
    part = Part(step, Answer("", (), unanswered=True), citations=(Citation("假.md", "text"),) * 2)
    history.observe(Outcome(step, part, 1, Usage(), "kim", "t1", True))
    [row] = history.entries()
    assert (row.sources, row.referred_by, row.outcome) == (("假.md",), "general", "answered")
    assert (row.user, row.turn_id) == ("kim", "t1")
    assert row.unanswered is row.private is True


def test_feedback_counts_only_on_ones_own_turn(history):
    for query in "first part", "last part":
        history.log(entry(query, "kim", turn_id="t1"))
    history.log(entry("without an id", "kim"))
    for turn_id, user in ("t1", "lee"), ("t1", ""), ("t2", "kim"), ("", "kim"):
        assert not history.feedback(turn_id, user, "hr", helpful=False)
    assert not history.corrections()
    assert history.feedback("t1", "kim", "hr", helpful=False)
    assert [*history.corrections().values()] == [Correction("last part", "hr")]
    assert [row.flagged for row in history.entries()] == [False, True, True]
    history.feedback("t1", "kim", helpful=True)
    assert not any(row.flagged for row in history.entries())


def test_who_gave_a_reply_is_known_to_its_user_alone(history):
    history.record_reply("d450", "kim", Authorship((("general", "fallback"),)))
    history.record_reply("d450", "kim", BY_HR)
    assert history.who_replied([f"d{n}" for n in range(500)], "kim") == {"d450": BY_HR}
    assert history.who_replied(["d450"], "lee") == history.who_replied([], "kim") == {}


def test_a_token_names_its_user_until_it_is_revoked(desk, run):
    first, second, lees = (run(f"token {name}").stdout.strip() for name in ("kim", "kim", "lee"))
    found = map(desk.tokens.user_of, [first, second, lees, "", "fd-x\ud800"])
    assert [*found] == ["kim", "kim", "lee", None, None]
    with desk.tokens.database.read() as connection:
        assert first[3:] not in str([[*row] for row in connection.execute("SELECT * FROM tokens")])
    assert "2 tokens" in run("token kim --revoke").stdout
    assert [*map(desk.tokens.user_of, [first, second, lees])] == [None, None, "lee"]
    assert "lee" in run("token le --revoke", status=2).stderr
    run("token ' '", status=2)


def test_chats_of_one_name_are_apart_for_each_person(desk):
    kim, lee = desk.chats.of("kim"), desk.chats.of("lee")
    kims = kim.add("work", Turn(Query("kim's"), ()))
    lee.add("work", lees := Turn(Query("lee's"), ()))
    assert desk.chats.summaries() == [] and desk.chats.delete("work") == 0
    assert [*lee.load("work", {}).values()] == [lees]
    assert [chat.title for chat in lee.summaries()] == ["lee's"]
    lee.remove(kims)
    lee.rename("work", "old")
    assert [(chat.name, chat.turns) for chat in kim.summaries()] == [("work", 1)]


def test_a_person_is_listed_exported_and_deleted(desk, history, run):
    for user in "kim", "lee":
        history.log(entry(f"{user} asks", user))
        history.log(entry("both ask", user))
        history.correct(f"{user} never logged", "hr", "wrong", user)
        history.record_reply("d", user, BY_HR)
        desk.chats.of(user).add("work", Turn(Query("q"), ()))
    history.correct("kim asks", "hr", "wrong")
    history.correct("both ask", "hr", "wrong", "lee")
    assert [row["user"] for row in json.loads(run("history --json --user kim").stdout)] == [
        "kim"
    ] * 2
    assert "lee" not in run("history --export --user kim").stdout
    run("history --delete --user kim --search nothing")
    assert desk.chats.of("kim").summaries() and history.who_replied(["d"], "kim")

    deleted = json.loads(run("history --delete --user kim --json").stdout)
    assert deleted == {"deleted": 2, "corrections": 2, "chats": 1}
    assert history.count(Selection(user="lee")) == history.count() == 2
    assert [*history.corrections()] == ["lee never logged", "both ask"]
    for user, kept in ("kim", False), ("lee", True):
        assert (
            bool(desk.chats.of(user).summaries()) is bool(history.who_replied(["d"], user)) is kept
        )


def test_rows_end_after_keep_days(history, home, run, monkeypatch):
    then = time.time() - 31 * 86_400
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: then)
        history.log(entry("old", "kim", time=then))
        history.correct("old", "hr", "wrong")
        history.record_reply("d", "kim", BY_HR)
    history.log(entry("new", "kim", time=time.time() - 29 * 86_400))
    assert "old" in run("history").stdout
    home.mkdir(exist_ok=True)
    (home / "config.yaml").write_text("history: {keep_days: 30}")
    assert "old" not in run("history").stdout
    assert (history.count(), history.corrections(), history.who_replied(["d"], "kim")) == (
        1,
        {},
        {},
    )


def test_a_nul_character_loses_no_turn(desk, history):
    history.log(entry("before\0after 100% :id ?", "kim"))
    assert history.count(Selection(text="after 100% :id ?")) == 1
    desk.chats.add("work", turn := Turn(Query("before\0after"), ()))
    assert [*desk.chats.load("work", {}).values()] == [turn]
