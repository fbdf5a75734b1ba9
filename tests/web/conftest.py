import pytest

from tests.harness import Deployment
from tests.web.plugin import catalogue_with_cups
from tests.web.visitor import Visitor, launched


# Not for the session: Playwright keeps an event loop running, and other tests start their own.
@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A server that a module shares, with the example plug-in among its games."""
    with Deployment(tmp_path_factory.mktemp("site")) as deployment:
        server = deployment.serve(wiring={"catalogue": catalogue_with_cups()})
        server.deployment = deployment
        yield server


@pytest.fixture
def visit(browser):
    """Opens a new browser profile on a server. Every test fails unless its consoles stay clean."""
    visitors = []

    def visit(server, **options):
        visitors.append(Visitor(browser, server, **options))
        return visitors[-1]

    yield visit
    complaints = [line for visitor in visitors for line in visitor.complaints()]
    for visitor in visitors:
        visitor.context.close()
    assert complaints == []
