import subprocess
import sys

import pytest

from agents.models.base import ModelError, complete
from agents.models.local.model import EmbeddedModel
from agents.models.registry import Models, Service
from common.config import load
from common.errors import InputError
from common.schema import bind
from tests.models.helpers import HELLO, stock
from tests.server import Server, error

URL = "http://127.0.0.1:1/v1"  # Only named: these tests connect to their own servers alone.
SETTINGS = {"main": Service("big", URL), "Fast": Service("small", URL)}
KEY = {"OPENAI_API_KEY": "k"}
HOSTED = {**KEY, "OPENAI_BASE_URL": URL, "FRONTDESK_MODEL": "env-model"}


@pytest.fixture
def setenv(monkeypatch):
    def set_all(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return set_all


@pytest.mark.parametrize(
    ("environment", "services", "default", "chosen", "expected"),
    [
        ({}, {}, None, None, "embedded"),
        ({"OPENAI_API_KEY": " ", "FRONTDESK_MODEL": ""}, {}, None, None, "embedded"),
        ({}, SETTINGS, "fast", None, "Fast"),
        ({}, SETTINGS, None, None, "main"),
        (KEY, {}, None, None, "gpt-6-luna"),
        (KEY, SETTINGS, "main", None, "main"),
        (KEY, {}, "embedded", None, "embedded"),
        ({**KEY, "OPENAI_BASE_URL": URL}, SETTINGS, "main", None, "main"),
        (HOSTED, SETTINGS, "main", None, "env-model"),
        ({**HOSTED, "FRONTDESK_MODEL": "Fast"}, SETTINGS, "main", None, "Fast"),
        ({"FRONTDESK_MODEL": "embedded"}, SETTINGS, "main", None, "embedded"),
        ({**HOSTED, "FRONTDESK_MODEL": "served.gguf"}, {}, None, None, "served.gguf"),
        (HOSTED, SETTINGS, "main", "fast", "Fast"),
        (HOSTED, {}, None, "Embedded", "embedded"),
        (HOSTED, {}, None, "vendor/other", "vendor/other"),
    ],
)
def test_precedence(setenv, environment, services, default, chosen, expected):
    setenv(environment)
    assert Models(services, default, chosen=chosen).get().name == expected


def test_an_unknown_name_lists_the_known_ones(setenv):
    setenv(HOSTED)
    with pytest.raises(InputError, match="Known: main, Fast, env-model, embedded"):
        Models(SETTINGS, "main", chosen="mian")
    with pytest.raises(InputError, match="Unknown model 'other'"):
        Models({}, None).get("other")


def test_a_model_id_alone_says_what_is_missing(setenv):
    setenv({"FRONTDESK_MODEL": "some-model"})
    with pytest.raises(InputError, match="OPENAI_API_KEY"):
        Models({}, None).get()


def test_models_are_made_once_and_a_failed_choice_changes_nothing():
    models = Models(SETTINGS, "main")
    assert models.choose("fast") is models.get("Fast")
    with pytest.raises(InputError):
        models.choose("nope")
    assert models.get().name == "Fast"


def test_a_gguf_file_is_named_by_flag_or_in_the_settings(tmp_path):
    path = tmp_path / "tiny.GGUF"
    with pytest.raises(InputError, match="no model file"):
        Models({}, None, chosen=str(path))
    path.touch()
    models = Models({"mine": Service(file=path)}, None, chosen=str(path))
    assert (models.get().name, models.get("mine").name) == ("tiny", "mine")
    assert isinstance(models.get("mine"), EmbeddedModel)


def test_the_environments_key_goes_only_where_it_is_asked_for(server, setenv):
    setenv({"OPENAI_API_KEY": "sk-private", "OPENAI_ORG_ID": "org-private"})
    asks = Service("m", server.url, "OPENAI_API_KEY")
    models = Models({"local": Service("m", server.url), "asks": asks}, None)
    server.default = "Hi"
    complete(models.get("local"), HELLO)
    complete(models.get("asks"), HELLO)
    assert "private" not in str(server.headers[0])
    assert server.headers[1]["Authorization"] == "Bearer sk-private"


@pytest.mark.parametrize(
    ("listing", "asked"), [(["only"], "only"), (error(404), "gpt-6-luna")], ids=str
)
def test_a_local_base_url_alone_works_and_skips_the_proxy(server, setenv, listing, asked):
    server.models, server.default = listing, "Hi"
    with Server() as proxy:
        setenv({"OPENAI_BASE_URL": server.url, "http_proxy": proxy.url, "no_proxy": ""})
        assert complete(Models({}, None).get(), HELLO).text == "Hi"
    assert server.requests[0]["model"] == asked


def test_a_server_with_several_models_needs_a_choice(server, setenv):
    setenv({"OPENAI_BASE_URL": server.url})
    server.models = ["a", "b"]
    with pytest.raises(ModelError, match=r"FRONTDESK_MODEL.*a, b"):
        complete(Models({}, None).get(), HELLO)


@pytest.mark.parametrize("url", ["localhost:11434", "http://", "http://host:port/v1", "http://[x"])
def test_a_bad_base_url_is_named(setenv, url):
    setenv({"OPENAI_BASE_URL": url})
    with pytest.raises(InputError, match=r"OPENAI_BASE_URL.*whole address"):
        Models({}, None).get()


def test_a_pasted_endpoint_is_cut_back_to_its_base():
    assert Service("m", f"{URL}/chat/completions/").url == URL


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("{model: m, api_key_env: OTHER_KEY}", "Add 'base_url'"),
        (f"{{base_url: '{URL}', api_key_env: sk-secret}}", "not the key itself"),
        (f"{{base_url: '{URL}', input_price: 1}}", "output_price"),
        (f"{{base_url: '{URL}', file: a.gguf}}", "Keep one"),
        (f"{{base_url: '{URL}', params: {{stream: false}}}}", "sets 'stream' itself"),
        (f"{{base_url: '{URL}', timeout: 0}}", "out of range"),
    ],
)
def test_mistakes_in_the_settings(tmp_path, entry, problem):
    path = tmp_path / "config.yaml"
    path.write_text(entry)
    with pytest.raises(InputError, match=problem) as raised:
        bind(Service, load(path))
    assert "secret" not in str(raised.value)


def test_getting_a_model_imports_nothing_heavy():
    script = (
        "import sys; from agents.models.registry import Models, Service\n"
        f"models = Models({{'m': Service('m', '{URL}')}}, None)\n"
        "models.get(), models.get('embedded'), models.close()\n"
        "print({'openai', 'tenacity', 'xllamacpp', 'huggingface_hub', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize("key", [None, "OPENAI_API_KEY"])
def test_the_environments_headers_go_only_to_the_environments_service(server, setenv, key):
    secrets = {
        "OPENAI_CUSTOM_HEADERS": "X-Gateway: secret\nAuthorization: Bearer secret",
        "OPENAI_ORG_ID": "secret",
        "OPENAI_PROJECT_ID": "secret",
    }
    with Server(default="Hi") as other:
        server.default = "Hi"
        setenv({**KEY, **secrets, "OPENAI_BASE_URL": server.url})
        for url in server.url, other.url:
            complete(Models({"m": Service("m", url, key)}, None).get(), HELLO)
    assert str(server.headers[0]).count("secret") == 4
    assert "secret" not in str(other.headers[0])


def test_params_go_with_every_request(server, tmp_path):
    path = tmp_path / "config.yaml"
    params = "{reasoning_effort: none, temperature: 1, top_k: 5, thinking: {enabled: false}}"
    path.write_text(f"{{model: m, base_url: '{server.url}', params: {params}}}")
    server.default = "Hi"
    complete(Models({"m": bind(Service, load(path))}, None).get(), HELLO, temperature=0.2)
    sent = [server.requests[0][key] for key in ("reasoning_effort", "temperature", "thinking")]
    assert sent == ["none", 1, {"enabled": False}]


@pytest.mark.parametrize(("model", "requests"), [("gpt-6-luna", 1), ("another", 2)])
def test_a_model_that_takes_tools_only_without_reasoning_gets_them(server, model, requests):
    refusal = error(400, "Function tools need /v1/responses, or set reasoning_effort to 'none'.")
    server.default = lambda body: "Hi" if body.get("reasoning_effort") == "none" else refusal
    complete(Models({"m": Service(model, server.url)}, None).get(), HELLO, tools=[stock])
    assert len(server.requests) == requests
    assert server.requests[-1]["tools"]
