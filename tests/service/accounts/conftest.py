import pytest

from tests.harness import Deployment
from tests.harness.issuer import Issuer
from tests.harness.wire import Clock
from tests.service.accounts.studio import Studio


@pytest.fixture(scope="package")
def studio(postgres, redis, tmp_path_factory):
    issuer = Issuer(Clock())
    with Deployment(tmp_path_factory.mktemp("studio"), postgres, redis) as deployment:
        yield Studio(deployment, issuer)
    issuer.stop()


@pytest.fixture
def punctual_studio(cluster):
    """One whose clock no earlier test has advanced, so that it agrees with a command's."""
    issuer = Issuer(Clock())
    yield Studio(cluster, issuer)
    issuer.stop()
