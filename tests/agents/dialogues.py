"""Plays written dialogues through the router and the dispatch rules."""

from pathlib import Path

import yaml

from agents.dispatch.dispatcher import Dispatcher
from agents.events import Relay
from agents.turns import Answer, Part, Query

DIALOGUES = Path(__file__).with_name("dialogues.yaml")
NAMES = ("math", "code", "hr", "general")


def plan(router, text, last=None):
    return Relay(Dispatcher(router, NAMES).plan(Query(text), last)).finish()


def play(router, dialogue):
    """Yield each turn with its steps. A wrong turn is not put right: the next one builds on it."""
    last = None
    for turn in dialogue:
        steps = plan(router, turn["user"], last)
        last = Part(steps[-1], Answer(turn["assistant"], ()))
        yield turn, steps


def mistakes(router, path=DIALOGUES):
    """The turns that went astray, and how many turns there are."""
    dialogues = yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)
    played = [each for dialogue in dialogues for each in play(router, dialogue)]
    wrong = [
        (turn["user"], turn["expect"], [(step.specialist, step.rule) for step in steps])
        for turn, steps in played
        if turn["expect"] not in (names := [step.specialist for step in steps], "+".join(names))
    ]
    return wrong, len(played)
