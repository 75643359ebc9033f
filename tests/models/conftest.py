import pytest
from huggingface_hub import constants, hf_hub_url

from agents.models import service
from agents.models.registry import Service
from agents.models.service import ServiceModel
from tests.models.hub import Hub, tiny_model
from tests.server import Server


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def model(server):
    made = ServiceModel(Service("test-model", server.url))
    yield made
    made.close()


@pytest.fixture
def sleeps(monkeypatch):
    """The waits between attempts, which are noted here and not slept."""
    noted = []
    monkeypatch.setattr(service, "sleep", noted.append)
    return noted


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with Hub(tiny_model()) as running:
        settings = {
            "ENDPOINT": running.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": running.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_ASSETS_CACHE": str(tmp_path / "assets"),
            "HF_HUB_DISABLE_TELEMETRY": True,
            "HF_HUB_OFFLINE": False,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        assert hf_hub_url("a/b", "c").startswith(running.url)
        yield running
