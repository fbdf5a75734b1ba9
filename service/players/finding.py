"""Finding a player by what the studio or its OIDC issuer calls her."""

from dataclasses import dataclass

from service.limits.inputs import checked_key
from service.players.auth.caller import Caller
from service.players.auth.oidc_players import OidcPlayers
from service.players.registry import Players
from service.store.rows.sign_in_keys import KeyKind, SignInKeys


@dataclass(frozen=True)
class Finding:
    players: Players
    sign_in_keys: SignInKeys
    oidc_players: OidcPlayers

    async def by_external_id(self, external_id: str) -> str | None:
        return await self.by_key(KeyKind.EXTERNAL_ID, checked_key("externalId", external_id))

    async def by_oidc_subject(self, subject: str) -> str | None:
        return await self.oidc_players.find(checked_key("oidcSubject", subject))

    async def is_guest(self, caller: Caller) -> bool:
        """Before format 3, the operator's token for a studio's user passed for a guest's."""
        if caller.is_guest and caller.session.known_ending is None:
            return KeyKind.EXTERNAL_ID not in await self.sign_in_keys.of(caller.require_player())
        return caller.is_guest

    async def by_key(self, kind: KeyKind, key: str) -> str | None:
        player_id = await self.sign_in_keys.owner(kind, key)
        player = await self.players.find(player_id) if player_id else None
        if player and player.erased_at:  # The erasure was cut short before it deleted this key.
            await self.sign_in_keys.delete_all_of(player.id)
            return None
        return player.id if player else None
