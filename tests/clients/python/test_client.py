"""The package against an honest server."""

import asyncio
import json
import stat
from datetime import UTC, datetime, timedelta

import pytest
from fairtable_client import (
    ApiError,
    Client,
    FileStore,
    MemoryStore,
    SecretError,
    WebhookError,
    verify_webhook,
)
from standardwebhooks import Webhook

from tests.clients.python.playing import GAME, awaited_in, first_turn, play_out
from tests.harness.receiver import new_secret
from tests.harness.sittings import NO_OUTAGES, Time, serve
from tests.stores import free_port

pytestmark = pytest.mark.anyio


async def test_two_players_finish_a_match_of_secret_and_simultaneous_moves(guests):
    ada, bea = await guests(2)
    mine = {"entry": "effects { ... on WishesHandDealt { wishes { number } } }"}
    mine["match"] = "seats { botLevel }"
    hers = await ada.create_match(game="wishes", seats=3, select=mine)
    other = await bea.join_match(invite_code=hers.view["inviteCode"])
    await hers.add_bot(level="EASY")
    await asyncio.gather(play_out(hers), play_out(other))
    assert [seat["botLevel"] for seat in hers.view["seats"]] == [None, None, "EASY"]
    entries = [entry async for entry in hers.entries()]
    assert [entry["version"] for entry in entries] == [*range(1, hers.view["version"] + 1)]
    assert any(effect.get("wishes") for entry in entries for effect in entry["effects"])
    result = await hers.verify()
    assert (hers.view["status"], hers.view["signed"], result.ok) == ("FINISHED", True, True)
    assert [check.outcome for check in result.receipts] == ["CONFIRMED"] * len(entries)
    assert "key of seat 1:" in result.not_checked[1]


async def test_in_an_unsigned_match_each_adds_entropy_unasked(guests):
    ada, bea = await guests(2)
    hers = await ada.create_match(**GAME, signed=False, await_entropy=True)
    other = await bea.join_match(invite_code=hers.view["inviteCode"])
    await hers.play((await first_turn(hers))[0])
    assert [seat["addedEntropy"] for seat in hers.view["seats"]] == [True, True]
    await other.resign()
    assert (await hers.finished())["status"] == "FINISHED"
    assert (await other.verify()).ok


async def test_a_refusal_has_the_servers_code_reason_and_field(guests):
    (ada,) = await guests(1)
    with pytest.raises(ApiError) as caught:
        await ada.create_match(game="chess", seats=2)
    error = caught.value
    assert (error.code, error.reason, error.field) == ("BAD_INPUT", "NO_SUCH_CHOICE", "game")


async def test_a_server_that_is_away_is_unavailable():
    async with Client(f"http://127.0.0.1:{free_port()}", retry_seconds=0.3) as client:
        for attempt in (client.me(), anext(client.my_turns())):
            with pytest.raises(ApiError) as caught:
                await attempt
            assert caught.value.code == "UNAVAILABLE"


async def test_a_move_from_an_earlier_decision_is_not_played(guests):
    (ada,) = await guests(1)
    match = await ada.create_match(**GAME)
    await match.add_bot()
    (spin,) = await first_turn(match)
    await match.play(spin)
    await first_turn(match)
    with pytest.raises(ApiError) as caught:
        await match.play(spin)
    assert caught.value.code == "STALE_VERSION"


async def test_a_late_move_is_noted_with_its_time_though_her_next_turn_has_come(embedded):
    time = Time()
    async with Client(serve(embedded, time, **NO_OUTAGES).url) as ada:
        await ada.sign_in_as_guest("Ada")
        match = await ada.create_match(**GAME, clock_seconds=60)
        await match.add_bot()
        (spin,) = await first_turn(match)
        seen, before = match.view["version"], datetime.now(UTC)
        time.jump(61)
        await match.until(lambda view: view["version"] > seen and view["legalMoves"])
        with pytest.raises(ApiError) as caught:
            await match.play(spin)
        assert caught.value.reason == "LATE_MOVE"
        (note,) = await match.late_moves()
        assert note["seenVersion"] == seen
        assert before <= datetime.fromisoformat(note["sentAt"]) <= datetime.now(UTC)


async def test_a_replaced_secret_is_kept_until_its_match_ends(guests, api):
    store = MemoryStore()
    (ada,) = await guests(1, store=store)
    match = await ada.create_match(**GAME)
    await match.add_bot()
    await first_turn(match)
    old, new = await ada.secret(), await ada.replace_secret()
    assert await ada.export_secrets() == [new, old]
    assert old not in " ".join(await store.keys(""))
    async with Client(api.url) as phone:
        with pytest.raises(ApiError):
            await phone.recover(old)
        assert await phone.recover(new.lower()) == await ada.me()
        there = await phone.open_match(match.id)
        with pytest.raises(SecretError) as caught:
            await there.play("spin")
        assert caught.value.reason == "MISSING"
        await phone.import_secret(old)
        await there.play("spin")
        await there.resign()
        assert await phone.export_secrets() == [new]
        assert (await there.verify()).ok


async def test_a_session_outlasts_a_restart_and_only_deleting_forgets_her(api, tmp_path):
    store = FileStore(tmp_path / "ada")
    async with Client(api.url, store=store) as client:
        assert await client.me() is None
        player, secret = await client.sign_in_as_guest("Ada"), await client.secret()
    files = [path for path in (tmp_path / "ada").rglob("*") if path.is_file()]
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
    async with Client(api.url, store=store) as client:
        assert (await client.me(), await client.secret()) == (player, secret)
        await client.sign_out()
        assert await client.me() is None
        assert await store.keys("") == [f"players/{player['id']}/secret"]
        await client.recover(secret)
        await client.delete_me()
        assert await store.keys("") == []


async def test_a_client_that_only_listens_renews_its_token(api):
    store = MemoryStore()
    async with Client(api.url, store=store) as client:
        await client.sign_in_with_token(api.guest().token)
    before = json.loads(await store.get("session"))
    soon = (datetime.now(UTC).timestamp() + 0.3) * 1000
    await store.set("session", json.dumps(before | {"renewAt": soon}))
    async with Client(api.url, store=store) as client:
        assert await anext(client.my_turns()) == []
        while json.loads(await store.get("session"))["renewAt"] == soon:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        assert json.loads(await store.get("session"))["renewAt"] >= before["renewAt"]
        assert await client.me() == before["player"]


async def test_seekers_meet_sign_and_play_a_rematch(guests):
    players = await guests(2)
    lone = await players[0].seek_match(game="glamour", seats=4)
    assert ((await lone.cancel())["status"], await lone.met()) == ("CANCELLED", None)
    seeks = [await player.seek_match(game="glamour", seats=2) for player in players]
    matches = await asyncio.gather(*(seek.met() for seek in seeks))
    await matches[0].until(lambda view: view["status"] == "PLAYING")
    await matches[0].resign()
    again = [await player.rematch(matches[0].id) for player in players]
    assert (await again[0].until(lambda view: view["status"] == "PLAYING"))["signed"]


async def test_an_invitee_hears_of_her_seat_and_declines_or_accepts(guests):
    ada, bea = await guests(2)
    first, second = [await ada.create_match(**GAME) for _ in range(2)]
    notices = bea.my_notices()
    for match in (first, second):
        await match.invite((await bea.me())["id"])
        notice = await anext(notices)
        assert (notice["kind"], notice["matchId"]) == ("SEAT_OFFERED", match.id)
    await awaited_in(bea, 2)
    assert {match["matchId"] for match in await bea.invitations()} == {first.id, second.id}
    await bea.decline_seat(first.id)
    await first.leave()
    await bea.join_match(match_id=second.id)
    await second.until(lambda view: view["status"] == "PLAYING")
    assert await bea.invitations() == []


async def test_a_service_arranges_a_match_and_resumes_its_notices(api):
    token = api.with_role("service").token
    async with Client(api.url, token=lambda: token) as service, Client(api.url) as ada:
        member = await service.sign_in_player("user-1", "Ada")
        assert await ada.sign_in_with_token(member["token"]) == member["player"]
        players = [member["player"]["id"], None]
        arranged = await service.arrange_match(game="glamour", players=players, group="club")
        match = await ada.open_match(arranged["matchId"])
        await match.resign()
        async for offered in service.notices(kinds=["SEAT_OFFERED"]):
            if offered["group"] == "club":
                break
        started = await anext(service.notices(after=offered["cursor"]))
        assert (started["kind"], started["matchId"]) == ("MATCH_STARTED", match.id)


async def test_closing_the_client_ends_its_streams(guests):
    (ada,) = await guests(1)
    match = await ada.create_match(**GAME)
    waiting = asyncio.create_task(play_out(match))
    await ada.close()
    await waiting
    assert not match.is_over


def test_only_a_fresh_unaltered_webhook_under_one_of_the_secrets_is_taken():
    secret, body = new_secret(), json.dumps({"data": {"id": "n1"}})

    def headers(age=timedelta(0)):
        at = datetime.now(UTC) - age
        stamp = {"Webhook-Id": "n1", "Webhook-Timestamp": str(int(at.timestamp()))}
        return stamp | {"Webhook-Signature": Webhook(secret).sign("n1", at, body)}

    assert verify_webhook(body.encode(), headers(), [new_secret(), secret]) == {"id": "n1"}
    for arguments in (
        (body + " ", headers(), secret),
        (body, headers(timedelta(minutes=6)), secret),
        (body, headers(), new_secret()),
        (body, headers(), []),
        (body, {}, secret),
    ):
        with pytest.raises(WebhookError):
            verify_webhook(*arguments)
