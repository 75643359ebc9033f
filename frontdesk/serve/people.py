"""Who is asking, and how often they may."""

import hmac
import math
import time
from collections import OrderedDict, deque
from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool

from frontdesk.desk import Frontdesk
from frontdesk.serve.errors import HttpError

MAX_NAME_CHARS = 200


@dataclass
class Asker:
    """Whoever sent a request. `user` is empty if it names nobody."""

    user: str = ""
    is_front: bool = False  # it holds the server's own token, and so may name a user
    is_operator: bool = False  # it holds that token, or the server has none

    def name(self, user: object) -> None:
        """Take the user that a request names, if its sender may be believed."""
        if not (self.is_front and isinstance(user, str)):
            return
        if len(user) > MAX_NAME_CHARS or not user.isprintable():
            raise HttpError(400, f"Name the user in one line of up to {MAX_NAME_CHARS} characters.")
        self.user = user.strip().casefold()


async def identify(desk: Frontdesk, authorization: str, server_token: str) -> Asker | None:
    """The holder of a request's bearer token, or None if it is unknown."""
    scheme, _, given = authorization.partition(" ")
    if scheme.lower() != "bearer" or not (given := given.strip()):
        return None
    if hmac.compare_digest(given.encode(), server_token.encode()):
        return Asker(is_front=True, is_operator=True)
    user = await run_in_threadpool(desk.tokens.user_of, given)
    return Asker(user.casefold()) if user else None


class RateLimit:
    """Each person's turns in the last minute, in this copy of the server."""

    def __init__(self, per_minute: int | None) -> None:
        self._per_minute = per_minute
        self._starts: OrderedDict[str, deque[float]] = OrderedDict()  # the longest idle first

    def count(self, user: str) -> None:
        """Count a turn, or raise a 429 that says when the next one may start."""
        if not self._per_minute:
            return
        now = time.monotonic()
        while self._starts and next(iter(self._starts.values()))[-1] <= now - 60:
            self._starts.popitem(last=False)
        starts = self._starts.setdefault(user, deque(maxlen=self._per_minute))
        if len(starts) == self._per_minute and (wait := math.ceil(starts[0] + 60 - now)) > 0:
            message = f"You have had {self._per_minute} turns in a minute. Try again in {wait} s."
            raise HttpError(429, message, code="rate_limit_exceeded", retry_after=wait)
        starts.append(now)
        self._starts.move_to_end(user)
