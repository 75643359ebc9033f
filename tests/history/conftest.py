import shlex

import pytest
from click.testing import CliRunner

from frontdesk import Frontdesk
from frontdesk.cli.main import frontdesk
from frontdesk.history.store import Entry
from tests.cluster import Cluster

ROUTES = {
    "math": "triggers: [equation]\nexamples: [what is the area of a circle]",
    "code": "triggers: [python, 代码]\nexamples: [sort a list of files, fix this crash]",
    "hr": "description: Holidays and benefits\ntriggers: [salary]\nexamples: [who is my manager]",
    "general": "examples: [tell me a joke, what are the benefits of yoga]",
}


@pytest.fixture(scope="session")
def cluster(request):
    if not request.config.getoption("--postgres"):
        pytest.skip("'make test-postgres' runs it")
    with Cluster() as cluster:
        yield cluster


@pytest.fixture(autouse=True)
def database(request, home, monkeypatch):
    """Under --postgres, the URL of a new database, which the environment points Frontdesk at."""
    if not request.config.getoption("--postgres") or "sqlite_only" in request.keywords:
        return None
    url = request.getfixturevalue("cluster").new_database()
    monkeypatch.setenv("FRONTDESK_DATABASE", url)
    return url


@pytest.fixture
def desk(database):
    with Frontdesk() as desk:
        yield desk


@pytest.fixture
def history(desk):
    return desk.history


@pytest.fixture
def small_routes(home):
    """Small routes in place of the built-in ones, so that their growth breaks no test."""
    (home / "specialists").mkdir(parents=True, exist_ok=True)
    for name, text in ROUTES.items():
        (home / "specialists" / f"{name}.yaml").write_text(f"replace: true\n{text}\n", "utf-8")


@pytest.fixture
def log(history, small_routes):
    """Logs a query as the router decides it, unless told who took it and by which rule."""

    def log(query, specialist=None, rule=None, **fields):
        decision = Frontdesk().router.find(query)
        usual = (decision.hit.name, "hit") if decision.hit else ("general", "fallback")
        fields.setdefault("reason", decision.reason)
        went = specialist or usual[0], rule or usual[1]
        history.log(Entry(query, decision.ranked, *went, **fields))

    return log


@pytest.fixture
def run():
    """Runs a command in this process, which spares each fit the import of its libraries."""

    def run(line, status=0):
        done = CliRunner().invoke(frontdesk, ["--debug"] * (not status) + shlex.split(line))
        assert done.exit_code == status, done.exception or done.output
        assert "Unexpected" not in done.output
        return done

    return run
