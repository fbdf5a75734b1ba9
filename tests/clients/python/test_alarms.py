"""The package against a server that lies, and signs its lies with a key that it publishes."""

import json

import msgspec
import pytest
from fairtable_client import Alarm, ApiError, Client, MemoryStore
from fairtable_client.transport import Transport
from fairtable_proofs.jws import RECEIPT_TYPE, Jws
from fairtable_proofs.values import canonical_json, sha256_hex

from tests.clients.python.playing import GAME, first_turn
from tests.domain.record.matches import KEY

pytestmark = pytest.mark.anyio


class Liar:
    """`update` edits each entry with its view. `request` edits each request's variables."""

    def update(self, entry, match):
        pass

    def view(self, match):
        """Edits the view with which a match is opened."""

    def request(self, query, variables):
        pass


@pytest.fixture
def liar(monkeypatch):
    liar, keys, ask, subscribe = Liar(), Transport.keys, Transport.ask, Transport.subscribe

    async def more_keys(self):
        return [*await keys(self), msgspec.to_builtins(KEY.public)]

    async def edited_ask(self, query, variables, token):
        liar.request(query, variables)
        data = await ask(self, query, variables, token)
        match = data.get("match") or {}
        for entry in match.get("entries", {}).get("nodes", ()):
            liar.update(entry, {})
        if "legalMoves" in match:
            liar.view(match)
        return data

    async def edited_updates(self, *arguments):
        async for data in subscribe(self, *arguments):
            if data is not None:
                liar.update(**data["matchUpdates"])
            yield data

    monkeypatch.setattr(Transport, "keys", more_keys)
    monkeypatch.setattr(Transport, "ask", edited_ask)
    monkeypatch.setattr(Transport, "subscribe", edited_updates)
    return liar


def sign(entry, **claims):
    entry["receipt"] = KEY.sign(RECEIPT_TYPE, Jws.read(entry["receipt"]).claims | claims)


def edit_effects(entry, edit):
    text = canonical_json(edit(json.loads(entry["publicEffects"])))
    entry["publicEffects"] = text.decode()
    sign(entry, publicEffectsDigest=sha256_hex(text))


def another_hash(entry, match):
    entry["hash"] = match["hash"] = "f" * 64
    sign(entry, hash=entry["hash"])


def adding(effect):
    return lambda entry, match: edit_effects(entry, lambda effects: [*effects, effect])


async def started(client):
    match = await client.create_match(**GAME)
    await match.add_bot()
    await first_turn(match)
    return match


async def alarm_of(step):
    with pytest.raises(Alarm) as caught:
        await step
    return caught.value.reason


LIES = {
    "another hash": (another_hash, "HISTORY_CHANGED"),
    "other public effects": (adding({"type": "Nothing"}), "HISTORY_CHANGED"),
    "another commitment": (lambda entry, _: sign(entry, seedCommitment="0"), "COMMITMENT_CHANGED"),
    "a false seed": (lambda _, match: match.update(seed="0" * 64), "COMMITMENT_CHANGED"),
    "an altered receipt": (lambda entry, _: entry.update(receipt="x"), "BAD_RECEIPT"),
    "another entry's receipt": (lambda entry, _: sign(entry, version=9), "BAD_RECEIPT"),
}


@pytest.mark.parametrize("lie", LIES)
async def test_a_lie_about_the_past_stops_all_signing_for_good(guests, liar, lie):
    store, (tell, reason) = MemoryStore(), LIES[lie]
    (ada,) = await guests(1, store=store)
    match = await started(ada)
    await match.close()
    signed = [key for key in await store.keys("") if "/signed/" in key]
    if lie == "a false seed":
        liar.view = lambda match: tell(None, match)
    else:
        liar.update = lambda entry, match: entry["version"] == 2 and tell(entry, match)
    assert await alarm_of(first_turn(await ada.open_match(match.id))) == reason

    vars(liar).clear()
    again = await ada.open_match(match.id)
    assert await alarm_of(again.play("spin")) == reason
    assert "ProofAccepted" not in (await again.resign())["publicEffects"]
    assert [key for key in await store.keys("") if "/signed/" in key] == signed
    kept = [Jws.read(receipt).claims["version"] for receipt in await ada.receipts(match.id)]
    assert kept.count(2) == (2 if reason == "HISTORY_CHANGED" else 1)


@pytest.mark.parametrize(("version", "number"), [(1, 1), (4, 2), (4, 1024)])
async def test_a_new_device_is_not_led_to_a_later_share(guests, api, liar, version, number):
    (ada,) = await guests(1)
    match = await started(ada)
    await match.close()
    skip = adding({"type": "ShareSkipped", "seat": 0, "shareNumber": number})
    liar.update = lambda entry, match: entry["version"] == version and skip(entry, match)
    async with Client(api.url) as phone:
        await phone.recover(await ada.secret())
        assert await alarm_of((await phone.open_match(match.id)).play("spin")) == "WRONG_SHARE"


async def test_she_gives_no_share_for_a_move_that_the_log_does_not_ask_for(guests, liar):
    (ada,) = await guests(1)
    liar.view = lambda match: match.update(legalMoves=[{"notation": "spin"}])
    liar.update = lambda entry, match: liar.view(match)
    match = await ada.create_match(**GAME)
    assert await alarm_of(match.play("spin")) == "NOT_ASKED"


@pytest.mark.parametrize(
    ("field", "value", "signed"),
    [("signed", False, True), ("anchor", "0" * 64, True), ("entropy", "his own", False)],
)
async def test_a_seat_that_is_not_as_she_asked_raises_an_alarm(guests, liar, field, value, signed):
    (ada,) = await guests(1)

    def replace(query, variables):
        if field in variables.get("input", {}):
            variables["input"][field] = value

    liar.request = replace
    assert (
        await alarm_of(first_turn(await ada.create_match(**GAME, signed=signed))) == "SEAT_CHANGED"
    )


async def test_an_older_commitment_counts_only_once_she_says_that_it_is_hers(guests, api):
    (ada,) = await guests(1)
    match, store = await started(ada), MemoryStore()
    async with Client(api.url, store=store) as phone:
        player = await phone.recover(await ada.secret())
        await store.set(f"players/{player['id']}/matches/{match.id}/nonces/1", json.dumps("0" * 32))
        assert await alarm_of(first_turn(await phone.open_match(match.id))) == "COMMITTED_ELSEWHERE"
        await phone.accept_other_device(match.id)
        assert (await (await phone.open_match(match.id)).play("spin"))["seat"] == 0


async def test_a_signed_move_that_got_no_answer_is_sent_again_after_a_restart(guests, liar):
    (ada,) = await guests(1, retry_seconds=0)
    match, proofs = await started(ada), []

    def lose_the_first(query, variables):
        if "proof" in variables:
            proofs.append(variables["proof"])
            if len(proofs) == 1:
                raise ApiError("The answer was lost.", "UNAVAILABLE")

    liar.request = lose_the_first
    with pytest.raises(ApiError):
        await match.play("spin")
    await match.close()
    again = await ada.open_match(match.id)
    assert again.view["version"] > match.view["version"]
    assert proofs == [proofs[0]] * 2
