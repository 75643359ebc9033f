"""The data of one turn, from what was typed to what was answered."""

from dataclasses import dataclass
from typing import Any, Literal

from agents.models.base import Message, Usage
from router.decision import Decision
from tools import Tool
from tools.calling import ToolCall
from tools.knowledge import Citation

Rule = Literal[
    "forced",
    "recall",
    "split",
    "hit",
    "follow_up",
    "picked",
    "assumed",
    "understood",
    "contact",
    "referred",
    "handed_back",
    "whitelist",
    "fallback",
]


@dataclass(frozen=True)
class Query:
    """What the user sent. `to` names the specialist, if they chose one."""

    text: str
    attachment: str = ""
    to: str | None = None
    images: tuple[str, ...] = ()  # as data URLs


@dataclass(frozen=True)
class Step:
    """The dispatcher's choice of specialist for a query, or for one clause of it."""

    query: str
    specialist: str
    rule: Rule
    reason: str
    decision: Decision
    hand_over: int = 0  # how many of the chat's last exchanges the specialist is also given
    question: str = ""  # said to the user in place of a model's answer
    weighed: str = ""  # for `/why`: the follow-up classifier's score and features
    referred_by: str = ""  # the specialist that passed the query on


@dataclass(frozen=True)
class Request:
    """What a specialist is asked."""

    text: str
    context: str = ""  # an attachment, or what another specialist said
    follows: str = ""  # the earlier query that this one continues
    chosen: bool = True  # by the user, and not by the rules
    earlier: tuple[tuple[str, str], ...] = ()  # its own last queries and answers, for searching
    images: tuple[str, ...] = ()
    search: str | None = ""  # more words to search the documents for; None for no search
    tools: tuple[Tool, ...] = ()  # for this request alone
    numbers_used: int = 0  # by the citations of earlier parts of the same turn


@dataclass(frozen=True)
class Answer:
    """The text for the user, and the messages that the exchange added to the history."""

    text: str
    messages: tuple[Message, ...]
    cut: str = ""  # why the text ends early, if it does
    unanswered: bool = False  # the documents did not hold the answer

    @classmethod
    def of(cls, question: str, text: str) -> "Answer":
        """An exchange in which no tool took part."""
        asked = {"role": "user", "content": question}
        return cls(text, (asked, {"role": "assistant", "content": text}))


@dataclass(frozen=True)
class Part:
    """A step with its answer. A turn has several parts only if its query was split."""

    step: Step
    answer: Answer
    tool_calls: tuple[ToolCall, ...] = ()
    citations: tuple[Citation, ...] = ()
    usage: Usage = Usage()


@dataclass(frozen=True)
class Turn:
    query: Query
    parts: tuple[Part, ...]
    id: str = ""  # by which feedback names it

    @property
    def answer(self) -> str:
        return "\n\n".join(part.answer.text for part in self.parts)

    @property
    def specialists(self) -> list[str]:
        return [part.step.specialist for part in self.parts]

    @property
    def citations(self) -> list[Citation]:
        return [citation for part in self.parts for citation in part.citations]

    @property
    def unanswered(self) -> bool:
        """Whether the documents did not answer it, or one of its parts."""
        return any(part.answer.unanswered for part in self.parts)

    @property
    def usage(self) -> Usage:
        return sum((part.usage for part in self.parts), Usage())

    def to_dict(self) -> dict[str, Any]:
        """The shape that `ask --json` prints."""
        return {
            "answer": self.answer,
            "specialists": self.specialists,
            "parts": [
                {
                    "query": part.step.query,
                    "specialist": part.step.specialist,
                    "rule": part.step.rule,
                    "reason": part.step.reason,
                    "route": part.step.decision.to_dict(),
                    "answer": part.answer.text,
                }
                for part in self.parts
            ],
            "tool_calls": [
                {"name": call.name, "arguments": dict(call.arguments), "result": call.result}
                for part in self.parts
                for call in part.tool_calls
            ],
            "citations": [citation.to_dict() for citation in self.citations],
            "unanswered": self.unanswered,
            "usage": self.usage.tokens(),
        }
