"""The encoder: a service's through the real SDK, and a tiny local one through llama.cpp."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import gguf
import numpy as np
import pytest

from agents.models.local import convert, weights
from agents.models.registry import Models, Service
from common import FrontdeskError, InputError
from frontdesk import Frontdesk
from tests.models.hub import tiny_encoder, tiny_model
from tests.server import error, plain


def embeddings(body):
    rows = [{"index": n, "embedding": [len(text), 4]} for n, text in enumerate(body["input"])]
    return plain({"data": rows[::-1]})


@pytest.fixture
def make(server, tmp_path):
    server.default = embeddings

    def make(model="small", folder=tmp_path / "cache", progress=None, **options):
        models = Models({"vec": Service(model, server.url)}, None, progress=progress)
        return models.encoder("vec", folder, **options)

    return make


def asked(server):
    return [text for request in server.requests for text in request["input"]]


def test_rows_are_unit_vectors_in_the_order_of_the_texts(make, server):
    found = make()(["abc", "abcd", "abc"])
    assert found.dtype == np.float32
    assert np.allclose(found, [[0.6, 0.8], [0.5**0.5] * 2, [0.6, 0.8]])
    assert asked(server) == ["abc", "abcd"]
    assert len(make()([])) == 0
    assert make().check().endswith("vectors of 2 numbers")


def test_vectors_are_kept_by_content_and_encoder(make, server):
    first = make()(["a", "b"])
    assert make().cached(["b", "c"]) == [True, False]
    assert np.array_equal(make()(["b", "c", "a"])[[2, 0]], first)
    make("large")(["a"])
    assert asked(server) == ["a", "b", "c", "a"]


def test_queries_can_be_kept_off_the_disk(make, server):
    encoder = make(keep_queries=False)
    for texts in (["my salary"], ["my salary"], ["a", "b"]):
        encoder(texts)
    assert make().cached(["my salary", "a"]) == [False, True]
    assert asked(server) == ["my salary", "a", "b"]


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"junk" * 500, lambda data: data.replace(np.float32(0.6).tobytes(), b"junk")],
)
def test_a_damaged_cache_costs_only_time(make, tmp_path, damage):
    right = make()(["abc"])
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert np.array_equal(make()(["abc"]), right)
    assert make().cached(["abc"]) == [True]


def test_a_cache_that_cannot_be_written_costs_only_time(make, tmp_path):
    (tmp_path / "file").touch()
    assert make(folder=tmp_path / "file/cache")(["a", "b"]).shape == (2, 2)


def test_the_oldest_vectors_make_room(make, monkeypatch):
    monkeypatch.setattr("agents.models.embeddings.MAX_CACHE_BYTES", 50)
    make()(["a", "b", "c"])
    assert make().cached(["a", "b", "c"]) == [False, True, True]


def test_long_work_shows_progress_and_an_interruption_loses_little(make):
    def interrupt(label, done, total):
        if 50 < done < total:
            raise KeyboardInterrupt

    texts = [str(n) for n in range(200)]
    with pytest.raises(KeyboardInterrupt):
        make(progress=interrupt)(texts)
    assert 50 < sum(make().cached(texts)) < 200


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "maximum context length exceeded"),
        error(400, "Invalid 'input[0]': maximum input length is 8192 tokens."),
        error(500, "input is too large to process. increase the physical batch size"),
        error(500, "input (900 tokens) is too large to process"),
        error(422, "文本过长"),
    ],
)
def test_a_text_too_long_for_the_service_is_cut(make, server, refusal):
    server.default = lambda body: refusal if len(body["input"][0]) > 300 else embeddings(body)
    encoder = make()
    assert encoder(["x" * 1000, "", "\ud83d"]).shape == (3, 2)
    assert [len(request["input"][0]) for request in server.requests] == [1000, 1000, 500, 250, 1]
    encoder(list("abcdef"))
    assert server.requests[-1]["input"] == list("abcdef")


@pytest.mark.parametrize("status", [400, 413])
def test_a_service_that_takes_ten_texts_gets_smaller_batches_from_then_on(make, server, status):
    refusal = error(status, "batch size is invalid, it should not be larger than 10.")
    server.default = lambda body: refusal if len(body["input"]) > 10 else embeddings(body)
    found = make()(["x" * length for length in range(1, 97)])
    assert np.allclose(4 * found[:, 0] / found[:, 1], range(1, 97))
    assert [len(request["input"]) for request in server.requests] == [32, 16, *[8] * 12]


@pytest.mark.parametrize("status", [400, 413])
def test_a_refusal_that_halving_does_not_cure_gives_the_services_reason(make, server, status):
    server.default = error(status, "This plan has no embeddings")
    with pytest.raises(FrontdeskError, match="This plan has no embeddings"):
        make()([f"{n:400}." + "x" * 300 for n in range(32)])
    assert len(server.requests) == 8


def test_one_refused_query_does_not_stop_the_next(make, server):
    server.queue(error(400, "Input data may contain inappropriate content."))
    encoder = make()
    with pytest.raises(FrontdeskError, match="inappropriate"):
        encoder(["a"])
    assert encoder(["b"]).shape == (1, 2)


def test_a_passing_failure_is_tried_again(make, server, monkeypatch):
    monkeypatch.setattr("agents.models.embeddings.RETRY_SECONDS", (0, 0))
    server.queue(error(503), error(429))
    assert make()(["a", "b"]).shape == (2, 2)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (error(401), "needs a key"),
        (plain({"choices": []}), "not with embeddings"),
        (plain({"data": []}), "one vector for each"),
        (plain({"data": [{"embedding": [0, 0]}]}), "one vector for each"),
        (plain({"data": [{"embedding": [[1, 2], [3, 4]]}]}), "one vector for each"),
    ],
)
def test_a_failure_is_named_and_not_tried_again_at_once(make, server, reply, message):
    server.default, encoder = reply, make()
    for text in "ab":
        with pytest.raises(FrontdeskError, match=message):
            encoder([text])
    assert asked(server) == ["a"]


def test_an_unknown_or_unfit_entry_is_refused(make, tmp_path):
    with pytest.raises(InputError, match="Did you mean 'embedded'"):
        Models({}, None).encoder("embeded", tmp_path)
    with pytest.raises(InputError, match="as 'model'"):
        make(model="")


@pytest.mark.parametrize(
    ("meaning", "variable", "identity"),
    [
        ("off", "", None),
        (False, "", None),
        ("Embedded", "", "minilm"),
        ("embedded", "OFF", None),
        ("off", "vec", "small at 127.0.0.1"),
    ],
)
def test_the_settings_and_the_environment_choose(server, monkeypatch, meaning, variable, identity):
    monkeypatch.setenv("FRONTDESK_MEANING", variable)
    models = {"vec": {"base_url": server.url, "model": "small"}}
    with Frontdesk(config={"meaning": meaning, "models": models}) as desk:
        assert identity in desk.encoder.identity if identity else desk.encoder is None


def test_a_wrong_name_says_where_it_stands(monkeypatch):
    monkeypatch.setenv("FRONTDESK_MEANING", "on")
    with pytest.raises(InputError, match=r"FRONTDESK_MEANING: .*embedded, off"):
        Frontdesk()


def test_an_encoders_entry_is_no_chat_model_and_obeys_the_logs_switch(server):
    server.default = embeddings
    entry = {"base_url": server.url, "model": "small", "params": {"dimensions": 2}}
    config = {"meaning": "vec", "models": {"vec": entry}, "history": {"log": False}}
    with Frontdesk(config=config) as desk:
        desk.encoder(["my salary"])
        assert (desk.models.get().name, desk.cache.exists()) == ("embedded", False)
    assert server.requests[0]["dimensions"] == 2


def test_the_embedded_encoder_is_fetched_once_and_loaded_only_for_new_texts(hub, tmp_path, capfd):
    hub.files, steps = tiny_encoder(), []
    texts = ["lamp", "a desk", "long " * 5000, "<s>\0"]
    with closing(Models({}, None, progress=lambda label, *_: steps.append(label))) as models:
        assert "470 MB) will be downloaded" in models.encoder("embedded", tmp_path).check()
        together = models.encoder("embedded", tmp_path)(texts)
    assert steps[0] == "Downloading multilingual-MiniLM (470 MB)"
    assert len(np.unique(together, axis=0)) == 4

    with closing(Models({}, None)) as models, ThreadPoolExecutor(4) as pool:
        uncached = models.encoder("Embedded", tmp_path / "empty")
        apart = list(pool.map(uncached, [[text] for text in texts]))
    assert np.array_equal(np.vstack(apart), together)

    weights.ENCODER.find().write_bytes(b"gone")
    assert np.array_equal(Models({}, None).encoder("embedded", tmp_path)(texts), together)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("window", [256, 512, 2048])
def test_an_encoder_that_pools_the_last_token_takes_a_text_as_long_as_its_window(
    tmp_path, monkeypatch, window
):
    def describe(writer, config, usual=convert._describe_shape):
        usual(writer, config | {"max_position_embeddings": 512})
        writer.add_pooling_type(gguf.PoolingType.LAST)

    monkeypatch.setattr(convert, "_describe_shape", describe)
    for name, data in tiny_model().items():
        (tmp_path / name).write_bytes(data)
    convert.convert(tmp_path, file := tmp_path / "last.gguf", lambda *_: None)
    with closing(Models({"vec": Service(file=file, context_tokens=window)}, None)) as models:
        assert models.encoder("vec", tmp_path)(["x" * window, "y" * 5000, "z"]).shape == (3, 64)
