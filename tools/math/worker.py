"""The process that answers one `algebra` request: a line of JSON in, a line of JSON out."""

import faulthandler
import json
import os
import sys
import threading

from tools.definition import ToolError

MAX_BYTES = 2 * 1024**3


def main() -> None:
    seconds, *request = json.loads(sys.stdin.readline())
    # This timer lives in C, so it fires even in the middle of one huge multiplication.
    faulthandler.dump_traceback_later(seconds, exit=True)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))

    from tools.math.symbolic import work

    try:
        reply = True, work(*request)
    except ToolError as error:
        reply = False, str(error)
    except Exception as error:  # noqa: BLE001 - sympy gives up in many ways
        reply = False, f"Cannot work this out ({type(error).__name__}). Try a simpler form."
    print(json.dumps(reply), flush=True)


def _leave_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    main()
