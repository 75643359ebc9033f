from pathlib import Path

import pytest

import specialists
from common.config import load
from router import Router


@pytest.fixture(scope="session")
def built_in_routes():
    return [load(path).data for path in sorted(Path(specialists.__file__).parent.glob("*.yaml"))]


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("weights")


@pytest.fixture(scope="session")
def built_in(built_in_routes, cache):
    return Router({"routes": built_in_routes}, cache=cache)
