"""One whole turn: dispatch the query, let the specialists answer, and save the result."""

import secrets
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from agents import prompts
from agents.attachments import attachments_for
from agents.chats import Transcript, history_of
from agents.citations import without_citations
from agents.dispatch.dispatcher import Dispatcher
from agents.dispatch.intents import asks_for_a_person
from agents.dispatch.referral import MAX_REFERRALS, refer_tool
from agents.events import Done, Event, R, Referral, Relay, Routed, Sourced, ToolStarted
from agents.models.base import Message, Model, Notice, Text, Usage, is_embedded
from agents.recall import whole_chat
from agents.specialist import Responder
from agents.turns import Answer, Part, Query, Request, Step, Turn
from common.database import StoreError
from common.errors import InputError
from tools import Tool
from tools.calling import ToolCall
from tools.knowledge import Citation

MAX_QUERY_CHARS = 200_000
# Under these rules the user chose who answers, or the query is about the chat itself.
_NOT_REFERRED = ("forced", "picked", "recall")
SEARCHED_EXCHANGES = 3  # how many earlier ones help to find passages for a follow-up


@dataclass(frozen=True)
class Outcome:
    """How one step of a turn ended. `part` is None if it failed or was interrupted."""

    step: Step
    part: Part | None
    seconds: float
    usage: Usage
    user: str = ""  # who asked; empty for the owner of the home folder
    turn_id: str = ""  # what feedback names the turn by
    private: bool = False  # whether a private specialist had the query


Observer = Callable[[Outcome], None]
"""Is told of every step, as the routing history is. A `StoreError` becomes a warning."""


class Assistant:
    """Runs the turns of one chat. `responder` gives whoever answers under a name."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        responder: Callable[[str], Responder],
        chat: Transcript,
        model_of: Callable[[str], Model],
        observers: Sequence[Observer] = (),
        user: str = "",
    ) -> None:
        self.dispatcher = dispatcher
        self.chat = chat
        self._responder = responder
        self._observers, self._user, self._turn_id = observers, user, ""
        self._model_of = model_of
        self._referrals = 0  # in the present turn
        self._warnings: list[str] = []

    def turn(
        self, query: Query, replacing: Turn | None = None, turn_id: str = ""
    ) -> Generator[Event, None, None]:
        """Yield a turn's events, and save it in place of `replacing`.

        Of a turn that fails, only whole parts are saved. Asked again, it goes on after them.
        """
        _check(query)
        self._turn_id = turn_id or secrets.token_hex(12)
        self._try_store(self.chat.refresh)
        past = [part for turn in self.chat.turns if turn is not replacing for part in turn.parts]

        tally, self._referrals = _Tally(), 0
        steps = yield from tally.watch(self.dispatcher.plan(query, past))
        parts = _already_done(steps, replacing)
        try:
            for step in steps[len(parts) :]:
                own = self._share_of(query, step, steps)
                parts.append((yield from self._part(step, own, past, parts, tally)))
                tally = _Tally()
        finally:
            turn = Turn(query, tuple(parts), self._turn_id)
            if len(parts) == len(steps) or len(parts) > len(replacing.parts if replacing else ()):
                self._try_store(lambda: self.chat.add(turn, replacing))
        warnings, self._warnings = self._warnings, []
        yield from map(Notice, dict.fromkeys(warnings))
        yield Done(turn)

    def _part(
        self, step: Step, query: Query, past: list[Part], earlier: list[Part], tally: "_Tally"
    ) -> Generator[Event, None, Part]:
        """Get one step answered, and tell the observers whether or not that succeeds."""
        part, search = None, ""
        tried = [step.specialist]
        try:
            while True:
                yield Routed(step)
                request = self._request(step, query, past, earlier)
                request = replace(request, tools=self._refer_tool(step, tried))
                if search and request.search is not None:
                    request = replace(request, search=search)
                answer = yield from tally.watch(self._ask(step, request, past + earlier))
                if isinstance(answer, Answer):
                    break
                referred, search = self.dispatcher.refer(step, answer), answer.search
                if query.attachment or query.images:  # these, not the words, may be the cause
                    referred = replace(referred, reason=f"with an attachment, {referred.reason}")
                if self.dispatcher.may_see(referred.specialist, step):
                    step = referred
                    tried.append(step.specialist)
                    self._referrals += 1
                else:  # what a private specialist was told goes to no other
                    text = prompts.ask_elsewhere(step.query, referred.specialist)
                    yield Text(text)
                    answer = Answer.of(prompts.user_message(request), text)
                    break
            part = Part(step, answer, tuple(tally.tool_calls), tally.citations, tally.usage)
            return part
        finally:
            seconds = time.perf_counter() - tally.started
            private = self.dispatcher.is_private(step.specialist)
            outcome = Outcome(step, part, seconds, tally.usage, self._user, self._turn_id, private)
            for observer in self._observers:
                self._try_store(partial(observer, outcome))

    def _ask(
        self, step: Step, request: Request, past: list[Part]
    ) -> Generator[Event, None, Answer | Referral]:
        """The specialist's answer, or its referral, which leaves no trace in its history."""
        if step.question:
            yield Text(step.question)
            return Answer.of(step.query, step.question)
        responder = self._responder(step.specialist)
        responder.resume(self._history(step, past))
        with closing(responder.stream(request)) as events:
            for event in (relay := Relay(events)):
                match event:
                    case (Referral() as referral) | ToolCall(value=Referral() as referral):
                        return referral
                    case ToolStarted("refer") if request.tools:
                        pass  # the next `Routed` tells of it
                    case _:
                        yield event
        return relay.result

    def _request(self, step: Step, query: Query, past: list[Part], earlier: list[Part]) -> Request:
        """The query with all that the specialist is given beyond its own history."""
        shared = self._visible(step, past[-step.hand_over :] if step.hand_over else earlier)
        texts, images = attachments_for(step, query, shared, self._visible(step, past))
        own = [(p.step.query, p.answer.text) for p in past if p.step.specialist == step.specialist]
        return Request(
            step.query,
            "\n\n".join([*map(_handed_over, shared), *map(prompts.attached, texts)]),
            follows=past[-1 - step.hand_over].step.query if step.rule == "follow_up" else "",
            chosen=step.rule in ("forced", "picked", "handed_back"),
            earlier=tuple(own[-SEARCHED_EXCHANGES:]),
            images=images,
            search=None if step.rule == "recall" or asks_for_a_person(step.query) else "",
            numbers_used=max((each.number for p in earlier for each in p.citations), default=0),
        )

    def _refer_tool(self, step: Step, tried: Sequence[str]) -> tuple[Tool, ...]:
        """The tool for passing the query on, if this step's specialist may do that."""
        allowed = self.dispatcher.policy.refer
        if allowed is None:
            allowed = not is_embedded(self._model_of(step.specialist))
        if not allowed or self._referrals >= MAX_REFERRALS or step.rule in _NOT_REFERRED:
            return ()
        colleagues = self.dispatcher.colleagues(step, tried)
        return (refer_tool(colleagues, tried),) if colleagues else ()

    def _history(self, step: Step, past: list[Part]) -> list[Message]:
        if step.rule != "recall":
            return history_of(step.specialist, past)
        room = self._model_of(step.specialist).context_tokens * 2 // 3  # the rest is for the prompt
        return whole_chat(step.query, self._visible(step, past), room)

    def _share_of(self, query: Query, step: Step, steps: Sequence[Step]) -> Query:
        """If a split query has a private part, only that part gets the attachments."""
        private = [each for each in steps if self.dispatcher.is_private(each.specialist)]
        if private and private[0].specialist != step.specialist:
            return replace(query, attachment="", images=())
        return query

    def _visible(self, step: Step, parts: list[Part]) -> list[Part]:
        """The parts that this step's specialist may see: none of a private specialist's."""
        return [part for part in parts if self.dispatcher.may_see(step.specialist, part.step)]

    def _try_store(self, action: Callable[[], None]) -> None:
        """Turn a store's failure into a warning, so that the user still gets the answer."""
        try:
            action()
        except StoreError as error:
            self._warnings.append(f"Not saved. {error}")


class _Tally:
    """Collects the tokens, tool calls and citations of one part of a turn from its events."""

    def __init__(self) -> None:
        self.started = time.perf_counter()
        self.usage = Usage()
        self.tool_calls: list[ToolCall] = []
        self.citations: tuple[Citation, ...] = ()

    def watch(self, events: Generator[Event, None, R]) -> Generator[Event, None, R]:
        for event in (relay := Relay(events)):
            match event:
                case Usage():
                    self.usage += event
                case ToolCall():
                    self.tool_calls.append(event)
                case Sourced(citations):
                    self.citations += citations
            yield event
        return relay.result


def _handed_over(part: Part) -> str:
    """Another specialist's exchange, less its citations: here those would name other passages."""
    return without_citations(prompts.handed_over(part), [each.number for each in part.citations])


def _check(query: Query) -> None:
    if not query.text.strip() and not query.attachment.strip():
        raise InputError('The query is empty. Ask something, such as "what is 15% of 80".')
    if len(query.text) > MAX_QUERY_CHARS:
        raise InputError(f"The query is over the limit of {MAX_QUERY_CHARS:,} characters. Cut it.")


def _already_done(steps: list[Step], earlier: Turn | None) -> list[Part]:
    """The parts of an unfinished try at the same steps. Their tools must not run twice."""
    done = list(earlier.parts) if earlier else []
    same = [part.step.query for part in done] == [step.query for step in steps[: len(done)]]
    return done if same and len(done) < len(steps) else []
