from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any
from uuid import UUID

import click
import msgspec
from tqdm import tqdm

from domain.game.catalogue import Catalogue
from domain.match.outline import MatchStatus
from domain.values.errors import Refusal
from projections.index import search
from projections.index.search import MatchFilter
from service.bootstrap import Container
from service.cli.indexing import catch_up
from service.cli.options import on_the_store
from service.cli.results_csv import ResultRows
from service.cli.whole_file import has_content, writing
from service.players.registry import Players
from service.server.memory import settle_memory
from service.store.index import Index
from service.usecases.officials.searching import checked_filter
from service.usecases.players.player_data import PlayerData
from service.usecases.proof.exporting import Exporting


def _time(_context: click.Context, _option: click.Parameter, text: str | None) -> datetime | None:
    try:
        time = None if text is None else datetime.fromisoformat(text.strip())
    except ValueError:
        raise click.BadParameter("give a day or a time: 2027-01-31, 2027-01-31T18:00Z.") from None
    return time and (time if time.tzinfo else time.replace(tzinfo=UTC))


@click.command(short_help="Export matches, or all that is held on one player.")
@click.option("--player", type=click.UUID, help="Export all that is held on her, and tell her.")
@click.option(
    "--with-player", "player_id", type=click.UUID, help="Only matches in which she has a seat."
)
@click.option("--game", help="Only matches of this game.")
@click.option(
    "--status",
    type=click.Choice(MatchStatus, case_sensitive=False),
    help="Only those with this status.",
)
@click.option("--group", help="Only this group's matches.")
@click.option("--reference", help="Only matches with this reference.")
@click.option(
    "--since", "created_since", metavar="TIME", callback=_time, help="Created then or later (UTC)."
)
@click.option(
    "--before", "created_before", metavar="TIME", callback=_time, help="Created before then (UTC)."
)
@click.option("--ended-since", metavar="TIME", callback=_time, help="Ended then or later (UTC).")
@click.option("--ended-before", metavar="TIME", callback=_time, help="Ended before then (UTC).")
@click.option(
    "--format",
    "layout",
    type=click.Choice(["jsonl", "csv"], case_sensitive=False),
    help="A record a line, or a row for each seat. Default: csv for a .csv file, else jsonl.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. Default: standard output.",
)
@on_the_store
async def command(
    service: Container, player: UUID | None, layout: str | None, output: Path | None, **given: Any
) -> None:
    """Export matches, the newest first, or all that is held on one player.

    JSON Lines holds records that `fairtable verify` checks. CSV holds results, and is safe to open
    in a spreadsheet. Play may go on meanwhile. Exits with 1 if a match could not be exported.
    """
    if player and (layout or any(value is not None for value in given.values())):
        raise click.UsageError(
            "--player takes no filter or format. For matches, use --with-player."
        )
    is_csv = layout == "csv" or (not layout and output and output.suffix.lower() == ".csv")
    given["player_id"] = given["player_id"] and str(given["player_id"])
    wanted, failures = checked_filter(**given), 0
    with writing(output) as file:
        if player:
            await service[Players].note_export(str(player))
            await catch_up(service)
            file.write(msgspec.json.format(await service[PlayerData].document(str(player))) + b"\n")
        else:
            written, failures = await _matches(service, wanted, bool(is_csv), file)
            if not written and has_content(output):
                raise click.ClickException(f"No match was exported, so {output} was left as it is.")
    if failures:
        raise click.ClickException(f"Matches that could not be exported: {failures}.")


async def _matches(
    service: Container, wanted: MatchFilter, is_csv: bool, file: IO[bytes]
) -> tuple[int, int]:
    """Returns how many matches were exported, and how many could not be."""
    await catch_up(service)
    index, of_game = service[Index], MatchFilter(game=wanted.game)
    # A game that is no longer installed can still have matches.
    if wanted.game and not await index.glance(search.matches, of_game, None, 1):
        service[Catalogue].latest(wanted.game)
    total = await index.glance(search.count_matches, wanted)
    lines = service[ResultRows].lines if is_csv else service[Exporting].public_records
    settle_memory()
    file.write(ResultRows.heading if is_csv else b"")
    written = failures = 0
    with tqdm(total=total, unit="match", disable=None) as bar:
        async for match_ids in index.match_ids(wanted):
            for match_id, line in zip(match_ids, await lines(match_ids), strict=True):
                if isinstance(line, Refusal):
                    failures += 1
                    with bar.external_write_mode():
                        click.echo(f"Match {match_id}: {line.message}", err=True)
                else:
                    written += 1
                    file.write(line if is_csv else line + b"\n")
            bar.update(len(match_ids))
    click.echo(f"Matches exported: {written}.", err=True)
    return written, failures
