"""Whether a query carries on from the last exchange, judged by its wording alone.

A continuation points back and brings few words that the exchange did not have, or brings none.
"""

import re

from agents.dispatch import cues
from agents.dispatch.vocabulary import PLAIN_WORDS
from agents.turns import Part
from router.text import analyse, fold, unspaced

MAX_CHARS = 300  # anything longer states a topic of its own
MAX_NEW_WORDS = 1.5  # beyond those shared with the exchange; twice that if more speaks for it
NO_NEW_SUBJECT = "it names no new subject"  # the weakest sign: nothing in the query points back


def continues(query: str, last: Part, leans_to_it: bool = False) -> str | None:
    """What makes the query a continuation, or None if it reads as a new topic.

    `leans_to_it` says that the router's weak evidence points at the last specialist too.
    """
    if len(query) > MAX_CHARS:
        return None
    text = fold(query).strip()
    earlier = fold(f"{last.step.query[-2000:]}\n{last.answer.text[-4000:]}")
    thanked = cues.THANKS.search(text)
    if _changes_topic(text, earlier):
        return None

    text = _after(cues.FILLER, text)
    linked = bool(cues.LINK.match(text))
    rest = _after(cues.FILLER, _after(cues.LINK, text))
    adjustment, stands_alone = cues.ADJUSTMENT.search(rest), cues.OWN_REQUEST.search(rest)
    goes_on = linked or adjustment or stands_alone or cues.IMPERATIVE.match(rest) or "?" in rest
    if thanked and not goes_on:
        return None

    known = _topic_words(earlier)
    shared = _weight(_topic_words(rest) & known)
    personal = cues.ABOUT_THE_ASSISTANT.search(rest)
    answers = not (stands_alone or personal) and _asks_a_question(last.answer.text)
    lenient = answers or leans_to_it or cues.EDIT.match(rest)
    new = _weight(_topic_words(rest) - known)
    if new > shared + MAX_NEW_WORDS * (2 if lenient else 1):
        return None

    if answers:
        return "it answers the question"
    if cue := _back_reference(text, known) or adjustment:
        return f"'{cue[0].strip()}' refers back"
    if cues.NO_SUBJECT.match(rest) or (not stands_alone and (linked or cues.FRAGMENT.match(rest))):
        return "it is half a sentence"
    the_same_thing = _topic_words(" ".join(re.findall(r"\b(?:the|this|that) (\w+)", rest))) & known
    if the_same_thing or linked + leans_to_it + min(int(shared), 2) >= 2:
        return "it is on the same subject"
    excused = 1 if leans_to_it and not stands_alone else shared
    if rest and new <= excused and not (thanked or personal):
        return NO_NEW_SUBJECT
    return None


def points_back(query: str, last: Part) -> bool:
    """Whether the query is so plainly a continuation that another specialist may see the last."""
    return continues(query, last) not in (None, NO_NEW_SUBJECT)


def _changes_topic(text: str, earlier: str) -> bool:
    topic = cues.SMALL_TALK.search(text)
    return bool(cues.NEW_TOPIC.search(text) or (topic and topic[0] not in earlier))


def _back_reference(text: str, known: set[str]) -> re.Match[str] | None:
    """A pronoun that follows new words probably stands for those."""
    text = cues.EMPTY_IT.sub("", text)
    found = cues.BACK_REFERENCE.search(text)
    return found if found and _weight(_topic_words(text[: found.start()]) - known) < 2 else None


def _asks_a_question(answer: str) -> bool:
    questions = re.findall(r"[^.!?。\n]*\?(?![!-~])", fold(answer[-500:]))
    return any(not cues.CLOSER.search(question) for question in questions)


def _after(pattern: re.Pattern[str], text: str) -> str:
    return text[found.end() :] if (found := pattern.match(text)) else text


def _topic_words(text: str) -> set[str]:
    """The English words and Chinese characters that may name a subject."""
    stems = analyse(text).stems
    return {s for s in stems if unspaced(s) or (len(s) > 2 and s[0].isalpha())} - PLAIN_WORDS


def _weight(words: set[str]) -> float:
    """In words, with two Chinese characters to a word."""
    return sum(0.5 if unspaced(word) else 1 for word in words)
