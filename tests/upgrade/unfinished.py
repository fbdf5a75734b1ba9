"""Stores whose upgrade from release 1.0 is not finished."""

from contextlib import closing

from service.settings import read_settings
from service.store.drivers.opening import open_database
from service.store.schema.migrating import finish_upgrade, migrate


def opened(deployment):
    return closing(open_database(read_settings(deployment.environment())))


def unfinished(deployment):
    """For a deployment with empty stores. An embedded server would finish it as it starts."""
    with opened(deployment) as database:
        migrate(database, finish_if_new=False)
    return deployment


def finish(deployment):
    with opened(deployment) as database:
        assert finish_upgrade(database)
