"""Opens the database that the settings name."""

import logging
import time

from domain.values.errors import Code, Refusal
from service.settings import Settings
from service.store.database import Database
from service.store.drivers.data_dir import make_data_dir, refuse_if_retired

logger = logging.getLogger(__name__)


def open_database(settings: Settings, wait_seconds: float = 0) -> Database:
    # Each mode imports only its own driver, which keeps start-up short.
    if settings.database_url is None:
        from service.store.drivers.sqlite import SQLite

        make_data_dir(settings.data_dir)
        refuse_if_retired(settings.data_dir)
        return SQLite(settings.data_dir)

    from service.store.drivers.postgres import Postgres

    postgres = Postgres(settings.database_url, settings.database_connections)
    until = time.monotonic() + wait_seconds
    said = None
    while reason := postgres.why_unreachable():
        if time.monotonic() >= until:
            raise Refusal(Code.UNAVAILABLE, f"Can't reach Postgres: {reason}")
        if reason != said:
            logger.warning("Waiting for Postgres: %s", said := reason)
        time.sleep(0.5)
    return postgres
