"""`fairtable simulate`: many matches in memory, and their statistics."""

from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

import click
import msgspec
from fairtable_proofs.values import canonical_json
from tqdm import tqdm

from domain.editions.content import standard_edition
from domain.game.catalogue import installed_games
from domain.game.interface import AnyGame, FaultyEdition
from domain.game.vocabulary import Edition
from domain.match.commands import BotLevel
from domain.testing.simulation import Sample, Tally, simulate, simulated_setup
from domain.values.terminal import printable
from service.matches.editions import fault_lines, read_offer


@click.command(short_help="Play many matches in memory and print their statistics.")
@click.argument("game_id", metavar="GAME")
@click.option(
    "--matches",
    type=click.IntRange(1, 10**9),
    default=1000,
    show_default=True,
    help="How many matches to play.",
)
@click.option("--seats", type=int, help="Seats in each match.  [default: the game's most]")
@click.option("--seed", default=0, show_default=True, help="The same seed gives the same figures.")
@click.option(
    "--bot",
    "sensible",
    type=int,
    multiple=True,
    metavar="SEAT",
    help="A seat, from 0, for the game's sensible bot. Repeat it for more.",
)
@click.option(
    "--level",
    type=click.Choice(BotLevel, case_sensitive=False),
    default="strong",
    show_default=True,
    help="How well those bots play.",
)
@click.option(
    "--edition",
    "edition_file",
    metavar="FILE",
    type=click.Path(path_type=Path, readable=False),
    help="An edition file to play instead of the standard edition.",
)
@click.option(
    "--option",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    help="One of the game's options, such as rounds=5. Repeat it for more.",
)
def command(
    game_id: str,
    matches: int,
    seats: int | None,
    seed: int,
    sensible: tuple[int, ...],
    level: BotLevel,
    edition_file: Path | None,
    settings: tuple[str, ...],
) -> None:
    """Play many matches of GAME in memory. Print their length, who won and which rules fired.

    Seats move at random unless --bot names them. A win shared by k seats counts 1/k for each.

    \b
    Example:
      fairtable simulate friends-forever --seats 3 --bot 0 --matches 20000
    """
    game = installed_games().latest(game_id)
    edition = _edition(game, edition_file) if edition_file else standard_edition(game)
    seats = game.max_seats if seats is None else seats
    options = dict(map(_option, settings))
    setup = simulated_setup(game, edition, seats, options)
    outcomes = islice(simulate(game, edition, seats, seed, sensible, options, level), matches)
    tally = Tally(seats, setup.teams)
    for outcome in tqdm(outcomes, total=matches, unit=" matches", leave=False, mininterval=0.5):
        tally.add(outcome)
    click.echo(f"{printable(game.name)}, edition {printable(edition.name)}")
    click.echo(f"Matches: {matches:,}. Seats: {seats}. Seed: {seed}.")
    if level is not BotLevel.STRONG:
        click.echo(f"Level: {level}.")
    if options:
        click.echo(f"Options: {printable(canonical_json(setup.options).decode())}")
    for section in (_lengths(tally), _wins(tally, sensible), _rules(game, tally), _endings(tally)):
        click.echo("\n" + "\n".join(section))


def _option(setting: str) -> tuple[str, object]:
    """The value is JSON, or a bare word for a string."""
    name, equals, value = map(str.strip, setting.partition("="))
    if not equals:
        raise click.BadParameter(f"{setting!r} is not NAME=VALUE.", param_hint="--option")
    try:
        return name, msgspec.json.decode(value)
    except ValueError:
        return name, value


def _edition(game: AnyGame, file: Path) -> Edition:
    try:
        edition = read_offer(installed_games(), file).content
    except FaultyEdition as faulty:
        raise click.ClickException("\n".join(fault_lines(file, faulty.faults))) from None
    if edition.game != game.id:
        problem = f"{file} is an edition of {edition.game}, not of {game.id}."
        raise click.ClickException(printable(f"{problem} Name that game, or another file."))
    return edition


def _row(label: str, *cells: str) -> str:
    return f"{label:<24}" + "".join(f"{cell:>12}" for cell in cells)


def _part(matches: int, tally: Tally) -> str:
    """What happened at all never reads as 0.0%."""
    share = matches / tally.matches
    return f"{share:.1%}" if share >= 0.001 else "<0.1%"


def _lengths(tally: Tally) -> Iterator[str]:
    yield _row("Length", "mean", "least", "median", "90% within", "most")
    for label, sample in (("moves", tally.moves), ("rounds", tally.rounds)):
        if sample:
            percentiles = (f"{sample.percentile(percent):.0f}" for percent in (0, 50, 90, 100))
            yield _row(f"  {label}", f"{sample.mean:.1f}", *percentiles)


def _wins(tally: Tally, sensible: Collection[int]) -> Iterator[str]:
    yield _row("Wins by seat", "share", "95% from", "to")
    for seat, wins in enumerate(tally.wins_by_seat):
        yield _share(f"  seat {seat} ({'sensible' if seat in sensible else 'random'})", wins)
    yield _row("  an even share", f"{1 / len(tally.wins_by_seat):.1%}")
    if tally.won_by_nobody:
        yield _row("  nobody wins", _part(tally.won_by_nobody, tally))
    if tally.wins_by_team:
        yield ""
        yield _row("Wins by team", "share", "95% from", "to")
        for team, wins in tally.wins_by_team.items():
            yield _share(f"  seats {' and '.join(map(str, team))}", wins)
    if tally.wins_by_position[0]:
        yield ""
        yield _row("Wins by turn order", "share", "95% from", "to")
        for position, wins in enumerate(tally.wins_by_position):
            yield _share(f"  {position} after the first" if position else "  first to move", wins)


def _share(label: str, wins: Sample) -> str:
    mean, margin = wins.mean, wins.margin
    low, high = (0, 1) if margin is None else (max(0, mean - margin), min(1, mean + margin))
    return _row(label, f"{mean:.1%}", f"{low:.1%}", f"{high:.1%}")


def _rules(game: AnyGame, tally: Tally) -> Iterator[str]:
    yield _row("Effects by rule", "per match", "in matches")
    for rule in game.rule_ids:
        if tally.times_fired[rule]:
            times, matches = tally.times_fired[rule], tally.matches_fired_in[rule]
            yield _row(f"  {rule}", f"{times / tally.matches:.2f}", _part(matches, tally))
    if unfired := [rule for rule in game.rule_ids if not tally.times_fired[rule]]:
        yield f"  No effect cited {', '.join(unfired)}."


def _endings(tally: Tally) -> Iterator[str]:
    yield _row("Ended by", "matches")
    for rule, count in tally.endings.most_common():
        yield _row(f"  {rule or 'no cited rule'}", _part(count, tally))
