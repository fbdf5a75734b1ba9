"""The package's formulas against the vectors, and its verifier against the server's forgeries."""

import json
import re
import unicodedata

import pytest
from fairtable_client import SecretError, UnreadableRecord, verify_record
from fairtable_client.keyring import read_secret
from fairtable_proofs.chance import chance_key, draw
from fairtable_proofs.jws import RECORD_TYPE, Jws, by_thumbprint
from fairtable_proofs.keys import Secret, Statement, is_sound_key
from fairtable_proofs.seating import next_public_digest
from fairtable_proofs.values import ZEROS, canonical_json, sha256_hex

from tests import ROOT
from tests.clients.forgeries import cases
from tests.domain.match.signed import matches as signed
from tests.domain.record.matches import (
    JWKS,
    KEY,
    REVOKED_JWKS,
    annexes,
    receipt_for,
    record_of,
    unvoided,
)
from tests.domain.record.test_forged_records import kind_of
from tests.domain.record.test_signed_records import ENDING
from tests.domain.record.test_specification import VECTORS
from tests.forgery import signed_again, single_changes

SIGNED = json.loads((ROOT / "docs" / "signed-vectors.json").read_bytes())


def verified(case):
    given = {"keys": case["keys"], "receipts": case["receipts"], "seat_keys": case["seatKeys"]}
    return verify_record(case["record"], **given)


def case_named(name):
    return next(case for case in cases() if case["name"] == name)


def test_the_vectors_of_both_formats_hold():
    seed = bytes.fromhex(VECTORS["seed"])
    assert sha256_hex(seed) == VECTORS["commitment"]
    assert canonical_json(VECTORS["body"]).decode() == VECTORS["canonicalBody"]
    link = [VECTORS["matchId"], 1, ZEROS, VECTORS["digest"]]
    assert sha256_hex(canonical_json(link)) == VECTORS["hash"]
    for stirred_by, draws in (
        (VECTORS["entropyDigests"], VECTORS["draws"]),
        (SIGNED["chance"]["countedShares"], SIGNED["chance"]["draws"]),
    ):
        for due in draws:
            key = chance_key(seed, stirred_by)
            assert draw(key, due["counter"], due["n"], due["bound"]) == due["value"]
    jws = Jws.read(VECTORS["jws"])
    assert jws.claims == VECTORS["claims"]
    assert jws.is_signed_by(by_thumbprint([{"x": VECTORS["x"]}])[VECTORS["kid"]], RECORD_TYPE)


def test_the_vectors_of_signed_matches_hold():
    secret, seat = Secret.read(SIGNED["typedSecret"]), SIGNED["seat"]
    assert (str(secret), secret.recovery) == (SIGNED["secret"], SIGNED["recoverySecret"])
    keys = secret.seat_keys(*map(seat.get, ("matchId", "seedCommitment", "seatedVersion", "nonce")))
    assert (keys.public_key, keys.anchor) == (seat["publicKey"], seat["anchor"])
    assert {number: keys.share(int(number)) for number in seat["shares"]} == seat["shares"]
    digest = ZEROS
    for step in SIGNED["publicDigests"]:
        digest = next_public_digest(digest, step["publicEffects"].encode())
        assert digest == step["publicDigest"]
    for proof in SIGNED["proofs"]:
        *fields, signed_bytes, signature = proof.values()
        statement = Statement(*fields)
        assert (statement.to_bytes().decode(), keys.sign(statement)) == (signed_bytes, signature)
        assert statement.is_signed(keys.public_key, signature)
    assert not any(map(is_sound_key, SIGNED["refusedKeys"].values()))


@pytest.mark.parametrize("typed", ["", SIGNED["secret"][:-1], SIGNED["secret"].replace("A", "U")])
def test_a_mistyped_secret_is_refused(typed):
    with pytest.raises(SecretError) as caught:
        read_secret(typed)
    assert caught.value.reason == "MALFORMED"


def test_it_finds_what_the_servers_verifier_finds_in_each_forgery():
    found = {
        case["name"]: [[each.version, each.code] for each in verified(case).findings]
        for case in cases()
    }
    assert found == {case["name"]: case["findings"] for case in cases()}


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("wishes: signed", "CONFIRMED"),
        ("a newer receipt", "NEWER_THAN_RECORD"),
        ("a restore that fits", "LOST_IN_RESTORE"),
    ],
)
def test_receipts_get_their_outcomes_and_the_rules_are_left_to_the_server(name, outcome):
    result = verified(case_named(name))
    assert {check.outcome for check in result.receipts} == {outcome}
    assert "`fairtable verify`" in result.not_checked[0]


def test_any_single_change_is_found_and_none_breaks_the_verifier_when_signed_again():
    local = signed.finished("glamour").forked(14)
    local.ask(ENDING)
    document, kinds = record_of(local, **annexes(local)), set()

    def is_caught(changed):
        try:
            return not verify_record(json.dumps(changed), **JWKS).ok
        except UnreadableRecord:
            return True

    for path in single_changes(document):
        if kind_of(path) not in kinds:
            kinds.add(kind_of(path))
            assert is_caught(document), path
            assert is_caught(signed_again(document, KEY)) or path[0] != "entries", path
    assert len(kinds) > 80
    assert not is_caught(document)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_record_saved_by_another_tool_is_as_sound(encoding):
    text = json.dumps(json.loads(case_named("wishes: signed")["record"]), indent=2)
    assert verify_record(text.replace("\n", "\r\n").encode(encoding), **JWKS).ok


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: re.sub(r'T00(:\d\d:\d\d)Z"', r' 02\1+02:00"', text),
        lambda text: text.encode().decode("cp1252"),
        lambda text: unicodedata.normalize("NFD", text),
    ],
)
def test_rewritten_times_and_accents_are_put_back_as_they_were_signed(rewrite):
    document = json.loads(case_named("wishes: signed")["record"])
    document["looks"][0]["refereeId"] = "Zoë’s"
    text = canonical_json(signed_again(document, KEY)).decode()
    assert rewrite(text) != text
    assert verify_record(rewrite(text), **JWKS).ok


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: "", "empty"),
        (lambda text: text[:-9], "breaks off"),
        (lambda text: text.replace('Z"', '.5+02:00"'), "rewrote its times"),
        (lambda text: "[" * 5000 + "]" * 5000, "nested"),
        (lambda text: text.replace('"format":3', '"format":4'), "newer format 4"),
        (lambda text: text.replace('"format":3', '"format":3.0'), "only integers"),
        (lambda text: text.replace('"format":3', '"format":3,"format":3'), "twice"),
        (lambda text: text.replace('"looks"', '"Looks"'), "unknown field `Looks`"),
        (lambda text: text.replace('"local"', '"\\ud800"'), "surrogate"),
    ],
)
def test_what_is_no_record_is_refused_with_its_cause(change, words):
    with pytest.raises(UnreadableRecord, match=words):
        verify_record(change(case_named("wishes: signed")["record"]))


def test_a_record_is_ok_only_if_something_else_vouches_for_its_key():
    local = signed.finished("glamour")
    honest, forged, held = record_of(local), unvoided(local), [receipt_for(local, 1)]
    for document, receipts in ((honest, []), (forged, []), (forged, held)):
        result = verify_record(json.dumps(document), receipts=receipts)
        assert (bool(result), result.signer_known, result.findings) == (False, False, ())
    assert verify_record(json.dumps(honest), receipts=iter(held)).ok
    assert not verify_record(json.dumps(honest), receipts=held, **REVOKED_JWKS).ok
