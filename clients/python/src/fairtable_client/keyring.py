"""A player's secret, and those that it replaced, for as long as a match may need them."""

from hashlib import sha256

from fairtable_proofs.keys import Secret

from fairtable_client.api import Api
from fairtable_client.errors import SecretError
from fairtable_client.shelf import Shelf

_MY_MATCHES = """query ($status: MatchStatus, $after: String) {
  myMatches(status: $status, after: $after) {
    nodes { matchId signed } pageInfo { hasNextPage endCursor }
  }
}"""
_SET_RECOVERY = "mutation ($secret: String!) { setRecoverySecret(secret: $secret) { id } }"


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
        fresh = {"secret": str(Secret.generate()), "recovers": False}
        return Secret.read((await self._player.set_default("secret", fresh))["secret"])

    async def all(self) -> list[Secret]:
        """All of the player's secrets, the current one first."""
        kept = await self._player.get("secret")
        held = [*([kept] if kept else []), *(await self._replaced.items()).values()]
        return list(dict.fromkeys(Secret.read(one["secret"]) for one in held))

    async def enable_recovery(self) -> None:
        secret = await self.current()
        if not (await self._player.get("secret"))["recovers"]:
            await self._api.request(_SET_RECOVERY, {"secret": secret.recovery})
            await self._player.set("secret", {"secret": str(secret), "recovers": True})

    async def make_current(self, secret: Secret, *, recovers: bool) -> None:
        kept = await self._player.get("secret")
        if kept and (old := Secret.read(kept["secret"])) != secret:
            await self._keep_for_open_matches(old)
        await self._player.set("secret", {"secret": str(secret), "recovers": recovers})

    async def add(self, secret: Secret) -> None:
        kept = await self._player.set_default("secret", {"secret": str(secret), "recovers": False})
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
