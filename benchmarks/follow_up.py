"""Fits the weights of the stay-or-switch rule, and measures them.

python -m benchmarks.follow_up DATA/dialogues [--meaning] [--leave-out] [--write]

A logistic regression over the choices at each turn is run for some rounds, in which a set counts
for more the nearer it is to its target. It cannot see that one mistake leads to the next, so each
weight is then nudged for as long as whole dialogues go better.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from operator import mul
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from agents.dispatch.dispatcher import Dispatcher
from agents.dispatch.follow_up import WEIGHTS_FILE, fitted_weights
from agents.dispatch.rules import contenders, decide
from agents.turns import Answer, Part, Query, Step
from frontdesk import Frontdesk
from router import Router
from router.routes import GENERAL, Route, RouteTable
from tests.agents import dialogues

TARGETS = {
    "sgd": 82,
    "crosswoz": 91,
    "en-code-realhumaneval": 88,
    "en-general-mtrag": 92,
    "en-spliced": 87,
    "sgd-beside-built-ins": 74,
    "own": 92,
    "own-cases": 99,
}
FEATURES = list(fitted_weights())  # to add one, give it any weight in the file
ROUNDS = 8
STEPS = (0.5, 0.25, 0.1, 0.3, 0.05)  # it widens once more, to escape a local optimum
PENALTY = 0.1  # the penalty for moving away from the regression's weights, against overfitting
UNSCORED = "any"


@dataclass
class Point:
    """One turn, after one way that the turns before it may have gone."""

    past: list
    step: Step  # where the query goes if it stays in no thread
    threads: list  # the specialist and the features of each that could take it instead
    after: dict = field(default_factory=dict)  # the next turn, by who had this one


@dataclass
class DialogueSet:
    name: str
    dispatcher: Dispatcher
    dialogues: list  # of lists of (query, reply, the right specialist)
    _starts: dict = field(default_factory=dict)

    @property
    def source(self):
        return self.name.removesuffix("-beside-built-ins").removesuffix("-cases")

    def walk(self, weights):
        """Each scored turn, with who had it and who should. Without weights, it stays if it should.

        This is `agents.dispatch.replay`, but it works out the features of each point only once.
        """
        vector = weights and [weights[name] for name in FEATURES]
        for number, dialogue in enumerate(self.dialogues):
            points, key, before = self._starts, number, None
            for query, reply, wanted in dialogue:
                if key not in points:
                    points[key] = self._point(query, before, key)
                point = points[key]
                key, most = point.step.specialist, 0
                for name, values in point.threads:
                    odds = sum(map(mul, values, vector)) if vector else name == wanted
                    if odds > most:
                        key, most = name, odds
                if wanted != UNSCORED:
                    yield point, key, wanted
                points, before = point.after, (point, reply)

    def play(self, weights):
        return 100 * np.mean([got == wanted for _, got, wanted in self.walk(weights)])

    def _point(self, query, before, specialist):
        past = []
        if before:
            point, reply = before
            past = [
                *point.past,
                Part(replace(point.step, specialist=specialist), Answer(reply, ())),
            ]
        situation = self.dispatcher.situation_of(Query(query), past)
        [step] = decide(replace(situation, weights={}))
        threads = [
            (thread.specialist, [float(found[name]) for name in FEATURES])
            for thread, found in contenders(situation)
        ]
        return Point(past, step, threads if step.rule != "recall" else [])


def regress(sets, emphases, last):
    """From the turns as they should go, and as the `last` weights make them go."""
    turns, counts = [], []
    for each, emphasis in zip(sets, emphases, strict=True):
        walked = [*each.walk(None), *each.walk(last)]
        for point, _, wanted in walked:
            choices = [(point.step.specialist, [0] * len(FEATURES)), *point.threads]
            if len({name == wanted for name, _ in choices}) == 2:
                turns.append([(found, name == wanted) for name, found in choices])
                counts.append(1000 * emphasis / max(len(walked), 200))  # alike, unless it is tiny
    values = np.array([found for turn in turns for found, _ in turn])
    right = np.array([is_right for turn in turns for _, is_right in turn])
    turn_of = np.repeat(range(len(turns)), list(map(len, turns)))
    counts = np.array(counts)

    def loss(weights):
        odds = np.exp(values @ weights)
        of_all, of_right = np.bincount(turn_of, odds), np.bincount(turn_of, odds * right)
        slope = counts[turn_of] * odds * (1 / of_all[turn_of] - right / of_right[turn_of])
        return counts @ np.log(of_all / of_right) + weights @ weights / 2, slope @ values + weights

    fitted = minimize(loss, np.zeros(len(FEATURES)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 1) for name, weight in zip(FEATURES, fitted, strict=True)}


def fit(sets, with_meaning=()):
    """`with_meaning` are the same sets again, none of which should do worse than by words."""

    def shortfalls(weights, sets=sets):
        return np.array([TARGETS[each.name] - each.play(weights) for each in sets])

    def cost(weights):
        strayed = sum((weights[name] - start[name]) ** 2 for name in start)
        short = shortfalls(weights)
        lost = np.maximum(shortfalls(weights, with_meaning) - short, 0) if with_meaning else 0
        return np.sum(np.logaddexp(0, 4 * short + 1) + 2 * lost) + PENALTY * strayed

    start, emphases = None, np.ones(len(sets))
    for _ in range(ROUNDS):
        start = regress(sets, emphases, start)
        emphases *= np.exp(np.clip(shortfalls(start) + 1, -2, 2) / 8)

    best, least = start, cost(start)
    for step in STEPS:
        before = None
        while best is not before:
            before = best
            # Most weights shift the odds of every turn, so each is also tried against the constant.
            for name, sign, against in product(start, (step, -step), (0, 0.5)):
                tried = {**best, name: best[name] + sign}
                tried["open_thread"] -= against * sign
                if (found := cost(tried)) < least:
                    best, least = {n: round(weight, 2) for n, weight in tried.items()}, found
    return best


def read_sets(folder, desk):
    def lines(path):
        return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]

    def public(path):
        return [
            [(t["query"], t.get("reply") or "", t["route"] or GENERAL) for t in row["turns"]]
            for row in lines(path)
        ]

    def taught(name):
        examples = defaultdict(list)
        for row in lines(folder / name / "train.jsonl"):
            examples[row["route"]].append(row["query"])
        return tuple(Route(route, examples=tuple(texts)) for route, texts in examples.items())

    def made(name, table, turns):
        router = Router(table, cache=desk.cache, encoder=desk.encoder)
        router.evaluate = cache(router.evaluate)  # asked each round
        names = [GENERAL, *(route.name for route in table.candidates)]
        return DialogueSet(name, Dispatcher(router, names, splits=False), turns)

    built_in = desk.routing.table
    for name in "sgd", "crosswoz":
        yield made(name, RouteTable(taught(name)), public(folder / name / "dialogues.jsonl"))
    for name in "en-code-realhumaneval", "en-general-mtrag", "en-spliced":
        yield made(name, built_in, public(folder / f"{name}.jsonl"))
    both = replace(built_in, routes=built_in.routes + taught("sgd"))
    yield made("sgd-beside-built-ins", both, public(folder / "sgd" / "dialogues.jsonl"))
    own = [
        [(t["user"], t["assistant"], t["expect"]) for t in dialogue]
        for dialogue in dialogues.read()
        if all(isinstance(t["expect"], str) for t in dialogue)  # no query is split
    ]
    yield made("own", built_in, own)
    cases = [
        [*((*exchange, UNSCORED) for exchange in before), (query, "", wanted)]
        for before, query, wanted in dialogues.CASES
    ]
    yield made("own-cases", built_in, cases)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--meaning", action="store_true", help="also with the embedded encoder")
    parser.add_argument("--leave-out", action="store_true", help="also fit without each set")
    parser.add_argument("--write", action="store_true", help=f"save them in {WEIGHTS_FILE.name}")
    parser.add_argument("--home", help="a folder that keeps the vectors for the next run")
    arguments = parser.parse_args()

    def show(title, figures):
        print(title, *(f"  {name:22} {figure:.1f}" for name, figure in figures), sep="\n")

    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:

        def sets_with(meaning):
            desk = stack.enter_context(Frontdesk(arguments.home or scratch, {"meaning": meaning}))
            return list(read_sets(arguments.folder, desk))

        sets = sets_with("off")
        with_meaning = sets_with("embedded") if arguments.meaning else []
        weights = fit(sets, with_meaning)
        print(text := json.dumps(weights, indent=2))
        if arguments.write:
            WEIGHTS_FILE.write_text(f"{text}\n", encoding="utf-8")
        show("by words", ((each.name, each.play(weights)) for each in sets))
        if with_meaning:
            show("with meaning", ((each.name, each.play(weights)) for each in with_meaning))
        if arguments.leave_out:
            # A set is left out together with any other that holds dialogues from its source.
            without = cache(lambda source: fit([s for s in sets if s.source != source]))
            show("left out", ((each.name, each.play(without(each.source))) for each in sets))


if __name__ == "__main__":
    main()
