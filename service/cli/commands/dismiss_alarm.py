import click

from service.bootstrap import Container
from service.cli.options import on_the_store
from service.store.rewind_alarm import RewindAlarm


@click.command(short_help="Let signed matches go on after a false alarm of a rewound log.")
@on_the_store
async def command(service: Container) -> None:
    """Dismiss the alarm that the log has lost events, and let held signed matches go on.

    Nothing is logged, so a receipt for a lost entry still contradicts its record. If the database
    was restored or failed over, run `fairtable restored` instead.
    """
    if (await service[RewindAlarm].refresh()).stands:
        await service[RewindAlarm].clear()
        click.echo("The alarm is dismissed.")
    else:
        click.echo("There is no alarm.")
