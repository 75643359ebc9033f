"""Grounds an answer in documents: chooses numbered passages, and reads the reply's citations."""

import re
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import quote

from agents import prompts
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
from tools.knowledge import Citation, Knowledge

if TYPE_CHECKING:
    from tools.knowledge.index import Excerpt

# One search gives the model at most this much. These numbers are tuned.
MAX_PASSAGES, MAX_OF_OTHERS, MAX_CHARS = 10, 3, 5_000
NEAR = 0.65  # of its folder's threshold of relevance, for another specialist's passage
FAINT = 0.1  # the same, for its own; a passage below that shares only words such as "the"
WHOLE_FOLDER_TOKENS = 4_000  # a smaller folder is not searched, but sent whole
# An embedded model reads about 20 tokens a second, so it gets only each passage's best sentences.
EMBEDDED_PASSAGES, EMBEDDED_CHARS = 5, 220

_SEARCH_TOOL = "search_documents"
_SENTENCE = re.compile(r".+?(?:[.!?](?=\s)|[。！？；\n]|\Z)\s*", re.DOTALL)
_CITATION = r" ?[\[【](\d{1,2}(?: ?[,，、] ?\d{1,2})*)[\]】](?!\()"
_MARK = re.compile(rf"`+|[\[(*]*{prompts.NOT_IN_DOCUMENTS}[\])*:：.。,，]*\s*|{_CITATION}")
_SIGNAL_START = "|".join(prompts.NOT_IN_DOCUMENTS[:n] for n in range(len(prompts.NOT_IN_DOCUMENTS)))
_UNFINISHED = re.compile(rf"(?:{_MARK.pattern}| ?[\[【][\d,，、 ]*| ?[\[(*]*(?:{_SIGNAL_START}))\Z")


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
        self._relevant: list[Citation] = []  # what the search's own gate would return
        self._own_size = 0  # in passages
        self._query = self._first = ""
        self._searched = self._signalled = False
        self._cited: list[int] = []

    def look_up(self, request: Request) -> Generator[Notice, None, None]:
        """Search before the model is asked, which saves a call and works with any model."""
        folders = self._own or self._settings.others
        if not folders or request.search is None or is_calculation(request.text):
            return
        self._query, self._searched = request.text, True
        warnings: list[str] = []
        self._first = self._search(f"{request.search} {request.text}", request.earlier, warnings)
        yield from map(StandingNotice, warnings)

    def in_message(self, message: str) -> str:
        """The user's message, after the passages and the instructions for them."""
        if not self._in_use:
            return message
        return prompts.with_passages(message, self._first, bool(self._own), self._embedded)

    def tools(self) -> list[Tool]:
        def search_documents(query: str) -> str:
            """Search the documents again, if the passages so far do not answer the question.

            Give a few keywords, in the terms and the language that the documents would use.
            """
            return self._search(query, (), []) or "No other passage matches."

        return [tool(search_documents)] if self._own_size and not self._embedded else []

    def read(self, stream: Generator[Event, None, Reply]) -> Generator[Event, None, Reply]:
        """Pass a reply on without the signal and made-up numbers, and note what it cites."""
        if not self._in_use:
            return (yield from stream)
        marks = _Marks(len(self._sent), self._settings.documents_only)
        for event in (relay := Relay(stream)):
            if isinstance(event, Text | Usage) and (text := marks.feed(event)):
                yield Text(text)
            if not isinstance(event, Text):
                yield event
        reply, text = relay.result, marks.text
        self._cited, self._signalled = marks.cited, marks.signalled
        if marks.signalled and not text.strip() and "tool_calls" not in reply.message:
            yield Text(text := prompts.not_found(self._query))
        return replace(reply, message={**reply.message, "content": text})

    @property
    def unanswered(self) -> bool:
        """Whether the documents lack the answer. An embedded model never says so itself."""
        by_gate = self._embedded and self._own and self._searched and not self._relevant
        return self._signalled or bool(by_gate and not self._cited)

    @property
    def citations(self) -> tuple[Citation, ...]:
        """The passages that the reply names. If it names none, those that the gate lets through."""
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
        """The messages without passages or their numbers, which the next turn uses anew."""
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

    def _search(self, query: str, history: Sequence[tuple[str, str]], warnings: list[str]) -> str:
        """The best passages that the model has not had yet, as numbered text."""
        own = self._ranked(self._own, query, history, warnings) if self._own else []
        others = (each for f in self._settings.others for each in self._ranked(f, query, history))
        least = 1.0 if self._embedded else self._settings.near
        near = _best(each for each in others if each[0] >= least)
        ranked = [each for _, each in _best([*own, *near[: MAX_OF_OTHERS if self._own else None]])]
        whole = self._whole_folder()
        most, chars = EMBEDDED_PASSAGES if self._embedded else MAX_PASSAGES, MAX_CHARS
        shown: list[str] = []
        for passage in dict.fromkeys([*ranked, *whole]):
            text = _best_sentences(passage.text, query) if self._embedded else passage.text
            entry = prompts.passage(len(self._sent) + 1, passage.source, text)
            fits = passage in whole or (len(shown) < most and len(entry) <= chars)
            if fits and passage not in self._sent and tokens_in(entry) <= self._room:
                chars, self._room = chars - len(entry), self._room - tokens_in(entry)
                self._sent[passage] = len(self._sent) + 1
                shown.append(entry)
        return "\n\n".join(shown)

    def _ranked(
        self,
        folder: Folder,
        query: str,
        history: Sequence[tuple[str, str]],
        warnings: list[str] | None = None,
    ) -> list[tuple[float, Citation]]:
        """One folder's best passages with their strengths. Only its owner reports its faults."""
        try:
            found = folder.knowledge.search(query, history=history)
        except FrontdeskError as error:
            if warnings is not None:
                warnings.append(f"{error} Going on without the documents.")
            return []
        ranked = [(strength, _citation(folder, each)) for strength, each in found.ranked]
        ranked = [each for each in ranked if each[0] >= FAINT]
        if warnings is not None:
            warnings += found.warnings
            if not self._sent:
                kept = (c for _, c in ranked if Citation(c.source, c.text) in found.citations)
                self._relevant, self._own_size = list(kept), found.trace["passages"]
        return ranked

    def _whole_folder(self) -> list[Citation]:
        if not self._own or self._embedded or not 0 < self._own_size <= WHOLE_FOLDER_TOKENS // 10:
            return []
        passages = [_citation(self._own, each) for each in self._own.knowledge.passages()]
        size = sum(tokens_in(each.text) for each in passages)
        return passages if size <= min(WHOLE_FOLDER_TOKENS, self._room * 2 // 3) else []


class _Marks:
    """Reads citations and the signal out of a reply as it streams. Code is left alone."""

    def __init__(self, passages: int, drop_unsourced: bool) -> None:
        self.text, self.signalled = "", False
        self.cited: list[int] = []
        self._passages, self._drop_unsourced = passages, drop_unsourced
        self._held, self._in_code = "", False

    def feed(self, event: Text | Usage) -> str:
        """The text that can be shown now. What may be the start of a mark waits for the rest."""
        self._held += event.text if isinstance(event, Text) else ""
        unfinished = isinstance(event, Text) and _UNFINISHED.search(self._held)
        end = unfinished.start() if unfinished else len(self._held)
        ready, self._held = _MARK.sub(self._replace, self._held[:end]), self._held[end:]
        if self.signalled and self._drop_unsourced:
            self.text = ready = ""
        self.text += ready
        return ready

    def _replace(self, mark: re.Match[str]) -> str:
        if prompts.NOT_IN_DOCUMENTS in mark[0]:
            self.signalled = True
            return ""
        self._in_code ^= mark[0].startswith("`")
        if self._in_code or not mark[1]:
            return mark[0]
        numbers = [int(number) for number in re.findall(r"\d+", mark[1])]
        if all(1 <= number <= self._passages for number in numbers):
            self.cited += numbers
            return mark[0]
        # A lone number that no passage has is made up, unless it is an index, as in a[9].
        before = (self.text + mark.string[: mark.start() + mark[0].startswith(" ")])[-1:]
        is_index = 0 in numbers or (before.isascii() and before.isalpha())
        self.cited += [n for n in numbers if not is_index and n <= self._passages]
        return mark[0] if is_index or len(numbers) > 1 else ""


def without_citations(text: str, numbers: Iterable[int]) -> str:
    """The text without its citations of these passages."""
    known = set(map(str, numbers))
    pieces = re.split(r"(`+[^`]*`+)", text)
    pieces[::2] = (
        re.sub(_CITATION, lambda m: m[0] * known.isdisjoint(re.findall(r"\d+", m[1])), piece)
        for piece in pieces[::2]
    )
    return "".join(pieces)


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
