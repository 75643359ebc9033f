"""What the REPL remembers between lines, and how it asks a query."""

import time
from contextlib import closing
from dataclasses import dataclass, field

from agents.events import Routed
from agents.models.base import Usage
from agents.turns import Query, Step, Turn
from common.errors import InputError
from frontdesk.attachments import Attachment, query_with
from frontdesk.chat import Chat, Events
from frontdesk.cli.app import App
from frontdesk.cli.render import show_turn
from frontdesk.desk import Frontdesk


@dataclass
class Session:
    app: App
    chat: Chat
    pinned: str | None = None
    attachments: list[Attachment] = field(default_factory=list)  # for the next query
    unanswered: Query | None = None  # the last query, if it failed or was stopped
    attempted: list[Step] = field(default_factory=list)  # where that query was sent
    half_done: Turn | None = None  # its parts that were answered, which the chat keeps
    usage: Usage = Usage()
    answered: int = 0
    started: float = field(default_factory=time.time)
    running: bool = True

    @property
    def desk(self) -> Frontdesk:
        return self.app.desk

    def reload(self, model: str | None = None) -> None:
        """Carry the chat's turns over to a new desk. Its specialists and approvals start anew."""
        self.app.reload(model)
        self.chat = self.app.connect_terminal(self.desk.chat_on(self.chat.transcript))

    def send(self, text: str, to: str | None = None) -> None:
        query = query_with(self.attachments, text, to or self.pinned)
        self.attachments = []
        self.ask(query)

    def ask(self, query: Query, replacing: Turn | None = None) -> None:
        self.unanswered, self.attempted = None if replacing else query, []
        try:
            events = self._recording_steps(self.chat.send(query, replacing))
            turn = show_turn(events, self.desk.roster)
        finally:
            last = self.chat.transcript.last
            self.half_done = last if last and self.unanswered is last.query else None
        self.unanswered = None
        self.usage += turn.usage
        self.answered += 1

    def _recording_steps(self, events: Events) -> Events:
        with closing(events):
            for event in events:
                if isinstance(event, Routed):
                    self.attempted.append(event.step)
                yield event

    def last_steps(self) -> list[Step]:
        """Where the last query went, whether or not it was answered."""
        if self.unanswered and not self.attempted:
            raise InputError("The last query was not routed. Ask something first.")
        return self.attempted if self.unanswered else [part.step for part in self.last_turn().parts]

    def last_turn(self) -> Turn:
        if (last := self.chat.transcript.last) is None:
            raise InputError("Nothing has been answered in this chat yet. Ask something first.")
        return last

    def status(self) -> str:
        """Specialist, model and tokens, for the line under the prompt."""
        last = self.chat.transcript.last
        name = self.pinned or (last.parts[-1].step.specialist if last else "")
        items = [
            f"{name} (pinned)" if self.pinned else name or "router",
            self.desk.factory.model_of(name).name,
            f"{self.usage.input_tokens:,} in / {self.usage.output_tokens:,} out tokens",
            f"{len(self.attachments)} attached" if self.attachments else "",
        ]
        return " · ".join(filter(None, items))
