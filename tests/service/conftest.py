import pytest


@pytest.fixture
def ada(replicas):
    """A guest on the first of the module's two `replicas`."""
    return replicas.one.guest("Ada")


@pytest.fixture
def bea(replicas):
    """A guest on the second."""
    return replicas.two.guest("Bea")
