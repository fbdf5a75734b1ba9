import asyncio

import click
from tqdm import tqdm

from domain.values.errors import Code, Refusal
from projections.lists.store import ListStore
from projections.redis.connection import RedisAway
from service.bootstrap import bootstrap
from service.cli.options import settings_for
from service.settings import Settings
from service.store.log import Log
from service.store.streams import Streams
from service.worker.follower import Follower


@click.command(short_help="Discard Redis and build it again from the log.")
def command() -> None:
    """Discard everything in Redis and build it again from the log.

    Play goes on meanwhile, and lists answer UNAVAILABLE until it is done. Matches come back into
    Redis when they are asked for.
    """
    settings = settings_for(None)
    if settings.embedded:
        click.echo("Nothing to do: embedded mode builds its read models at every start.")
        return
    try:
        asyncio.run(_rebuild(settings))
    except RedisAway as away:
        raise Refusal(Code.UNAVAILABLE, "Can't reach Redis. Check FAIRTABLE_REDIS_URL.") from away
    click.echo("The read models are rebuilt.")


async def _rebuild(settings: Settings) -> None:
    async with bootstrap(settings) as service:
        await service[Streams].start_redis_afresh()
        follower = service[Follower]
        with tqdm(total=await service[Log].last_position(), unit="event", disable=None) as bar:
            while not (progress := (await service[ListStore].run())[0]).is_built:
                bar.update(progress.followed.position - bar.n)
                if not await follower.step():
                    await asyncio.sleep(0.1)  # A worker leads, and does the work.
        await follower.step_down()
