"""Finding the JSON in a reply that may be fenced or wrapped in chat."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Any

_MAX_TRIES = 200


def find_json(text: str) -> Any:
    """The longest JSON object or array in a text, or None. Prose may hold a "[1]" of its own."""
    best, best_length, end = None, 0, 0
    for opening in islice(re.finditer(r"[{\[]", text), _MAX_TRIES):
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                value, end = json.JSONDecoder().raw_decode(text, opening.start())
                if end - opening.start() > best_length:
                    best, best_length = value, end - opening.start()
    return best
