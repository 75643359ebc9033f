"""Says whether your code is right, or what is wrong with it: python check.py loop|scorer|measure"""

import argparse
import copy
import importlib
import sys
import traceback
from types import SimpleNamespace

from shop import stock

from frontdesk import FrontdeskError, Routed, Text, Usage


def require(condition, advice):
    if not condition:
        sys.exit(f"Not yet. {advice}")


def expect(call, got, wanted, advice):
    require(got == wanted, f"{advice}\n  {call}\n  gave    {got!r}\n  and not {wanted!r}")


def check_run_tools(loop):
    calls = [
        {"id": key, "function": {"name": "stock", "arguments": f'{{"item": "{item}"}}'}}
        for key, item in [("a", "lamp"), ("b", "desk")]
    ]
    got = loop.run_tools({"role": "assistant", "tool_calls": calls}, [stock])
    wanted = [
        {"role": "tool", "tool_call_id": "a", "content": "37"},
        {"role": "tool", "tool_call_id": "b", "content": "12"},
    ]
    advice = "Return one message for each call, with that call's id and the result as a string."
    expect("run_tools, with calls for lamps and for desks,", got, wanted, advice)


def check_loop(loop):
    """Runs your loop on the real model, and watches each request that it makes."""
    check_run_tools(loop)
    real_ask, replies, question = loop.ask, [], "How many lamps are in stock?"

    def ask(messages, tools=()):
        require(tools, "Pass the tools in every request: ask(messages, tools).")
        if replies:
            last = replies[-1].message
            require(last.get("tool_calls"), "A reply with no tool call is the answer: return it.")
            require(len(replies) < limit, "Stop after `rounds` requests.")
            require(last in messages, "Append reply.message, so that the model sees its own call.")
            expect(
                "The end of your list of messages",
                messages[messages.index(last) + 1 :],
                loop.run_tools(last, tools),
                "After the model's message, add each message that run_tools returns.",
            )
        replies.append(real_ask(copy.deepcopy(messages), tools))
        return replies[-1]

    loop.ask, limit = ask, 5
    got = loop.answer(question, [stock])
    require(replies, "Ask the model: reply = ask(messages, tools).")
    require(
        replies[0].message.get("tool_calls"),
        "The model called no tool, so your loop could not be tried. Use a larger model.",
    )
    require(len(replies) > 1, "After a tool call, ask again, so that the model sees the result.")
    expect("answer", got, replies[-1].text or None, "Return the text of the last reply.")
    replies.clear()
    limit = 1
    got = loop.answer(question, [stock], rounds=1)
    expect("answer with rounds=1", got, None, "Return None when the rounds run out.")


def check_scorer(scorer):
    for query, code, hr, advice in [
        ("a bug in Python", 50, 0, "Add up the points of all the words, for every route."),
        ("a bugle", 0, 0, "Match whole words: use words(query)."),
        ("我想请假", 0, 30, "Use words(query), which splits Chinese too."),
    ]:
        wanted = {"math": 0, "code": code, "hr": hr}
        expect(f"scores({query!r})", scorer.scores(query), wanted, advice)
    for query, wanted, advice in [
        ("a bug in Python", "code", "Return the name of the route with the best score."),
        ("我想请假", "hr", "Return the name of the route with the best score."),
        ("hello", None, "Abstain when nothing matches."),
        ("leave me alone", None, "Apply the score gate: 10 points are too few."),
        ("Python on vacation", None, "Apply the confidence gate: two routes tie."),
        ("a bug in my salary", "hr", "A runner-up that is far behind is no reason to abstain."),
    ]:
        expect(f"route({query!r})", scorer.route(query), wanted, advice)


def check_measure(measure):
    general, it = (Routed(SimpleNamespace(specialist=name)) for name in ("general", "it"))
    got = measure.tally([general, Usage(100, 10), it, Text("Try "), Text("again."), Usage(200, 20)])
    require(isinstance(got, tuple) and len(got) == 3, "Return three values: name, calls, usage.")
    call = "tally, for a turn that General referred to it,"
    expect(call, got[0], "it", "Take step.specialist from the last Routed event.")
    expect(call, got[1], 2, "Count the Usage events: there is one for each model call.")
    expect(call, got[2], Usage(300, 30), "Add up the Usage events, starting from Usage().")


if __name__ == "__main__":
    checks = {"loop": check_loop, "scorer": check_scorer, "measure": check_measure}
    parser = argparse.ArgumentParser()
    parser.add_argument("name", choices=checks)
    name = parser.parse_args().name
    file = f"{name}.py"
    try:
        checks[name](importlib.import_module(name))
    except NotImplementedError as missing:
        sys.exit(f"Not yet. {missing}")
    except FrontdeskError as error:
        sys.exit(f"Your code could not be tried. {error}")
    except Exception as error:  # noqa: BLE001 - a student's code may raise anything
        own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(file)]
        shown = traceback.format_list(own[-1:]) + traceback.format_exception_only(error)
        sys.exit(f"Not yet. {file} raised an error:\n{''.join(shown).rstrip()}")
    print(f"{name}.py is right.")
