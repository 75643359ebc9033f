"""Reads the body of a response as chunks of JSON.

The SDK's own reader cannot tell a finished stream from a dropped one, waits for ever on keep-alive
comments, and takes a plain JSON answer or a web page for an empty stream.
"""

import json
import time
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

MAX_RESPONSE_BYTES = 100_000_000

END: dict[str, Any] = {}
"""The last chunk of a response that is known to be whole."""


class NotAnApiError(Exception):
    """The response is not a chat completion."""


class ReportedError(Exception):
    """The server said 200, and then sent an error."""

    def __init__(self, body: object) -> None:
        self.body = body


def chunks(body: Iterable[bytes], timeout: float) -> Iterator[dict[str, Any]]:
    other: list[bytes] = []
    streamed = False
    deadline = time.monotonic() + timeout
    for line in _lines(body):
        if line.startswith(b"data:"):
            streamed = True
            data = line.removeprefix(b"data:").strip()
            if data == b"[DONE]":
                yield END
                return
            if data:
                yield _parse(data)
            deadline = time.monotonic() + timeout
        elif time.monotonic() > deadline:
            raise TimeoutError
        elif line.strip() and not line.startswith((b":", b"event:", b"id:", b"retry:")):
            other.append(line)
    if other and not streamed:
        whole = _parse(b"".join(other))
        if "choices" not in whole:
            raise NotAnApiError
        yield whole
        yield END


def _lines(body: Iterable[bytes]) -> Iterator[bytes]:
    pending, size = bytearray(), 0
    for block in chain(body, [b"\n"]):
        size += len(block)
        if size > MAX_RESPONSE_BYTES:
            raise ReportedError(f"The response is over {MAX_RESPONSE_BYTES:,} bytes.")
        pending += block
        if b"\n" in block:
            *lines, pending = pending.split(b"\n")
            yield from map(bytes, lines)


def _parse(data: bytes) -> dict[str, Any]:
    try:
        chunk = json.loads(data.decode(errors="replace"))
    except (ValueError, RecursionError) as error:
        if data.startswith(b"{"):
            raise ReportedError("It sent broken JSON.") from error
        raise NotAnApiError from error
    if not isinstance(chunk, dict):
        raise NotAnApiError
    if chunk.get("error") or chunk.get("object") == "error":
        raise ReportedError(chunk.get("error") or chunk)
    return chunk
