import asyncio
from pathlib import Path

import click

from service.bootstrap import bootstrap
from service.cli.options import data_dir_option, settings_of_existing_store
from service.settings import Settings
from service.store.rewind_alarm import RewindAlarm


@click.command(short_help="Let signed matches go on after a false alarm of a rewound log.")
@data_dir_option
def command(data_dir: Path | None) -> None:
    """Dismiss the alarm that the log has lost events, and let held signed matches go on.

    Nothing is logged, so a receipt for a lost entry still contradicts its record. If the database
    was restored or failed over, run `fairtable restored` instead.
    """
    was_raised = asyncio.run(_dismiss(settings_of_existing_store(data_dir)))
    click.echo("The alarm is dismissed." if was_raised else "There is no alarm.")


async def _dismiss(settings: Settings) -> bool:
    async with bootstrap(settings) as service:
        was_raised = (await service[RewindAlarm].refresh()).stands
        if was_raised:
            await service[RewindAlarm].clear()
        return was_raised
