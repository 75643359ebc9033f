import textwrap

import openai
import pytest

from tests.server import Server
from workflows import run_workflow
from workflows.registry import KINDS, VALIDATORS


@pytest.fixture(autouse=True)
def own_registry():
    import workflows.kinds  # noqa: F401

    before = dict(KINDS), dict(VALIDATORS)
    yield
    for registry, entries in zip((KINDS, VALIDATORS), before, strict=True):
        registry.clear()
        registry.update(entries)


@pytest.fixture
def write(tmp_path):
    def write(text, name="flow.yaml"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return str(path)

    return write


@pytest.fixture
def model(monkeypatch):
    """A scripted model, which the environment names."""
    with Server() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def client(model):
    return openai.OpenAI(base_url=model.url, api_key="key")


@pytest.fixture
def play(write):
    """Run a workflow in this process, and give what `run --json` would print."""
    return lambda text, inputs=None, **options: run_workflow(
        write(text), inputs, **options
    ).to_dict()
