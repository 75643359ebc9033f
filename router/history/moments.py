"""Points in time, as people type them and as the history shows them."""

import re
import time
from contextlib import suppress
from datetime import datetime, timedelta

from common.errors import InputError
from router.text import fold

_SECONDS = {
    ("s", "sec", "second", "秒"): 1,
    ("m", "min", "minute", "分钟"): 60,
    ("h", "hr", "hour", "小时"): 3_600,
    ("d", "day", "天"): 86_400,
    ("w", "week", "周"): 7 * 86_400,
    ("mo", "month", "个月"): 30 * 86_400,
    ("y", "year"): 365 * 86_400,
}
_DAYS_AGO = {"today": 0, "今天": 0, "yesterday": 1, "昨天": 1}
_DURATION = re.compile(r"(\d+(?:\.\d+)?) ?(\D+?)s?(?: ago|前)?")
# Only with the year first: 01/02/2026 is a different day in different countries.
_DATE = re.compile(r"^(\d{4})[-/.年](\d\d?)(?:[-/.月](\d\d?)日?|月?$)")


def parse_moment(typed: str) -> float:
    """The timestamp for `7d`, `12 hours`, `yesterday`, `2026-03-01` or `2026-03-01 14:30`."""
    text = fold(typed).strip()
    if text in _DAYS_AGO:
        midnight = datetime.combine(datetime.now().date(), datetime.min.time())
        return (midnight - timedelta(days=_DAYS_AGO[text])).timestamp()
    if duration := _DURATION.fullmatch(text):
        for names, seconds in _SECONDS.items():
            if duration[2] in names:
                return max(0.0, time.time() - float(duration[1]) * seconds)
    iso = _DATE.sub(lambda date: f"{date[1]}-{date[2]:0>2}-{date[3] or 1:0>2}", text)
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(iso.upper()).timestamp()
    raise InputError(
        f"'{typed}' is not a time. Write how long ago (30m, 12h, 7d, 2w), 'today', "
        "or a date with the year first (2026-03-01, '2026-03-01 14:30')."
    )


def local_time(timestamp: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(timestamp))
