"""One conversation, and all that belongs to it alone."""

import threading
import weakref
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.assistant import Assistant, Observer
from agents.chats import Transcript
from agents.dispatch.dispatcher import Dispatcher, Pick, ReplayCache
from agents.events import Done, Event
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
    """Its turns, its specialists and its approvals. Threads that share one take turns.

    Set `approve` and `pick` to give this chat's user their own say. `instructions`,
    `temperature` and `max_tokens` reach each specialist that has not answered yet.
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
        self._one_at_a_time = threading.Lock()
        self._own = threading.local()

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
        paths = [files] if isinstance(files, str | Path) else files
        skipped: list[str] = []
        query = attachments.query_with(attachments.from_files(paths, skipped.append), text, to)
        return _after(map(Notice, skipped), self.send(query))

    def send(self, query: Query, replacing: Turn | None = None) -> Events:
        self._abandon_own()
        events = self._in_turn(query, replacing)
        self._own.stream = weakref.ref(events)
        return events

    def replay(
        self, exchanges: Iterable[tuple[Query, str]], cache: ReplayCache | None = None
    ) -> None:
        """Take up a conversation that was held elsewhere: each query, and the reply it got."""
        self._abandon_own()
        with self._one_at_a_time:
            dispatcher, held = self._dispatcher(), list(exchanges)
            if dispatcher.private and any(query.to for query, _ in held):
                held = list(_keeping_private(dispatcher, held, cache))
            for turn in dispatcher.replay(held, split=True, cache=cache):
                if images := list(turn.query.images):
                    for part in turn.parts:
                        part.answer.messages[0]["images"] = images
                self.transcript.add(turn)

    def clear(self) -> str | None:
        """Start afresh. Saved turns move to a chat of their own, whose name is returned."""
        self._abandon_own()
        with self._one_at_a_time:
            self._responders.clear()
            return self.transcript.clear()

    def _abandon_own(self) -> None:
        """A thread would wait for ever behind a stream that it left half read."""
        if (earlier := getattr(self._own, "stream", None)) and (left := earlier()):
            left.close()

    def _in_turn(self, query: Query, replacing: Turn | None) -> Events:
        with self._one_at_a_time:
            assistant = Assistant(
                replace(self._dispatcher(), pick=self.pick),
                self._responder,
                self.transcript,
                self._observers,
                lambda name: self._factory.model_of(name).context_tokens,
            )
            yield from assistant.turn(query, replacing)

    def _responder(self, name: str) -> Responder:
        """A workflow, or this chat's own instance of a specialist, made on first use."""
        if self._workflows and name not in self._factory.classes:
            return self._workflows.responder(name, self._may_run, self.workflow_ui)
        if name not in self._responders:
            agent = self._factory.create(name, self._may_run, self.instructions)
            if self.temperature is not None:
                agent.temperature = self.temperature
            if self.max_tokens:
                agent.model = Limited(agent.model, self.max_tokens)
            self._responders[name] = as_responder(agent)
        return self._responders[name]

    def _may_run(self, tool: str, arguments: Mapping[str, Any]) -> bool:
        return self._factory.approver(self.approve)(tool, arguments)


def _keeping_private(
    dispatcher: Dispatcher, held: list[tuple[Query, str]], cache: ReplayCache | None
) -> Iterator[tuple[Query, str]]:
    """Whoever is asked now, a private specialist keeps the turns that the rules give it."""
    routed = [(replace(query, to=None), reply) for query, reply in held]
    turns = dispatcher.replay(routed, split=True, cache=cache)
    for (query, reply), turn in zip(held, turns, strict=True):
        hidden = (p.step for p in turn.parts if not dispatcher.may_see(query.to or "", p.step))
        yield (turn.query if any(hidden) else query), reply


def _after(notices: Iterable[Notice], events: Events) -> Events:
    yield from notices
    yield from events
