import asyncio
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path

import click

from service.bootstrap import bootstrap
from service.cli.decisions_file import read_decisions
from service.cli.narration import show
from service.cli.options import data_dir_option, settings_of_existing_store
from service.settings import Settings
from service.store.drivers.data_dir import sole_use
from service.store.rewind_alarm import RewindAlarm
from service.usecases.proof.restoring import Restoring
from service.usecases.proof.saving_decisions import Decisions


def _moment(_context: click.Context, _option: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None:
        raise click.BadParameter("give a time with its zone, such as 2027-01-31T02:00:00Z.")
    return moment


@click.command()
@click.option(
    "--backup-time",
    metavar="TIME",
    callback=_moment,
    help="When the backup was taken, such as 2027-01-31T02:00:00Z; if in doubt, a little later, "
    "but before the restore. Records then name each match's last entry in the backup, and "
    "unsigned matches created since are left alone.",
)
@click.option(
    "--decisions",
    "decisions_file",
    metavar="FILE",
    type=click.Path(allow_dash=True, path_type=Path),
    help="The latest file from `fairtable decisions`, or - for standard input. The erasures, bans, "
    "blocks, names, sign-outs, links and secrets that the backup lacks are put back.",
)
@click.option(
    "--without-decisions",
    is_flag=True,
    help="Go on without such a file, which leaves those decisions undone.",
)
@click.option(
    "--keep-unfinished",
    is_flag=True,
    help="Let unfinished matches go on, though their players may have seen the seed. Signed ones "
    "are abandoned all the same.",
)
@data_dir_option
def command(
    backup_time: datetime | None,
    decisions_file: Path | None,
    without_decisions: bool,
    keep_unfinished: bool,
    data_dir: Path | None,
) -> None:
    """Log that the database was restored from a backup.

    Records show the restore from now on, which explains honest receipts for entries that were
    lost. Redis starts afresh. Unfinished matches are abandoned, since any of them may have ended
    after the backup and shown its seed. The alarm of a rewound log ends. Best run before the
    service starts again. It is safe to repeat.
    """
    settings = settings_of_existing_store(data_dir)
    if without_decisions == (decisions_file is not None):
        raise click.UsageError(
            "Give --decisions with the latest file from `fairtable decisions`, or else "
            "--without-decisions. Without it, erasures, bans, blocks and new secrets since the "
            "backup are undone."
        )
    decisions = None if decisions_file is None else read_decisions(decisions_file)
    with sole_use(settings.data_dir) if settings.embedded else nullcontext():
        asyncio.run(_restored(settings, backup_time, decisions, keep_unfinished))


async def _restored(
    settings: Settings,
    backup_time: datetime | None,
    decisions: Decisions | None,
    keep_unfinished: bool,
) -> None:
    abandoned = failures = 0
    async with bootstrap(settings) as service:
        restoring = service[Restoring]
        changed = await restoring.log_restore(backup_time, decisions)
        if decisions is not None:
            saved_at = decisions.saved_at.isoformat(timespec="seconds")
            click.echo(f"The decisions up to {saved_at} are back. Accounts changed: {changed}.")
        click.echo("The restore is logged, and Redis starts afresh.")
        created_by = None if keep_unfinished else backup_time or restoring.now()
        async for match_id, refusal in restoring.abandon_unfinished(created_by):
            if refusal is None:
                abandoned += 1
            else:
                failures += 1
                show([f"Match {match_id}: {refusal.message}"])
        if not failures:  # A signed match that was not abandoned must stay held.
            await service[RewindAlarm].clear()
    click.echo(f"Unfinished matches abandoned: {abandoned}.")
    if failures:
        raise click.ClickException(
            f"Matches that could not be abandoned: {failures}. "
            "Any alarm stands until you run this again, or `fairtable dismiss-alarm`."
        )
