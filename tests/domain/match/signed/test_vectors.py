"""docs/signed-vectors.json against the code, and against record.md's formulas written out anew."""

import hashlib
import hmac
import json
from itertools import count

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from fairtable_proofs.keys import Action, Secret, Statement, is_sound_key
from fairtable_proofs.seating import next_public_digest

from domain.game.chance import Counter, Seed
from domain.match.signed.effects import SIGNING_EFFECTS
from tests import ROOT
from tests.domain.match.signed.matches import started, time_out
from tests.domain.record.matches import GAMES, let_bots_choose, record_of

VECTORS = json.loads((ROOT / "docs" / "signed-vectors.json").read_text(encoding="utf-8"))
SEAT = VECTORS["seat"]
SEATING = [SEAT[name] for name in ("matchId", "seedCommitment", "seatedVersion", "nonce")]
KEYS = Secret.read(VECTORS["secret"]).seat_keys(*SEATING)
ORDER = 2**252 + 27742317777372353535851937790883648493


def derived(*info):
    key = hmac.digest(bytes(32), VECTORS["normalSecret"].encode(), "sha256")
    return hmac.digest(key, rfc8785.dumps(info) + b"\x01", "sha256")


def hashed(share, times=1):
    for _ in range(times):
        share = hashlib.sha256(bytes.fromhex(share)).hexdigest()
    return share


def drawn(seed, shares, counter, n, bound):
    key = hmac.digest(bytes.fromhex(seed), ("chance:" + ",".join(shares)).encode(), "sha256")
    macs = (hmac.digest(key, f"{counter}:{n}:{attempt}".encode(), "sha256") for attempt in count())
    samples = (int.from_bytes(mac[:6]) for mac in macs)
    return next(sample for sample in samples if sample < 2**48 - 2**48 % bound) % bound


def statement_of(proof):
    seen = (proof["seenVersion"], proof["seenHash"], proof["publicDigest"])
    action = Action(proof["action"])
    return Statement(proof["matchId"], proof["seat"], action, proof["move"], proof["share"], *seen)


def test_a_secret_reads_however_it_is_typed():
    assert str(Secret.read(VECTORS["typedSecret"])) == VECTORS["secret"]
    fresh = Secret.generate()
    assert Secret.read(str(fresh)).recovery == fresh.recovery
    for typed in (VECTORS["secret"][:-1], VECTORS["secret"][:-1] + "U", ""):
        with pytest.raises(ValueError, match="28 letters and digits"):
            Secret.read(typed)


def test_the_keys_and_shares_hold():
    recovery = Secret.read(VECTORS["secret"]).recovery
    assert VECTORS["recoverySecret"] == recovery == derived("fairtable-recovery").hex()
    assert SEAT["keyInfo"].encode() == rfc8785.dumps(["fairtable-seat-key", *SEATING])
    private = derived("fairtable-seat-key", *SEATING)
    public = Ed25519PrivateKey.from_private_bytes(private).public_key().public_bytes_raw()
    assert (SEAT["privateKey"], SEAT["publicKey"]) == (private.hex(), public.hex())
    last = derived("fairtable-seat-shares", *SEATING).hex()
    for number, share in SEAT["shares"].items():
        assert share == KEYS.share(int(number)) == hashed(last, 1024 - int(number))
    assert (KEYS.public_key, KEYS.anchor) == (SEAT["publicKey"], SEAT["anchor"])
    assert SEAT["anchor"] == hashed(SEAT["shares"]["1"])


def test_the_public_digests_hold():
    digest = "0" * 64
    for effects, expected in map(dict.values, VECTORS["publicDigests"]):
        assert next_public_digest(digest, effects.encode()) == expected
        joined = digest + hashlib.sha256(effects.encode()).hexdigest()
        digest = hashlib.sha256(joined.encode()).hexdigest()
        assert digest == expected


@pytest.mark.parametrize("proof", VECTORS["proofs"], ids=lambda proof: proof["action"])
def test_the_proofs_hold(proof):
    *covered, signed_bytes, signature = proof.values()
    assert signed_bytes.encode() == rfc8785.dumps(["fairtable-seat-proof", *covered])
    assert signature == KEYS.sign(statement_of(proof))
    assert statement_of(proof).is_signed(SEAT["publicKey"], signature)


def test_a_signature_has_one_spelling():
    proof = VECTORS["proofs"][1]
    point, scalar = proof["signature"][:64], bytes.fromhex(proof["signature"][64:])
    larger = (int.from_bytes(scalar, "little") + ORDER).to_bytes(32, "little").hex()
    for other in (point + larger, proof["signature"].upper(), proof["signature"] + "\n"):
        assert not statement_of(proof).is_signed(SEAT["publicKey"], other)


def test_a_signature_on_the_neutral_point_is_refused():
    statement, neutral = statement_of(VECTORS["proofs"][1]), (1).to_bytes(32, "little")
    expanded = hashlib.sha512(bytes.fromhex(SEAT["privateKey"])).digest()
    scalar = int.from_bytes(expanded[:32], "little") & (2**254 - 8) | 2**254
    message = neutral + bytes.fromhex(SEAT["publicKey"]) + statement.to_bytes()
    challenge = int.from_bytes(hashlib.sha512(message).digest(), "little")
    signature = neutral + (challenge * scalar % ORDER).to_bytes(32, "little")
    private = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(SEAT["privateKey"]))
    private.public_key().verify(signature, statement.to_bytes())  # OpenSSL takes it.
    assert not statement.is_signed(SEAT["publicKey"], signature.hex())


def test_weak_keys_are_refused_and_real_ones_are_not():
    assert not any(is_sound_key(key) for key in VECTORS["refusedKeys"].values())
    for number in range(20):
        key = Ed25519PrivateKey.from_private_bytes(bytes([number]) * 32).public_key()
        assert is_sound_key(key.public_bytes_raw().hex())


def test_the_draws_hold():
    seed, shares, draws = VECTORS["chance"].values()
    for counter, n, bound, value in map(dict.values, draws):
        ours = Seed(bytes.fromhex(seed)).number(shares, Counter(counter), n, bound)
        assert value == ours == drawn(seed, shares, counter, n, bound)


@pytest.mark.parametrize("game", GAMES)
def test_a_record_can_be_checked_from_the_page_alone_without_the_rules(game):
    local = let_bots_choose(started(game, clock_seconds=60), moves=2)
    time_out(local)
    record = record_of(let_bots_choose(local))
    keys, given, counted, mover, awaited, proofs = {}, {}, {}, None, [], 0
    for body in (entry["body"] for entry in record["entries"]):
        seat, effects = body["seat"], {effect["type"]: effect for effect in body["effects"]}
        if committed := effects.get("SeatCommitted"):
            keys[seat], given[seat] = committed["seatPublicKey"], (0, committed["shareAnchor"])
        if added := effects.get("ShareAdded"):
            (number, earlier), share = given[seat], added["shareValue"]
            assert hashed(share, added["shareNumber"] - number) == earlier
            given[seat] = added["shareNumber"], share
            assert added["shareCounts"] == (mover != seat or awaited != [seat])
            counted |= {seat: share} if added["shareCounts"] else {}
        if proof := body["command"].get("proof"):
            seen = record["entries"][proof["seenVersion"] - 1]
            sight = seen["version"], seen["hash"], effects["ProofAccepted"]["signedOnDigest"]
            move = body["command"].get("notation")
            action = Action.PLAY if move else Action.ADD_SHARE
            statement = Statement(record["matchId"], seat, action, move, proof["share"], *sight)
            proofs += statement.is_signed(keys[seat], proof["signature"])
        shares = [counted[seat] for seat in sorted(counted)]
        for draw in body["draws"]:
            asked = draw["counter"], draw["n"], draw["bound"]
            assert draw["value"] == drawn(record["seed"], shares, *asked)
        mover = seat if body["move"] else mover
        if waits := effects.get("SeatsAwaited"):
            awaited = [wait["seat"] for wait in waits["waits"]]
    seats_and_commitments, timeouts = 6, 1
    assert proofs == len(record["entries"]) - seats_and_commitments - timeouts


def test_the_page_names_every_effect_and_its_fields():
    page = (ROOT / "docs" / "record.md").read_text(encoding="utf-8")
    names = {n for kind in SIGNING_EFFECTS for n in (kind.__name__, *kind.__struct_encode_fields__)}
    assert [name for name in names - {"rule"} if f"`{name}`" not in page] == []
