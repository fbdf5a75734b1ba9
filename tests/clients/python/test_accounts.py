"""A guest's secret keeps her account, whatever happens to her token or to an answer."""

import json

import pytest
from fairtable_client import ApiError, Client, MemoryStore, SecretError
from fairtable_client.api import Api

from service.usecases.players.rescuing import Rescuing

pytestmark = pytest.mark.anyio

FAR_AHEAD = 10**14


async def change_session(store, **changes):
    await store.set("session", json.dumps(json.loads(await store.get("session") or "{}") | changes))


async def signed_in_by(api, secret):
    async with Client(api.url) as phone:
        return await phone.recover(secret)


@pytest.mark.parametrize("renew_at", [1, FAR_AHEAD])
async def test_her_secret_mends_a_token_that_ran_out_whatever_the_clock_says(api, renew_at):
    store = MemoryStore()
    async with Client(api.url, store=store) as client:
        player = await client.sign_in_as_guest("Ada")
    await change_session(store, token="ran.out.long-ago", renewAt=renew_at)
    async with Client(api.url, store=store) as client:
        assert await client.me() == player
    await change_session(store, token="ran.out.long-ago", renewAt=renew_at)
    async with Client(api.url, store=store) as client:
        assert await anext(client.my_turns()) == []


async def test_a_guest_from_before_secrets_were_registered_gets_hers_at_her_next_visit(api):
    store, guest, secret = MemoryStore(), api.guest("Ada"), "ZYXW-4567-89AB-CDEF-GHJK-MNPQ-RSTV"
    player = {"id": guest.id, "name": "Ada"}
    await change_session(store, token=guest.token, player=player, renewAt=FAR_AHEAD)
    await store.set(f"players/{guest.id}/secret", json.dumps({"secret": secret, "recovers": False}))
    async with Client(api.url, store=store) as client:
        assert await client.me() == player == await signed_in_by(api, secret)


async def test_a_new_secret_whose_answer_was_lost_is_not_lost(api, monkeypatch):
    request = Api.request

    async def losing(self, query, variables=None):
        answer = await request(self, query, variables)
        if "setRecoverySecret" in query:
            raise ApiError("The answer was lost.", "UNAVAILABLE")
        return answer

    monkeypatch.setattr(Api, "request", losing)
    async with Client(api.url) as client:
        player, old = await client.sign_in_as_guest("Ada"), await client.secret()
        with pytest.raises(ApiError):
            await client.replace_secret()
        assert (new := await client.secret()) != old
    assert await signed_in_by(api, new) == player


async def test_a_rescue_code_gives_her_a_new_secret_and_signs_her_other_device_out(api):
    store = MemoryStore()
    async with Client(api.url) as lost, Client(api.url, store=store) as found:
        player = await lost.sign_in_as_guest("Ada")
        code = api.call(api.app[Rescuing].offer(player["id"])).code
        assert await found.recover(code.lower()) == player
        assert await signed_in_by(api, await found.secret()) == player
        assert await lost.me() is None
        await found.sign_out(forget_secrets=True)
        assert await store.keys("") == []


async def test_a_device_knows_when_another_secret_signs_her_in(api):
    token = api.guest().token
    async with Client(api.url) as first, Client(api.url) as second:
        for client in (first, second):
            await client.sign_in_with_token(token)
        assert [await first.secret_signs_in(), await second.secret_signs_in()] == [True, False]
        with pytest.raises(SecretError) as caught:
            await second.secret()
        assert caught.value.reason == "OUTDATED"
