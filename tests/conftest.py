from collections import Counter

import pytest

from tests import ROOT
from tests.clients.python.package import installed_python
from tests.harness import Deployment
from tests.stores import Postgres, Redis

BACK_ENDS = ["embedded", "postgres"]

# What `make test-quick` leaves out: browsers, clusters, installs and faults.
SLOW_FIXTURES = {"postgres", "cluster", "client_python"}
SLOW_PLACES = {
    ROOT / "tests" / place
    for place in (
        *("web", "deploy", "faults", "upgrade", "stores", "clients/javascript", "clients/tools"),
        *("examples/test_apollo.py", "examples/test_plugin.py", "service/api/test_fuzzing.py"),
        *("service/api/rest/test_docs_page.py", "service/matches/test_hanging_games.py"),
        *("service/store/test_commits.py", "service/telemetry/test_metrics_and_probes.py"),
    )
}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out the slow kinds of test.")


def pytest_ignore_collect(collection_path, config):
    return (config.getoption("quick") and collection_path in SLOW_PLACES) or None


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        slow = [item for item in items if _needs_postgres_or_an_install(item)]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not _needs_postgres_or_an_install(item)]
    # The longest test goes first, so that the other processes don't wait for it at the end.
    items.sort(key=lambda item: item.path.name != "test_while_playing.py")
    # Of tests that share an id, xdist would run only one, and say nothing.
    shared = [name for name, count in Counter(item.nodeid for item in items).items() if count > 1]
    if shared:
        raise pytest.UsageError(f"Several tests have the id {shared[0]}.")


def _needs_postgres_or_an_install(item):
    chosen = getattr(item, "callspec", None)
    is_on_postgres = chosen and "postgres" in map(chosen.params.get, ("deployment", "server"))
    return is_on_postgres or not SLOW_FIXTURES.isdisjoint(item.fixturenames)


@pytest.fixture(scope="session")
def postgres():
    with Postgres(durable=False) as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(scope="session")
def client_python(tmp_path_factory):
    """An interpreter that has the Python client library, and none of the server's code."""
    return installed_python(tmp_path_factory)


def _deployment(request, back_end, folder):
    if back_end == "embedded":
        return Deployment(folder)
    return Deployment(folder, request.getfixturevalue("postgres"), request.getfixturevalue("redis"))


@pytest.fixture(params=BACK_ENDS)
def deployment(request, tmp_path):
    """Empty stores on each back end, with no server yet."""
    with _deployment(request, request.param, tmp_path) as deployment:
        yield deployment


@pytest.fixture
def embedded(request, tmp_path):
    """Empty stores in embedded mode only."""
    with _deployment(request, "embedded", tmp_path) as deployment:
        yield deployment


@pytest.fixture
def cluster(request, tmp_path):
    """Empty stores on Postgres and Redis only, for several replicas."""
    with _deployment(request, "postgres", tmp_path) as deployment:
        yield deployment


@pytest.fixture(scope="module", params=BACK_ENDS)
def server(request, tmp_path_factory):
    """A running server on each back end, shared by a module. Its stores are `server.deployment`."""
    with _deployment(request, request.param, tmp_path_factory.mktemp("server")) as deployment:
        server = deployment.serve()
        server.deployment = deployment
        yield server


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    """One embedded server with the default settings, for tests that don't depend on the stores."""
    with Deployment(tmp_path_factory.mktemp("api")) as deployment:
        yield deployment.serve()


@pytest.fixture(scope="session", autouse=True)
def _a_stall_is_no_outage_of_redis():
    """A busy machine can stop this process for longer than a server usually waits for Redis."""
    with pytest.MonkeyPatch.context() as patch:
        for module in ("connection", "keyspace"):
            patch.setattr(f"projections.redis.{module}.PATIENCE_SECONDS", 10)
        yield


@pytest.fixture(autouse=True)
def _commands_leave_logging_alone(monkeypatch):
    """A command that runs in the test's own process must not replace pytest's log handlers."""
    monkeypatch.setattr("service.cli.options.configure_logging", lambda settings: None)
