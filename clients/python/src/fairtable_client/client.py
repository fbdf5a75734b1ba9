"""The way in: one connection to one server, as one player or service."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing
from typing import Any, Self

from fairtable_proofs.keys import Secret
from fairtable_proofs.values import Json

from fairtable_client.api import Api
from fairtable_client.keyring import read_secret
from fairtable_client.live.match import LiveMatch
from fairtable_client.live.opening import Matches
from fairtable_client.live.selection import MATCH, Select
from fairtable_client.live.witness import ServerKeys
from fairtable_client.naming import schema_names
from fairtable_client.notices import every_notice, own_notices
from fairtable_client.seek import Seek
from fairtable_client.session import CREDENTIALS, Session, TokenSource
from fairtable_client.shelf import Shelf
from fairtable_client.stores import MemoryStore, Store
from fairtable_client.verifying import Verification

_SIGN_OUT = "mutation ($everywhere: Boolean!) { signOut(everywhere: $everywhere) }"
_SIGN_IN_PLAYER = f"""mutation ($externalId: String!, $name: String) {{
  signInPlayer(externalId: $externalId, name: $name) {{ {CREDENTIALS} }}
}}"""
_AWAITING_ME = f"""query ($after: String) {{
  myMatches(awaitingMe: true, invitations: true, after: $after, first: 25) {{
    nodes {{ {MATCH} rematchOf }} pageInfo {{ hasNextPage endCursor }}
  }}
}}"""
_MY_TURNS = """subscription {
  myTurns(invitations: true) { nodes { matchId game { id } status version mySeat rematchOf } }
}"""


class Client:
    """Use it with `async with`, or call `close`.

    `token` is an OIDC or a service's token, or a function that gives the current one. It is never
    stored. Without it, the client goes on with the session in its store. Keyword arguments for an
    input are the schema's fields in snake case, such as `clock_seconds`.
    """

    def __init__(
        self,
        url: str,
        *,
        store: Store | None = None,
        token: TokenSource | None = None,
        retry_seconds: float = 90,
    ) -> None:
        self._shelf = Shelf(MemoryStore() if store is None else store)
        self._api = Api(url, retry_seconds)
        self._session = Session(self._api, self._shelf, token)
        self._api.token = self._session.token
        self._keys = ServerKeys(self._api, self._shelf.under("keys"))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Ends every stream."""
        await self._api.close()
        self._session.close()

    async def sign_in_as_guest(self, name: str) -> Json:
        """Makes a new player. To go on as the one in the store, ask `me` first."""
        await self._api.end_streams()
        return await self._session.begin("createGuest", "name", name)

    async def sign_in_with_token(self, token: str) -> Json:
        await self._api.end_streams()
        return await self._session.adopt(token.strip())

    async def recover(self, secret: str) -> Json:
        """Signs a guest in with a secret, which also lets this device sign for the
        guest's seats.
        """
        read = read_secret(secret)
        await self._api.end_streams()
        player = await self._session.begin("recover", "secret", read.recovery)
        await (await self._matches()).keyring.make_current(read, recovers=True)
        return player

    async def me(self) -> Json | None:
        return await self._session.me()

    async def sign_out(self, *, everywhere: bool = False) -> None:
        """Signs out. The player's secrets and receipts stay in the store."""
        await self._api.end_streams()
        if await self.me() is not None:
            await self._api.request(_SIGN_OUT, {"everywhere": everywhere})
        await self._session.end()

    async def delete_me(self) -> None:
        """Erases the player on the server, and forgets the player's secrets and receipts."""
        kept = self._shelf.under("players", await self._session.player_id())
        await self._api.end_streams()
        await self._api.request("mutation { deleteMe { playerId } }")
        await self._session.end()
        for name in await kept.names():
            await kept.delete(name)

    async def secret(self) -> str:
        """The code to show the player. From this call on, a guest's also works with `recover`."""
        keyring = (await self._matches()).keyring
        if await self._session.is_guest():
            await keyring.enable_recovery()
        return str(await keyring.current())

    async def replace_secret(self) -> str:
        """Makes a new secret. The old one no longer signs in, and is kept until its matches end."""
        await (await self._matches()).keyring.make_current(Secret.generate(), recovers=False)
        return await self.secret()

    async def export_secrets(self) -> list[str]:
        """Every secret that the player's matches need, the current one first."""
        await self.secret()
        keyring = (await self._matches()).keyring
        await keyring.release_ended()
        return [str(secret) for secret in await keyring.all()]

    async def import_secret(self, secret: str) -> None:
        """Adds a secret from another device. It becomes the current one if this device has none."""
        await (await self._matches()).keyring.add(read_secret(secret))

    async def create_match(
        self,
        *,
        game: str,
        seats: int,
        signed: bool = True,
        select: Select | None = None,
        **more: Any,
    ) -> LiveMatch:
        given = schema_names(more) | {"game": game, "seats": seats, "signed": signed}
        return await (await self._matches()).create(given, select)

    async def join_match(
        self,
        *,
        invite_code: str | None = None,
        match_id: str | None = None,
        select: Select | None = None,
        **more: Any,
    ) -> LiveMatch:
        """Joins a match. The seat signs if the match is signed, and adds entropy if it is not."""
        given = schema_names(more) | {"inviteCode": invite_code, "matchId": match_id}
        return await (await self._matches()).join(given, select)

    async def rematch(
        self, match_id: str, *, signs: bool = True, select: Select | None = None
    ) -> LiveMatch:
        return await (await self._matches()).rematch(match_id, select, signs=signs)

    async def open_match(self, match_id: str, *, select: Select | None = None) -> LiveMatch:
        """Follows a match in which the player has a seat already, or which the player may watch."""
        return await (await self._matches()).open(match_id, select)

    async def accept_other_device(self, match_id: str) -> None:
        """Lifts `COMMITTED_ELSEWHERE`, if the player's other device did it.

        Open the match again.
        """
        await (await self._matches()).accept_other_device(match_id)

    async def seek_match(
        self,
        *,
        game: str,
        seats: int,
        signed: bool = True,
        select: Select | None = None,
        **more: Any,
    ) -> Seek:
        given = schema_names(more) | {"game": game, "seats": seats, "signed": signed}
        seek = await self._api.command("seekMatch", given, "id")
        return Seek(self._api, await self._matches(), seek["id"], select, signs=signed)

    async def invitations(self) -> list[Json]:
        """The matches that keep a seat for the player. Accept one with `rematchOf` by `rematch`."""
        matches = await self._api.pages(_AWAITING_ME, "myMatches", {})
        return [match for match in matches if match["mySeat"] is None]

    async def decline_seat(self, match_id: str) -> None:
        await self._api.command("declineSeat", {"matchId": match_id}, "__typename")

    async def my_turns(self) -> AsyncIterator[list[Json]]:
        """The matches that await the player: at once, and whenever that changes."""
        async with aclosing(self._api.stream(_MY_TURNS, {})) as stream:
            async for data in stream:
                yield data["myTurns"]["nodes"]

    def my_notices(self, *, after: str | None = None) -> AsyncIterator[Json]:
        """The notices that concern the player, from the first or after a `cursor`."""
        return own_notices(self._api, after)

    async def sign_in_player(self, external_id: str, name: str | None = None) -> Json:
        """For a service: gives `token`, `expiresAt` and `player` for one of its own users."""
        variables = {"externalId": external_id, "name": name}
        return dict((await self._api.request(_SIGN_IN_PLAYER, variables))["signInPlayer"])

    async def arrange_match(
        self, *, game: str, players: Sequence[str | None], signed: bool = True, **more: Any
    ) -> Json:
        """For a service. `players` has an id for each seat, or None for a bot."""
        given = schema_names(more) | {"game": game, "players": list(players), "signed": signed}
        answer = await self._api.command("arrangeMatch", given, f"match {{ {MATCH} }}")
        return dict(answer["match"])

    def notices(
        self, *, after: str | None = None, kinds: Sequence[str] | None = None
    ) -> AsyncIterator[Json]:
        """For a service: each notice once and in order, from the first or after a `cursor`."""
        return every_notice(self._api, after, kinds)

    async def receipts(self, match_id: str) -> list[str]:
        return await (await self._matches()).receipts(match_id)

    async def verify_match(self, match_id: str) -> Verification:
        """Checks a match's record against the server's keys, and the player's key and receipts."""
        return await (await self._matches()).verify(match_id)

    async def request(self, query: str, variables: Json | None = None) -> Json:
        """Gives the `data`. It is sent again, unchanged, while its outcome is unknown."""
        return await self._api.request(query, variables)

    def subscribe(self, query: str, variables: Json | None = None) -> AsyncIterator[Json]:
        """Gives each `data`. After a break it subscribes again, with the same variables."""
        return self._api.stream(query, variables or {})

    async def command(self, name: str, input: Json, selection: str = "__typename") -> Json:
        """Any mutation that takes an `input`. It adds the `commandId`."""
        return await self._api.command(name, schema_names(input), selection)

    async def _matches(self) -> Matches:
        player_id = await self._session.player_id()
        return Matches(self._api, player_id, self._shelf.under("players", player_id), self._keys)
