"""Sixteen processes on one new home folder, two of them on one chat."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

from agents.chats import ChatStore
from benchmarks.reliability.stage import is_whole, query, select, stage
from tests.program import FRONTDESK
from tests.scripted import assert_valid

PROCESSES, TURNS = 16, 25


def chat_of(process):
    return f"chat{max(process, 1)}"


def talk(process):
    lines = "\n".join(query(f"p{process}", number) for number in range(TURNS))
    command = [FRONTDESK, "--chat", chat_of(process)]
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    assert "Not saved" not in done.stderr


def main():
    with stage() as (home, server):
        with ThreadPoolExecutor(PROCESSES) as pool:
            list(pool.map(talk, range(PROCESSES)))
        saved = 0
        for process in range(PROCESSES):
            turns = ChatStore(home / "chats.db").load(chat_of(process), {}).values()
            own = [turn for turn in turns if f" p{process}-" in turn.query.text]
            assert [t.query.text for t in own] == [query(f"p{process}", n) for n in range(TURNS)]
            assert all(map(is_whole, own))
            saved += len(own)
        for request in server.requests:
            assert_valid(request["messages"])
        [logged] = select(home / "history.db", "SELECT count(*) FROM decisions")
    print(f"{PROCESSES * TURNS} turns asked, {saved} saved whole and in order, {logged} logged")
    print(f"{len(server.requests)} requests, each with a valid history")


if __name__ == "__main__":
    main()
