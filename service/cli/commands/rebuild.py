import asyncio
from pathlib import Path

import click

from domain.values.errors import Code, Refusal
from projections.index import damage
from projections.lists.store import ListStore
from projections.redis.connection import RedisAway
from service.bootstrap import bootstrap
from service.cli.indexing import catch_up
from service.cli.narration import show
from service.cli.options import data_dir_option, settings_for
from service.matches.rewinds import Rewinds
from service.settings import Settings
from service.store.drivers.sqlite import FILE_NAME
from service.store.index import Index
from service.store.streams import Streams
from service.worker.follower import Follower
from service.worker.indexer import Indexer


@click.command(short_help="Make the index and Redis again from the log.")
@click.option("--keep-index", is_flag=True, help="Only start Redis afresh, which takes seconds.")
@data_dir_option
def command(keep_index: bool, data_dir: Path | None) -> None:
    """Make the index again from the log, and then discard and refill Redis.

    Play, the lobby, bots and clocks go on meanwhile. Lists of past matches, leaderboards and
    searches may answer UNAVAILABLE until it is done.
    """
    settings = settings_for(data_dir)
    if settings.embedded and (keep_index or not (settings.data_dir / FILE_NAME).exists()):
        click.echo("Nothing to do: embedded mode builds its read models at every start.")
        return
    try:
        set_aside = asyncio.run(_rebuild(settings, keep_index))
    except RedisAway as away:
        raise Refusal(Code.UNAVAILABLE, "Can't reach Redis. Check FAIRTABLE_REDIS_URL.") from away
    show(
        f"{stream}: set aside, since event {at} can't be read." for stream, at in set_aside.items()
    )
    click.echo("The read models are rebuilt.")


async def _rebuild(settings: Settings, keep_index: bool) -> dict[str, int]:
    """Returns the streams that are set aside."""
    async with bootstrap(settings) as service:
        await service[ListStore].run()  # Fails at once if Redis is away.
        if not keep_index:
            await service[Indexer].start_afresh()
        await catch_up(service)
        if not settings.embedded:
            await service[Rewinds].look()  # Redis may hold the only sign of a rewound log.
            await service[Streams].start_redis_afresh()
            while not (await service[ListStore].run())[0].is_built:
                if not await service[Follower].step():
                    await asyncio.sleep(0.1)  # A worker leads, and does the work.
            await service[Follower].step_down()
        return await service[Index].glance(damage.everything)
