"""The `dates` tool: weekdays, time between dates, and time zones. Models miscount all three."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from tools.definition import Example, ToolError, tool

MAX_CHARS = 100

_DAYS_FROM_NOW = {"yesterday": -1, "today": 0, "now": 0, "tomorrow": 1}
_NEAR_DAY = re.compile(rf"\b(?:{'|'.join(_DAYS_FROM_NOW)})\b", re.IGNORECASE)
_CLOCK = re.compile(r"\d:\d\d|\d ?[ap]\.?m\b|hour|minute", re.IGNORECASE)
_YEAR = re.compile(r"\d{4}")
_DAY_OR_MONTH_FIRST = re.compile(r"\s*(\d\d?)[./-](\d\d?)\b")
_AMOUNT = re.compile(r"([+-]?) *(\d+) *(year|month|week|day|hour|minute)s?\b", re.IGNORECASE)
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(1[0-4]|0?\d)(?::?([0-5]\d))?")

_DATE_QUESTION = re.compile(
    r"(?:how many )?(?:days|weeks) (?:until|till|since) (?P<until>.+)"
    r"|(?:(?:what(?: is|'s) )?(?P<start>\d\d?(?::\d\d)? ?(?:[ap]m)?) (?:in )?(?P<zone>.+?)"
    r"(?: time)?|what time is it) (?:in|to) (?P<to_zone>.+?)(?: time)?"
    r"|距?离.{1,12}还有(?:几|多少)天|.{2,6}时间.{0,3}\d.{0,5}是.{2,8}几点",
    re.IGNORECASE,
)
_CUE = (
    r"\b(days?|weeks?|months?) (until|till|since|between|from|after|before|ago|left|to)\b"
    r"|\bhow long (until|till|since)\b|\b(what|which) (day|date|time)\b|\btime (in|zone)\b"
    r"|\d:\d\d|\d ?[ap]m\b|\d{4}-\d\d-\d\d|(几|多少)天|[天周月][后前]|星期几|周几|几[点号]|时[区差]"
)
_EXAMPLES = (
    Example(
        "How many days until 9 June?",
        {"until": "9 June"},
        "12 days from Wednesday 2025-05-28 to Monday 2025-06-09",
        "There are 12 days until 9 June.",
    ),
    Example(
        "How many days between 2024-02-10 and 2024-03-04?",
        {"start": "2024-02-10", "until": "2024-03-04"},
        "23 days from Saturday 2024-02-10 to Monday 2024-03-04",
        "There are 23 days between them.",
    ),
    Example(
        "What date is 45 days after 2024-08-20?",
        {"start": "2024-08-20", "add": "45 days"},
        "Friday 2024-10-04",
        "It is Friday, 2024-10-04.",
    ),
    Example(
        "14:30 London in Sydney",
        {"start": "14:30", "zone": "London", "to_zone": "Sydney"},
        "23:30 on Wednesday 2025-05-28 in Australia/Sydney (UTC+10:00)",
        "It is 23:30 in Sydney.",
    ),
    Example(
        "2024年10月1日是星期几？", {"start": "2024-10-01"}, "Tuesday 2024-10-01", "那天是星期二。"
    ),
)


@tool(examples=_EXAMPLES, cue=_CUE)
def dates(
    start: str = "", until: str = "", add: str = "", zone: str = "", to_zone: str = ""
) -> str:
    """Find a weekday, count the days until a date, add time to a date, or convert a time zone.

    `start` and `until` are like 2027-03-01, 1 March, Friday, today or 9:00. `start` is now unless
    given. `add` is like 3 weeks or -2 months. `zone` is where `start` is, if not here, and
    `to_zone` where to show it: IANA names such as Europe/Berlin, or UTC+8.
    """
    if max(map(len, (start, until, add, zone, to_zone))) > MAX_CHARS:
        raise ToolError(f"An argument is over the limit of {MAX_CHARS} characters.")
    if until and to_zone:  # a span has no zone, so this can only be the time to convert
        if start:
            raise ToolError("Give 'until' to count time, or 'to_zone' to convert it, not both.")
        start, until = until, ""
    asks_the_time = start.lower() in ("", "now") and not (until or add)
    timed = bool(asks_the_time or to_zone or _CLOCK.search(f"{start} {until} {add}"))
    now = _now(zone)
    try:
        if until:
            first, last = _span(start, until, now)
            return _between(_shift(first, add), last, timed)
        moment = _shift(_moment(start, now), add)
        return _show(moment.astimezone(_zone(to_zone)) if to_zone else moment, timed)
    except (ValueError, OverflowError) as error:
        raise ToolError("That is outside the years 1 to 9999.") from error


def is_date_question(query: str) -> bool:
    """Whether the query needs this tool and nothing else. `9:00 show in Napa` does not."""
    if not (found := _DATE_QUESTION.fullmatch(query[:MAX_CHARS].strip(" ?？.。"))):
        return False
    try:
        dates(**found.groupdict(""))
    except ToolError:
        return False
    return True


def _now(zone: str) -> datetime:
    from dateutil.tz import tzlocal

    return datetime.now(_zone(zone) if zone else tzlocal()).replace(second=0, microsecond=0)


def _zone(name: str) -> tzinfo:
    """An IANA zone, by its whole name or its city, or an offset from UTC."""
    wanted = "_".join(name.lower().split())
    if offset := _OFFSET.fullmatch(wanted.replace("_", "")):
        sign, hours, minutes = offset.groups("0")
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    if key := _zone_keys().get(wanted):
        return ZoneInfo(key)
    raise ToolError(f"Unknown time zone '{name}'. Use an IANA name such as Asia/Tokyo, or UTC+9.")


@cache
def _zone_keys() -> dict[str, str]:
    keys = sorted(available_timezones())
    cities = {key.lower().rpartition("/")[2]: key for key in keys}
    return {"beijing": "Asia/Shanghai", **cities, **{key.lower(): key for key in keys}}


def _moment(text: str, now: datetime) -> datetime:
    """The moment that a text names. What it leaves out, such as the year, is as `now`."""
    from dateutil import parser

    if (pair := _DAY_OR_MONTH_FIRST.match(text)) and 0 < int(max(pair.groups(), key=int)) <= 12:
        raise ToolError(f"'{text}' could have the day or the month first. Write it as 2027-03-01.")
    rest = text
    if day := _NEAR_DAY.search(text):
        now += timedelta(days=_DAYS_FROM_NOW[day[0].lower()])
        rest = text.replace(day[0], "")
    if not rest.strip():
        return now

    def written_zone(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        return _zone(name) if name else now.tzinfo

    # The parser would take a bare number for a day, and drop a zone that it does not know.
    if not rest.strip().isdigit():
        with suppress(ValueError, OverflowError):
            return parser.parse(rest, default=now.replace(minute=0), tzinfos=written_zone)
    raise ToolError(f"'{text}' is not a date or a time. Write it like 2027-03-01 or 14:30.")


def _span(start: str, until: str, now: datetime) -> tuple[datetime, datetime]:
    """Both ends. A missing year is chosen so that `start` comes before `until`."""
    first = _moment(start, now)
    last = _moment(until, now if _NEAR_DAY.search(until) else first)
    if last.date() < first.date():
        if not _YEAR.search(until) and not _NEAR_DAY.search(until):
            last = _moment(until, _shift(first, "1 year"))
        elif start and not _YEAR.search(start) and not _NEAR_DAY.search(start):
            first = _moment(start, _shift(now, "-1 year"))
    return first, last


def _shift(moment: datetime, amounts: str) -> datetime:
    """Days and longer follow the calendar. Hours and minutes are real time, across summer time."""
    from dateutil.relativedelta import relativedelta

    if _AMOUNT.sub("", amounts).replace("and", "").strip(" ,"):
        raise ToolError(f"Cannot add '{amounts}'. Write it like 3 weeks, or -1 year 2 months.")
    sign = "+"
    for written, number, unit in _AMOUNT.findall(amounts):
        sign = written or sign
        step: dict[str, Any] = {f"{unit.lower()}s": int(sign + number)}
        if unit.lower() in ("hour", "minute"):
            moment = (moment.astimezone(UTC) + timedelta(**step)).astimezone(moment.tzinfo)
        else:
            moment += relativedelta(**step)
    return moment


def _between(first: datetime, last: datetime, timed: bool) -> str:
    from dateutil.relativedelta import relativedelta

    ends = f"from {_show(first, timed)} to {_show(last, timed)}"
    if timed:
        minutes = round((last.timestamp() - first.timestamp()) / 60)
        hours, rest = divmod(abs(minutes), 60)
        return f"{'-' * (minutes < 0)}{hours} hours {rest} minutes {ends}"
    gap = relativedelta(last.date(), first.date())
    in_years = f" ({gap.years} years, {gap.months} months, {gap.days} days)" if gap.years else ""
    return f"{(last.date() - first.date()).days} days{in_years} {ends}"


def _show(moment: datetime, timed: bool) -> str:
    day = f"{moment:%A} {moment.date()}"
    if not timed:
        return day
    place = f" in {moment.tzinfo.key}" if isinstance(moment.tzinfo, ZoneInfo) else ""
    return f"{moment:%H:%M} on {day}{place} (UTC{moment.isoformat()[19:]})"
