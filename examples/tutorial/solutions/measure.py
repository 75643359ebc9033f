"""Section 7: measure a design on one week's queries. Check it with: python check.py measure"""

import argparse

from connect import desk_with, progress
from queries import WEEKS

from frontdesk import Routed, Usage

INPUT_PRICE, OUTPUT_PRICE = 1.00, 4.00  # of a million tokens: put in your model's
DESIGNS = {
    "rules": {"dispatch": {"refer": False}},
    # No route passes this gate, so General's model gets every query.
    "model": {"dispatch": {"refer": True}, "gates": {"score": 1000}},
    "cascade": {"dispatch": {"refer": True}},
}


def tally(events):
    """From the list of a turn's events: who answered, the number of model calls, their `Usage`."""
    routed = [event for event in events if isinstance(event, Routed)]
    calls = [event for event in events if isinstance(event, Usage)]
    return routed[-1].step.specialist, len(calls), sum(calls, Usage())


def measure(design, week):
    queries = WEEKS[week]
    right, calls, used = 0, 0, Usage()
    # Week 2 is the test set. It stays out of the history, so that `learn` never sees it.
    with desk_with(DESIGNS[design] | {"history": {"log": week == 1}}) as desk:
        for done, (query, wanted) in enumerate(queries.items(), 1):
            specialist, count, usage = tally(list(desk.chat().stream(query)))
            right, calls, used = right + (specialist == wanted), calls + count, used + usage
            progress("Asking", done, len(queries))
    cost = (used.input_tokens * INPUT_PRICE + used.output_tokens * OUTPUT_PRICE) / 1_000_000
    tokens = used.input_tokens + used.output_tokens
    print(f"{right} of {len(queries)} right, {calls} calls, {tokens} tokens,", end=" ")
    print(f"cost {cost / len(queries) * 1000:.2f} per 1,000 queries")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("design", choices=DESIGNS)
    parser.add_argument("--week", type=int, choices=WEEKS, default=2)
    measure(**vars(parser.parse_args()))
