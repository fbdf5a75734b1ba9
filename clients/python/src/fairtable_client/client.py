"""The way in: one connection to one server, as one player or service."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing
from typing import Any, Self

from fairtable_proofs.values import Json

from fairtable_client.api import Api
from fairtable_client.errors import SecretError
from fairtable_client.keyring import Keyring, read_secret
from fairtable_client.listing import MatchStatus, Summary, my_matches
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

_RESCUE_CODE_LENGTH = 20
_DELETE_ME = "mutation ($secret: String) { deleteMe(secret: $secret) { playerId } }"
_LINK = """mutation ($oidcToken: String!, $secret: String) {
  linkAccount(oidcToken: $oidcToken, secret: $secret) { id }
}"""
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
        self._api.token, self._api.mend = self._session.token, self._session.mend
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
        return await self._session.create_guest(name)

    async def sign_in_with_token(self, token: str) -> Json:
        return await self._session.adopt(token.strip())

    async def recover(self, secret: str) -> Json:
        """Signs a guest in with her secret, which also lets this device sign for her seats.

        It takes the operator's rescue code too, which gives her a new secret.
        """
        symbols = "".join(filter(str.isalnum, secret)).upper()
        own = None if len(symbols) == _RESCUE_CODE_LENGTH else read_secret(secret)
        if own is None:
            player, own = await self._session.rescue(symbols)
        else:
            player = await self._session.recover(own)
        await (await self._matches()).keyring.make_current(own)
        return player

    async def link_account(self, oidc_token: str) -> None:
        """Makes that OIDC user the same player as this guest."""
        await self._api.request(_LINK, {"oidcToken": oidc_token, "secret": await self._proof()})

    async def me(self) -> Json | None:
        return await self._session.me()

    async def sign_out(self, *, everywhere: bool = False, forget_secrets: bool = False) -> None:
        """Signs out. The player's receipts stay in the store, and by default her secrets do."""
        await self._api.end_streams()
        player = await self.me()
        if player is not None:
            await self._api.request(_SIGN_OUT, {"everywhere": everywhere})
        player = player or (await self._shelf.get("session") or {}).get("player")
        await self._session.end()
        if forget_secrets and player:
            await Keyring(self._api, self._shelf.under("players", player["id"])).forget()

    async def delete_me(self) -> None:
        """Erases the player on the server, and forgets the player's secrets and receipts."""
        kept = self._shelf.under("players", await self._session.player_id())
        await self._api.end_streams()
        await self._api.request(_DELETE_ME, {"secret": await self._proof()})
        await self._session.end()
        for name in await kept.names():
            await kept.delete(name)

    async def secret(self) -> str:
        """The code to show the player. A guest's also signs her in, or else this raises."""
        if await self._session.is_guest() and not await self.secret_signs_in():
            raise SecretError("Another secret signs this guest in. Recover with it.", "OUTDATED")
        return str(await (await self._matches()).keyring.current())

    async def secret_signs_in(self) -> bool:
        """Asks the server whether this device's secret signs the guest in."""
        return await self._session.is_guest() and await (await self._matches()).keyring.signs_in()

    async def replace_secret(self) -> str:
        """Makes a new secret. The old one no longer signs in, and is kept until its matches end."""
        keyring = (await self._matches()).keyring
        return str(await keyring.replace(is_guest=await self._session.is_guest()))

    async def export_secrets(self) -> list[str]:
        """Every secret that the player's matches need, the current one first."""
        keyring = (await self._matches()).keyring
        await (keyring.signs_in() if await self._session.is_guest() else keyring.current())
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
        return Seek(self._api, await self._matches(), seek["id"], select, given)

    async def my_matches(
        self, *, status: MatchStatus | None = None, awaiting_me: bool = False, select: str = ""
    ) -> list[Summary]:
        """Every page of the player's matches. `select` adds fields to each."""
        return await my_matches(self._api, status, awaiting_me, select)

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

    async def _proof(self) -> str | None:
        return await (await self._matches()).keyring.proof(is_guest=await self._session.is_guest())

    async def _matches(self) -> Matches:
        player_id = await self._session.player_id()
        return Matches(self._api, player_id, self._shelf.under("players", player_id), self._keys)
