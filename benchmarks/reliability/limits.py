"""Input over each limit, under a memory cap. Time is a ratio to an ordinary `route`."""

import resource
import subprocess
import time

from benchmarks.reliability.stage import stage
from tests.program import FRONTDESK

MEMORY_CAP = 500_000_000
HUGE = "grown to 5 GB"
ALIASES = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
AS_ROUTES, AS_WORKFLOW = ["--routes", "FILE", "route", "hello"], ["run", "FILE"]
CASES = {
    "query": ([], HUGE),
    "attachment": (["ask", "read this"], HUGE),
    "routes file": (AS_ROUTES, HUGE),
    "routes": (AS_ROUTES, "".join(f"- name: r{n}\n" for n in range(10_001))),
    "YAML nesting": (AS_ROUTES, "[" * 1_000_000),
    "YAML aliases": (AS_ROUTES, ALIASES),
    "workflow file": (AS_WORKFLOW, HUGE),
    "workflow steps": (
        AS_WORKFLOW,
        "steps:\n" + "".join(f"- {{id: s{n}, set: {{a: b}}}}\n" for n in range(5_001)),
    ),
}


def timed(arguments, file):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    command = [FRONTDESK, *(file if word == "FILE" else word for word in arguments)]
    started = time.perf_counter()
    with file.open("rb") as stdin:
        done = subprocess.run(command, stdin=stdin, capture_output=True, text=True, preexec_fn=cap)
    return time.perf_counter() - started, done


def main():
    with stage() as (home, _):
        file = home / "input.yaml"
        file.touch()
        ordinary, _ = timed(["route", "hello"], file)
        for name, (arguments, text) in CASES.items():
            file.write_text(text)
            if text is HUGE:
                with file.open("r+b") as grown:
                    grown.truncate(10 * MEMORY_CAP)
            seconds, done = timed(arguments, file)
            assert done.returncode == 2, done.stderr
            print(
                f"{name:16}{seconds / ordinary:4.1f}  {done.stderr.strip().replace(str(home), '')}"
            )


if __name__ == "__main__":
    main()
