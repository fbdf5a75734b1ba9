"""Real servers on real stores, and plain clients to talk to them."""

from tests.harness.client import ApiError, Client, refused
from tests.harness.deployment import Deployment
from tests.harness.matches import Party, eventually

__all__ = ["ApiError", "Client", "Deployment", "Party", "eventually", "refused"]
