"""One conversation, and all that belongs to it alone."""

import threading
import weakref
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.assistant import Assistant, Observer
from agents.chats import Transcript
from agents.dispatch.dispatcher import Dispatcher, Pick, ReplayCache
from agents.events import Done, Event, is_repeat
from agents.models.base import Limited, Notice
from agents.specialist import Responder, as_responder
from agents.turns import Query, Turn
from frontdesk import attachments
from frontdesk.factory import Factory
from tools.calling import Approve

if TYPE_CHECKING:
    from frontdesk.workflows import Workflows, WorkflowUI

Events = Generator[Event, None, None]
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
        observers: Sequence[Observer],
        approve: Approve | None,
    ) -> None:
        self.transcript = transcript
        self.approve = approve
        self.pick: Pick | None = None
        self.instructions = ""
        self.temperature: float | None = None
        self.max_tokens: int | None = None
        self.workflow_ui: WorkflowUI | None = None
        self._dispatcher, self._observers = dispatcher, observers
        self._factory, self._workflows = factory, workflows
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

    def send(self, query: Query, replacing: Turn | None = None) -> Events:
        self._close_unfinished_stream()
        events = self._run_turn(query, replacing)
        self._this_thread.stream = weakref.ref(events)
        return events

    def replay(
        self, exchanges: Iterable[tuple[Query, str]], cache: ReplayCache | None = None
    ) -> None:
        """Add the turns of a conversation that a client kept: each query, and its reply."""
        self._close_unfinished_stream()
        with self._lock:
            dispatcher, earlier = self._dispatcher(), list(exchanges)
            if dispatcher.private and any(query.to for query, _ in earlier):
                earlier = list(_keeping_private(dispatcher, earlier, cache))
            for turn in dispatcher.replay(earlier, split=True, cache=cache):
                if images := list(turn.query.images):
                    for part in turn.parts:
                        part.answer.messages[0]["images"] = images
                self.transcript.add(turn)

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

    def _run_turn(self, query: Query, replacing: Turn | None) -> Events:
        with self._lock:
            assistant = Assistant(
                replace(self._dispatcher(), pick=self.pick),
                self._responder,
                self.transcript,
                self._factory.model_of,
                self._observers,
            )
            with closing(assistant.turn(query, replacing)) as events:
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
            self._responders[name] = as_responder(agent)
        return self._responders[name]

    def _may_run(self, tool: str, arguments: Mapping[str, Any]) -> bool:
        return self._factory.approver(self.approve)(tool, arguments)


def _keeping_private(
    dispatcher: Dispatcher, earlier: list[tuple[Query, str]], cache: ReplayCache | None
) -> Iterator[tuple[Query, str]]:
    """Keep earlier private turns out of the forced specialist's history."""
    routed = [(replace(query, to=None), reply) for query, reply in earlier]
    turns = dispatcher.replay(routed, split=True, cache=cache)
    for (query, reply), turn in zip(earlier, turns, strict=True):
        hidden = (p.step for p in turn.parts if not dispatcher.may_see(query.to or "", p.step))
        yield (turn.query if any(hidden) else query), reply


def _after(notices: Iterable[Notice], events: Events) -> Events:
    yield from notices
    yield from events
