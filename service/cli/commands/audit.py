import asyncio
from pathlib import Path
from uuid import UUID

import click
from tqdm import tqdm

from domain.values.errors import Refusal
from service.bootstrap import bootstrap
from service.cli.narration import show
from service.cli.options import data_dir_option, settings_of_existing_store
from service.cli.sweep.sweep import Sweep
from service.settings import Settings
from service.store.log import Log


class _CouldNotAudit(click.ClickException):
    exit_code = 2


@click.command()
@click.argument("match_ids", metavar="[MATCH_ID]...", nargs=-1, type=click.UUID)
@click.option("--all", "whole_store", is_flag=True, help="Every match, other stream and text.")
@data_dir_option
def command(match_ids: tuple[UUID, ...], whole_store: bool, data_dir: Path | None) -> None:
    """Audit matches in the store, and compare Redis with the log.

    Decides every command again from the seed and the rules. Play may go on meanwhile. Each finding
    is one line, which gives away no secret of an unfinished match.

    Exits with 0 if all is sound, 1 if there are findings, and 2 if it could not check everything.
    """
    if whole_store == bool(match_ids):
        raise click.UsageError("Give either --all or the ids of matches.")
    chosen = [str(match_id) for match_id in dict.fromkeys(match_ids)]
    try:
        findings = asyncio.run(_audit(settings_of_existing_store(data_dir), chosen))
    except (Refusal, click.ClickException) as problem:
        raise _CouldNotAudit(problem.message) from None
    click.get_current_context().exit(1 if findings else 0)


async def _audit(settings: Settings, chosen: list[str]) -> int:
    findings = 0
    async with bootstrap(settings) as service:
        total = len(chosen) or await service[Log].last_position()
        with tqdm(total=total, unit="match" if chosen else "event", disable=None) as bar:
            sweep = service[Sweep]
            async for stream, finding in (
                sweep.chosen(chosen, bar.update) if chosen else sweep.whole_store(bar.update)
            ):
                findings += 1
                with bar.external_write_mode():
                    show([f"{stream}: {finding.message} [{finding.code}]"])
            bar.total = bar.n  # Positions have gaps, and the log may have grown.
    click.echo(f"Matches audited: {sweep.matches}. Findings: {findings}.")
    if not sweep.redis.is_complete:
        problem = "Redis did not answer, so it was not compared in full. Check FAIRTABLE_REDIS_URL."
        if not findings:
            raise _CouldNotAudit(problem)
        click.echo(problem, err=True)
    return findings
