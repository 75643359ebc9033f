import os
import shutil
from contextlib import ExitStack

import pytest
from hypothesis import settings

from frontdesk import Frontdesk
from tests import forkserver
from tests.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Run tests/history on PostgreSQL.")


def pytest_configure(config):
    """One fork server for the whole run. The workers of xdist inherit the variable."""
    if "FORKSERVER_FOLDER" not in os.environ:
        config.add_cleanup((stack := ExitStack()).close)
        os.environ["FORKSERVER_FOLDER"] = stack.enter_context(forkserver.start())


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a home folder of its own, and none of the developer's keys."""
    folder = tmp_path / "home"
    monkeypatch.setenv("FRONTDESK_HOME", str(folder))
    for name in (
        "OPENAI_API_KEY",
        "OPENAI_BASE_URL",
        "FRONTDESK_MODEL",
        "FRONTDESK_MEANING",
        "FRONTDESK_DATABASE",
        "NO_COLOR",
        "FORCE_COLOR",
    ):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture(scope="session")
def fitted(tmp_path_factory):
    """A home folder's cache that holds the built-in routes, so that they are fitted once."""
    folder = tmp_path_factory.mktemp("fitted")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FRONTDESK_HOME", str(folder))
        Frontdesk().router.find("hello")
    (folder / "cache").mkdir(exist_ok=True)
    return folder / "cache"


@pytest.fixture
def warm_home(home, fitted):
    shutil.copytree(fitted, home / "cache", dirs_exist_ok=True)
    home.chmod(0o700)
    return home


@pytest.fixture
def hosted(warm_home, monkeypatch):
    """A scripted model server, which the environment points Frontdesk at."""
    with Server() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server
