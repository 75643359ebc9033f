"""Grounds an answer in documents: chooses numbered passages, and lists those that it cites."""

import re
import shlex
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import quote

from agents import prompts
from agents.citations import CitationReader, without_citations
from agents.context import tokens_in
from agents.dispatch.follow_up import is_calculation
from agents.events import Event, Relay
from agents.models.base import (
    Message,
    Model,
    Notice,
    Reply,
    StandingNotice,
    Text,
    Usage,
    is_embedded,
)
from agents.turns import Request
from common.errors import FrontdeskError
from common.text import STOP_WORDS, tokens
from tools import Tool, tool
from tools.calling import ToolCall
from tools.knowledge import Citation, Found, Knowledge

if TYPE_CHECKING:
    from tools.knowledge.index import Excerpt

# One search gives the model at most this much. These numbers are tuned.
MAX_PASSAGES, MAX_OF_OTHERS, MAX_CHARS = 10, 3, 5_000
# A passage has a strength of 1 if it is just relevant enough to be listed as a source.
NEAR = 0.65  # the least strength at which another specialist's passage is sent
FAINT = 0.1  # the same for its own; a weaker one shares only words such as "the"
WHOLE_FOLDER_TOKENS, WHOLE_FOLDER_PASSAGES = 4_000, 200  # a smaller folder is sent whole
# An embedded model reads about 20 tokens a second, so it gets only each passage's best sentences.
EMBEDDED_PASSAGES, EMBEDDED_CHARS = 5, 220
MAX_SKIPPED = 3  # lines about unread files before an answer; more become one line

_SEARCH_TOOL = "search_documents"
_SENTENCE = re.compile(r".+?(?:[.!?](?=\s)|[。！？；\n]|\Z)\s*", re.DOTALL)


@dataclass(frozen=True)
class Folder:
    """A specialist's documents. `links` is the address under which people can open them."""

    knowledge: Knowledge
    links: str = ""


@dataclass(frozen=True)
class Grounding:
    """The settings for a specialist's use of documents, and the other specialists' folders."""

    links: str = ""
    documents_only: bool = False
    contact: str = ""
    others: Sequence[Folder] = ()
    near: float = NEAR


class Passages:
    """The passages of one turn, numbered in the order in which the model was given them."""

    def __init__(self, knowledge: Knowledge | None, settings: Grounding, model: Model) -> None:
        self._own = Folder(knowledge, settings.links) if knowledge else None
        self._settings, self._embedded = settings, is_embedded(model)
        self._room = model.context_tokens // 2  # in tokens, for all searches together
        self._sent: dict[Citation, int] = {}
        self._last_number = 0
        self._relevant: list[Citation] = []  # strong enough to list if the reply cites none
        self._first: list[str] = []  # those that go with the question
        self._query = ""
        self._searched = self._can_search = self._signalled = False
        self._cited: list[int] = []

    def look_up(self, request: Request) -> Generator[Notice, None, None]:
        """Search before the model is asked, which saves a call and works with any model."""
        folders = self._own or self._settings.others
        if not folders or request.search is None or is_calculation(request.text):
            return
        self._query, self._searched, self._last_number = request.text, True, request.numbers_used
        self._first, found = self._search(f"{request.search} {request.text}", request.earlier)
        self._relevant = [c for c in self._sent if Citation(c.source, c.text) in found.citations]
        self._can_search = bool(found.trace.get("passages")) and not self._embedded
        if self._own:
            yield from map(StandingNotice, _warnings(self._own, found))

    def halve(self) -> bool:
        """Send only the better half from now on. False if there is no more to leave out."""
        keep, before = (len(self._first) + 1) // 2, len(self._first)
        sent = list(self._sent.items())
        self._sent = dict(sent[:keep] + sent[before:])
        self._first, self._room = self._first[:keep], 0
        return keep < before

    def in_message(self, message: str) -> str:
        """The user's message, after the passages and the instructions for them."""
        if not self._in_use:
            return message
        listed = "\n\n".join(self._first)
        return prompts.with_passages(message, listed, bool(self._own), self._embedded)

    def tools(self) -> list[Tool]:
        def search_documents(query: str) -> str:
            """Search the documents again, if the passages so far do not answer the question.

            Give a few keywords, in the terms and the language that the documents would use.
            """
            return "\n\n".join(self._search(query, ())[0]) or "No other passage matches."

        return [tool(search_documents)] if self._can_search else []

    def read(self, stream: Generator[Event, None, Reply]) -> Generator[Event, None, Reply]:
        """Pass a reply on without the signal and made-up numbers, and note what it cites."""
        if not self._in_use:
            return (yield from stream)
        reader = CitationReader(self._sent.values(), self._settings.documents_only)
        for event in (relay := Relay(stream)):
            piece = event.text if isinstance(event, Text) else ""
            if text := reader.feed(piece, last=isinstance(event, Usage)):
                yield Text(text)
            if not isinstance(event, Text):
                yield event
        reply, text = relay.result, reader.text
        self._cited, self._signalled = reader.cited, reader.signalled
        if reader.signalled and not text.strip() and "tool_calls" not in reply.message:
            yield Text(text := prompts.not_found(self._query))
        return replace(reply, message={**reply.message, "content": text})

    @property
    def unanswered(self) -> bool:
        """Whether the documents lack the answer. An embedded model never says so itself."""
        by_gate = self._embedded and self._own and self._searched and not self._relevant
        return self._signalled or bool(by_gate and not self._cited)

    @property
    def citations(self) -> tuple[Citation, ...]:
        """The passages that the reply names. If it names none, those that matched strongly."""
        if self._signalled:
            return ()
        cited = (replace(each, number=n) for each, n in self._sent.items() if n in self._cited)
        return tuple(cited) or tuple(each for each in self._relevant if each in self._sent)

    def remark(self, text: str, calls: Iterable[ToolCall]) -> str:
        """What to add to an answer that has no source. A model may forget to say this."""
        if self.citations or not (self.unanswered or (self._own and self._searched)):
            return ""
        general = prompts.not_from_documents(self._query)
        used_tools = any(call.ok and call.name != _SEARCH_TOOL for call in calls)
        obvious = used_tools or general in text or text == prompts.not_found(self._query)
        contact = self._settings.contact if self.unanswered else ""
        lines = ["" if obvious else general, contact and prompts.contact(self._query, contact)]
        return "\n".join(filter(None, lines))

    def for_history(self, messages: Sequence[Message]) -> list[Message]:
        """The messages without passages or citations, as the next turn counts from [1] again."""
        calls = (call for message in messages for call in message.get("tool_calls", ()))
        searches = {call["id"] for call in calls if call["function"]["name"] == _SEARCH_TOOL}
        kept = list(messages)
        for n, message in enumerate(kept if self._in_use else ()):
            if message.get("tool_call_id") in searches and self._own:
                kept[n] = {**message, "content": "(Passages, which are no longer shown.)"}
            elif message["role"] == "assistant" and message["content"]:
                text = without_citations(message["content"], self._cited)
                kept[n] = {**message, "content": text or message["content"]}
        return kept

    @property
    def _in_use(self) -> bool:
        return self._searched and bool(self._own or self._sent)

    def _search(self, query: str, history: Sequence[tuple[str, str]]) -> tuple[list[str], Found]:
        """The best passages that the model has not had yet, and the own folder's whole result."""
        ranked, found = _ranked(self._own, query, history, FAINT) if self._own else ([], Found())
        near = 1.0 if self._embedded else self._settings.near
        others = (p for f in self._settings.others for p in _ranked(f, query, history, near)[0])
        ranked += _best(others)[: MAX_OF_OTHERS if self._own else None]
        whole = self._whole_folder(found.trace.get("passages", 0))
        most, chars = EMBEDDED_PASSAGES if self._embedded else MAX_PASSAGES, MAX_CHARS
        entries: list[str] = []
        for passage in dict.fromkeys([*(each for _, each in _best(ranked)), *whole]):
            text = _best_sentences(passage.text, query) if self._embedded else passage.text
            entry = prompts.passage(self._last_number + 1, passage.source, text)
            fits = passage in whole or (len(entries) < most and len(entry) <= chars)
            if fits and passage not in self._sent and tokens_in(entry) <= self._room:
                chars, self._room = chars - len(entry), self._room - tokens_in(entry)
                self._sent[passage] = self._last_number = self._last_number + 1
                entries.append(entry)
        return entries, found

    def _whole_folder(self, count: int) -> list[Citation]:
        """All of the own folder's `count` passages, if they are few and short enough."""
        if not self._own or self._embedded or not 0 < count <= WHOLE_FOLDER_PASSAGES:
            return []
        passages = [_citation(self._own, each) for each in self._own.knowledge.passages()]
        size = sum(tokens_in(each.text) for each in passages)
        return passages if size <= min(WHOLE_FOLDER_TOKENS, self._room * 2 // 3) else []


def _ranked(
    folder: Folder, query: str, history: Sequence[tuple[str, str]], least: float
) -> tuple[list[tuple[float, Citation]], Found]:
    """A folder's passages of at least that strength. A folder that fails gives only a notice."""
    try:
        found = folder.knowledge.search(query, history=history)
    except FrontdeskError as error:
        found = Found(notices=(f"{error} Going on without the documents.",))
    strong = (each for each in found.ranked if each[0] >= least)
    return [(strength, _citation(folder, each)) for strength, each in strong], found


def _warnings(folder: Folder, found: Found) -> Sequence[str]:
    if len(found.skipped) <= MAX_SKIPPED:
        return found.warnings
    path = shlex.quote(str(folder.knowledge.folder))
    listing = f"To list them, run: frontdesk knowledge index --in {path}"
    return f"Some documents, or parts of them, are not read. {listing}", *found.notices


def _best(ranked: Iterable[tuple[float, Citation]]) -> list[tuple[float, Citation]]:
    return sorted(ranked, key=lambda each: -each[0])


def _citation(folder: Folder, excerpt: "Excerpt") -> Citation:
    base = folder.links if folder.links.endswith(("/", "=")) else f"{folder.links}/"
    return Citation(excerpt.source, excerpt.text, url=folder.links and base + quote(excerpt.file))


def _best_sentences(text: str, query: str) -> str:
    """The run of sentences, about `EMBEDDED_CHARS` long, that has most of the query's words."""
    wanted, sentences = set(tokens(query)) - STOP_WORDS, _SENTENCE.findall(text)
    runs = []
    for start in range(len(sentences)):
        run = ""
        for sentence in sentences[start:]:
            run += sentence if len(run) < EMBEDDED_CHARS else ""
        runs.append(run[: 2 * EMBEDDED_CHARS].strip())
    return max(runs, key=lambda run: len(wanted.intersection(tokens(run))), default=text)
