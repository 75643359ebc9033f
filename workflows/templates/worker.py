"""Runs a function in a process that the system holds to a time and a memory limit.

Jinja can build gigabytes from a few characters, in ways too many to foresee. One process serves
every rendering, and is replaced when it has been stopped.
"""

import atexit
import faulthandler
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from common.errors import FrontdeskError

MAX_SECONDS: float = 2
MAX_MEGABYTES = 400

_ONE_AT_A_TIME = threading.Lock()


def run_limited(function: Callable[..., Any], *args: Any) -> Any:
    with _ONE_AT_A_TIME:
        if (worker := _worker()).poll() is not None:
            _stop()
            worker = _worker()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump((MAX_SECONDS, function, args), worker.stdin)
            worker.stdin.flush()
            result = pickle.load(worker.stdout)
        except BaseException as error:  # Ctrl-C too, or the next caller would get this reply
            _stop()
            if not isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise
            limit = f"{MAX_SECONDS:g} s or {MAX_MEGABYTES} MB"
            raise FrontdeskError(f"It is over the limit of {limit}.") from error
    if isinstance(result, FrontdeskError):
        raise result
    return result


@cache
def _worker() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-c", f"from {__name__} import serve; serve()"],
        cwd=Path(__file__).parents[2],  # Python imports from here: ours, never the user's
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


@atexit.register
def _stop() -> None:
    if _worker.cache_info().currsize:
        with suppress(OSError), _worker() as worker:
            worker.kill()
        _worker.cache_clear()


def serve() -> None:
    """The worker's loop. Any error but a `FrontdeskError` ends it, as when memory runs out."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEGABYTES * 2**20,) * 2)
    while True:
        seconds, function, args = pickle.load(sys.stdin.buffer)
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
