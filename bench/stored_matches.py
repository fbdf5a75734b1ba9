"""Fills a store with matches, far faster than the API could."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from functools import cache
from random import Random
from uuid import UUID

import msgspec
from fairtable_proofs.values import canonical_json
from msgspec.structs import replace
from tqdm import tqdm

from domain.editions.content import edition_hash, standard_edition
from domain.game.catalogue import installed_games
from domain.game.vocabulary import Edition, TextUse
from domain.match import commands as cmd
from domain.match.aggregate import Match
from domain.match.bots import bot_move
from domain.match.deciding import advance, blank_match
from domain.match.entry import Request
from domain.streams import match_companions as companions
from domain.testing.local_match import numbered_seed
from domain.values.events import Event
from domain.values.personal_text import PersonalText
from service.settings import read_settings
from service.store.drivers.mapper import StructMapper
from service.store.drivers.opening import open_database
from tests.harness import Deployment

PLAYERS = 5000
GROUPS = 20
_BATCH = 250
_GAMES = installed_games()

Maker = Callable[[int], Iterable[Event]]
"""Gives the events of the match with that number."""


def store_matches(deployments: list[Deployment], numbers: range, make: Maker) -> None:
    """The same matches go into each deployment's log."""
    starts = range(0, len(numbers), _BATCH)
    for start in tqdm(starts, unit_scale=_BATCH, unit="match", disable=len(starts) < 2 or None):
        events = [event for number in numbers[start : start + _BATCH] for event in make(number)]
        _store(deployments, events)


def store_editions(deployments: list[Deployment]) -> None:
    """Call it once, before any match is stored or played."""
    editions = [_short_track(), *(standard_edition(game) for game in _GAMES.games)]
    kept: list[Event] = [
        companions.EditionKept(
            stream=companions.edition_stream(edition_hash(edition)),
            version=1,
            content=msgspec.Raw(canonical_json(edition)),
        )
        for edition in editions
    ]
    _store(deployments, kept)


def player_id(number: int) -> str:
    return str(UUID(int=number))


def match_id(number: int) -> str:
    return str(UUID(int=Random(number).getrandbits(128)))


def short_and_finished(number: int) -> Iterator[Event]:
    """Full-length matches would take twenty minutes to make. A short track gives a few moves each.

    Every tenth is arranged in a group, with its number as the reference.
    """
    players = random_players(number, 2)
    opening = cmd.CreateMatch("friends-forever", 2)
    if number % 10 == 0:
        terms = {"group": f"group-{number // 10 % GROUPS}", "reference": str(number)}
        opening = cmd.ArrangeMatch("friends-forever", 2, players=tuple(players), **terms)
    return played(number, opening, players, edition=_short_track())


def random_players(number: int, count: int) -> list[str]:
    return [*map(player_id, Random(number).sample(range(PLAYERS), count))]


def played(
    number: int,
    opening: cmd.CreateMatch,
    players: list[str],
    *,
    edition: Edition | None = None,
    entries: int | None = None,
    at: datetime | None = None,
) -> Iterator[Event]:
    """A match up to its end, or to that many entries, or until it lacks a player."""
    rng, seed, at = Random(number), numbered_seed(number), at or datetime.now(UTC)
    game, identity = _GAMES.latest(opening.game), match_id(number)
    edition = edition or _standard(game.id)
    yield companions.SeedKept(
        stream=companions.seed_stream(identity), version=1, secret=seed.reveal()
    )
    yield companions.InviteIssued(
        stream=companions.invite_stream(str(number)), version=1, match_id=identity
    )
    request = Request(opening, at, None if isinstance(opening, cmd.ArrangeMatch) else players[0])
    match = blank_match(identity, game, edition, _hash(edition), seed, request)
    while True:
        entry, match = advance(match, request, seed)
        yield entry.link
        if match.outline.is_over or match.version == entries:
            return
        if match.outline.waits:
            seat = match.outline.waits[0].seat
            request = Request(_move(match, seat, rng), at, players[seat])
        elif match.version < len(players):
            request = Request(cmd.JoinMatch(), at, players[match.version])
        else:
            return


def _move(match: Match, seat: int, rng: Random) -> cmd.Play:
    move = bot_move(match, seat, rng)
    return cmd.Play(
        move.notation, PersonalText("0" * 64) if move.text_use is TextUse.REQUIRED else None
    )


def _store(deployments: list[Deployment], events: list[Event]) -> None:
    rows = [*map(StructMapper().to_stored_event, events)]
    for deployment in deployments:
        database = open_database(read_settings(deployment.environment()))
        with closing(database), asyncio.Runner() as runner:
            runner.run(database.append(rows))
            runner.run(database.stop_appending())


@cache
def _standard(game_id: str) -> Edition:
    return standard_edition(_GAMES.latest(game_id))


@cache
def _short_track() -> Edition:
    standard = _standard("friends-forever")
    return replace(standard, track=(*standard.track[:5], standard.track[-1]))


_hash = cache(edition_hash)
