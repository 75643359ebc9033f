import random
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo, available_timezones

import pytest

from tools import ToolError
from tools import dates as module
from tools.dates import dates, is_date_question


@pytest.fixture(autouse=True)
def it_is_boxing_day(monkeypatch):
    def now(zone):
        return datetime(2026, 12, 26, 10, 20, tzinfo=module._zone(zone or "Europe/London"))

    monkeypatch.setattr(module, "_now", now)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"until": "1 March"}, "65 days from Saturday 2026-12-26 to Monday 2027-03-01"),
        ({"until": "December 26"}, "0 days"),
        ({"until": "Friday"}, "6 days"),
        ({"start": "now", "until": "2027-01-01"}, "6 days"),
        ({"start": "2027-01-20", "until": "2027-05-01"}, "101 days"),
        ({"start": "2027-05-01", "until": "2027-01-20"}, "-101 days"),
        ({"start": "30 December", "until": "today"}, "361 days from Tuesday 2025-12-30"),
        ({"start": "1990-02-14", "until": "today"}, "13464 days (36 years, 10 months, 12 days)"),
        ({"start": "25/12/2026"}, "Friday 2026-12-25"),
        ({"start": "25/12/26"}, "Friday 2026-12-25"),
        ({"start": "Sunday 31.1.27"}, "Sunday 2027-01-31"),
        ({"start": "99/12/31"}, "Friday 1999-12-31"),
        ({"start": "25 Dec 800"}, "Monday 0800-12-25"),
        ({"start": "Tomorrow"}, "Sunday 2026-12-27"),
        ({"start": "2027-01-31", "add": "1 month"}, "Sunday 2027-02-28"),
        ({"add": "-1 year and 2 days"}, "Wednesday 2025-12-24"),
        ({"start": "9am", "until": "17:45"}, "8 hours 45 minutes"),
        ({"start": "9:00", "zone": "Berlin", "to_zone": "Tokyo"}, "17:00 on Saturday 2026-12-26"),
        ({"start": "2027-07-01 9:00", "zone": "berlin", "to_zone": "Asia/Tokyo"}, "16:00"),
        ({"start": "9pm", "zone": "New York", "to_zone": "Beijing"}, "10:00 on Sunday"),
        ({"start": "9:00 UTC", "zone": "Tokyo", "to_zone": "UTC+5:30"}, "14:30"),
        ({"to_zone": "GMT-3"}, "07:20"),
        ({"start": "2027-03-28 00:30", "add": "2 hours"}, "03:30"),  # the clocks go forward
        ({}, "10:20 on Saturday 2026-12-26 in Europe/London (UTC+00:00)"),
    ],
)
def test_it_works_out(arguments, expected):
    assert dates(**arguments).startswith(expected)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"start": "03/04/2027"}, "day or the month first"),
        ({"start": "31 February 2027"}, "not a date"),
        ({"until": "12"}, "not a date"),
        ({"until": "the holidays"}, "not a date"),
        ({"start": "9:00 XYZ", "to_zone": "Tokyo"}, "Unknown time zone"),
        ({"to_zone": "Atlantis"}, "Unknown time zone"),
        ({"add": "3 working days"}, "Cannot add"),
        ({"add": "1.5 days"}, "Cannot add"),
        ({"add": "99999 years"}, "outside the years"),
        ({"start": "x" * 101}, "limit"),
    ],
)
def test_it_refuses_what_it_would_have_to_guess(arguments, cause):
    with pytest.raises(ToolError, match=cause):
        dates(**arguments)


def test_a_zone_to_convert_to_is_never_ignored():
    assert dates(until="9:00", zone="Berlin", to_zone="Tokyo").startswith("17:00")
    with pytest.raises(ToolError, match="not both"):
        dates(start="9:00", until="17:00", zone="Berlin", to_zone="Tokyo")


@pytest.mark.parametrize(
    ("start", "in_utc"),
    [
        ("2027-03-01 9:00 UTC+8", "01:00"),
        ("2027-03-01 9:00 GMT-5", "14:00"),
        ("2027-03-01 9am (utc +5:30)", "03:30"),
        ("2027-03-01 9:00 UTC−3", "12:00"),
        ("2027-03-01T09:00:00.5-05:00", "14:00"),
        ("20270301T090000Z", "09:00"),
        ("Mon, 01 Mar 2027 09:00:00 -0500 (EST)", "14:00"),
        ("March 1st, 2027 at 2.30 P.M. EST", "19:30"),
        ("1-Mar-27 12am", "00:00"),
        ("2027年3月1日 noon Europe/Berlin", "11:00"),
    ],
)
def test_it_reads_a_time_with_its_zone(start, in_utc):
    assert dates(start, to_zone="UTC").startswith(f"{in_utc} on Monday 2027-03-01")


@pytest.mark.parametrize(
    ("start", "until", "expected"),
    [
        ("Monday", "today", "5 days"),
        ("28th", "today", "28 days"),
        ("", "1st", "6 days"),
        ("", "29 February", "430 days"),
        ("", "Friday 13th", "230 days"),
        ("", "9am", "22 hours 40 minutes"),
        ("10pm", "6am", "8 hours 0 minutes"),
        ("10pm", "now", "12 hours 20 minutes"),
        ("Friday 5pm", "Monday 9am", "64 hours 0 minutes"),
        ("2027-03-01 9:30", "2027-03-05", "86 hours 30 minutes"),
        ("2027-03-27 10pm", "6am", "7 hours 0 minutes"),  # the clocks go forward
        ("2027-10-31 01:30+01:00", "2027-10-31 01:30+00:00", "1 hour 0 minutes"),
    ],
)
def test_what_is_left_out_puts_the_start_before_the_end(start, until, expected):
    assert dates(start, until).startswith(expected)


@pytest.mark.parametrize(
    ("start", "until", "expected"),
    [
        ("9am", "11:01", "2 hours 1 minute from"),
        ("today", "tomorrow", "1 day from"),
        ("2027-03-01", "2028-04-02", "398 days (1 year, 1 month, 1 day) from"),
    ],
)
def test_one_of_a_unit_is_singular(start, until, expected):
    assert dates(start, until).startswith(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9:00 03/04/2027", "day or the month first"),
        ("26-12-25", "or the year"),
        ("26-12-25", "Write 2025-12-26 or 2026-12-25"),
        *((text, "names no day") for text in ("March 2027", "2027 Mar", "3/2027")),
        ("03/04/27", "day or the month first"),
        *((text, "like 2027-03-01") for text in ("14.30", "14.10", "March", "2027-03", "13am")),
        ("March 1 at 10", "like 2027-03-01"),
        ("9:00-10:00", "two times"),
        ("Friday 1 March 2027", "is a Monday"),
        ("2027-03-28 01:30", "does not exist"),
        ("2027-10-31 01:30", r"01:30\+01:00 or 2027-10-31 01:30\+00:00"),
    ],
)
def test_an_unclear_date_is_refused_but_is_still_a_date_question(text, cause):
    with pytest.raises(ToolError, match=cause):
        dates(until=text)
    assert is_date_question(f"days until {text}")


@pytest.mark.parametrize("zone", ["CST", "IST", "BST", "UTC+5.5", "UTC+15"])
def test_an_unclear_zone_is_refused(zone):
    with pytest.raises(ToolError, match="IANA name"):
        dates(f"9:00 {zone}", to_zone="UTC")


def test_other_questions_are_not_date_questions():
    assert is_date_question("3pm Berlin in New York")
    assert not any(map(is_date_question, ["9:00 show in Napa", "days until payday"]))


def test_the_result_says_how_the_start_was_read():
    assert dates("9:00 UTC+8", to_zone="UTC").endswith("09:00 on Saturday 2026-12-26 (UTC+08:00)")
    assert dates("1 March", add="1 day").endswith("start read as Sunday 2026-03-01")


def test_the_time_now_is_certain_in_the_hour_that_repeats(monkeypatch):
    now = datetime(2027, 10, 31, 1, 30, fold=1, tzinfo=ZoneInfo("Europe/London"))
    monkeypatch.setattr(module, "_now", lambda zone: now)
    assert dates(to_zone="UTC").startswith("01:30")


def test_it_agrees_with_zoneinfo_on_any_offset_and_zone():
    dice, keys = random.Random(0), sorted(available_timezones())
    for _ in range(400):
        instant = datetime(2000, 1, 1, tzinfo=UTC) + timedelta(minutes=dice.randrange(20_000_000))
        source, target = (ZoneInfo(key) for key in dice.sample(keys, 2))
        expected = f"{instant.astimezone(target):%H:%M on %A %Y-%m-%d}"
        form = dice.choice(["%Y-%m-%d %H:%M", "%d %B %Y %I:%M %p", "%a %b %d, %Y %H:%M"])

        fixed = instant.astimezone(timezone(timedelta(minutes=15 * dice.randint(-48, 56))))
        offset = dice.choice(["", "UTC", "GMT", "utc "]) + dice.choice(
            [f"{fixed:%z}", fixed.isoformat()[-6:]]
        )
        assert dates(f"{fixed:{form}} {offset}", to_zone=target.key).startswith(expected)
        assert dates(f"{fixed:{form}}", zone=offset, to_zone=target.key).startswith(expected)

        local = instant.astimezone(source)
        if local.replace(fold=0).utcoffset() == local.replace(fold=1).utcoffset():
            assert dates(f"{local:{form}}", zone=source.key, to_zone=target.key).startswith(
                expected
            )
