"""Concurrent turns. The core is synchronous, so each runs in a thread of its own."""

import asyncio
import threading
import traceback
from collections.abc import Callable
from contextlib import closing, suppress
from functools import lru_cache

from agents.events import Done, Event
from agents.models.base import Notice
from agents.models.cancel import CANCEL_TOKEN, CancelToken
from common.errors import FrontdeskError
from frontdesk.chat import Events
from frontdesk.serve.errors import HttpError, to_http_error

MAX_TURNS = 128


class RunningTurn:
    """A turn's events, for the event loop to await."""

    def __init__(self) -> None:
        self.cancel_token = CancelToken()
        self._loop = asyncio.get_running_loop()
        self._events: asyncio.Queue[Event | HttpError] = asyncio.Queue()

    async def next(self) -> Event:
        """The next event, of which `Done` is the last. A turn that fails raises `HttpError`."""
        if isinstance(event := await self._events.get(), HttpError):
            raise event
        return event

    def close(self) -> None:
        """Abandon the turn, if it is still running."""
        self.cancel_token.cancel()

    def put(self, event: Event | HttpError) -> None:
        with suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(self._events.put_nowait, event)


class Turns:
    """Starts turns, up to a limit. What the owner should know of them goes to `warn`."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        # Each request is a new chat, which would repeat the warnings of the one before.
        self._warn_once = lru_cache(maxsize=1000)(warn)
        self._slots = threading.Semaphore(MAX_TURNS)

    def start(self, events: Callable[[], Events]) -> RunningTurn:
        if not self._slots.acquire(blocking=False):
            message = f"Frontdesk is at its limit of {MAX_TURNS} turns at once. Try again shortly."
            raise HttpError(429, message, code="rate_limit_exceeded")
        turn = RunningTurn()
        threading.Thread(target=self._run, args=(events, turn), daemon=True).start()
        return turn

    def _run(self, events: Callable[[], Events], turn: RunningTurn) -> None:
        last: Done | HttpError
        try:
            last = self._relay(events, turn)
        except BaseException as error:  # noqa: BLE001 - a specialist's bug must not leave a client waiting
            last = to_http_error(error)
            if last.status >= 500 and not turn.cancel_token.cancelled:
                expected = isinstance(error, FrontdeskError)
                self._warn(str(error) if expected else traceback.format_exc())
        finally:
            self._slots.release()
        turn.put(last)

    def _relay(self, events: Callable[[], Events], turn: RunningTurn) -> Done:
        CANCEL_TOKEN.set(turn.cancel_token)
        with closing(events()) as stream:
            for event in stream:
                if isinstance(event, Done):
                    return event
                if turn.cancel_token.cancelled:
                    break
                if isinstance(event, Notice):
                    self._warn_once(event.text)
                turn.put(event)
        raise HttpError(499, "The client has left.")
