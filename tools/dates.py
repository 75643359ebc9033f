"""The `dates` tool: weekdays, time between dates, and time zones. Models miscount all three.

Dates are read here and not by dateutil's parser, which guesses and reverses the sign of UTC+8.
"""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from tools.definition import Example, ToolError, tool

MAX_CHARS = 100

_NO_DATE = "'{}' is not a date or a time. Write it like 2027-03-01 or 14:30."
_DAYS_FROM_NOW = {"yesterday": -1, "today": 0, "now": 0, "tomorrow": 1}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MONTHS = "january february march april may june july august september october november december"
_CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)(?=:\d\d|h|(?:\.\d\d)? ?[ap]\.?m?\b)"
    r"(?:[:.h](?P<minute>\d\d)m?(?::(?P<second>\d\d)(?:[.,]\d+)?)?|h)?(?!\d)"
    r"(?: ?(?P<half>[ap])\.?(?:m\b\.?|(?![a-z])))?"
    r"(?: ?\(?(?P<offset>(?:(?:utc|gmt) ?[+-] ?|[+-])\d[\d:.]*)(?: ?\(.*\)| utc$)?)?"
)
_REWRITES = (
    (r"\b(\d{4})(\d\d)(\d\d)(?=t|\b)|(\d{4})年(\d+)月(\d+)[日号]", r"\1\4-\2\5-\3\6"),
    (r"(?<=-\d\d)[t ](\d\d)(\d\d)(?:\d\d)?(?!\d)", r" \1:\2"),
    (r"(?<=\d)t(\d\d)(?![\d:])", r" \1:00"),
    (r"\b(?:12(?::00)? ?)?(?:noon|midday)\b", "12:00"),
)
_FILLERS = r"(?<![a-z_])(?:at(?! \d)|on|of|the|and|ad|st|nd|rd|th|t)(?![a-z_])"
_AMOUNT = re.compile(r"([+-]?) *(\d+) *(year|month|week|day|hour|minute)s?\b")
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(1[0-4]|0?\d)(?::?([0-5]\d))?")

_DATE_QUESTION = re.compile(
    r"(?:how many )?(?:days|weeks) (?:until|till|since) (?P<until>.+)"
    r"|(?:(?:what(?: time)?(?: is|'s) )?(?P<start>\d\d?(?::\d\d)? ?(?:[ap]m)?) "
    r"(?:in )?(?P<zone>.+?)(?: time)?|what time is it) (?:in|to) (?P<to_zone>.+?)(?: time)?"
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
        "Friday 2024-10-04; start read as Tuesday 2024-08-20",
        "It is Friday, 2024-10-04.",
    ),
    Example(
        "14:30 London in Sydney",
        {"start": "14:30", "zone": "London", "to_zone": "Sydney"},
        "23:30 on Wednesday 2025-05-28 in Australia/Sydney (UTC+10:00); "
        "start read as 14:30 on Wednesday 2025-05-28 in Europe/London (UTC+01:00)",
        "It is 23:30 in Sydney.",
    ),
    Example(
        "2024年10月1日是星期几？", {"start": "2024-10-01"}, "Tuesday 2024-10-01", "那天是星期二。"
    ),
)


class _UnclearDate(ToolError):
    """The text is about a date or a time, but does not name exactly one."""


@dataclass(frozen=True)
class _When:
    """The parts of a moment that a text gives. Those left out are None."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    clock: time | None = None
    zone: tzinfo | None = None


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
    now = _now(zone)
    start, until = start.strip(), until.strip()
    begin, end = _read(start or "now", now), _read(until or "now", now)
    asks_the_time = start.lower() in ("", "now") and not (until or add)
    has_clock = _CLOCK.search(_plain(f"{start}; {until}")) or re.search("(?i)hour|minute", add)
    timed = bool(asks_the_time or to_zone or has_clock)
    try:
        # Without a year, a start is in this year; without a month, in this month.
        since = now.replace(month=1 if begin.month else now.month, day=1) if begin.day else now
        first = _find(begin, since.replace(hour=0, minute=0, tzinfo=begin.zone or now.tzinfo))
        if until:
            last = _find(end, first)
            if last.timestamp() < first.timestamp() and (timed or last.date() < first.date()):
                first = _find(begin, last.astimezone(first.tzinfo), step=-1)
            return _between(_shift(first, add), last, timed)
        moment = _shift(first, add)
        result = _show(moment.astimezone(_zone(to_zone)) if to_zone else moment, timed)
        return f"{result}; start read as {_show(first, timed)}" if add or to_zone else result
    except (ValueError, OverflowError) as error:
        raise ToolError("That is outside the years 1 to 9999.") from error


def is_date_question(query: str) -> bool:
    """Whether the query needs this tool and nothing else. `9:00 show in Napa` does not."""
    if not (found := _DATE_QUESTION.fullmatch(query[:MAX_CHARS].strip(" ?？.。"))):
        return False
    try:
        _zone(found["to_zone"] or "UTC")
        dates(**found.groupdict(""))
    except ToolError as error:
        return isinstance(error, _UnclearDate)
    return True


def _now(zone: str) -> datetime:
    from dateutil.tz import tzlocal

    return datetime.now(_zone(zone) if zone else tzlocal()).replace(second=0, microsecond=0)


def _zone(name: str) -> tzinfo:
    """An IANA zone, by its whole name or its city, or an offset from UTC."""
    wanted = _plain(name).replace(" ", "_")
    if offset := _OFFSET.fullmatch(wanted.replace("_", "")):
        sign, hours, minutes = offset.groups("0")
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    if key := _zone_keys().get(wanted):
        return ZoneInfo(key)
    raise ToolError(f"Unknown time zone '{name}'. Use an IANA name like Asia/Tokyo, or UTC+5:30.")


@cache
def _zone_keys() -> dict[str, str]:
    keys = sorted(available_timezones())
    cities = {key.lower().rpartition("/")[2]: key for key in keys}
    return {"beijing": "Asia/Shanghai", "z": "UTC", **cities, **{key.lower(): key for key in keys}}


def _plain(text: str) -> str:
    text = " ".join(re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)).lower().split())
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def _read(text: str, now: datetime) -> _When:
    """What a text says. Each word and number must have a place, and only one."""
    rest, clock, zone = _take_clock(text)
    has_ordinal = re.search(r"\d ?(st|nd|rd|th)\b", rest)
    rest, weekday = _take_name(re.sub(_FILLERS, " ", rest), _WEEKDAYS)
    rest, month = _take_name(rest, _MONTHS)
    if near := re.search(rf"\b({'|'.join(_DAYS_FROM_NOW)})\b", rest):
        rest = rest.replace(near[0], " ", 1)
    if not zone and (name := re.search(r"@[^a-z]*([a-z](?:[a-z_/ -]*[a-z])?(?:[+-]\d+)?)", rest)):
        rest, zone = rest[: name.start(1)] + rest[name.end(1) :], _zone(name[1])
    if stray := re.findall(r"[^-0-9 @.,;/'()]+", rest):
        raise (_UnclearDate if {*stray} <= {":", "at"} else ToolError)(_NO_DATE.format(text))
    numbers = re.findall(r"\d+", rest)
    if not (numbers or month) and near:
        day = now + timedelta(days=_DAYS_FROM_NOW[near[0]])
        clock = clock or (now.timetz() if day == now else None)
        return _When(day.year, day.month, day.day, weekday, clock, zone or now.tzinfo)
    if not (numbers or month) and (weekday or clock):
        return _When(weekday=weekday, clock=clock, zone=zone)
    days = _days(numbers, month, now.year)
    if re.search(r"(?<!\d)\d\d?[/.]\d\d?[/.]\d\d\b", rest):  # 25/12/26, but 26-12-25 looks like ISO
        days = {day for day in days if day[0] % 100 == int(numbers[-1])} or days
    is_decimal = len(numbers) == 2 and re.search(r"\d[.,]\d\d?\b", rest)
    if len(days) > 1 and not is_decimal:
        options = sorted(f"{year or now.year}-{month:02}-{day:02}" for year, month, day in days)
        raise _UnclearDate(
            f"'{text}' could have the day or the month first, or the year. "
            f"Write {' or '.join(options)}."
        )
    if not days and len(numbers) + bool(month) == 2 and 4 in map(len, numbers):
        raise _UnclearDate(f"'{text}' names no day. Add one, and write it like 2027-03-01.")
    if not days or near or is_decimal or not (month or numbers[1:] or has_ordinal or weekday):
        raise _UnclearDate(_NO_DATE.format(text))
    return _When(*days.pop(), weekday, clock, zone)


def _take_clock(text: str) -> tuple[str, time | None, tzinfo | None]:
    """The plain text with an @ in place of its time of day, that time, and its offset from UTC."""
    if not (found := _CLOCK.search(plain := _plain(text))):
        return plain, None, None
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if hour > (12 if found["half"] == "a" else 23) or max(minute, second) > 59:
        raise _UnclearDate(_NO_DATE.format(text))
    is_range = re.search(r"[\dm]-\d?\d:\d\d$", found[0])
    if is_range and not re.search(r"\d{4}-\d\d-\d\d[t ]\d\d", plain):
        raise _UnclearDate(f"'{text}' may be two times. Give one, with an offset like UTC-5.")
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "p")
    zone = _zone(found["offset"]) if found["offset"] else None
    return f"{plain[: found.start()]} @ {plain[found.end() :]}", time(hour, minute, second), zone


def _take_name(text: str, names: str) -> tuple[str, int | None]:
    """The text without the first of the names, which may be cut short, and its place from 1."""
    for word in re.finditer(r"(?<![a-z_])[a-z]{3,}", text):
        for number, name in enumerate(names.split(), 1):
            if name.startswith(word[0]):
                return f"{text[: word.start()]} {text[word.end() :]}", number
    return text, None


def _days(numbers: list[str], month: int | None, this_year: int) -> set[tuple[Any, Any, int]]:
    """Each year, month and day that the numbers can be, in any order that people use."""
    days = set()
    for order in ("d", "dy", "yd") if month else ("d", "dm", "md", "dmy", "mdy", "ymd"):
        with suppress(ValueError, OverflowError):
            parts = dict(zip(order, numbers, strict=True))
            year = int(parts["y"]) if "y" in parts else None
            if year is not None and len(parts["y"]) not in ((3, 4) if month else (4,)):
                if len(parts["y"]) != 2 or order == "yd":
                    continue
                year = this_year + (year - this_year + 50) % 100 - 50  # the nearest such year
            named, day = int(parts["m"]) if "m" in parts else month, int(parts["d"])
            date(2000 if year is None else year, 1 if named is None else named, day)
            if len(parts["d"] + parts.get("m", "")) <= 4:
                days.add((year, named, day))
    return days


def _find(when: _When, since: datetime, step: int = 1) -> datetime:
    """The first moment that fits, from `since` on, or with a step of -1 from `since` back."""
    zone = when.zone or since.tzinfo
    day = since.astimezone(zone).date()
    if when.year and when.month and when.day:
        day = date(when.year, when.month, when.day)
    moment = datetime.combine(day, when.clock or time(), zone)
    while not when.year and (
        when.month not in (None, moment.month)
        or when.day not in (None, moment.day)
        or (not when.month and when.weekday not in (None, moment.isoweekday()))
        or (when.clock and step * (moment.timestamp() - since.timestamp()) < 0)
    ):
        moment += timedelta(days=step)
    if when.weekday not in (None, moment.isoweekday()):
        raise _UnclearDate(f"{moment.date()} is a {moment:%A}. Give the year, and no weekday.")
    if when.clock and not when.clock.tzinfo:  # only the time now has a zone, and that is certain
        _check_clock(moment)
    return moment


def _check_clock(moment: datetime) -> None:
    """Refuse a time that the clocks skip or repeat."""
    if moment.astimezone(UTC).astimezone(moment.tzinfo).time() != moment.time():
        raise _UnclearDate(
            f"{moment:%H:%M} does not exist on {moment.date()}, as clocks go forward. "
            "Give another time, or an offset like UTC+1."
        )
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        both = " or ".join(moment.replace(fold=n).isoformat(" ", "minutes") for n in (0, 1))
        raise _UnclearDate(f"That time comes twice, as clocks go back. Write {both}.")


def _shift(moment: datetime, amounts: str) -> datetime:
    """Days and longer follow the calendar. Hours and minutes are real time, across summer time."""
    from dateutil.relativedelta import relativedelta

    amounts = _plain(amounts)
    if _AMOUNT.sub("", amounts).replace("and", "").strip(" ,"):
        raise ToolError(f"Cannot add '{amounts}'. Write it like 3 weeks, or -1 year 2 months.")
    sign = "+"
    for written, number, unit in _AMOUNT.findall(amounts):
        sign = written or sign
        step: dict[str, Any] = {f"{unit}s": int(sign + number)}
        if unit in ("hour", "minute"):
            moment = (moment.astimezone(UTC) + timedelta(**step)).astimezone(moment.tzinfo)
        else:
            moment = (moment + relativedelta(**step)).astimezone(UTC).astimezone(moment.tzinfo)
    return moment


def _between(first: datetime, last: datetime, timed: bool) -> str:
    from dateutil.relativedelta import relativedelta

    ends = f"from {_show(first, timed)} to {_show(last, timed)}"
    if timed:
        minutes = round((last.timestamp() - first.timestamp()) / 60)
        hours, rest = divmod(abs(minutes), 60)
        return f"{'-' * (minutes < 0)}{_amount(hours, 'hour')} {_amount(rest, 'minute')} {ends}"
    gap = relativedelta(last.date(), first.date())
    days = _amount((last.date() - first.date()).days, "day")
    parts = _amount(gap.years, "year"), _amount(gap.months, "month"), _amount(gap.days, "day")
    return f"{days} ({', '.join(parts)}) {ends}" if gap.years else f"{days} {ends}"


def _amount(number: int, unit: str) -> str:
    return f"{number} {unit}" if abs(number) == 1 else f"{number} {unit}s"


def _show(moment: datetime, timed: bool) -> str:
    day = f"{moment:%A} {moment.date()}"
    if not timed:
        return day
    place = f" in {moment.tzinfo.key}" if isinstance(moment.tzinfo, ZoneInfo) else ""
    return f"{moment:%H:%M} on {day}{place} (UTC{moment.isoformat()[19:]})"
