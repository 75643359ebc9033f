"""Runs a function in a process that the system holds to a time and a memory limit.

A thread cannot be stopped, and sympy or Jinja can make endless work of a few characters.
"""

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from queue import SimpleQueue
from typing import Any

from common.errors import FrontdeskError


class LimitError(FrontdeskError):
    """The worker ran out of time or memory."""


class Worker:
    """Serves one call at a time. Its process starts on first need, and again after a failure."""

    def __init__(self, function: str, megabytes: int) -> None:
        """`function` is like `package.module:name`, so that only the worker has to import it."""
        self._command = [sys.executable, "-m", __name__, function, str(megabytes)]
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def call(self, seconds: float, *args: Any) -> Any:
        """The function's result. A `FrontdeskError` in it is raised here."""
        with self._lock:
            if not self._process or self._process.poll() is not None:
                self.close()
                self._process = subprocess.Popen(
                    self._command,
                    cwd=Path(__file__).parents[1],  # `-m` imports from here: ours, not the user's
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                )
            requests, replies = self._process.stdin, self._process.stdout
            assert requests and replies
            try:
                pickle.dump((seconds, args), requests)
                requests.flush()
                result = pickle.load(replies)
            except BaseException as error:  # Ctrl-C too, or the next caller would get this reply
                self.close()
                if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                    raise LimitError from error
                raise
        if isinstance(result, FrontdeskError):
            raise result
        return result

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


def _serve(name: str, megabytes: int) -> None:
    """The worker's loop. Any error but a `FrontdeskError` ends it, as when memory runs out."""
    requests: SimpleQueue[tuple[float, tuple[Any, ...]]] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        finally:  # The pipe closes when the parent exits, perhaps in the middle of a call.
            os._exit(1)

    function = resolve_name(name)
    threading.Thread(target=listen, daemon=True).start()
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)
    while True:
        seconds, args = requests.get()
        # Both timers fire even in the middle of one huge multiplication.
        if sys.platform == "win32":
            faulthandler.dump_traceback_later(seconds, exit=True)
        else:  # processor time, so that a busy machine causes no time-outs
            signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            result = function(*args)
        except FrontdeskError as error:
            result = error
        pickle.dump(result, sys.stdout.buffer)
        sys.stdout.flush()
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    try:
        _serve(sys.argv[1], int(sys.argv[2]))
    finally:  # An orderly exit would abort, as the thread that listens holds stdin.
        os._exit(1)
