"""docs/record.md against the code, and against its own formulas."""

import hashlib
import hmac
import json
from itertools import count

import jwt
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from fairtable_proofs.jws import RECORD_TYPE
from fairtable_proofs.record.receipts import ReceiptOutcome
from fairtable_proofs.values import ZEROS

from domain.audit import Flaw
from domain.game.chance import Counter, Seed, entropy_digest
from domain.match.chain import seal
from domain.match.entry import Body
from domain.match.receipt import ReceiptClaims
from domain.record import Record
from domain.values.signing import SigningKey
from tests import ROOT

PAGE = (ROOT / "docs" / "record.md").read_text(encoding="utf-8")
VECTORS = json.loads((ROOT / "docs" / "vectors.json").read_bytes())
SECRET = bytes.fromhex(VECTORS["seed"])


def mac(key, message):
    return hmac.digest(key, message.encode(), "sha256")


def test_the_chain_vectors_hold():
    link = seal(VECTORS["matchId"], 1, ZEROS, VECTORS["body"], Seed(SECRET))
    salt, body = mac(SECRET, "salt:1"), rfc8785.dumps(VECTORS["body"])
    linked = rfc8785.dumps([VECTORS["matchId"], 1, "0" * 64, VECTORS["digest"]])
    assert VECTORS["commitment"] == Seed(SECRET).commitment == hashlib.sha256(SECRET).hexdigest()
    assert VECTORS["canonicalBody"].encode() == bytes(link.body) == body
    assert VECTORS["salt"] == salt.hex()
    assert VECTORS["digest"] == link.digest == hashlib.sha256(salt + body).hexdigest()
    assert VECTORS["hash"] == link.hash == hashlib.sha256(linked).hexdigest()


def test_the_draw_vectors_hold_and_the_last_rejects_a_sample():
    digests = VECTORS["entropyDigests"]
    assert digests == [entropy_digest(entropy) for entropy in VECTORS["entropy"]]
    key = mac(SECRET, "chance:" + ",".join(digests))
    for counter, n, bound, value in map(dict.values, VECTORS["draws"]):
        for attempt in count():
            sample = int.from_bytes(mac(key, f"{counter}:{n}:{attempt}")[:6], "big")
            if sample < 2**48 - 2**48 % bound:
                break
        assert value == sample % bound == Seed(SECRET).number(digests, Counter(counter), n, bound)
    assert attempt > 0


def test_the_signature_vectors_hold():
    key = SigningKey(Ed25519PrivateKey.from_private_bytes(bytes.fromhex(VECTORS["privateKey"])))
    assert (VECTORS["x"], VECTORS["kid"]) == (key.public.x, key.public.kid)
    assert VECTORS["jws"] == key.sign(RECORD_TYPE, VECTORS["claims"])
    public = jwt.PyJWK({"kty": "OKP", "crv": "Ed25519", "x": VECTORS["x"]})
    assert jwt.decode(VECTORS["jws"], public) == VECTORS["claims"]


def test_the_page_names_every_field_finding_and_outcome():
    fields = [n for kind in (Record, Body, ReceiptClaims) for n in kind.__struct_encode_fields__]
    assert [name for name in (*fields, *Flaw, *ReceiptOutcome) if f"`{name}`" not in PAGE] == []
