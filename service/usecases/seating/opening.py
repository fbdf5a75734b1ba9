"""Creating a match, and joining one."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from uuid import uuid4

from msgspec import UNSET
from msgspec.structs import replace

from domain.game.catalogue import Catalogue
from domain.game.chance import entropy_digest
from domain.game.options import options_text
from domain.match import commands as cmd
from domain.match.aggregate import Match
from domain.match.entry import Request
from domain.match.outline import MatchStatus, Outline
from domain.streams import match_companions as companions
from domain.streams.server_secret import ServerSecret, tidy_invite_code
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.reasons import Reason
from projections.lists import lobby
from projections.lists.store import ListStore
from projections.redis.connection import RedisAway
from service.limits.inputs import checked_key
from service.matches.access import may_see, require_open_to
from service.matches.hot import HotMatch
from service.matches.new_matches import NewMatches
from service.matches.rating_policy import RatingPolicy
from service.matches.reader import Reader
from service.matches.writer import Order
from service.players.auth.caller import Caller
from service.settings.limits import Limits
from service.settings.seating import Seating
from service.store.streams import Streams
from service.usecases.players.blocking import Blocking
from service.usecases.playing import Playing
from service.views.lookups import Lookups
from service.views.matches import InvitationView, UpdateView


@dataclass(frozen=True)
class Opening:
    reader: Reader
    streams: Streams
    playing: Playing
    blocking: Blocking
    new_matches: NewMatches
    catalogue: Catalogue
    rating_policy: RatingPolicy
    lists: ListStore
    limits: Limits
    secret: ServerSecret
    seating: Seating
    lookups: Lookups

    async def create_match(
        self,
        caller: Caller,
        command: cmd.CreateMatch,
        command_id: str | None,
        *,
        options: object = None,
        rated: bool | None = None,
    ) -> UpdateView:
        player = caller.require_seat_taker()
        for field in ("game", "character", "edition"):
            if (value := getattr(command, field)) is not None:
                checked_key(field, value)
        if options is not None:
            text = options_text(self.catalogue.latest(command.game), options)
            command = replace(command, options=text)
        command = self.rating_policy.applied(command, rated)
        if command_id is None:
            match_id = str(uuid4())
        else:
            match_id = self.secret.derive_id("match", player, checked_key("commandId", command_id))

        async def opener(request: Request) -> tuple[HotMatch, Sequence[Event]]:
            self.seating.require_players_may_create()
            if command.visibility is cmd.Visibility.PUBLIC:
                await self._require_room_in_lobby(player)
            return await self.new_matches.as_asked(match_id, request)

        order = Order(match_id, command, player, command_id, opener=opener)
        return await self.playing.carry_out(order)

    async def invitation(self, caller: Caller, code: str) -> InvitationView:
        """What an invite code leads to.

        Links get passed on, so names show only before the start.
        """
        match = await self._invited_to(code)
        is_current = self._is_current(match.outline, code)
        if not (
            is_current
            or may_see(match.outline, caller)
            or caller.player_id in match.outline.removed
        ):
            raise _unknown_code()
        is_inviting = is_current and match.outline.status is MatchStatus.WAITING
        return InvitationView(
            self.lookups, match, shows_players=is_inviting or may_see(match.outline, caller)
        )

    async def join_match(
        self,
        caller: Caller,
        *,
        match_id: str | None,
        invite_code: str | None,
        character: str | None,
        seat: int | None,
        entropy: str | None,
        signs: bool,
        command_id: str | None,
    ) -> UpdateView:
        player = caller.require_seat_taker()
        if invite_code is not None:
            match = await self._invited_to(invite_code)
            if match_id not in (None, match.id):
                raise Refusal(
                    Code.BAD_INPUT,
                    "That code is for another match. Give only the code.",
                    reason=Reason.VALUE_UNWANTED,
                    field="matchId",
                )
        elif match_id is None:
            raise Refusal(
                Code.BAD_INPUT,
                "Give `inviteCode`, or `matchId` for a public match.",
                reason=Reason.VALUE_MISSING,
                field="inviteCode",
            )
        else:
            match = await self.reader.latest(match_id)

        async def admit(outline: Outline) -> Sequence[Event]:
            if outline.seat_of(player) is None:
                if invite_code is None:
                    require_open_to(outline, player)
                # The match itself tells a removed player why.
                elif player not in outline.removed and not self._is_current(outline, invite_code):
                    raise _unknown_code()
            await self.blocking.require_welcome(player, outline)
            return ()

        await admit(match.outline)  # The match's own refusals would tell an outsider about it.
        signs = signs and match.outline.signing is not None
        command = cmd.JoinMatch(
            None if character is None else checked_key("character", character),
            None if entropy is None else entropy_digest(checked_key("entropy", entropy)),
            seat=UNSET if seat is None else seat,
            signs=signs or UNSET,
        )
        order = Order(match.id, command, player, command_id, approval=admit)
        update = await self.playing.carry_out(order)
        await self.blocking.honour_late_blocks(player, update.match.aggregate.outline)
        return update

    async def add_entropy(
        self, caller: Caller, match_id: str, entropy: str, command_id: str | None
    ) -> UpdateView:
        caller.require_player()
        command = cmd.AddEntropy(entropy_digest(checked_key("entropy", entropy)))
        return await self.playing.submit(caller, match_id, command, command_id)

    async def _require_room_in_lobby(self, host: str) -> None:
        """Refuses a host who has too many tables in the lobby.

        It may let a few too many through, since creating a match must not wait for the lists.
        """
        most = self.limits.max_lobby_matches
        with suppress(RedisAway):
            if await lobby.count_hosted(self.lists, host) >= most:
                raise Refusal(
                    Code.FORBIDDEN,
                    f"You have {most} public matches waiting for players. Cancel one first.",
                    reason=Reason.TOO_MANY_IN_LOBBY,
                )

    async def _invited_to(self, typed: str) -> Match:
        """The match that has this invite code, or had it before."""
        code = tidy_invite_code(checked_key("inviteCode", re.sub(r"[ \t\r\n]+", "", typed)))
        for event in await self.streams.read(companions.invite_stream(code)) if code else ():
            if isinstance(event, companions.InviteIssued):
                match = await self.reader.latest(event.match_id)
                if self._is_current(match.outline, typed):
                    return match
                return await self.reader.from_log(match.id) or match  # Redis may be behind.
        raise _unknown_code()

    def _is_current(self, outline: Outline, typed: str) -> bool:
        return tidy_invite_code(typed) == self.secret.invite_code(outline.id, outline.code_changes)


def _unknown_code() -> Refusal:
    return Refusal(
        Code.NOT_FOUND,
        "No match has that invite code. Check it with the host.",
        reason=Reason.INVITE_CODE_UNKNOWN,
        field="inviteCode",
    )
