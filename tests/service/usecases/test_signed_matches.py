"""Signed matches through the API, in each way that players come to a table."""

import json

import pytest

from service.cli.sweep.sweep import Sweep
from tests.harness import Party, eventually, refused
from tests.harness.client import UPDATE
from tests.harness.company import arrange, invite, match_found_by, own_terms, seek
from tests.harness.desk import delete_me, open_dispute, read_dispute, record, verified
from tests.harness.signing import Device, SignedParty
from tests.harness.sittings import NO_OUTAGES, Time, serve
from tests.service.api.rest.client import Rest

GAMES = {"friends-forever": 2, "glamour": 2, "wishes": 3}
SEAT = "signs openingStep seatedVersion publicKey anchor nonce sharesUsed nextShare"
EVERYTHING_SEEN = "record entries { nodes { publicEffects receipt effects { text } } }"


def rematch(player, match_id, **arguments):
    query = f"""mutation($input: MatchInput!, $signs: Boolean! = false) {{
        rematch(input: $input, signs: $signs) {{ {UPDATE} }}
    }}"""
    return player.ask(query, input={"matchId": match_id}, **arguments)["rematch"]["match"]


def signers(player, match_id):
    return [seat["signs"] for seat in player.match(match_id, "seats { signs }")["seats"]]


async def findings_in_the_store(server):
    return [found async for found in server.app[Sweep].whole_store(lambda _: None)]


def plays_and_verifies(party):
    party.start().play(3)
    party.devices[0].resign()
    result = verified(record(party.host, party.id))
    assert (result.ok, result.status) == (True, "FINISHED")
    assert [account.servers_word for account in result.seats] == [(), ()]


@pytest.mark.parametrize("game", GAMES)
def test_a_match_verifies_after_one_of_its_players_is_erased(api, game):
    party = SignedParty.invited(api, game, GAMES[game]).start()
    if game == "wishes":
        party.updates.append(party.devices[1].play("write", "Zoë's own wish"))
    party.play(12)
    for device in party.devices[1:]:
        party.updates.append(device.resign())
    delete_me(party.players[1])
    document = record(party.host, party.id)
    result = verified(document, [update["entry"]["receipt"] for update in party.updates])
    assert result.ok
    assert all(account.signed for account in result.seats)
    assert party.host.match(party.id, "audit { proves }")["audit"]["proves"] == [*result.proves]
    assert "Zoë" not in document


def test_the_api_says_all_that_a_new_device_needs_and_play_goes_on_there(server):
    party = SignedParty.invited(server, "glamour")
    commitment = party.devices[1].commitment()
    party.start().play(4)
    party.devices = [Device(old.client, party.id, old.secret) for old in party.devices]
    party.play(2)
    match = party.host.match(party.id, f"signed publicDigest seedCommitment seats {{ {SEAT} }}")
    seat = match["seats"][1]
    seating = match["seedCommitment"], seat["seatedVersion"], seat["nonce"]
    keys = party.devices[1].secret.seat_keys(party.id, *seating)
    assert {name: seat[name] for name in commitment} == commitment
    assert (keys.public_key, keys.anchor) == (seat["publicKey"], seat["anchor"])
    assert sum(seat["sharesUsed"] for seat in match["seats"]) == 2 + 6
    assert seat["nextShare"] == seat["sharesUsed"] + 1
    listed = party.host.ask(f"{{ myMatches {{ nodes {{ publicDigest seats {{ {SEAT} }} }} }} }}")
    assert listed["myMatches"]["nodes"] == [{key: match[key] for key in ("publicDigest", "seats")}]
    assert server.call(findings_in_the_store(server)) == []
    party.devices[1].resign()
    effects = json.loads(record(party.host, party.id))["entries"][-1]["body"]["effects"]
    assert effects[0]["signedOnDigest"] == match["publicDigest"]


def test_my_turns_calls_her_to_commit_and_then_to_reveal(server):
    party = SignedParty.invited(server)
    query = "subscription { myTurns { nodes { seats { openingStep } } } }"
    with party.host.subscribe(query) as turns:
        calls = ([m["seats"][0]["openingStep"] for m in turn["myTurns"]["nodes"]] for turn in turns)
        assert ["COMMIT"] in calls
        party.devices[0].commit()
        assert [] in calls
        party.devices[1].commit()
        assert ["REVEAL"] in calls
        party.devices[0].reveal()
        assert [] in calls


def test_a_bad_proof_is_refused_by_name_and_a_retry_gives_the_first_outcome(api):
    party = SignedParty.invited(api).start()
    mover, version = party.mover, party.latest["version"]
    proof = mover.signer.move("spin")
    with refused("BAD_INPUT") as missing:
        mover.client.command("play", matchId=party.id, move="spin")
    with refused("BAD_INPUT") as share:
        mover.play("spin", proof=proof | {"share": "0" * 64})
    with refused("BAD_INPUT") as signature:
        mover.play("spin", proof=proof | {"signature": "1" * 128})
    assert [
        (caught.value.reason, caught.value.field) for caught in (missing, share, signature)
    ] == [
        ("PROOF_MISSING", "proof"),
        ("SHARE_WRONG", "proof.share"),
        ("SIGNATURE_WRONG", "proof.signature"),
    ]
    first, again = (mover.play("spin", proof=proof, commandId="once") for _ in range(2))
    assert (first["entry"]["version"], first) == (version + 1, again)


def test_rest_takes_the_same_proofs(api):
    party = SignedParty.invited(api).start()
    rest, path = Rest(party.mover.client), f"/matches/{party.id}"
    rest.post(f"{path}/moves", move="spin", proof=party.mover.signer.move("spin"))
    rest.post(f"{path}/resign", proof=party.mover.signer.resign())
    assert "her moves in entry 7 and her resignation in entry 8" in str(rest.get(f"{path}/audit"))
    assert rest.get(f"{path}/record")["format"] == 3


def test_a_signature_on_a_hidden_move_reaches_no_rival_before_the_end(api):
    party = SignedParty.invited(api, "wishes", 3, visibility="PUBLIC").start()
    for device in party.devices:
        device.play("ready")
    gift, _ = party.choose(party.devices[0])
    proof = party.devices[0].signer.move(gift)
    version = party.devices[0].play(gift, proof=proof)["entry"]["version"]
    dispute = open_dispute(party.players[1], party.id, version)
    for other in (party.players[1], api.guest(), api.with_role("service")):
        seen = str(other.match(party.id, f"{EVERYTHING_SEEN} audit {{ proves }}"))
        assert proof["share"] in seen
        assert proof["signature"] not in seen
        assert gift not in seen
    assert read_dispute(party.players[1], dispute["id"])["audit"]["ok"]
    assert proof["signature"] in record(party.host, party.id)
    assert verified(record(party.host, party.id)).ok


def test_from_the_lobby(api):
    host, guest = api.guest(), api.guest()
    terms = {"game": "glamour", "seats": 2, "visibility": "PUBLIC", "signed": True}
    match = host.command("createMatch", **terms)["match"]
    lobby = guest.ask("{ lobby { nodes { matchId signed } } }")["lobby"]["nodes"]
    assert {"matchId": match["matchId"], "signed": True} in lobby
    guest.command("joinMatch", matchId=match["matchId"], signs=True)
    plays_and_verifies(SignedParty([host, guest], match["matchId"]))


def test_by_invitation(api):
    host, guest = api.guest(), api.guest()
    match = host.command("createMatch", game="glamour", seats=2, signed=True)["match"]
    query = "query($code: String!) { invitation(code: $code) { signed } }"
    assert guest.ask(query, code=match["inviteCode"])["invitation"]["signed"]
    invite(host, match["matchId"], guest)
    guest.command("joinMatch", matchId=match["matchId"], signs=True)
    plays_and_verifies(SignedParty([host, guest], match["matchId"]))


def test_arranged_by_a_service_and_then_as_a_rematch(api):
    players = [api.guest(), api.guest()]
    match = arrange(api.with_role("service"), *players, signed=True)
    assert match["status"] == "WAITING"
    plays_and_verifies(SignedParty(players, match["matchId"]))
    (again,) = {rematch(player, match["matchId"], signs=True)["matchId"] for player in players}
    plays_and_verifies(SignedParty(players, again))


def test_from_seeks(api):
    players, terms = [api.guest(), api.guest()], own_terms(signed=True)
    for player in players:
        seek(player, terms)
    match = match_found_by(players[0])
    players.sort(key=lambda player: player.match(match["matchId"])["mySeat"])
    plays_and_verifies(SignedParty(players, match["matchId"]))


def test_a_client_that_cannot_sign_opens_the_rematch_and_delays_nobody(api):
    party = SignedParty.invited(api).start()
    party.host.command("resign", matchId=party.id)
    second = rematch(party.host, party.id)["matchId"]
    rematch(party.players[1], party.id, signs=True)
    assert signers(party.host, second) == [False, True]
    assert SignedParty(party.players[1:], second).start().latest["status"] == "PLAYING"
    party.host.command("resign", matchId=second)
    third = rematch(party.host, second, signs=True)["matchId"]
    assert signers(party.host, third) == [True, False]


def test_signs_is_ignored_in_an_unsigned_match(api):
    party, guest = Party(api, present=1), api.guest()
    update = guest.command(
        "joinMatch", "entry { publicEffects } match { status }", inviteCode=party.code, signs=True
    )
    assert update == {"entry": {"publicEffects": None}, "match": {"status": "PLAYING"}}
    assert "SignerSeated" not in record(guest, party.id)


def test_bots_and_clocks_play_on_in_a_signed_match(api):
    host = api.guest()
    terms = {"game": "friends-forever", "seats": 2, "clockSeconds": 1, "firstSeat": 0}
    match_id = host.command("createMatch", signed=True, **terms)["match"]["matchId"]
    host.command("addBot", matchId=match_id)
    SignedParty([host], match_id).start()
    eventually(lambda: host.match(match_id)["version"] >= 6)
    assert "timed out or was away in entr" in str(host.match(match_id, "audit { proves }"))


@pytest.mark.parametrize("stage", ["commit", "reveal"])
def test_a_signer_who_never_answers_is_waited_for_like_one_who_never_joins(embedded, stage):
    server = serve(embedded, time := Time(), unfilled_seconds=600, **NO_OUTAGES)
    party = SignedParty.invited(server)
    if stage == "reveal":
        party.commit().devices[0].reveal()
    time.jump(601)
    eventually(lambda: party.host.match(party.id)["status"] == "ABANDONED")
    assert '"abandonReason":"NEVER_FILLED"' in record(party.host, party.id)


def test_a_player_who_is_erased_after_the_freeze_abandons_the_match(api):
    party = SignedParty.invited(api).commit()
    delete_me(party.players[1])
    eventually(lambda: party.host.match(party.id)["status"] == "ABANDONED")
    assert verified(record(party.host, party.id)).ok


def test_a_restore_abandons_signed_matches_whatever_its_flags(embedded):
    for flags in (["--keep-unfinished"], ["--backup-time", "2020-01-01T00:00:00Z"]):
        server = embedded.serve(worker=False)
        parties = [SignedParty.invited(server).start(), Party(server)]
        server.stop()
        assert "abandoned: 1." in embedded.run("restored", "--without-decisions", *flags).stdout
        server = embedded.serve(worker=False)
        statuses = [party.host.on(server).match(party.id)["status"] for party in parties]
        assert statuses == ["ABANDONED", "PLAYING"]
        server.stop()
