"""A specialist: a prompt, some tools, a model and a history of its own."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from agents import handback, prompts
from agents.events import Event, Relay, Sourced, ToolStarted
from agents.models.base import ContextFullError, Message, Model, Notice, Reply, Text
from agents.models.service import from_client
from agents.trimming import estimate_tokens, newest_turns
from agents.turns import Answer, Request
from common.errors import FrontdeskError, InputError
from tools import Tool, tool
from tools.calling import Approve, call_tool
from tools.knowledge import Found, Knowledge

if TYPE_CHECKING:
    from agents.models import OpenAI

MAX_TOOL_ROUNDS = 5


@dataclass
class Exchange:
    """A turn in progress. It joins the history only once it is whole."""

    request: Request
    messages: list[Message]
    found: Found | None = None


class SpecialistAgent:
    """Subclass it, set `SYSTEM` and `TOOLS`, and call `answer` or `stream`."""

    SYSTEM: ClassVar[str] = "You are a helpful assistant."
    TOOLS: ClassVar[Sequence[Tool]] = ()
    TEMPERATURE: ClassVar[float] = 0.2
    EMOJI: ClassVar[str] = "🤖"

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
        self.toolboxes: list[Callable[[], Sequence[Tool]]] = []  # opened on first need
        self.messages: list[Message] = [self._system_message()]
        self._context_limit: int | None = None  # learned when the model says that it is full
        self._said: set[str] = set()

    def answer(self, query: str) -> str:
        return Relay(self.stream(query)).finish().text

    def stream(self, query: str | Request) -> Generator[Event, None, Answer]:
        """Yield the answer as it is written. If it is abandoned, the history stays as it was."""
        request = Request(query) if isinstance(query, str) else query
        self.messages[0] = self._system_message()
        exchange = Exchange(request, [{"role": "user", "content": prompts.user_message(request)}])
        exchange.found = yield from self._look_up(request)
        text = yield from self.work(exchange)
        if exchange.found:
            yield Sourced(exchange.found.citations)
        self.messages += exchange.messages
        return Answer(text, tuple(exchange.messages))

    def resume(self, history: Sequence[Message]) -> None:
        self.messages[1:] = history

    def work(self, exchange: Exchange) -> Generator[Event, None, str]:
        """The tool loop: ask the model, run the tools it calls, and ask again."""
        tools = yield from self._open_tools()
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
                exchange.messages.append(
                    {"role": "tool", "tool_call_id": call["id"], "content": done.result}
                )

        text = reply.text
        if reply.cut or not text.strip():
            remark = f"The answer was cut: {reply.cut}" if reply.cut else "The model gave no answer"
            text = yield from append_remark(text, f"[{remark}.]")
        exchange.messages.append({"role": "assistant", "content": text})
        return text

    def _ask_model(
        self, exchange: Exchange, tools: Sequence[Tool]
    ) -> Generator[Event, None, Reply]:
        """One request, with as much of the history as the model can read."""
        system, question, *rest = self.messages[0], *exchange.messages
        if exchange.request.may_hand_back:
            system = {**system, "content": f"{system['content']}\n{handback.OFFER}"}
        if exchange.found:
            content = prompts.with_passages(question["content"], exchange.found.context)
            question = {**question, "content": content}
        needed = estimate_tokens([system, question, *rest])

        while True:
            budget = self._context_limit or self.model.context_tokens
            past = newest_turns(self.messages[1:], budget - needed)
            if len(past) < len(self.messages[1:]):
                yield from self._say_once("The chat is too long for the model: it sees only part.")
            try:
                reply = yield from handback.watch(
                    self.model.stream(
                        [system, *past, question, *rest], tools=tools, temperature=self.temperature
                    )
                )
            except ContextFullError:
                if not past:
                    raise
                self._context_limit = needed + estimate_tokens(past) // 2
                yield Notice("The model's context is full: trimming older turns and trying again.")
            else:
                yield reply.usage
                return reply

    def _look_up(self, request: Request) -> Generator[Event, None, Found | None]:
        """Search the documents first, because a small model would not think to."""
        if self.knowledge is None:
            return None
        try:
            found = self.knowledge.search(request.text)
            if request.follows and not found.citations:
                found = self.knowledge.search(f"{request.follows}\n{request.text}")
        except FrontdeskError as error:
            yield Notice(f"{error} Going on without the documents.")
            return None
        yield from self._say_once(*found.skipped)
        return found if found.citations else None

    def _open_tools(self) -> Generator[Event, None, list[Tool]]:
        tools = {own.name: own for own in self.TOOLS}
        for toolbox in self.toolboxes:
            try:
                for extra in toolbox():
                    if tools.setdefault(extra.name, extra) is not extra:
                        yield Notice(f"Two tools are named '{extra.name}'. Using the first.")
            except FrontdeskError as error:
                yield Notice(f"{error} Going on without its tools.")
        return list(tools.values())

    def _say_once(self, *texts: str) -> Generator[Event, None, None]:
        yield from (Notice(text) for text in texts if text not in self._said)
        self._said.update(texts)

    def _system_message(self) -> Message:
        return {"role": "system", "content": prompts.system_prompt(self.SYSTEM, self.instructions)}


def append_remark(text: str, remark: str) -> Generator[Event, None, str]:
    """Add Frontdesk's own words to an answer that has already been streamed."""
    addition = f"\n\n{remark}" if text.strip() else remark
    yield Text(addition)
    return text.rstrip() + addition
