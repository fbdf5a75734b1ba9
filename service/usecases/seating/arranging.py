"""A service seats its own players."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from uuid import uuid4

from msgspec.structs import replace

from domain.game.catalogue import Catalogue
from domain.game.options import options_text
from domain.match.commands import ArrangeMatch, ForfeitReason
from domain.match.creating import require_seats_and_clock
from domain.match.outline import Outline
from domain.streams.server_secret import ServerSecret
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.reasons import Reason
from service.limits.inputs import checked_id, checked_key
from service.matches.access import Access
from service.matches.arranged import ArrangedMatches
from service.matches.rating_policy import RatingPolicy
from service.players.auth.caller import Caller
from service.players.blocks import Blocks
from service.players.registry import Players
from service.store.time import Now
from service.usecases.seating.unseating import Unseating
from service.views.lookups import Lookups
from service.views.matches import UpdateView


@dataclass(frozen=True)
class Arranging:
    arranged: ArrangedMatches
    players: Players
    blocks: Blocks
    unseating: Unseating
    policy: RatingPolicy
    catalogue: Catalogue
    secret: ServerSecret
    lookups: Lookups
    now: Now

    async def arrange_match(
        self,
        caller: Caller,
        command: ArrangeMatch,
        *,
        options: object,
        rated: bool | None,
        command_id: str | None,
    ) -> UpdateView:
        service = caller.require_player()
        for field in ("game", "edition", "group", "reference"):
            if (value := getattr(command, field)) is not None:
                checked_key(field, value)
        game = self.catalogue.latest(command.game)
        require_seats_and_clock(game, command)
        people = {
            seat: checked_id("player", player)
            for seat, player in enumerate(command.players)
            if player is not None
        }
        command = replace(command, options=options_text(game, options))
        command = self.policy.applied(command, rated)
        match_id = str(uuid4())
        if command_id is not None:
            key = checked_key("commandId", command_id)
            match_id = self.secret.derive_id("arranged", service, key)

        async def approve(_: Outline) -> Sequence[Event]:
            for seat, player in people.items():
                await self._require_able(service, seat, player)
            for pair in await self.blocks.among([*people.values()]):
                one, other = (seat for seat, player in people.items() if player in pair)
                problem = f"A block keeps seats {one} and {other} apart. Name another player."
                raise Refusal(
                    Code.FORBIDDEN, problem, reason=Reason.PLAYERS_KEPT_APART, field="players"
                )
            return ()

        moment = await self.arranged.open(match_id, command, approve)
        await self._unseat_the_gone(match_id, people.values())
        return UpdateView.of(self.lookups, moment, Access(is_service=True))

    async def _unseat_the_gone(self, match_id: str, people: Iterable[str]) -> None:
        """Removes players who were banned or erased just as the match was being created."""
        for player_id in people:
            player = await self.players.find(player_id)
            if player is not None and not player.may_play(self.now()):
                reason = ForfeitReason.ERASED if player.erased_at else ForfeitReason.BANNED
                await self.unseating.unseat_in(match_id, player_id, reason)

    async def _require_able(self, service: str, seat: int, player_id: str) -> None:
        player = await self.players.find(player_id)
        if player is None:
            problem = f"There is no player with the id given for seat {seat}. Check the id."
            raise Refusal(Code.NOT_FOUND, problem, field="players")
        if player_id == service:
            problem = f"Seat {seat} has your own id, and a service takes no seat."
            raise Refusal(Code.BAD_INPUT, problem, field="players")
        if not player.may_play(self.now()):
            state = "was erased" if player.erased_at else "is banned"
            problem = f"The player for seat {seat} {state}. Name another, or null for a bot."
            raise Refusal(
                Code.FORBIDDEN, problem, reason=Reason.PLAYER_UNAVAILABLE, field="players"
            )
