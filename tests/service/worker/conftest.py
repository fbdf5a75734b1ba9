import pytest

from service.worker import uptime
from service.worker.abandoning import Abandoning
from service.worker.bots import Bots
from service.worker.clocks import Clocks
from tests.conftest import BACK_ENDS
from tests.harness import Deployment
from tests.harness.sittings import NO_OUTAGES, Time, serve


@pytest.fixture(scope="module", autouse=True)
def brisk_workers():
    """These tests wait on the worker again and again, so it looks more often."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(uptime, "_BEAT_MILLISECONDS", 100)
        for duty in (Abandoning, Bots, Clocks):
            patch.setattr(duty, "look_again_seconds", 0.1)
        yield


@pytest.fixture(scope="module", params=BACK_ENDS)
def server(request, tmp_path_factory):
    """A server that also hosts Bids, and whose `time` can jump."""
    names = ("postgres", "redis") if request.param == "postgres" else ()
    stores = map(request.getfixturevalue, names)
    with Deployment(tmp_path_factory.mktemp("server"), *stores) as deployment:
        time = Time()
        server = serve(deployment, time, unfilled_seconds=3600, idle_seconds=7200, **NO_OUTAGES)
        server.deployment, server.time = deployment, time
        yield server
