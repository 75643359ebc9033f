"""A thousand turns of one chat, against a server that fails one request in five."""

import random
import re
import subprocess
from collections import Counter
from pathlib import Path

from benchmarks.reliability.stage import query, stage, well_behaved
from tests.program import FRONTDESK
from tests.scripted import assert_valid
from tests.server import DONE, DROP, HANG, Response, calls, delta, error, raw, text

TURNS = 1000
FAULTS = [
    error(500),
    error(503, headers={"Retry-After": "0"}),
    error(429, headers={"Retry-After": "259200"}),
    error(429, code="insufficient_quota"),
    error(401),
    error(400, "This exceeds the context size.", type="exceed_context_size_error"),
    Response(["<html>Bad gateway</html>"], 502, "text/html"),
    raw(DROP),
    raw(delta(content="half an"), DROP),
    raw(delta(content="a stalled"), HANG),
    raw("data: {broken\n\n"),
    raw({"error": {"message": "Overloaded."}}),
    raw(DONE),
    text("cut short", finish="length"),
    calls(("no_such_tool", {})),
    calls(("calc", '{"expression": ')),
]


def resident_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) / 1024


def main():
    chance, counts = random.Random(0), Counter()

    def unreliable(request):
        failing = chance.random() < 0.2
        counts["failed requests" if failing else "good requests"] += 1
        return chance.choice(FAULTS) if failing else well_behaved(request)

    with stage(unreliable) as (home, server):
        settings = f"models:\n  flaky: {{base_url: '{server.url}', model: m, timeout: 1}}"
        (home / "config.yaml").write_text(settings)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen([FRONTDESK, "--model", "flaky"], text=True, **pipes) as process:
            for number in range(1, TURNS + 1):
                # /unpin prints a known line, which marks the end of the turn's output.
                print(query("turn", number), "/unpin", sep="\n", file=process.stdin, flush=True)
                shown = "".join(iter(process.stdout.readline, "The router chooses again.\n"))
                assert "Unexpected" not in shown and "Traceback" not in shown, shown
                counts["clear errors" if "\nError: " in shown else "answers"] += 1
                while server.requests:
                    assert_valid(server.requests.pop()["messages"])
                if number in (100, 500, TURNS):
                    print(f"after {number} turns: {resident_megabytes(process):.0f} MB")
    print(dict(counts), "; every request had a valid history")


if __name__ == "__main__":
    main()
