"""`fairtable report`."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import click

from domain.game.catalogue import installed_games
from domain.record import Unreadable
from domain.report import Career, Story, match_report, player_report, story_of
from domain.values.terminal import printable
from service.cli.pinned_keys import pinned_keys
from service.cli.record_lines import records_in
from service.cli.user_file import CannotRead
from service.cli.whole_file import writing


def _names(
    _context: click.Context, _option: click.Parameter, given: Sequence[str]
) -> dict[str, str]:
    pairs = (text.partition("=") for text in given)
    names = {who.strip().lower(): printable(name.strip()) for who, _, name in pairs}
    if not all(names.values()):
        raise click.BadParameter("give a seat's number or a player's id, then = and the name.")
    return names


@click.command(short_help="Write a report that a parent can read, from records.")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--player", type=click.UUID, help="Report on all of this player's matches.")
@click.option("--jwks", metavar="URL|FILE", help="Trust only this server's keys, as `verify` does.")
@click.option(
    "--name",
    "names",
    multiple=True,
    metavar="SEAT=NAME",
    callback=_names,
    help="What to call a seat, from 0, or a player's id. Records hold no names. Repeatable.",
)
@click.option("-o", "--output", type=Path, metavar="FILE", help="Default: standard output.")
def command(
    files: Sequence[str],
    player: object,
    jwks: str | None,
    names: dict[str, str],
    output: Path | None,
) -> None:
    """Write one self-contained HTML page on a match, or with --player on a player's matches.

    Each FILE is the answer to /v1/matches/ID/record, JSON Lines from `fairtable export`, or - for
    standard input. Matches that are not over are left out. Every record is checked, and the page
    says what was found.
    """
    stories = _stories(files, jwks)
    if player is None:
        html = _on_a_match(list(islice(stories, 2)), names)
    else:
        career = Career(str(player))
        for story in stories:
            career.add(story)
        if not career.played and not career.flawed:
            raise click.UsageError(f"Player {player} played in none of these finished matches.")
        html = player_report(career, names.get(career.player))
    with writing(output) as file:
        file.write(html.encode(errors="replace"))


def _on_a_match(stories: Sequence[Story], names: dict[str, str]) -> str:
    if not stories:
        raise click.UsageError("A report needs a match that is over. Fetch its record then.")
    if stories[1:]:
        raise click.UsageError("These are several matches. Give one, or say whose with --player.")
    players = {str(index): seat.player or "" for index, seat in enumerate(stories[0].seats)}
    if strangers := names.keys() - chain(*players.items()):
        problem = f"this match has no seat or player {printable(min(strangers))}."
        raise click.BadParameter(problem, param_hint="--name")
    return match_report(stories[0], {players.get(who, who): n for who, n in names.items()}, {})


def _stories(files: Sequence[str], jwks: str | None) -> Iterator[Story]:
    """Each match that is over, once."""
    keys, games = None if jwks is None else pinned_keys(jwks), installed_games()
    seen = set()
    for file in files:
        for record in records_in(file):
            if record.view is None and record.match_id not in seen:
                seen.add(record.match_id)
                try:
                    yield story_of(record, games, keys)
                except Unreadable as error:
                    raise CannotRead(f"Match {record.match_id} in {file}", error) from None
