"""What an operator watches: Prometheus metrics, and whether this copy is ready."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector

from agents.assistant import Outcome
from agents.models.base import Usage
from agents.models.errors import NoSuchPathError
from common.errors import FrontdeskError
from frontdesk.desk import Frontdesk

_SECONDS = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)


class Metrics:
    """No label holds a user's name or words."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        counter, by = partial(Counter, namespace="frontdesk", registry=registry), ["specialist"]
        self._errors = counter("errors", "Requests that ended in an error", ["status"])
        self._turns = counter("turns", "Parts of turns", [*by, "rule", "outcome"])
        self._unanswered = counter("unanswered", "Questions that no document answered", by)
        self._tokens = counter("tokens", "Tokens that models read and wrote", [*by, "kind"])
        self._cost = counter("cost", "Cost at the prices in the settings", by)
        self._seconds = Histogram(
            "frontdesk_turn_seconds", "Time to answer", by, registry=registry, buckets=_SECONDS
        )

    def observe(self, outcome: Outcome) -> None:
        name, part = outcome.step.specialist, outcome.part
        self._turns.labels(name, outcome.step.rule, "answered" if part else "unfinished").inc()
        self._unanswered.labels(name).inc(bool(part and part.answer.unanswered))
        self._seconds.labels(name).observe(outcome.seconds)
        self.spend(name, outcome.usage)

    def count(self, status: int) -> None:
        if status >= 400:
            self._errors.labels(status).inc()

    def spend(self, specialist: str, usage: Usage) -> None:
        self._tokens.labels(specialist, "input").inc(max(usage.input_tokens, 0))
        self._tokens.labels(specialist, "output").inc(max(usage.output_tokens, 0))
        self._cost.labels(specialist).inc(max(usage.cost or 0, 0))


def failures(desk: Frontdesk) -> dict[str, str]:
    """The cause of each part that is failing. No check generates text, so none is paid for."""

    def database() -> None:
        with desk.history.database.read() as connection:
            connection.execute("SELECT 1 FROM decisions LIMIT 1")
        desk.tokens.holders()

    def folders() -> None:
        for own in map(desk.settings.of, desk.roster):
            for folder in filter(None, (own.knowledge, own.files)):
                os.scandir(folder).close()

    def model() -> None:
        named = [None] if desk.chosen_model else [desk.settings.of(n).model for n in desk.roster]
        for each in {desk.models.get(name) for name in named}:
            with suppress(NoSuchPathError):  # it answers, but keeps no list of models
                each.check()

    checks: list[Callable[[], None]] = [database, folders, model]
    found = {}
    for check in checks:
        try:
            check()
        except (FrontdeskError, OSError) as error:
            found[check.__name__] = str(error)
    return found
