"""Remembers who gave each reply, for a client that sends its whole conversation every time.

Replaying the rules cannot tell who had a forced or referred turn, so that is looked up.
"""

import hashlib
import re
import threading
from collections import OrderedDict
from collections.abc import Sequence

from agents.turns import Query, Turn
from common.callbacks import Warn
from common.database import StoreError
from frontdesk.history.store import Authorship, History

MAX_IN_MEMORY = 20_000  # replies; about 8 MB


class ReplyLog:
    """The latest are kept in memory too, which serves while `history` is off or cannot be used."""

    def __init__(self, history: History | None, warn: Warn) -> None:
        self._history, self._warn = history, warn
        self._recent: OrderedDict[str, Authorship] = OrderedDict()
        self._lock = threading.Lock()

    def record(self, user: str, turn: Turn, reply: str) -> None:
        digest = _digest(user, turn.query, reply)
        found = Authorship(tuple((p.step.specialist, p.step.rule) for p in turn.parts), turn.id)
        with self._lock:
            self._recent[digest] = found
            if len(self._recent) > MAX_IN_MEMORY:
                self._recent.popitem(last=False)
        try:
            if self._history:
                self._history.record_reply(digest, user, found)
        except StoreError as error:
            self._warn(f"Not saved. {error}")

    def look_up(self, user: str, exchanges: Sequence[tuple[Query, str]]) -> list[Authorship | None]:
        """Who gave each reply, or None where that is not known."""
        digests = [_digest(user, query, reply) for query, reply in exchanges]
        with self._lock:
            found = {each: self._recent[each] for each in digests if each in self._recent}
        try:
            if self._history and (missing := [each for each in digests if each not in found]):
                found |= self._history.who_replied(missing, user)
        except StoreError as error:
            self._warn(f"Earlier turns cannot be looked up. {error}")
        return list(map(found.get, digests))


def _digest(user: str, query: Query, reply: str) -> str:
    """Of a reply only the letters count: clients change its spacing, marks and citations."""
    texts = user, "".join(query.text.split()), re.sub(r"[\W\d_]", "", reply)
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:32]
