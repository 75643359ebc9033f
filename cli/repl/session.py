"""What the REPL remembers between lines, and how it asks a query."""

import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field

from agents.chats import Chat
from agents.events import Event, Routed
from agents.models.base import Usage
from agents.turns import Query, Step, Turn
from cli.app import App
from cli.render import show_turn
from common.errors import InputError


@dataclass
class Session:
    app: App
    chat: Chat
    pinned: str | None = None
    attachments: list[str] = field(default_factory=list)  # for the next query
    unanswered: Query | None = None  # the last query, if it failed or was stopped
    attempted: list[Step] = field(default_factory=list)  # where that query was sent
    usage: Usage = Usage()
    answered: int = 0
    started: float = field(default_factory=time.time)
    running: bool = True

    def send(self, text: str) -> None:
        query = Query(text, "\n\n".join(self.attachments), self.pinned)
        self.attachments = []
        self.ask(query)

    def ask(self, query: Query, replacing: Turn | None = None) -> None:
        self.unanswered, self.attempted = None if replacing else query, []
        events = self.app.assistant(self.chat).turn(query, replacing)
        turn = show_turn(self._noting_steps(events), self.app.responders)
        self.unanswered = None
        self.usage += turn.usage
        self.answered += 1

    def _noting_steps(self, events: Generator[Event, None, None]) -> Generator[Event, None, None]:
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
        if self.chat.last is None:
            raise InputError("Nothing has been answered in this chat yet. Ask something first.")
        return self.chat.last

    def status(self) -> str:
        """Specialist, model and tokens, for the line under the prompt."""
        last = self.chat.last
        name = self.pinned or (last.parts[-1].step.specialist if last else "")
        agent = self.app.specialists.get(name)
        items = [
            f"{name} (pinned)" if self.pinned else name or "router",
            (agent.model if agent else self.app.models.get()).name,
            f"{self.usage.input_tokens:,} in / {self.usage.output_tokens:,} out tokens",
            f"{len(self.attachments)} attached" if self.attachments else "",
        ]
        return " · ".join(filter(None, items))
