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
KEPT = 3  # of a thread's own exchanges


@dataclass(frozen=True)
class Thread:
    specialist: str
    exchanges: tuple[Part, ...]  # its last few, the newest last
    interlude: int = 0  # how many exchanges others have had since
    interrupted: bool = False  # one of those was more than an aside


def open_threads(past: Sequence[Part]) -> list[Thread]:
    """The newest first. A thread outlasts asides and one other question, but not a second."""
    recent = past[-LOOK_BACK:]
    threads: dict[str, Thread] = {}
    questions = 0
    for since, part in enumerate(reversed(recent)):
        if (name := part.step.specialist) not in threads:
            own = tuple(each for each in recent if each.step.specialist == name)
            threads[name] = Thread(name, own[-KEPT:], since, interrupted=questions > 0)
        questions += not (part.step.rule == "recall" or is_quick(part.step.query))
        if questions > 1:
            break
    return list(threads.values())


def is_quick(query: str) -> bool:
    """Whether a tool answers it whole, whatever was said before: `512*8`, `5 miles in km`."""
    return bool(plain_expression(query)) or is_conversion(query) or is_date_question(query)


WEIGHTS_FILE = Path(__file__).with_name("weights.json")
FAIR_SCORE = 15  # the default score gate, and the unit in which scores are weighed
SHORT = 150  # characters; a longer query has room for what its pronouns stand for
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


def features(
    query: str, thread: Thread, decision: Decision, scores: Mapping[str, float], table: RouteTable
) -> dict[str, float]:
    """What speaks for and against the query carrying on this thread."""
    name, text = thread.specialist, fold(query[:MAX_CHARS]).strip()
    own = scores.get(name, 0)
    rival = max((score for other, score in scores.items() if other != name), default=0)
    words = compare(query, thread, table)

    rest = text[link.end() :] if (link := _LINK.match(text)) else text
    is_request = bool(_REQUEST.search(rest)) and not _PRONOUN.search(text)
    is_question = bool(_QUESTION.search(rest) or _REQUEST.search(rest))
    has_field = name != GENERAL  # no subject is outside General's
    asked = has_field and awaits_answer(thread)
    closed = bool(_ANYTHING_ELSE.search(_ending(thread)))
    return {
        "open_thread": 1,
        "interrupted": thread.interrupted and not words.shared,
        "sure_thread": 1 if asked else _sureness(thread),
        "own_score": min(own / FAIR_SCORE, 2),
        "rival_score": min(max(rival / FAIR_SCORE - 1, 0), 2),
        "no_hit": decision.abstained,
        # Without examples for General, no hit does not mean that the query is like one of those.
        "nowhere_else": has_field and decision.abstained and not table.counter_examples,
        "shared_words": math.log1p(words.shared),
        "new_words": 0 if asked and not is_question else math.log1p(words.new),
        "others_words": math.log1p(words.of_others) if has_field else 0,
        "new_request": math.log1p(words.new) if has_field and is_request else 0,
        "answers_question": (asked and not is_request) - closed,
        "points_back": points_back(text),
        "small_talk": not asked and bool((_YOU if is_question else _THANKS).search(text)),
    }


def weigh(found: Features, weights: Features) -> float:
    return sum(value * weights.get(name, 0) for name, value in found.items())


def explain(thread: Thread, found: Features, weights: Features) -> str:
    """The sum, and the features that weighed most."""
    pulls = {name: value * weights.get(name, 0) for name, value in found.items()}
    heaviest = sorted(filter(pulls.get, pulls), key=lambda name: -abs(pulls[name]))[:SHOWN]
    listed = ", ".join(f"{name} {pulls[name]:+.1f}" for name in heaviest)
    return f"staying with {thread.specialist} weighs {weigh(found, weights):+.1f}: {listed}"


@cache
def fitted_weights() -> Features:
    weights: Features = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return weights


def points_back(query: str) -> bool:
    text = fold(query[:MAX_CHARS])
    return bool(_PRONOUN.search(text) or _LINK.match(text) or _EDIT.search(text))


def needs_the_last(query: str) -> bool:
    """Whether it points back so plainly that its specialist may be shown another's turn."""
    return len(query) <= SHORT and points_back(_RELATIVE.sub("", fold(query)))


def awaits_answer(thread: Thread) -> bool:
    """Whether the reply just given ended by asking something, other than "anything else?"."""
    ending = _ending(thread)
    return bool(_ASKS_THE_USER.search(ending)) and not _ANYTHING_ELSE.search(ending)


def _ending(thread: Thread) -> str:
    return "" if thread.interlude else fold(thread.exchanges[-1].answer.text[-150:])


def _sureness(thread: Thread) -> float:
    """From 0 to 1: whether the thread's last two queries were plainly for its specialist."""
    steps = [part.step for part in thread.exchanges[-2:]]
    if any(step.rule in ("forced", "picked") for step in steps):
        return 1
    ranked = [candidate for step in steps for candidate in step.decision.ranked]
    if thread.specialist == GENERAL:  # which is plain when no other came near
        return 1 - min(max((c.score for c in ranked), default=0) / (2 * FAIR_SCORE), 1)
    own = (c.score for c in ranked if c.name == thread.specialist)
    return min(max(own, default=0) / (2 * FAIR_SCORE), 1)


MAX_CHARS = 2_000  # of a text, beyond which its words are not compared
MAX_EXAMPLES = 1_000  # of a route
EVERYDAY = 3  # a word that so many routes use names no subject


@dataclass(frozen=True)
class Words:
    """How many of a query's words are of each kind."""

    shared: int  # the thread has used them
    new: float  # neither the thread nor its specialist's route has
    of_others: int  # new, and used by just one other route


def compare(query: str, thread: Thread, table: RouteTable) -> Words:
    users = _users_of_words(table)
    words = {word for word in _words(query) if len(users.get(word, ())) < EVERYDAY}
    said = (text for part in thread.exchanges for text in (part.step.query, part.answer.text))
    unsaid = words.difference(*map(_words, said))
    shared = sum(len(word) > 1 for word in words - unsaid)  # a lone character may be chance
    new = [word for word in unsaid if thread.specialist not in users.get(word, ())]
    of_others = sum(len(word) > 1 and len(users.get(word, ())) == 1 for word in new)
    return Words(shared, sum(map(_size, new)), of_others)


@lru_cache(maxsize=64)
def _words(text: str) -> frozenset[str]:
    """Words and numbers, less those of grammar. Of Chinese, characters and their pairs."""
    return frozenset(filter(_may_name_a_subject, tokens(text[:MAX_CHARS])))


@lru_cache(maxsize=8)
def _users_of_words(table: RouteTable) -> Mapping[str, set[str]]:
    """For each word, the routes whose description, triggers or examples use it."""
    texts = [(GENERAL, table.counter_examples[:MAX_EXAMPLES])] + [
        (route.name, (route.description, *route.triggers, *route.examples[:MAX_EXAMPLES]))
        for route in table.candidates
    ]
    users = defaultdict(set)
    for name, own in texts:
        for word in set(tokens("\n".join(own))):
            users[word].add(name)
    return dict(users)


def _may_name_a_subject(word: str) -> bool:
    if is_cjk(word[0]):
        return STOP_WORDS.isdisjoint(word)
    return word not in STOP_WORDS and len(word) > (1 if word[0].isdigit() else 2)


def _size(word: str) -> float:
    """Two Chinese characters make a word. Their pair adds nothing, and nor does a number."""
    return 0.5 if is_cjk(word) else float(word[0].isalpha() and not is_cjk(word[0]))
