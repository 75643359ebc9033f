"""Plays written dialogues through the router and the dispatch rules."""

from pathlib import Path

import yaml

from agents.dispatch.dispatcher import Dispatcher
from agents.dispatch.replay import replay

DIALOGUES = Path(__file__).with_name("dialogues.yaml")
NAMES = ("math", "code", "hr", "general")

CODE = ("Write a Python function to reverse a string", "Use s[::-1].")
MATH = ("what is 12 times 7", "12*7 = 84")
HR = ("How long is paternity leave?", "Ten days.")
HR_ASKS = ("I want to request leave", "Which leave do you mean: annual, sick or parental?")
UPLOADS = ("My Python server reads uploads into a fixed buffer and cuts big files", "Use io.")
TICKET = ("My Python build fails on the CI runner", "The runner is broken. Shall I open a ticket?")
SUM = ("512*8", "512*8 = 4096")
DUNE = ("Who wrote Dune?", "Frank Herbert.")
ATTACH = ("yes, and attach the error log", "Done.")

# What was said before, a query, and who must answer it.
CASES = [
    ([CODE], "and in Java?", "code"),
    ([CODE], "make it shorter", "code"),
    ([CODE], "再短一点", "code"),
    ([MATH], "now double it", "math"),
    ([HR_ASKS], "the second one", "hr"),
    ([HR_ASKS], "next Monday to Friday", "hr"),
    ([CODE], "how many vacation days do I get?", "hr"),
    ([CODE], "tell me a joke", "general"),
    ([CODE], "now tell me a joke", "general"),
    ([CODE], "and who wrote Dune?", "general"),
    ([CODE], "is it safe to swim after eating?", "general"),
    ([CODE], "why is the sky blue?", "general"),
    ([CODE], "怎么做蛋糕", "general"),
    ([CODE], "加个记住密码的选项", "code"),
    ([MATH], "squared?", "math"),
    ([MATH], "where did the 84 come from", "math"),
    ([MATH], "give me a harder one to try", "math"),
    ([CODE], "some of them are blank", "code"),
    ([HR], "包括周末吗？", "hr"),
    ([HR], "who do I need to tell?", "hr"),
    ([HR], "how old are you?", "general"),
    ([CODE], "thanks, that helped", "general"),
    ([(CODE[0], "Use s[::-1]. Is there anything else I can help with?")], "今天好累", "general"),
    ([HR_ASKS], "讲个笑话吧", "general"),
    ([TICKET], ATTACH[0], "code"),
    ([TICKET, ATTACH], "what about TICKET-7?", "code"),
    ([UPLOADS], "is it too small?", "code"),
    ([UPLOADS, SUM], "so is the buffer too small?", "code"),
    ([CODE, SUM], "so is the buffer too small?", "code"),
    ([CODE, SUM], "now double it", "math"),
    ([UPLOADS, DUNE], "so is the buffer too small for those uploads?", "code"),
    ([HR, ("tell me a joke", "Its days were numbered.")], "another one", "general"),
    ([UPLOADS, DUNE], "when did it come out?", "general"),
]


def read(path=DIALOGUES):
    return yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)


def mistakes(router):
    """The turns that went astray, and how many turns there are. None is put right on the way."""
    wrong, total = [], 0
    for dialogue in read():
        exchanges = [(turn["user"], turn["assistant"]) for turn in dialogue]
        played = replay(Dispatcher(router, NAMES), exchanges, split=True)
        total += len(dialogue)
        for written, turn in zip(dialogue, played, strict=True):
            if written["expect"] not in (turn.specialists, "+".join(turn.specialists)):
                wrong.append((written["user"], written["expect"], turn.specialists))
    return wrong, total
