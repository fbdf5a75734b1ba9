"""A player's secret, and those that it replaced, for as long as a match may need them."""

from hashlib import sha256

from fairtable_proofs.keys import Secret

from fairtable_client.api import Api
from fairtable_client.errors import SecretError
from fairtable_client.session import SET_SECRET
from fairtable_client.shelf import Shelf

_MY_MATCHES = """query ($status: MatchStatus, $after: String) {
  myMatches(status: $status, after: $after) {
    nodes { matchId signed } pageInfo { hasNextPage endCursor }
  }
}"""
_CHECK = "mutation ($secret: String!) { checkRecoverySecret(secret: $secret) }"


def read_secret(typed: str) -> Secret:
    try:
        return Secret.read(typed)
    except ValueError as error:
        raise SecretError(str(error), "MALFORMED") from None


class Keyring:
    def __init__(self, api: Api, player: Shelf) -> None:
        self._api = api
        self._player = player
        self._replaced = player.under("replaced")

    async def current(self) -> Secret:
        """The player's current secret, which is made if there is none."""
        return await self._kept("secret")

    async def all(self) -> list[Secret]:
        """All of the player's secrets, the current one first."""
        kept = await self._player.get("secret")
        held = [*([kept] if kept else []), *(await self._replaced.items()).values()]
        return list(dict.fromkeys(Secret.read(one["secret"]) for one in held))

    async def signs_in(self) -> bool:
        """Whether this device's secret signs a guest in. It is registered if she has none."""
        await self._settle()
        status = await self._status_of(secret := await self.current())
        if status == "NONE":
            await self._api.request(SET_SECRET, {"secret": secret.recovery})
        return status != "OTHER"

    async def proof(self, *, is_guest: bool) -> str | None:
        """What a guest sends to show that the account is hers, if this device has a secret."""
        if is_guest:
            await self._settle()
        kept = await self._player.get("secret")
        return Secret.read(kept["secret"]).recovery if kept else None

    async def replace(self, *, is_guest: bool) -> Secret:
        """The new secret is stored before it is sent, and the old stays until it is confirmed."""
        current = await self.proof(is_guest=is_guest)
        new = await self._kept("next")
        if is_guest:
            await self._api.request(SET_SECRET, {"secret": new.recovery, "current": current})
        await self.make_current(new)
        return new

    async def make_current(self, secret: Secret) -> None:
        kept = await self._player.get("secret")
        if kept and (old := Secret.read(kept["secret"])) != secret:
            await self._keep_for_open_matches(old)
        await self._player.set("secret", {"secret": str(secret)})
        if await self._player.get("next") == {"secret": str(secret)}:
            await self._player.delete("next")

    async def forget(self) -> None:
        for name in await self._replaced.names():
            await self._replaced.delete(name)
        for name in ("next", "secret"):
            await self._player.delete(name)

    async def add(self, secret: Secret) -> None:
        kept = await self._player.set_default("secret", {"secret": str(secret)})
        if Secret.read(kept["secret"]) != secret:
            await self._keep_for_open_matches(secret)

    async def release(self, match_id: str) -> None:
        """Forgets the replaced secrets that only this ended match still needed."""
        for kept in (await self._replaced.items()).values():
            if match_id in kept["matchIds"]:
                others = [one for one in kept["matchIds"] if one != match_id]
                await self._retire(kept["secret"], others)

    async def release_ended(self) -> None:
        """Does `release` for the matches that ended while this device did not follow them."""
        replaced = (await self._replaced.items()).values()
        needing = {match_id for kept in replaced for match_id in kept["matchIds"]}
        for match_id in needing and needing - set(await self._open_matches()):
            await self.release(match_id)

    async def _kept(self, name: str) -> Secret:
        fresh = {"secret": str(Secret.generate())}
        return Secret.read((await self._player.set_default(name, fresh))["secret"])

    async def _settle(self) -> None:
        """Finishes a replacement that the server took, though its answer never came."""
        kept = await self._player.get("next")
        if kept and await self._status_of(sent := Secret.read(kept["secret"])) == "REGISTERED":
            await self.make_current(sent)

    async def _status_of(self, secret: Secret) -> str:
        answer = await self._api.request(_CHECK, {"secret": secret.recovery})
        return str(answer["checkRecoverySecret"])

    async def _keep_for_open_matches(self, secret: Secret) -> None:
        await self._retire(str(secret), await self._open_matches())

    async def _retire(self, secret: str, match_ids: list[str]) -> None:
        # A key may become a file's name, so it holds only a digest of the secret.
        name = sha256(secret.encode()).hexdigest()
        if match_ids:
            await self._replaced.set(name, {"secret": secret, "matchIds": match_ids})
        else:
            await self._replaced.delete(name)

    async def _open_matches(self) -> list[str]:
        # In this order, a match that starts between the two readings is not missed.
        matches = [
            *await self._api.pages(_MY_MATCHES, "myMatches", {"status": "WAITING"}),
            *await self._api.pages(_MY_MATCHES, "myMatches", {"status": "PLAYING"}),
        ]
        return sorted({match["matchId"] for match in matches if match["signed"]})
