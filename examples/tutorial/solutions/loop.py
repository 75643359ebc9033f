"""Section 2: a tool loop. Check it with: python check.py loop"""

import json

from connect import ask
from shop import PROMPT


def run_tools(message, tools):
    """Run each of the message's `tool_calls`, and return a list with a `tool` message for each."""
    by_name = {each.name: each for each in tools}
    results = []
    for call in message["tool_calls"]:
        arguments = json.loads(call["function"]["arguments"])
        result = by_name[call["function"]["name"]](**arguments)
        results.append({"role": "tool", "tool_call_id": call["id"], "content": str(result)})
    return results


def answer(question, tools, rounds=5):
    """Return the model's answer, or None if it has given none after `rounds` requests."""
    messages = [{"role": "system", "content": PROMPT}, {"role": "user", "content": question}]
    for _ in range(rounds):
        reply = ask(messages, tools)
        messages.append(reply.message)
        if not reply.message.get("tool_calls"):
            return reply.text
        messages += run_tools(reply.message, tools)
    return None
