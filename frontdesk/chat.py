"""One conversation, and all that belongs to it alone."""

import threading
import weakref
from collections.abc import (
    AsyncGenerator,
    Callable,
    Generator,
    Iterable,
    Mapping,
    Sequence,
)
from contextlib import aclosing, closing, suppress
from contextvars import copy_context
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.assistant import Assistant, Observer
from agents.chats import Transcript
from agents.dispatch.dispatcher import Dispatcher, Pick
from agents.dispatch.replay import ReplayCache, replay
from agents.events import Done, Event, is_repeat
from agents.models.base import Limited, Model, Notice
from agents.specialist import Responder, as_responder
from agents.turns import Query, Turn
from common.errors import InputError
from common.names import named
from frontdesk import attachments
from frontdesk.factory import Factory
from frontdesk.history.replies import ReplyLog
from frontdesk.history.store import History
from tools.calling import Approve

if TYPE_CHECKING:
    from frontdesk.workflows import Workflows, WorkflowUI

Events = Generator[Event, None, None]
AsyncEvents = AsyncGenerator[Event, None]
Files = Iterable[str | Path] | str | Path


class Chat:
    """Its turns, its specialists and its approvals. It runs one turn at a time.

    `approve` asks this chat's user whether a tool may run, and `pick` who should answer.
    `instructions`, `temperature` and `max_tokens` apply to specialists that have not answered yet.
    """

    def __init__(
        self,
        transcript: Transcript,
        dispatcher: Callable[[], Dispatcher],
        factory: Factory,
        workflows: "Workflows | None",
        *,
        user: str,
        history: History | None,
        replies: ReplyLog,
        observers: Sequence[Observer],
        approve: Approve | None,
    ) -> None:
        self.transcript = transcript
        self.user = user  # empty for the owner, and for a request that names nobody
        self.approve = approve
        self.pick: Pick | None = None
        self.instructions = ""
        self.temperature: float | None = None
        self.max_tokens: int | None = None
        self.wrap_model: Callable[[Model], Model] | None = None  # a server's stop sequences
        self.workflow_ui: WorkflowUI | None = None
        self._dispatcher, self._observers = dispatcher, observers
        self._factory, self._workflows = factory, workflows
        self._history, self._replies = history, replies
        self._roster = [*factory.classes, *(workflows.classes if workflows else ())]
        self._responders: dict[str, Responder] = {}
        self._lock = threading.Lock()
        self._this_thread = threading.local()
        self._notices_shown: set[str] = set()

    @property
    def name(self) -> str:
        return self.transcript.name

    @property
    def turns(self) -> list[Turn]:
        return self.transcript.turns

    def ask(self, text: str, to: str | None = None, files: Files = ()) -> Turn:
        """The whole turn. `to` names the specialist, if the router is not to choose."""
        [turn] = (event.turn for event in self.stream(text, to, files) if isinstance(event, Done))
        return turn

    def stream(self, text: str, to: str | None = None, files: Files = ()) -> Events:
        """A turn's events as they happen. The last is `Done`. Closing it abandons the turn."""
        if not files:
            return self.send(Query(text, to=to))
        paths = [files] if isinstance(files, str | Path) else files
        skipped: list[str] = []
        query = attachments.query_with(attachments.from_files(paths, skipped.append), text, to)
        return _after(map(Notice, skipped), self.send(query))

    async def aask(self, text: str, to: str | None = None, files: Files = ()) -> Turn:
        """`ask`, for asyncio. Cancelling the task ends the model's call, and abandons the turn."""
        async with aclosing(self.astream(text, to, files)) as events:
            [turn] = [event.turn async for event in events if isinstance(event, Done)]
        return turn

    def astream(self, text: str, to: str | None = None, files: Files = ()) -> AsyncEvents:
        """`stream`, for asyncio."""
        return from_thread(lambda: self.stream(text, to, files))

    def correct(self, specialist: str) -> None:
        """Record who should have had the last turn. Routes change only when the owner learns it."""
        name = named("specialist", specialist, {each: each for each in self._roster})
        if not (last := self.transcript.last):
            raise InputError("Nothing has been answered in this chat yet. Ask something first.")
        if not self._history:
            raise InputError("Logging is off, so nothing is recorded. Set 'history: {log: true}'.")
        self._history.correct(last.parts[-1].step.query, name, "wrong", self.user)

    def send(self, query: Query, replacing: Turn | None = None, turn_id: str = "") -> Events:
        self._close_unfinished_stream()
        events = self._run_turn(query, replacing, turn_id)
        self._this_thread.stream = weakref.ref(events)
        return events

    def asend(self, query: Query, turn_id: str = "") -> AsyncEvents:
        return from_thread(lambda: self.send(query, turn_id=turn_id))

    def replay(
        self, exchanges: Iterable[tuple[Query, str]], cache: ReplayCache | None = None
    ) -> list[Turn]:
        """Add the turns of a conversation that a client kept, and return them.

        One that is not on record and could have been private has no parts, and is not added.
        """
        self._close_unfinished_stream()
        with self._lock:
            earlier = list(exchanges)
            records = self._replies.look_up(self.user, earlier)
            authors = [each.steps if each else None for each in records]
            turns = replay(self._dispatcher(), earlier, split=True, cache=cache, authors=authors)
            pairs = zip(turns, records, strict=True)
            turns = [replace(turn, id=each.turn_id) if each else turn for turn, each in pairs]
            for turn in turns:
                if turn.parts:
                    self.transcript.add(turn)
            return turns

    def record_reply(self, turn: Turn, text: str) -> None:
        """Note who gave this reply, for the `replay` of a later request that brings it back."""
        self._replies.record(self.user, turn, text)

    def clear(self) -> str | None:
        """Start afresh. Saved turns move to a chat of their own, whose name is returned."""
        self._close_unfinished_stream()
        with self._lock:
            self._responders.clear()
            self._notices_shown.clear()
            return self.transcript.clear()

    def _close_unfinished_stream(self) -> None:
        """Close a stream that this thread left half read, which would hold the lock for ever."""
        if (earlier := getattr(self._this_thread, "stream", None)) and (left := earlier()):
            left.close()

    def _run_turn(self, query: Query, replacing: Turn | None, turn_id: str) -> Events:
        with self._lock:
            assistant = Assistant(
                replace(self._dispatcher(), pick=self.pick),
                self._responder,
                self.transcript,
                self._factory.model_of,
                self._observers,
                self.user,
            )
            with closing(assistant.turn(query, replacing, turn_id)) as events:
                yield from (event for event in events if not is_repeat(event, self._notices_shown))

    def _responder(self, name: str) -> Responder:
        """A workflow, or this chat's own instance of a specialist, made on first use."""
        if self._workflows and name not in self._factory.classes:
            return self._workflows.responder(name, self._may_run, self.workflow_ui)
        if name not in self._responders:
            agent = self._factory.create(name, self._may_run, self.instructions)
            self._factory.share_documents(name, agent, self._factory.classes)
            if self.temperature is not None:
                agent.temperature = self.temperature
            if self.max_tokens:
                agent.model = Limited(agent.model, self.max_tokens)
            if self.wrap_model:
                agent.model = self.wrap_model(agent.model)
            self._responders[name] = as_responder(agent)
        return self._responders[name]

    def _may_run(self, tool: str, arguments: Mapping[str, Any]) -> bool:
        return self._factory.approver(self.approve)(tool, arguments)


async def from_thread(start: Callable[[], Events]) -> AsyncEvents:
    """The events of a turn that runs in a thread of its own, as the core is synchronous."""
    import asyncio

    from agents.models.cancel import CANCEL_TOKEN, CancelToken

    loop, token = asyncio.get_running_loop(), CancelToken()
    queue: asyncio.Queue[Event | BaseException] = asyncio.Queue()

    def run() -> None:
        CANCEL_TOKEN.set(token)
        try:
            with closing(start()) as events:
                for event in takewhile(lambda _: not token.cancelled, events):
                    loop.call_soon_threadsafe(queue.put_nowait, event)
        except BaseException as error:  # noqa: BLE001 - raised again in the waiting task
            with suppress(RuntimeError):  # the loop has stopped
                loop.call_soon_threadsafe(queue.put_nowait, error)

    threading.Thread(target=copy_context().run, args=[run], daemon=True).start()
    try:
        while not isinstance(event := await queue.get(), Done):
            if isinstance(event, BaseException):
                raise event
            yield event
        yield event
    finally:
        token.cancel()


def _after(notices: Iterable[Notice], events: Events) -> Events:
    yield from notices
    yield from events
