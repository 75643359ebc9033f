"""What a query asks for, read from its form: several things at once, or a person."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise

from common.text import fold
from router.decision import Candidate, Decision
from tools.math import plain_expression

MAX_INTENTS = 3
MAX_CHARS = 400  # anything longer is one task with its details
CLEAR_SCORE = 30  # the points for naming a route

_ASKING = (
    r"what|what's|how|when|where|who|why|can|could|do|does|is|are|am|will|should|please"
    r"|write|show|give|tell|explain|calculate|compute|solve|work out|implement|code|print|fix"
    r"|convert|turn|put|help|check|create|make|draft|i (?:want|need|would like|'d like)"
)
_BOUNDARY = re.compile(
    r"(?<=[，；。？！])|(?<=[;?!.]\s)|(?<=\n)|(?<=[^\x00-\x7f][,;?])"
    r"|(?<=[几少吗] )"
    r"|(?=然后|另外|顺便|并且|再用|并用|再帮)"
    rf"|(?<=\s)(?=(?:and then|and also|then|also|and (?:{_ASKING}))\b)|(?<=,\s)(?=(?:{_ASKING})\b)",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"^(?:(?:and|then|also|first)\b|然后|另外|顺便|并且|并|还有|先|[\s,，])+", re.I
)
_REQUEST = re.compile(
    rf"^(?:{_ASKING}|find|list|sort|reverse|parse|debug|refactor|build|generate|book|request)\b"
    r"|\?|多少|等于几|几[天个号]|怎么|如何|什么|吗|帮我|我想|我要|请|写|实现|算|求"
)
_PASTED_CODE = re.compile(r"```|[{}]|^\s{2,}\S|\)\s*[:;]\s*$", re.MULTILINE)
_DEPENDS_ON_STORY = re.compile(r"\b(?:he|she|they|his|her|their)\b|他|她", re.IGNORECASE)
_WANTS_A_PERSON = re.compile(
    r"\b(?:(?:talk|speak|chat)(?:ing)? (?:to|with)|(?:through|me) (?:to|with)|get me|reach|contact"
    r"|(?:want|need)(?= an? (?:real|live|actual|human))) (?:an? |some )?"
    r"(?:(?:real|live|actual|human) (?:person|people|human|agent|being)\b"
    r"|(?:human|person|someone|somebody|agent|operator|representative)(?: please)?\W*$)"
    r"|\b(?:someone|somebody|anyone|person|human) i (?:can|could) (?:talk|speak) to\W*$"
    r"|^(?:an? )?(?:real person|human|operator|live agent)(?:,? please)?\W*$"
    r"|(?:转|找|要|接|联系).{0,3}(?:人工(?![智费成湖])|真人(?![秀版]))|^人工(?:客服|服务)?\W*$|[和跟]真人"
)


def asks_for_a_person(query: str) -> bool:
    return len(query) <= MAX_CHARS // 3 and bool(_WANTS_A_PERSON.search(fold(query)))


def find_intents(query: str, route: Callable[[str], Decision]) -> tuple[tuple[str, Decision], ...]:
    """The requests with their decisions, if they clearly go to different routes. Else empty."""
    if len(query) > MAX_CHARS or _PASTED_CODE.search(query) or _DEPENDS_ON_STORY.search(query):
        return ()
    clauses = _BOUNDARY.split(query)
    if sum(_is_request(_tidy(clause)) for clause in clauses) < 2:
        return ()
    route = cache(route)
    groups: list[str] = []
    premise, current = "", None
    for clause in clauses:
        # A statement is context for the next request, whatever route it would get alone.
        if not _is_request(_tidy(clause)):
            premise += clause
            continue
        hit = _clear_hit(route(_tidy(clause))) or _clear_hit(route(_tidy(premise + clause)))
        if not groups or (hit and current and hit.name != current and len(groups) < MAX_INTENTS):
            groups.append("")
        groups[-1] += premise + clause
        premise, current = "", hit.name if hit else current
    if len(groups) < 2:
        return ()
    groups[-1] += premise

    intents = tuple((text, route(text)) for text in map(_tidy, groups))
    names = [decision.hit.name for _, decision in intents if decision.hit]
    apart = len(names) == len(intents) and all(a != b for a, b in pairwise(names))
    return intents if apart else ()


def _clear_hit(decision: Decision) -> Candidate | None:
    """The hit, if it scores high: a short clause can resemble a route's examples by chance."""
    hit = decision.hit
    return hit if hit and hit.score >= CLEAR_SCORE else None


def _is_request(clause: str) -> bool:
    return bool(_REQUEST.search(fold(clause)) or plain_expression(clause))


def _tidy(clause: str) -> str:
    return _LEAD_IN.sub("", clause).rstrip(" \n,;，；")
