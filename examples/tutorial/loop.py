"""Section 2: a tool loop. Check it with: python check.py loop"""

import json

from connect import ask
from shop import PROMPT


def run_tools(message, tools):
    """Run each of the message's `tool_calls`, and return a list with a `tool` message for each."""
    # A tool has a `name`, and is called like a function. `json.loads` reads the arguments.
    raise NotImplementedError("Write run_tools in loop.py.")


def answer(question, tools, rounds=5):
    """Return the model's answer, or None if it has given none after `rounds` requests."""
    messages = [{"role": "system", "content": PROMPT}, {"role": "user", "content": question}]
    raise NotImplementedError("Write answer in loop.py.")
