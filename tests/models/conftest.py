import pytest

from agents.models import retries
from agents.models.registry import Service
from agents.models.service import ServiceModel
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
    monkeypatch.setattr(retries, "sleep", noted.append)
    return noted
