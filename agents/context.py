"""Fits a request into the model's context window. The stored history is never cut.

Old turns are left out first. An attachment that is too long is cut down to excerpts.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from agents import attachments
from agents.attachments import has_images, image_error, may_refuse_images, without_images
from agents.events import Event
from agents.models.base import ContextFullError, Message, Model, ModelError, Notice, Reply
from agents.prompts import ATTACHED
from common.text import STOP_WORDS, tokens
from tools import Tool

# Services scale an image down, so its cost has little to do with the size of its file.
IMAGE_TOKENS = 1000
_LEAST_EXCERPT_TOKENS = 400
GAP = "[… left out …]\n"

# A file, or a passage of a document, starts with its name in brackets.
_SECTION = re.compile(r"(?<=\n\n)(?=\[[^\n]{1,300}\]\n)")
_LABEL = re.compile(r"\A\[([^\n]{1,300})\]\n")
_PIECE = re.compile(r".{1,500}\Z|.{100,500}\n|.{100,500}[\s。]|.{1,500}", re.DOTALL)
# An answer often runs on into the next piece, which may share no word with the question.
_NEIGHBOUR_SHARE = 0.3
_MAX_PLACES = 6


@dataclass(frozen=True)
class Trimmed:
    """The messages that fit. `places` names the parts that were kept of a cut attachment."""

    past: list[Message]
    current: list[Message]
    places: str = ""


class Window:
    """Sends requests that fit. When the model says that its context is full, it sends less."""

    def __init__(self) -> None:
        self._limit: int | None = None
        self._warned = False

    def ask(
        self,
        model: Model,
        history: Sequence[Message],
        current: Sequence[Message],
        tools: Sequence[Tool],
        temperature: float,
    ) -> Generator[Event, None, Reply]:
        """`current` is the system message and this turn's messages, which are always sent."""
        known = self._limit
        while True:
            sent = trimmed(history, current, self._limit or model.context_tokens)
            system, *rest = sent.current
            if len(rest) == 1:  # not again after each tool
                yield from self._warnings(sent, history)
            messages = list(map(attachments.with_image_parts, (system, *sent.past, *rest)))
            try:
                reply = yield from model.stream(messages, tools=tools, temperature=temperature)
            except ContextFullError as error:
                least = estimate_tokens(trimmed((), current, 0).current)
                spare = estimate_tokens([*sent.past, *sent.current]) - least
                if not sent.past and spare < _LEAST_EXCERPT_TOKENS:
                    if has_images(rest):
                        self._limit = known  # The text was not at fault.
                        raise image_error(model.name, error) from None
                    raise
                self._limit = least + spare // 2
                yield Notice("The model's context is full: trimming the request and trying again.")
            except ModelError as error:
                if not (has_images([*sent.past, *rest]) and may_refuse_images(error)):
                    raise
                if has_images(rest):
                    raise image_error(model.name, error) from None
                history = [without_images(message) for message in history]
                yield Notice(f"{model.name} cannot see the earlier images. Going on without them.")
            else:
                yield reply.usage
                return reply

    def _warnings(self, sent: Trimmed, history: Sequence[Message]) -> Iterator[Notice]:
        if len(sent.past) < len(history) and not self._warned:
            self._warned = True
            yield Notice("The chat is too long for the model: it sees only part.")
        if sent.places:
            yield Notice(
                f"The attachment is too long for the model, which gets {sent.places}. The rest "
                "is left out: the words of each query choose the parts."
            )


def estimate_tokens(messages: Sequence[Message]) -> int:
    return sum(
        tokens_in(without_images(m)) + IMAGE_TOKENS * len(m.get("images", ())) for m in messages
    )


def trimmed(history: Sequence[Message], current: Sequence[Message], budget: int) -> Trimmed:
    """What fits in `budget` tokens: this turn first, then recent turns, then their attachments."""
    if estimate_tokens([*history, *current]) <= budget:
        return Trimmed(list(history), list(current))
    asked = [m["content"] for m in _stripped([*history, *current]) if _is_question(m)][-3:]
    room = budget - estimate_tokens(_stripped(current))
    if estimate_tokens(current) > budget:
        # What will be cut anyway leaves some room for the chat so far.
        room -= min(estimate_tokens(history), room // 4)
    now = excerpts(_attachments(current), asked[-1:], room)
    current = _with_attachments(current, now.texts)
    room = budget - estimate_tokens(current)

    def size(turn: Sequence[Message]) -> int:
        attached = sum(map(tokens_in, _attachments(turn)))
        return estimate_tokens(_stripped(turn)) + min(attached, room // 3)

    past = newest_turns(history, room, size)
    earlier = excerpts(_attachments(past), asked, room - estimate_tokens(_stripped(past)))
    return Trimmed(_with_attachments(past, earlier.texts), current, now.places or earlier.places)


def newest_turns(
    history: Sequence[Message],
    budget: int,
    size_of_turn: Callable[[Sequence[Message]], int] = estimate_tokens,
) -> list[Message]:
    """The newest whole turns that fit, so that no tool result is parted from its call.

    A turn that could never fit, such as a huge paste, does not take the older ones with it.
    """
    kept: list[Sequence[Message]] = []
    end, left = len(history), budget
    for start in reversed(range(len(history))):
        if history[start]["role"] != "user":
            continue
        turn, end = history[start:end], start
        size = size_of_turn(turn)
        if size <= left:
            kept.append(turn)
            left -= size
        elif size <= budget:
            break
    return [message for turn in reversed(kept) for message in turn]


def _is_question(message: Message) -> bool:
    return message["role"] == "user" and isinstance(message["content"], str)


def _attachments(messages: Sequence[Message]) -> list[str]:
    return [t for m in filter(_is_question, messages) for t in ATTACHED.findall(m["content"])]


def _with_attachments(messages: Sequence[Message], texts: Sequence[str]) -> list[Message]:
    following = iter(texts)
    return [
        {**message, "content": ATTACHED.sub(lambda _: next(following, ""), message["content"])}
        if _is_question(message)
        else message
        for message in messages
    ]


def _stripped(messages: Sequence[Message]) -> list[Message]:
    """The messages without their attachments' text."""
    return _with_attachments(messages, ())


@dataclass(frozen=True)
class _Piece:
    text: str
    words: frozenset[str]
    label: str
    lines: tuple[int, int]
    offset: int  # how many pieces of its section come before it
    last: bool


@dataclass(frozen=True)
class Excerpts:
    """`places` tells the user which parts these are. It is empty if nothing was left out."""

    texts: list[str]
    places: str = ""


def tokens_in(content: object) -> int:
    """Estimated tokens. Three bytes each is about right for Chinese, and cautious for English."""
    return len(json.dumps(content, ensure_ascii=False).encode(errors="replace")) // 3


def excerpts(texts: Sequence[str], questions: Sequence[str], budget: int) -> Excerpts:
    """The texts within `budget` tokens. Each of the `questions` counts half as much as the next."""
    if sum(map(tokens_in, texts)) <= max(budget, 0):
        return Excerpts(list(texts))
    cut = [_pieces(text) for text in texts]
    pieces = [piece for some in cut for piece in some]
    chosen = _choose(pieces, _scores(pieces, questions), budget - tokens_in(GAP) * len(texts))
    kept, start = [], 0
    for some in cut:
        runs = groupby(range(start, start := start + len(some)), chosen.__contains__)
        parts = ("".join(pieces[n].text for n in run) if sent else GAP for sent, run in runs)
        kept.append("".join(parts))
    share = sum(len(pieces[n].text) for n in chosen) / sum(map(len, texts))
    amount = f"{math.floor(share * 100)}%" if share >= 0.01 else "under 1%"
    return Excerpts(kept, f"{amount} of it ({_places(pieces, chosen)})" if chosen else "none of it")


def without_names(text: str) -> str:
    return "".join(_LABEL.sub("", section, count=1) for section in _SECTION.split(text))


# A turn asks once for each round of tools, and each follow-up asks again.
@lru_cache(maxsize=2)
def _pieces(text: str) -> list[_Piece]:
    pieces = []
    for section in _SECTION.split(text):
        label = found[1] if (found := _LABEL.match(section)) else ""
        line, parts = 0 if label else 1, _PIECE.findall(section)
        for offset, part in enumerate(parts):
            lines = max(line, 1), line + part.rstrip("\n").count("\n")
            words = frozenset(tokens(part))
            pieces.append(_Piece(part, words, label, lines, offset, offset == len(parts) - 1))
            line += part.count("\n")
    return pieces


def _scores(pieces: Sequence[_Piece], questions: Sequence[str]) -> list[float]:
    """Each piece's relevance: the summed idf of the questions' words that it contains."""
    asked: dict[str, float] = {}
    for age, question in reversed(list(enumerate(reversed(questions)))):
        asked |= dict.fromkeys(set(tokens(question)) - STOP_WORDS, 0.5**age)
    shared = [piece.words.intersection(asked) for piece in pieces]
    frequency = Counter(word for words in shared for word in words)
    idf = {word: asked[word] * math.log(len(pieces) / count) for word, count in frequency.items()}
    own = [0.0, *(math.fsum(idf[word] for word in words) for words in shared), 0.0]
    return [own[n] + _NEIGHBOUR_SHARE * max(own[n - 1], own[n + 1]) for n in range(1, len(own) - 1)]


def _choose(pieces: Sequence[_Piece], scores: Sequence[float], budget: int) -> set[int]:
    """The numbers of the best pieces that fit. Ties go to the text's start and end."""
    chosen: set[int] = set()
    for n in sorted(range(len(pieces)), key=lambda n: (-scores[n], min(n, len(pieces) - n))):
        # A section's opening goes along: it has the file's name, and a table's header.
        for new in dict.fromkeys((n, n - pieces[n].offset)):
            if new not in chosen and (cost := tokens_in(pieces[new].text + GAP) + 1) <= budget:
                chosen.add(new)
                budget -= cost
    return chosen


def _places(pieces: Sequence[_Piece], chosen: set[int]) -> str:
    places: dict[str, None] = {}
    # Pieces that follow each other in one section have the same key.
    runs = groupby(enumerate(sorted(chosen)), lambda p: (p[1] - p[0], p[1] - pieces[p[1]].offset))
    for _, run in runs:
        some = [pieces[n] for _, n in run]
        first, last = some[0], some[-1]
        whole = (not first.offset and last.last) or " > " in first.label
        lines = "" if whole and first.label else f" lines {first.lines[0]}-{last.lines[1]}"
        places[f"{first.label}{lines}".strip()] = None
    more = len(places) - _MAX_PLACES
    return ", ".join(list(places)[:_MAX_PLACES]) + (f" and {more} more" if more > 0 else "")
