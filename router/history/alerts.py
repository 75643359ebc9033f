"""Signs, in the latest decisions, that the routes need attention."""

from collections.abc import Iterable
from itertools import islice

from router.history.store import Entry

RECENT = 50
ENOUGH = 10  # a rate of fewer decisions than this says nothing


def find_alerts(
    newest_first: Iterable[Entry], max_fallback_rate: float, max_whitelist: int
) -> dict[str, str]:
    """A message for each level that is passed, by the kind of alert."""
    recent = list(islice(newest_first, RECENT))
    fallbacks = sum(entry.fell_back for entry in recent)
    refused = [entry for entry in recent if entry.rule == "whitelist"]
    alerts = {}
    if len(recent) >= ENOUGH and fallbacks / len(recent) > max_fallback_rate:
        alerts["fallback"] = (
            f"The fallback rate is {fallbacks / len(recent):.0%} over the last {len(recent)} "
            f"queries, above {max_fallback_rate:.0%}. The routes may lack words that you use."
        )
    if len(refused) > max_whitelist:
        alerts["whitelist"] = (
            f"The whitelist sent {len(refused)} of the last {len(recent)} queries to General, "
            f"more than {max_whitelist}. The latest: {refused[0].reason}."
        )
    return alerts
