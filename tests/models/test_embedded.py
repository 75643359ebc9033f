"""Fetching, converting and serving, for real, with a tiny model from a stand-in hub."""

import json
import os
import platform
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import httpx2
import numpy as np
import pytest

from agents.models.base import ContextFullError, ModelError, StandingNotice, complete
from agents.models.local import convert, tool_shim, weights
from agents.models.local import server as llama
from agents.models.local.model import EmbeddedModel, until_it_loops
from agents.models.registry import Models, Service
from specialists import GeneralAgent
from tests.models.helpers import HELLO, drain
from tests.scripted import ScriptedModel
from tests.server import hang


def fetch(progress=None):
    return weights.fetch_first(weights.candidates(), progress)


@pytest.fixture(autouse=True)
def memory(monkeypatch, tmp_path):
    """Stands for a container's limit, on a machine of 64 GB."""
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=64e9))
    monkeypatch.setattr(weights, "_CONTAINER_MEMORY", limit := tmp_path / "memory.max")
    limit.write_text("max\n")
    return limit


@pytest.fixture
def gguf_file(hub):
    return fetch()[1]


def test_the_fallback_is_fetched_once_served_and_introduced(hub, capfd, monkeypatch):
    monkeypatch.setattr("agents.models.local.model.REPLY_TOKENS", 5)
    steps = []
    model = EmbeddedModel(progress=lambda *step: steps.append(step))
    assert "will be downloaded" in model.check()
    assert not hub.paths

    shown, (advice,), reply = drain(model.stream(HELLO, temperature=0))
    assert "SmolLM2-1.7B is a small model" in advice
    assert (len(shown), reply.usage.cost, "length" in reply.cut) == (5, 0, True)
    assert drain(model.stream(HELLO, temperature=0))[1] == [advice]
    assert isinstance(next(model.stream(HELLO)), StandingNotice)
    ended = [label for label, done, total in steps if done == total]
    assert ended == ["Downloading SmolLM2-1.7B (3.4 GB)", "Converting SmolLM2-1.7B"]
    model.close()
    assert capfd.readouterr() == ("", "")


def test_the_bilingual_model_is_preferred(hub):
    hub.files["qwen2.5-1.5b-instruct-q4_k_m.gguf"] = b"GGUF"
    assert [fetch()[0]] == weights.candidates() == [weights.QWEN]
    assert not any("SmolLM2" in path for path in hub.paths)


@pytest.mark.parametrize("limit", ["memory.max", "memory/memory.limit_in_bytes"])
def test_a_small_machine_gets_the_smallest_model(hub, tmp_path, limit):
    (tmp_path / "memory").mkdir()
    (tmp_path / limit).write_text("4000000000\n")
    assert fetch()[0] is weights.SMALLEST


def test_an_earlier_download_is_used_until_a_larger_model_is_asked_for(hub, tmp_path):
    earlier = tmp_path / "assets/frontdesk/smollm2-360m-instruct-q8_0.gguf"
    earlier.parent.mkdir(parents=True)
    earlier.write_bytes(b"GGUF")
    assert (fetch()[1], hub.paths) == (earlier, [])
    weights.SMOL.fetch(None)
    assert fetch()[0] is weights.SMOL


def test_a_model_can_be_chosen_by_name(hub, gguf_file):
    assert Models({}, None, chosen="smollm2-360m").get().check().endswith("SmolLM2-360M (720 MB)")


def test_fetched_weights_need_no_network(hub, gguf_file):
    hub.paths.clear()
    assert fetch()[1] == gguf_file
    assert not hub.paths


def test_with_nothing_to_download_the_error_names_the_other_ways(hub):
    hub.files.clear()
    with pytest.raises(ModelError, match=r"could not be fetched.*OPENAI_API_KEY.*gguf"):
        fetch()


@pytest.mark.parametrize("stage", ["Downloading", "Converting"])
def test_an_interrupted_fetch_leaves_nothing_broken(hub, tmp_path, stage):
    def interrupt(label, done, total):
        if label.startswith(stage) and done < total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetch(interrupt)
    assert weights.SMOL.find() is None
    assert not [*tmp_path.rglob("*.partial"), *tmp_path.rglob("*.incomplete")]
    llama.LlamaServer(fetch()[1], 256).stop()


def test_fetches_at_the_same_time_convert_once(hub):
    steps = []
    with ThreadPoolExecutor(3) as pool:
        found = set(pool.map(fetch, [lambda *step: steps.append(step)] * 3))
    assert len(found) == 1
    assert sum(label.startswith("Converting") and done == 0 for label, done, _ in steps) == 1


def test_rotary_halves_are_interleaved_within_each_head():
    rows = np.arange(8).reshape(8, 1)
    assert convert.interleave(rows, heads=2).ravel().tolist() == [0, 2, 1, 3, 4, 6, 5, 7]


def test_the_server_is_on_loopback_behind_a_key_until_stopped(gguf_file):
    server = llama.LlamaServer(gguf_file, 256)
    ask = partial(httpx2.post, f"{server.url}/chat/completions", trust_env=False)
    assert server.url.startswith("http://127.0.0.1:")
    assert ask(json={"messages": HELLO}).status_code == 401
    server.stop()
    with pytest.raises(httpx2.ConnectError):
        ask()


def test_a_server_can_be_stopped_the_moment_it_starts(gguf_file):
    script = """
import pathlib, sys
from agents.models.local.server import LlamaServer
for _ in range(10):
    LlamaServer(pathlib.Path(sys.argv[1]), 256).stop()
"""
    assert subprocess.run([sys.executable, "-c", script, gguf_file], timeout=60).returncode == 0


def test_a_tool_with_a_chinese_name_and_definitions_can_be_called(gguf_file):
    parameters = {
        "type": "object",
        "properties": {"size": {"$ref": "#/definitions/Size"}},
        "required": ["size"],
        "definitions": {"Size": {"enum": ["大"]}},
    }
    form = tool_shim._choice_schema([SimpleNamespace(name="查库存", parameters=parameters)])
    del form["anyOf"][0]  # A model of random numbers might choose no tool.
    with closing(EmbeddedModel(Service(file=gguf_file))) as model:
        reply = complete(model, HELLO, schema=form, temperature=0)
    assert json.loads(reply.text) == {"tool": "查库存", "arguments": {"size": "大"}}


def test_a_full_context_is_told_apart(gguf_file):
    model = EmbeddedModel(Service(file=gguf_file, context_tokens=256))
    with pytest.raises(ContextFullError):
        complete(model, [{"role": "user", "content": "word " * 500}])
    model.close()


@pytest.mark.parametrize(
    ("damage", "problem"),
    [(lambda _: b"<html>", "not a GGUF"), (lambda data: data[:-5000], "damaged")],
)
def test_a_bad_file_is_a_clear_error(gguf_file, capfd, damage, problem):
    gguf_file.write_bytes(damage(gguf_file.read_bytes()))
    with pytest.raises(ModelError, match=problem):
        complete(EmbeddedModel(Service(file=gguf_file)), HELLO)
    assert capfd.readouterr() == ("", "")


def test_without_the_extra_both_ways_forward_are_named(monkeypatch):
    monkeypatch.setattr(llama, "find_spec", lambda _: None)
    with pytest.raises(ModelError, match=r"(?s)\[local\].*OPENAI_API_KEY"):
        complete(EmbeddedModel(), HELLO)


def test_a_missing_system_library_is_a_clear_error(gguf_file, monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    with pytest.raises(ModelError, match="libgomp1"):
        llama.LlamaServer(gguf_file, 256)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs Linux")
def test_only_the_allowed_cores_are_used(gguf_file, monkeypatch):
    import xllamacpp

    def start(params, usual=xllamacpp.Server):
        threads.extend([params.cpuparams.n_threads, params.cpuparams_batch.n_threads])
        return usual(params)

    threads = []
    monkeypatch.setattr(xllamacpp, "Server", start)
    monkeypatch.setattr("psutil.cpu_count", lambda logical=True: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0})
    llama.LlamaServer(gguf_file, 256).stop()
    assert threads == [1, 1]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs the x86 build of llama.cpp")
@pytest.mark.parametrize("missing", ["AVX2", "X86_V3"])  # as NumPy has called it
def test_a_processor_without_avx2_is_a_clear_error(gguf_file, monkeypatch, missing):
    monkeypatch.setattr(np, "show_config", lambda _: {"SIMD Extensions": {"not found": [missing]}})
    with pytest.raises(ModelError, match=r"no AVX2.*OPENAI_API_KEY"):
        llama.LlamaServer(gguf_file, 256)


def test_ctrl_c_exits_cleanly_while_answers_are_under_way(gguf_file):
    script = """
import sys, threading, time
from agents.models.base import ModelError, complete, StandingNotice
from agents.models.registry import Models

model, chat = Models({}, None, chosen=sys.argv[1]).get(), [{"role": "user", "content": "Hi"}]

def ask_for_ever():
    try:
        while True:
            complete(model, chat, temperature=0)
    except ModelError:
        pass

stream = model.stream(chat, temperature=0)
try:
    next(stream)
    for _ in range(2):
        threading.Thread(target=ask_for_ever, daemon=True).start()
    time.sleep(0.2)
    print("answering", flush=True)
    time.sleep(60)
except KeyboardInterrupt:
    sys.exit(130)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, gguf_file], **pipes) as child:
        assert child.stdout.readline() == b"answering\n"
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=30) == (b"", b"")
    assert child.returncode == 130


def test_an_answer_that_goes_round_in_circles_is_stopped(server, model):
    server.queue(hang(*["I am a model. "] * 100))
    shown, _, reply = drain(until_it_loops(model.stream(HELLO)))
    assert (reply.text, len(shown) < 500, "repeat" in reply.cut) == (shown, True, True)
    assert server.client_left.wait(5)


def test_plain_chat_is_offered_no_tool_that_has_a_cue(hub, monkeypatch):
    offered = []

    def stream_with_tool_shim(model, messages, tools, temperature):
        offered.append(tools)
        return ScriptedModel("Hm.").stream(messages)

    monkeypatch.setattr("agents.models.local.model.stream_with_tool_shim", stream_with_tool_shim)
    with closing(EmbeddedModel()) as model:
        for query in "Who won the 2018 World Cup?", "5 miles in km":
            chat = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": query}]
            drain(model.stream(chat, tools=GeneralAgent.TOOLS))
    assert [[tool.name for tool in tools] for tools in offered] == [[], ["units"]]
