"""Questions about the conversation itself, and the view of the chat that answers them."""

import re
from collections.abc import Sequence

from agents.context import estimate_tokens
from agents.models.base import Message
from agents.turns import Answer, Part
from common.text import STOP_WORDS, fold, tokens

MAX_CHARS = 200  # a longer query has a subject of its own
SHORTEST_CUT = 300  # characters that are always left of a query or an answer

# Such a question has one of three shapes. Each takes its verbs and nouns from these.
_SAY = r"(?:say|tell|ask|mention|talk|discuss|cover|decide|agree)"
_SAID = r"(?:said|told|(?:ask|mention|talk|discuss|cover|decid|agre)(?:ed|e?ing)|saying|telling)"
_CHAT = r"(?:chat|conversation|discussion)\b(?! (?:app|bot|log|room|server|client|with|between))"
_JUST = r"(?:(?:just|already|first|last|previously|been) )*"
_TO_OTHERS = r"(?! (?:to |with )?(?:him|her|them|wrong)\b| (?:to|with) my|(?<=tell|told) my)"
_SPEAK = r"(?:说|问|提|聊|讲|谈|讨论|告诉)"
_WHEN = r"(?:刚才|刚刚|之前|前面|先前|上面|一?开始|最初|今天|都|一共)"

_SHAPES = (
    # What someone said: "what did I say my budget was?", "我刚才问了什么".
    rf"\b(?:did|have|had) (?:i|we) {_JUST}(?:{_SAY}|{_SAID})\b{_TO_OTHERS}",
    rf"\b(?:was i|were we) {_JUST}{_SAID}\b{_TO_OTHERS}",
    rf"\bwhat did you {_JUST}{_SAY}\b.*\b(?:earlier|before|at the (?:start|beginning))\b",
    r"(?:^(?:what|which|who|where|when)(?: \w+)?(?:'s| was| were| is)|\bremind me|\bremember"
    rf"|\brecall|\brepeat|\blist|\bsum up|\bsummari[sz]e|\brecap)\b[^,.;]{{0,40}}"
    rf"\b(?:i|we)(?:'ve| have)? {_JUST}{_SAID}\b{_TO_OTHERS}",
    rf"(?:(?:我们?|咱们?){_WHEN}+|{_WHEN}(?:我们?|咱们?))(?:[跟和对给]你)?{_SPEAK}"
    r"(?:[到起]?[了过的]|你|到)[^,。]{0,12}(?:什么|啥|哪|多少|几|谁|来着)",
    rf"(?:我们?|咱们?)(?:[跟和对给]你)?{_SPEAK}你?[了过][^,。]{{0,8}}(?:什么|啥|哪些|多少|来着)",
    rf"(?:记得|总结|回顾)(?:一?下)?{_WHEN}?(?:我们?|咱们?){_WHEN}?(?:[跟和对给]你)?{_SPEAK}",
    # The chat as a whole: "sum up this chat", "总结一下我们的对话".
    rf"\b(?:sum up|summar\w+|recap|tl;?dr|points|earlier|so far)\b.{{0,20}}\b(?:this|our)"
    rf"(?: whole| entire)? {_CHAT}(?!\s*:)",
    rf"\b(?:sum up|summar\w+|recap)(?: of)? (?:the (?:whole )?{_CHAT}|everything)(?: so far)?\W*$",
    r"\b(?:sum up|summar\w+|recap)\b.{0,20}\bso far\W*$|^(?:a |quick )*recap\W*$|^where were we\b",
    r"(?:总结|回顾|概括|梳理|复述).{0,4}(?:我们|咱们|这次|本次|整个|刚才|以上|今天|之前).{0,4}"
    r"(?:对话|聊天|谈话|讨论)的?(?:内容|记录)?[吧吗]?\W*$",
    # One of the user's turns: "what was my first question?", "我的第一个问题是什么".
    r"\b(?:what|repeat|remind me)\b.{0,12}\bmy (?:very )?(?:first|second|third|last|previous"
    r"|earlier) (?:questions?|messages?|quer(?:y|ies))(?: was| to you)?\W*$",
    r"我.{0,3}(?:第.个|上一?[个条]|最后一[个条]|最初的)(?:问题|消息)是(?:什么|啥)",
)


def asks_about_the_chat(query: str, has_specialist: bool = False) -> bool:
    if len(query) > MAX_CHARS:
        return False
    text = fold(query).strip()
    # "What did we agree in the contract?" is about the firm, if a specialist knows the subject.
    if has_specialist and re.search(r"\bwe\b.{0,16}\b(?:agree|decid)", text):
        return False
    return any(re.search(shape, text) for shape in _SHAPES)


def whole_chat(question: str, parts: Sequence[Part], budget: int) -> list[Message]:
    """Every exchange as plain messages, in about `budget` tokens.

    Long texts are cut first. Then exchanges are left out: those that share no word with the
    question before those that do, and older ones before newer.
    """
    exchanges = [_messages(part) for part in parts]
    if sum(map(estimate_tokens, exchanges)) > budget:
        exchanges = [_messages(part, max(budget // len(parts), SHORTEST_CUT)) for part in parts]
    wanted = set(tokens(question)) - STOP_WORDS

    def priority(index: int) -> tuple[int, int]:
        said = " ".join(message["content"] for message in exchanges[index])
        return len(wanted.intersection(tokens(said))), index

    kept = []
    for index in sorted(range(len(parts)), key=priority, reverse=True):
        if (budget := budget - estimate_tokens(exchanges[index])) < 0:
            break
        kept.append(index)
    return [message for index in sorted(kept) for message in exchanges[index]]


def _messages(part: Part, limit: int | None = None) -> Sequence[Message]:
    def cut(text: str) -> str:
        return f"{text[:limit]}…" if limit and len(text) > limit else text

    return Answer.of(cut(part.step.query), cut(part.answer.text)).messages
