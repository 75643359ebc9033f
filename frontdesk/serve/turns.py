"""Admits turns, up to a limit for the server and one for each person."""

import asyncio
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from common.errors import FrontdeskError
from frontdesk.desk import Frontdesk
from frontdesk.serve.errors import HttpError, to_http_error
from frontdesk.serve.people import RateLimit

MAX_TURNS = 128


class Turns:
    """Counts running turns, and warns of failures. It has no lock: use it on the event loop."""

    def __init__(self, desk: Frontdesk) -> None:
        self._warn = desk.warn
        # Each request is a new chat, which would repeat the warnings of the one before.
        self.warn_once = lru_cache(maxsize=1000)(desk.warn)
        self._rate_limit = RateLimit(desk.settings.users.turns_per_minute)
        self._running = 0

    @contextmanager
    def admit(self, user: str | None) -> Iterator[None]:
        """A place for one turn, whose failure leaves as an `HttpError`. None is the owner."""
        if self._running >= MAX_TURNS:
            message = f"Frontdesk is at its limit of {MAX_TURNS} turns at once. Try again shortly."
            raise HttpError(429, message, code="rate_limit_exceeded")
        if user is not None:
            self._rate_limit.count(user)
        self._running += 1
        try:
            yield
        except (asyncio.CancelledError, HttpError):
            raise
        except BaseException as error:  # a specialist that calls exit() must not stop the server
            if (failure := to_http_error(error)).status >= 500:
                expected = isinstance(error, FrontdeskError)
                self._warn(str(error) if expected else traceback.format_exc())
            raise failure from error
        finally:
            self._running -= 1
