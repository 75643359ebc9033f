"""A specialist: a prompt, some tools, a model and a history of its own."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar, Protocol

from agents import prompts
from agents.context import Window
from agents.events import Event, Relay, Sourced, ToolStarted, is_repeat
from agents.grounding import Grounding, Passages
from agents.models.base import ContextFullError, Message, Model, Notice, Reply, Text
from agents.models.service import from_client
from agents.turns import Answer, Request
from common.errors import FrontdeskError, InputError
from tools import Tool, tool
from tools.calling import Approve, ToolCall, call_tool
from tools.knowledge import Citation, Knowledge

if TYPE_CHECKING:
    from agents.models import OpenAI

MAX_TOOL_ROUNDS = 5

OpenTools = Callable[[], Sequence[Tool]]
"""Returns some tools, starting their server if need be."""


@dataclass(frozen=True)
class Attempt:
    """A model's answer to a query, with the tool calls and passages of this turn."""

    query: str
    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    citations: tuple[Citation, ...] = ()


@dataclass(frozen=True)
class Objection:
    """What is wrong with an answer.

    If `retry` is set, it is sent to the model, which answers once more. `remark` is added to the
    end of an answer that still fails its check.
    """

    remark: str
    retry: str = ""


@dataclass
class Exchange:
    """A turn in progress. It joins the history only once it is whole."""

    request: Request
    messages: list[Message]
    passages: Passages
    tool_calls: list[ToolCall] = field(default_factory=list)
    cut: str = ""  # why the last reply ended early
    shown: str = ""  # the lines let through so far under CHECK_FIRST


class SpecialistAgent:
    """Subclass it, set `SYSTEM` and `TOOLS`, and call `answer` or `stream`."""

    SYSTEM: str = "You are a helpful assistant."
    TOOLS: ClassVar[Sequence[Tool]] = ()
    TEMPERATURE: ClassVar[float] = 0.2
    EMOJI: ClassVar[str] = "🤖"
    CHECK_FIRST: ClassVar[bool] = False  # show no text until `check_answer` has seen it

    def __init_subclass__(cls) -> None:
        """A mistake in a subclass fails where it is written, not at the first query."""
        if not isinstance(cls.SYSTEM, str) or {"system", "tools"} & vars(cls).keys():
            raise InputError('Write the prompt as SYSTEM = "…", and the tools as TOOLS = […].')
        if not isinstance(cls.TOOLS, list | tuple) or not all(map(callable, cls.TOOLS)):
            raise InputError("TOOLS must be a list of functions, such as TOOLS = [stock].")
        cls.TOOLS = [each if isinstance(each, Tool) else tool(each) for each in cls.TOOLS]

    def __init__(
        self,
        client: "OpenAI | Model",
        model: str = "",
        *,
        instructions: str = "",
        approve: Approve | None = None,
    ) -> None:
        self.model = client if isinstance(client, Model) else from_client(client, model)
        self.instructions = instructions
        self.approve = approve
        self.temperature = self.TEMPERATURE
        self.knowledge: Knowledge | None = None
        self.grounding = Grounding()
        self.toolboxes: list[OpenTools] = []  # opened on first need
        self.remembered: Callable[[], Sequence[str]] = list  # what the user wants remembered
        self.messages: list[Message] = [self._system_message()]
        self.last_passages: Passages | None = None  # of the latest answer
        self._window = Window()
        self._said: set[str] = set()  # warnings that are given only once

    def answer(self, query: str) -> str:
        return Relay(self.stream(query)).finish().text

    def stream(self, query: str | Request) -> Generator[Event, None, Answer]:
        """Yield the answer as it is written. If it is abandoned, the history stays as it was."""
        request = Request(query) if isinstance(query, str) else query
        self.messages[0] = self._system_message()
        passages = Passages(self.knowledge, self.grounding, self.model)
        question: Message = {"role": "user", "content": prompts.user_message(request)}
        if request.images:
            question["images"] = list(request.images)
        exchange = Exchange(request, [question], passages)
        yield from (each for each in passages.look_up(request) if not is_repeat(each, self._said))
        if self.grounding.documents_only and passages.unanswered:
            text = yield from say(prompts.not_found(request.text), exchange)
        else:
            text = yield from self._checked(exchange)
        if passages.citations:
            yield Sourced(passages.citations)
        elif remark := passages.remark(text, exchange.tool_calls):
            text = yield from append_remark(text, remark)
        messages = passages.for_history(exchange.messages)
        self.messages += messages
        self.last_passages = passages
        return Answer(text, tuple(messages), exchange.cut, passages.unanswered)

    def work(self, exchange: Exchange) -> Generator[Event, None, str]:
        """The tool loop: ask the model, run the tools it calls, and ask again."""
        tools = yield from open_tools(self.TOOLS, self.toolboxes, exchange)
        for rounds_left in range(MAX_TOOL_ROUNDS, -1, -1):
            reply = yield from self._ask_model(exchange, tools if rounds_left else ())
            calls = reply.message.get("tool_calls")
            if not calls or not rounds_left:
                break
            exchange.messages.append(reply.message)
            for call in calls:
                name, arguments = call["function"]["name"], call["function"]["arguments"]
                yield ToolStarted(name, arguments)
                done = call_tool(tools, name, arguments, self.approve)
                yield done
                result = {"role": "tool", "tool_call_id": call["id"], "content": done.result}
                exchange.messages.append(result)

        text, exchange.cut = reply.text, reply.cut
        if reply.cut or not text.strip():
            remark = f"The answer was cut: {reply.cut}" if reply.cut else "The model gave no answer"
            text = yield from append_remark(text, f"[{remark}.]")
        exchange.messages.append(reply.as_answer(text))
        return text

    def check_answer(self, attempt: Attempt) -> Objection | None:
        """Override this to object to an answer: with a remark, or by asking the model again."""
        return None

    def resume(self, history: Sequence[Message]) -> None:
        self.messages[1:] = history

    def _checked(self, exchange: Exchange) -> Generator[Event, None, str]:
        """An answer that `check_answer` has seen. The model gets one chance to do better."""
        text, objection = yield from self._attempt(exchange)
        if objection and objection.retry:
            if exchange.shown or not self.CHECK_FIRST:
                yield Notice("That answer did not pass its check. Asking again.")
            rejected = len(exchange.messages) - 1
            exchange.messages.append({"role": "user", "content": objection.retry})
            text, objection = yield from self._attempt(exchange)
            del exchange.messages[rejected : rejected + 2]  # the model would imitate it
        if self.CHECK_FIRST:
            yield from _reveal(text, exchange)
        return (yield from append_remark(text, objection.remark)) if objection else text

    def _attempt(self, exchange: Exchange) -> Generator[Event, None, tuple[str, Objection | None]]:
        def attempt(text: str) -> Attempt:
            calls, citations = tuple(exchange.tool_calls), exchange.passages.citations
            return Attempt(exchange.request.text, text, calls, citations)

        draft = ""
        for event in (relay := Relay(self.work(exchange))):
            if isinstance(event, ToolCall):
                exchange.tool_calls.append(event)
                draft = ""
            if self.CHECK_FIRST and isinstance(event, Text):
                draft += event.text
                lines = draft[: draft.rfind("\n") + 1]
                if "\n" in event.text and self._may_show(attempt(lines)):
                    yield from _reveal(lines, exchange)
            elif not is_repeat(event, self._said):
                yield event
        return relay.result, self.check_answer(attempt(relay.result))

    def _may_show(self, start: Attempt) -> bool:
        """Whether the first lines of an answer may be shown already, despite `CHECK_FIRST`."""
        return False

    def _ask_model(
        self, exchange: Exchange, tools: Sequence[Tool]
    ) -> Generator[Event, None, Reply]:
        """One request. The passages go with it, but are not kept in the history."""
        system, *history = self.messages
        question, *rest = exchange.messages
        while True:
            asked = {**question, "content": exchange.passages.in_message(question["content"])}
            current = [system, asked, *rest]
            reply = self._window.ask(self.model, history, current, tools, self.temperature)
            try:
                return (yield from exchange.passages.read(reply))
            except ContextFullError:
                if not exchange.passages.halve():
                    raise

    def _system_message(self) -> Message:
        prompt = prompts.system_prompt(self.SYSTEM, self.instructions, self.remembered())
        return {"role": "system", "content": prompt}


def say(text: str, exchange: Exchange) -> Generator[Event, None, str]:
    """Answer with this text, without asking the model."""
    yield Text(text)
    exchange.messages.append({"role": "assistant", "content": text})
    return text


def _reveal(text: str, exchange: Exchange) -> Generator[Event, None, None]:
    """Show the text, less the lines that the user has seen if it starts with them."""
    if not exchange.shown.startswith(text):
        yield Text(text.removeprefix(exchange.shown))
        exchange.shown = text


def append_remark(text: str, remark: str) -> Generator[Event, None, str]:
    """Add Frontdesk's own words to an answer that has already been streamed."""
    addition = f"\n\n{remark}" if text.strip() else remark
    yield Text(addition)
    return text.rstrip() + addition


def open_tools(
    own: Sequence[Tool], toolboxes: Sequence[OpenTools], exchange: Exchange
) -> Generator[Notice, None, list[Tool]]:
    """All of a specialist's tools. A toolbox that fails costs a warning, not the turn."""
    tools = {tool.name: tool for tool in own}
    for toolbox in toolboxes:
        try:
            for extra in toolbox():
                if tools.setdefault(extra.name, extra) is not extra:
                    yield Notice(f"Two tools are named '{extra.name}'. Using the first.")
        except FrontdeskError as error:
            yield Notice(f"{error} Going on without its tools.")
    for extra in *exchange.passages.tools(), *exchange.request.tools:
        tools.setdefault(extra.name, extra)
    return list(tools.values())


class Responder(Protocol):
    """Whatever can answer a query: a specialist or a workflow."""

    def resume(self, history: Sequence[Message]) -> None: ...

    def stream(self, query: Request) -> Generator[Event, None, Answer]: ...


def as_responder(agent: SpecialistAgent) -> Responder:
    """The specialist, wrapped if it overrides `answer`: chats and workflows call `stream`."""
    return agent if type(agent).answer is SpecialistAgent.answer else _Unstreamed(agent)


class _Unstreamed:
    def __init__(self, agent: SpecialistAgent) -> None:
        self.EMOJI = agent.EMOJI
        self.resume = agent.resume
        self._agent = agent

    def stream(self, query: Request) -> Generator[Event, None, Answer]:
        if query.images:
            yield Notice("This specialist takes only text, so it does not see the image.")
        question = prompts.user_message(query)
        self._agent.last_passages = None
        text = str(self._agent.answer(question))
        yield Text(text)
        passages = self._agent.last_passages  # set if it called `super().answer`
        if passages and passages.citations:
            yield Sourced(passages.citations)
        return replace(Answer.of(question, text), unanswered=bool(passages and passages.unanswered))
