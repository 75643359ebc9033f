import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from common.database import Database, StoreError, insert_sql
from common.errors import InputError
from frontdesk.history.report import add_up, find_alerts
from frontdesk.history.store import (
    _MIGRATIONS,
    Correction,
    Entry,
    History,
    Selection,
    encode,
    parse_moment,
)
from router.decision import Candidate


def entry(query="q", specialist="general", rule="fallback", **fields):
    return Entry(query, (), specialist, rule, "why", **fields)


def test_an_entry_comes_back_as_it_was_logged(history):
    leader = Candidate("hr", 34.0, 0.9, "trigger", ("年假",))
    logged = Entry("年假\n几天", (leader,), "hr", "hit", "why", cost=None, id=1)
    history.log(logged)
    assert list(history.entries()) == [logged]


def test_threads_that_log_at_once_lose_and_repeat_nothing(history):
    def log_and_find(query):
        history.log(entry(query))
        return [found.query for found in history.entries(Selection(text=query))]

    queries = [f"query {number:02}" for number in range(64)]
    with ThreadPoolExecutor(32) as pool:
        assert list(pool.map(log_and_find, queries)) == [[query] for query in queries]


@pytest.mark.sqlite_only
def test_every_thread_is_told_that_the_history_cannot_be_written(history, home):
    home.mkdir()
    (home / "history.db").write_text("not a database" * 100)
    with ThreadPoolExecutor(3) as pool:
        with history._writing:  # so that all three wait for the same transaction
            logged = [pool.submit(history.log, entry()) for _ in range(3)]
            while len(history._waiting) < 3:
                time.sleep(0.001)
        assert [type(each.exception()) for each in logged] == [StoreError] * 3
    (home / "history.db").unlink()
    history.log(entry("later"))
    assert [each.query for each in history.entries()] == ["later"]


def test_turns_are_logged_while_a_reader_is_midway(history, monkeypatch):
    monkeypatch.setattr("frontdesk.history.store._PAGE", 2)
    for number in range(4):
        history.log(entry(str(number)))
    reading = history.entries()
    first = next(reading)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(history.log, [entry()] * 8))
    assert [each.query for each in (first, *reading)] == ["3", "2", "1", "0"]
    assert history.count() == 12


def test_search_ignores_case_and_width_and_has_no_wildcards(history):
    for query in "Ｐython 年假", "50% off", "a_b":
        history.log(entry(query))
    counts = [history.count(Selection(text=text)) for text in ("PYTHON", "年假", "%", "_", "'")]
    assert counts == [1, 1, 1, 1, 0]


def test_the_latest_correction_wins(history):
    history.correct("Any leave left?", "code", "wrong")
    history.correct("any  leave left", "hr", "picked")
    assert list(history.corrections().values()) == [Correction("any  leave left", "hr")]


def test_deleting_takes_the_corrections_and_leaves_no_trace(history, home, database):
    history.log(entry("my secret"))
    history.log(entry("other"))
    for query in "My secret?", "a secret never logged", "other":
        history.correct(query, "hr", "wrong")
    assert history.delete(Selection(id=1)) == (1, 1)
    assert history.delete(Selection(text="secret")) == (0, 1)
    assert list(history.corrections()) == ["other"]
    assert database or b"secret" not in (home / "history.db").read_bytes()


def test_a_damaged_entry_is_named_and_can_be_deleted(history):
    history.log(entry())
    with history.database.write() as connection:
        connection.execute("UPDATE decisions SET candidates = '[{'")
    with pytest.raises(StoreError, match="--delete --id 1"):
        list(history.entries())
    assert history.delete(Selection(id=1)) == (1, 0)


@pytest.mark.parametrize(
    ("typed", "hours"),
    [
        ("7d", 168),
        ("12H", 12),
        ("30m", 0.5),
        ("2 weeks", 336),
        ("1.5h ago", 1.5),
        ("３天", 72),
    ],
)
def test_a_time_ago(typed, hours):
    assert parse_moment(typed) == pytest.approx(time.time() - hours * 3600, abs=60)


@pytest.mark.parametrize(
    "typed", ["2026-03-01", "2026/3/1", "2026年3月1日", "20260301", "2026-03", "2026-03-01t00:00"]
)
def test_a_date(typed):
    assert parse_moment(typed) == datetime(2026, 3, 1).timestamp()


@pytest.mark.parametrize("typed", ["", "7", "soon", "-1d", "01/02/2026", "2026-02-30", "7 dogs"])
def test_what_is_no_time_is_refused(typed):
    with pytest.raises(InputError, match="year first"):
        parse_moment(typed)


def test_choosing_general_is_no_fallback():
    rules = ["forced", "picked", "fallback", "assumed", "whitelist", "follow_up", "handed_back"]
    totals = add_up([*(entry(rule=rule) for rule in rules), entry("q", "hr", "hit")])
    assert totals.fallback_rate == 5 / 8


def test_an_unknown_cost_is_not_zero():
    assert add_up([entry(cost=0.0)]).overall.cost == 0
    for unknown in entry(cost=None), entry(cost=0.0, outcome="unfinished"):
        tally = add_up([entry(cost=0.5), unknown]).overall
        assert (tally.cost, tally.known_cost, tally.unpriced) == (None, 0.5, 1)


def test_latency_is_that_of_finished_answers():
    finished = [entry(latency_ms=ms) for ms in range(1, 101)]
    tally = add_up([*finished, entry(latency_ms=9e6, outcome="unfinished")]).overall
    assert (tally.latency_ms(0.5), tally.latency_ms(0.95)) == (50, 95)


@pytest.mark.parametrize(
    ("hours", "first"), [(5, "2026-03-01 00:00"), (100, "2026-03-01"), (2000, "2026-03")]
)
def test_periods_widen_with_the_history(hours, first):
    start = datetime(2026, 3, 1).timestamp()
    periods = add_up(entry(time=start + 3600 * hour) for hour in range(hours)).periods
    assert periods[0].start == first
    assert sum(period.total for period in periods) == hours


def test_adding_up_keeps_no_entries():
    tracemalloc.start()
    add_up(entry(f"{number:10000}") for number in range(1000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


def test_alerts_need_enough_recent_evidence():
    hit, refused = entry("q", "hr", "hit"), entry(rule="whitelist")
    assert not find_alerts([entry()] * 9, 0.5, 3)
    assert not find_alerts([entry(), hit] * 5, 0.5, 3)
    assert not find_alerts([hit] * 50 + [refused] * 500, 0.5, 3)
    assert list(find_alerts([entry()] * 10, 0.5, 3)) == ["fallback"]
    assert list(find_alerts([refused] * 4, 0.5, 3)) == ["whitelist"]


def test_a_hand_back_in_the_first_format_gains_its_source(home):
    row = {**encode(entry(rule="handed_back")), "reason": "hr says this is outside its field"}
    with Database(home / "history.db", _MIGRATIONS[:1]).write() as connection:
        old = [column["name"] for column in connection.execute("PRAGMA table_info(decisions)")]
        connection.execute(insert_sql("decisions", old[1:]), row)
    assert [each.referred_by for each in History(home / "history.db").entries()] == ["hr"]
