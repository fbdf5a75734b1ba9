"""Real servers and tools for tests and benchmarks. Nothing here needs pytest, and nothing skips.

A store runs in a container where a Docker engine answers, else from the machine's own binaries,
else from conda-forge's. These variables change that:

    TEST_TOOLS=machine   never use Docker
    TEST_TOOLS=fetched   use neither Docker nor the machine's binaries
    TEST_TOOLS_CACHE     where fetched tools are kept
    TEST_CHROMIUM        the browser to use

Firefox and WebKit are Debian's packages, which only root's tests install by themselves.
"""

from tests.stores.browser import chromium
from tests.stores.pgbouncer import PgBouncer
from tests.stores.ports import free_port
from tests.stores.postgres import Postgres
from tests.stores.programs import program
from tests.stores.redis import Redis

__all__ = ["PgBouncer", "Postgres", "Redis", "chromium", "free_port", "program"]
