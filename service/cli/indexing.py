"""Bringing the index up to date, for a command that can't count on a worker."""

from tqdm import tqdm

from service.bootstrap import Container
from service.store.log import Log
from service.worker.indexer import Indexer


async def catch_up(service: Container) -> None:
    total = await service[Log].last_position()
    with tqdm(None, "Indexing", total, leave=False, unit="event", disable=None, delay=2) as bar:
        await service[Indexer].catch_up(lambda position: bar.update(position - bar.n))
