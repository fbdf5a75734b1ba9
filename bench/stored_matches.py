"""Fills a store with finished matches, far faster than the API could."""

from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from random import Random
from uuid import UUID

import msgspec
from eventsourcing.persistence import EventStore
from msgspec.structs import replace
from tqdm import trange

from domain.editions.content import edition_hash, standard_edition
from domain.game.catalogue import installed_games
from domain.game.interface import random_move
from domain.match import commands as cmd
from domain.match.deciding import advance, blank_match
from domain.match.entry import Request
from domain.streams import match_companions as companions
from domain.testing.local_match import numbered_seed
from domain.values import canonical_json
from domain.values.events import Event
from service.settings import read_settings
from service.store.mapper import StructMapper
from service.store.opening import open_database
from tests.harness import Deployment

PLAYERS = 5000
_BATCH = 500

_GAME = installed_games().latest("friends-forever")
_STANDARD = standard_edition(_GAME)
# Full-length matches would take twenty minutes to make. A short track gives a few moves each.
_EDITION = replace(_STANDARD, track=(*_STANDARD.track[:5], _STANDARD.track[-1]))
_HASH = edition_hash(_EDITION)


def store_matches(deployments: list[Deployment], first: int, last: int) -> None:
    """The same two-seat matches, numbered from `first`, go into each deployment's log."""
    for start in trange(first, last, _BATCH, unit_scale=_BATCH, unit="match", disable=None):
        events = [event for number in range(start, start + _BATCH) for event in _match(number)]
        for deployment in deployments:
            with closing(open_database(read_settings(deployment.environment()))) as database:
                EventStore(StructMapper(), database.recorder).put(events)


def _match(number: int) -> Iterator[Event]:
    rng, seed, now = Random(number), numbered_seed(number), datetime.now(UTC)
    match_id = str(UUID(int=rng.getrandbits(128)))
    players = [str(UUID(int=player)) for player in rng.sample(range(PLAYERS), 2)]
    if number == 0:
        content = msgspec.Raw(canonical_json(_EDITION))
        yield companions.EditionKept(
            stream=companions.edition_stream(_HASH), version=1, content=content
        )
    yield companions.SeedKept(
        stream=companions.seed_stream(match_id), version=1, secret=seed.reveal()
    )
    yield companions.InviteIssued(
        stream=companions.invite_stream(str(number)), version=1, match_id=match_id
    )
    request = Request(cmd.CreateMatch(_GAME.id, 2), now, players[0])
    match = blank_match(match_id, _GAME, _EDITION, _HASH, seed, request)
    while True:
        entry, match = advance(match, request, seed)
        yield entry.link
        if match.outline.is_over:
            return
        if match.version == 1:
            request = Request(cmd.JoinMatch(), now, players[1])
        else:
            seat = match.outline.waits[0].seat
            move = random_move(match.legal_moves(seat), rng)
            request = Request(cmd.Play(move.notation), now, players[seat])
