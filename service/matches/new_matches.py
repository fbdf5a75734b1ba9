"""A match at version 0, with the seed, the invite code and the edition that commit with entry 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec
from fairtable_proofs.values import canonical_json

from domain.game.catalogue import Catalogue
from domain.game.chance import Seed
from domain.game.interface import AnyGame
from domain.game.vocabulary import Edition
from domain.match.commands import CreateMatch
from domain.match.deciding import blank_match
from domain.match.entry import Request
from domain.streams import match_companions as companions
from domain.streams.server_secret import ServerSecret
from domain.values.events import Event
from service.matches.editions import Editions
from service.matches.hot import HotMatch
from service.matches.plugins.set_aside import SetAside
from service.store.log import Log

NewSeed = Callable[[], Seed]


@dataclass(frozen=True)
class NewMatches:
    log: Log
    secret: ServerSecret
    new_seed: NewSeed
    set_aside: SetAside
    catalogue: Catalogue
    editions: Editions

    async def as_asked(self, match_id: str, request: Request) -> tuple[HotMatch, Sequence[Event]]:
        """A match of the game and the edition that the request names."""
        assert isinstance(request.command, CreateMatch)
        game = self.catalogue.latest(request.command.game)
        edition = self.editions.choose(game, request.command.edition)
        return await self.open(match_id, game, edition.content, edition.hash, request)

    async def open(
        self, match_id: str, game: AnyGame, edition: Edition, edition_hash: str, request: Request
    ) -> tuple[HotMatch, Sequence[Event]]:
        self.set_aside.require_fit(game)
        seed = self.new_seed()
        blank = blank_match(match_id, game, edition, edition_hash, seed, request)
        invite = companions.invite_stream(self.secret.invite_code(match_id))
        events: list[Event] = [
            companions.SeedKept(
                stream=companions.seed_stream(match_id), version=1, secret=seed.reveal()
            ),
            companions.InviteIssued(stream=invite, version=1, match_id=match_id),
        ]
        stream = companions.edition_stream(edition_hash)
        if not await self.log.stored(stream):  # The log keeps each edition once.
            content = msgspec.Raw(canonical_json(edition))
            events.append(companions.EditionKept(stream=stream, version=1, content=content))
        return HotMatch(blank, seed), events
