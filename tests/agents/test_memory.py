from concurrent.futures import ThreadPoolExecutor

import pytest

from agents.memory import MAX_CHARS, Memory
from common import InputError
from tests.program import run


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def memory(tmp_path, warnings):
    return Memory(tmp_path / "new" / "memory.md", warnings.append)


def write(memory, data):
    memory.path.parent.mkdir()
    memory.path.write_bytes(data)


def test_every_specialist_is_given_it_in_another_chat_until_it_is_forgotten(hosted, warm_home):
    hosted.queue("A.", "B.", "C.", "D.")
    run(stdin="I live in Porto")
    assert not (warm_home / "memory.md").exists()
    run(stdin="/remember I use Python 3.12\n/remember 我住在杭州")
    out = run(stdin="/memory\n@code hi\n@hr hi\n/forget 1\n@code hi").stdout
    assert "1. I use Python 3.12\n2. 我住在杭州" in out
    prompts = [request["messages"][0]["content"] for request in hosted.requests[1:]]
    assert ["3.12" in prompt for prompt in prompts] == [True, True, False]
    assert all("杭州" in prompt for prompt in prompts)


def test_forgetting_needs_a_notes_number(hosted):
    done = run(stdin="/forget all\n/forget 0", status=1)
    assert "such as /forget 2" in done.stderr and "no note 0" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_edited_by_hand_keeps_its_other_lines(memory, encoding):
    write(memory, "# Work\r\n\r\n* tabs\r\n-5 °C is cold\r\n3. 喜欢简洁".encode(encoding))
    assert memory.notes() == ["tabs", "-5 °C is cold", "喜欢简洁"]
    assert (memory.forget(1), memory.remember("# two\nlines")) == ("tabs", 3)
    assert memory.remember("喜欢简洁") == 2
    assert memory.path.read_text("utf-8") == "# Work\n\n-5 °C is cold\n3. 喜欢简洁\n- # two lines\n"


def test_past_the_limit_nothing_is_added_and_a_longer_file_is_given_in_part(memory, warnings):
    write(memory, f"{'a' * MAX_CHARS}\nb\n".encode())
    with pytest.raises(InputError, match="limit of 4,000"):
        memory.remember("c")
    assert memory.for_prompt() == memory.for_prompt() == ["a" * MAX_CHARS]
    assert len(warnings) == 1 and "1 of its 2 notes" in warnings[0]


def test_an_unreadable_file_costs_no_answer_and_is_not_overwritten(memory, warnings):
    write(memory, b"caf\xe9\n")
    assert memory.for_prompt() == [] and "UTF-8" in warnings[0]
    with pytest.raises(InputError, match="UTF-8"):
        memory.remember("tea")
    assert memory.path.read_bytes() == b"caf\xe9\n"


def test_notes_added_at_once_are_all_kept(memory):
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(memory.remember, "abcdefgh")) == list(range(1, 9))
