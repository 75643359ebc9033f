"""Whether a query follows up an earlier one: a linear classifier over a few named features.

Above 0, the query stays with the earlier specialist. No feature names a specialist or a subject.
`benchmarks/follow_up.py` fits the weights.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from agents.turns import Part
from common.text import STOP_WORDS, fold, is_cjk, tokens
from router.decision import Decision
from router.routes import GENERAL, RouteTable
from tools.dates import is_date_question
from tools.math import plain_expression
from tools.units import is_conversion

LOOK_BACK = 8  # exchanges; nothing older counts, so a turn costs the same in a chat of any length
MAX_EXCHANGES = 3  # that a thread remembers
MAX_CHARS = 2_000  # of a text, beyond which its words are not compared
MAX_EXAMPLES = 1_000  # of a route
COMMON = 3  # a word that so many routes use says nothing about the subject
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
SCORE_UNIT = 15  # the default score gate, and the unit in which scores are weighed
SHORT = 150  # characters; a longer query probably contains what its pronouns refer to
SHOWN = 5  # features, by `/why`

Features = Mapping[str, float]

# Grammar only: these words say how a sentence is built, and nothing of what it is about.
_PRONOUN = re.compile(
    r"\b(it(?! (?!have|need)\w+ to\b)|its|they|them|th(is|at|ese|ose|ere)|ones?|same|instead"
    r"|again|else|(an)?other|more|too|^so)\b|^所以|它|这(?!个?[周月])|那个|其[中他]|别的|再|还|呢"
)
_EDIT = re.compile(r"^(add|remove|change|rename)\b|^(加[个上]|去掉)|[改换]成")  # of the last answer
_RELATIVE = re.compile(r"\ban? (\w+ ){1,3}that\b.*")  # a poem that rhymes
_LINK = re.compile(r"(\W*((and|but|or|so|also|now|then)\b|那|所以|但是?|然后))+\W*")
_REQUEST = re.compile(
    r"^(wh(o|at|en|ere|y|ich)|how|is|are|do|does|tell|write|give|recommend|suggest|explain)\b"
    r"(?! about| if)|什么|怎么|哪|谁|有多[^少]|^(讲|写|推荐|给|介绍)"
)
_QUESTION = re.compile(r"\?|^(can|could)\b|吗|多少|几")
_YOU = re.compile(r"(?<!can )(?<!ould )(?<!thank )\byour?\b|你")
_THANKS = re.compile(r"\b(thanks?|cheers|bye|goodbye)\b|谢|再见")
_ASKS_THE_USER = re.compile(r"\?|\bplease\b|请(?!假)")
_ANYTHING_ELSE = re.compile(r"(any|some)thing else|(other|more|further) questions|还有(什么|其|别)")


@dataclass(frozen=True)
class Thread:
    """A specialist's recent exchanges, which a new query may continue."""

    specialist: str
    exchanges: tuple[Part, ...]  # its last few, the newest last
    interlude: int = 0  # how many exchanges others have had since
    interrupted: bool = False  # one of those was more than a calculation or a recall


def open_threads(past: Sequence[Part]) -> list[Thread]:
    """The threads that a query may continue, newest first. Two questions to others close one."""
    recent = past[-LOOK_BACK:]
    threads: dict[str, Thread] = {}
    questions = 0
    for since, part in enumerate(reversed(recent)):
        if (name := part.step.specialist) not in threads:
            own = tuple(each for each in recent if each.step.specialist == name)
            threads[name] = Thread(name, own[-MAX_EXCHANGES:], since, interrupted=questions > 0)
        questions += not (part.step.rule == "recall" or is_calculation(part.step.query))
        if questions > 1:
            break
    return list(threads.values())


def is_calculation(query: str) -> bool:
    """Whether a tool can answer it without any context: `512*8`, `5 miles in km`."""
    return bool(plain_expression(query)) or is_conversion(query) or is_date_question(query)


def features(
    query: str, thread: Thread, decision: Decision, scores: Mapping[str, float], table: RouteTable
) -> dict[str, float]:
    """The feature values for whether the query continues this thread."""
    name, text = thread.specialist, fold(query[:MAX_CHARS]).strip()
    own = scores.get(name, 0)
    rival = max((score for other, score in scores.items() if other != name), default=0)
    shared, new, of_others = _count_words(query, thread, table)

    rest = text[link.end() :] if (link := _LINK.match(text)) else text
    is_request = bool(_REQUEST.search(rest)) and not _PRONOUN.search(text)
    is_question = bool(_QUESTION.search(rest) or _REQUEST.search(rest))
    is_specialist = name != GENERAL  # General takes any subject
    asked = is_specialist and awaits_answer(thread)
    closed = bool(_ANYTHING_ELSE.search(_ending(thread)))
    return {
        "open_thread": 1,
        "interrupted": thread.interrupted and not shared,
        "sure_thread": 1 if asked else _certainty(thread),
        "own_score": min(own / SCORE_UNIT, 2),
        "rival_score": min(max(rival / SCORE_UNIT - 1, 0), 2),
        "no_hit": decision.abstained,
        # Without examples for General, an abstention is no sign that the query is for General.
        "nowhere_else": is_specialist and decision.abstained and not table.counter_examples,
        "shared_words": math.log1p(shared),
        "new_words": 0 if asked and not is_question else math.log1p(new),
        "others_words": math.log1p(of_others) if is_specialist else 0,
        "new_request": math.log1p(new) if is_specialist and is_request else 0,
        "answers_question": (asked and not is_request) - closed,
        "points_back": points_back(text),
        "small_talk": not asked and bool((_YOU if is_question else _THANKS).search(text)),
    }


def weigh(found: Features, weights: Features) -> float:
    return sum(value * weights.get(name, 0) for name, value in found.items())


def explain(thread: Thread, found: Features, weights: Features) -> str:
    """A line for `/why`: the weighted sum, and the features that contribute most."""
    contributions = {name: value * weights.get(name, 0) for name, value in found.items()}
    heaviest = sorted(
        filter(contributions.get, contributions), key=lambda name: -abs(contributions[name])
    )[:SHOWN]
    listed = ", ".join(f"{name} {contributions[name]:+.1f}" for name in heaviest)
    return f"staying with {thread.specialist} weighs {weigh(found, weights):+.1f}: {listed}"


@cache
def fitted_weights() -> Features:
    weights: Features = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights


def points_back(query: str) -> bool:
    """Whether the query has a pronoun, starts with a conjunction, or asks for an edit."""
    text = fold(query[:MAX_CHARS])
    return bool(_PRONOUN.search(text) or _LINK.match(text) or _EDIT.search(text))


def needs_last_turn(query: str) -> bool:
    """Whether the query clearly refers to the last turn, so that its specialist must see that."""
    return len(query) <= SHORT and points_back(_RELATIVE.sub("", fold(query)))


def awaits_answer(thread: Thread) -> bool:
    """Whether the reply just given ended by asking something, other than "anything else?"."""
    ending = _ending(thread)
    return bool(_ASKS_THE_USER.search(ending)) and not _ANYTHING_ELSE.search(ending)


def _ending(thread: Thread) -> str:
    return "" if thread.interlude else fold(thread.exchanges[-1].answer.text[-150:])


def _certainty(thread: Thread) -> float:
    """From 0 to 1: how clearly the thread's last two queries belonged to its specialist."""
    steps = [part.step for part in thread.exchanges[-2:]]
    if any(step.rule in ("forced", "picked", "referred", "handed_back") for step in steps):
        return 1
    ranked = [candidate for step in steps for candidate in step.decision.ranked]
    if thread.specialist == GENERAL:  # that is clear when every route scored low
        return 1 - min(max((c.score for c in ranked), default=0) / (2 * SCORE_UNIT), 1)
    own = (c.score for c in ranked if c.name == thread.specialist)
    return min(max(own, default=0) / (2 * SCORE_UNIT), 1)


def _count_words(query: str, thread: Thread, table: RouteTable) -> tuple[int, float, int]:
    """How many of the query's words the thread has used, are new, and point to another route."""
    routes = _routes_by_word(table)
    words = {word for word in _words(query) if len(routes.get(word, ())) < COMMON}
    said = (text for part in thread.exchanges for text in (part.step.query, part.answer.text))
    unused = words.difference(*map(_words, said))
    shared = sum(len(word) > 1 for word in words - unused)  # a lone character may be chance
    new = [word for word in unused if thread.specialist not in routes.get(word, ())]
    of_others = sum(len(word) > 1 and len(routes.get(word, ())) == 1 for word in new)
    return shared, sum(map(_word_length, new)), of_others


@lru_cache(maxsize=64)
def _words(text: str) -> frozenset[str]:
    """Words and numbers, without stop words. Of Chinese, characters and their pairs."""
    return frozenset(filter(_is_content_word, tokens(text[:MAX_CHARS])))


@lru_cache(maxsize=8)
def _routes_by_word(table: RouteTable) -> Mapping[str, set[str]]:
    """For each word, the routes whose description, triggers or examples use it."""
    texts = [(GENERAL, table.counter_examples[:MAX_EXAMPLES])] + [
        (route.name, (route.description, *route.triggers, *route.examples[:MAX_EXAMPLES]))
        for route in table.candidates
    ]
    routes = defaultdict(set)
    for name, own in texts:
        for word in set(tokens("\n".join(own))):
            routes[word].add(name)
    return dict(routes)


def _is_content_word(word: str) -> bool:
    if is_cjk(word[0]):
        return STOP_WORDS.isdisjoint(word)
    return word not in STOP_WORDS and len(word) > (1 if word[0].isdigit() else 2)


def _word_length(word: str) -> float:
    """How many words a token counts as: a Chinese character 0.5, their pair or a number 0."""
    return 0.5 if is_cjk(word) else float(word[0].isalpha() and not is_cjk(word[0]))
