"""All that is held on a player's account, as plain JSON values."""

from dataclasses import dataclass
from typing import Any

import msgspec

from domain.streams import player as events
from domain.streams.player_tag import tag_of
from domain.streams.seeks import Seek
from domain.values.events import Event
from projections.index import invitations
from service.players.blocks import Blocks
from service.players.registry import Players
from service.players.seeks import Seeks
from service.players.texts import Texts
from service.store.index import Index
from service.store.rows.sign_in_keys import KeyKind, SignInKeys
from service.store.streams import Streams


@dataclass(frozen=True)
class Held:
    players: Players
    streams: Streams
    texts: Texts
    sign_in_keys: SignInKeys
    blocks: Blocks
    seeks: Seeks
    index: Index

    async def on(self, player_id: str) -> dict[str, Any]:
        """All that is held on a player's account, except who has blocked that player."""
        keys = await self.sign_in_keys.of(player_id)
        logged = await self.streams.logged(events.player_stream(player_id))
        account = {
            "id": player_id,
            "tag": tag_of(player_id),
            "name": await self.players.name(player_id),
            "externalId": keys.get(KeyKind.EXTERNAL_ID),
            "hasRecoverySecret": KeyKind.RECOVERY_SECRET in keys,
            "blockedPlayerIds": [blocked for blocked, _ in await self.blocks.made_by(player_id)],
            "history": [entry for event in logged if (entry := await self._told(event))],
        }
        plain: dict[str, Any] = msgspec.to_builtins(account)
        return plain

    async def seating_of(self, player_id: str) -> dict[str, object]:
        """A player's seeks and invitations, ready for JSON, the oldest first."""
        return {
            "seeks": [*map(_seek, await self.seeks.all_of(player_id))],
            "invitations": [
                {"matchId": match_id, "hostId": host, "inviteeId": invitee, "at": at.isoformat()}
                for match_id, host, invitee, at in await self.index.read(
                    invitations.concerning, player_id
                )
            ],
        }

    async def _told(self, event: Event) -> dict[str, object] | None:
        words = self.texts.words
        match event:
            case events.PlayerRegistered(at=at, name=name):
                return {"event": "REGISTERED", "at": at, "name": await words(name)}
            case events.PlayerRenamed(at=at, name=name, by=by):
                is_reset = by not in (msgspec.UNSET, events.player_of(event))
                kind = "NAME_RESET" if is_reset else "RENAMED"
                return {"event": kind, "at": at, "name": await words(name)}
            case events.PlayerBanned(at=at, until=until, reason=reason):
                return {"event": "BANNED", "at": at, "until": until, "reason": await words(reason)}
            case events.PlayerUnbanned(at=at):
                return {"event": "UNBANNED", "at": at}
            case events.TokenIssued(at=at, roles=roles, expires_at=until):
                return {"event": "TOKEN_ISSUED", "at": at, "roles": list(roles), "until": until}
            case events.PlayerExported(at=at):
                return {"event": "EXPORTED", "at": at}
            case events.SignedOut(at=at, everywhere=everywhere):
                return {"event": "SIGNED_OUT", "at": at, "everywhere": everywhere}
            case events.SecretSet(at=at, origin=origin):
                return {"event": "SECRET_SET", "at": at, "origin": origin}
            case events.RescueOffered(at=at, expires_at=until):
                return {"event": "RESCUE_OFFERED", "at": at, "until": until}
            case events.AccountLinked(at=at):
                return {"event": "LINKED", "at": at}
            case events.PlayerErased(at=at):
                return {"event": "ERASED", "at": at}
        return None


def _seek(seek: Seek) -> dict[str, object]:
    opened = seek.opened
    return {
        "id": seek.id,
        "at": opened.at.isoformat(),
        **msgspec.to_builtins(opened.terms),
        "options": msgspec.json.decode(opened.terms.options or "null"),
        "botsAfterSeconds": opened.bots_after_seconds,
        "skill": opened.skill_thousandths / 1000,
        "status": seek.status.value,
        "closedAt": None if seek.closed is None else seek.closed.at.isoformat(),
        "matchId": seek.match_id,
    }
