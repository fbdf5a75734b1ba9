import pytest

from domain.record import read_keys
from domain.values.errors import Refusal
from domain.values.signing import SigningKey
from service.players.keys import Keys
from tests.harness import Client, Party, refused
from tests.harness.desk import record, verified
from tests.harness.issuer import AUDIENCE, Issuer
from tests.harness.wire import Clock
from tests.service.accounts.studio import (
    fresh_secret,
    me,
    mutate,
    new_secret,
    recover,
    renewed,
    signed_in,
)


def published(server):
    return read_keys(server.http.get("/.well-known/jwks.json").content)


@pytest.fixture
def new_key(tmp_path):
    path = tmp_path / "new.pem"
    path.write_text(SigningKey.generate().to_pem())
    return path


def test_old_receipts_records_and_tokens_outlive_a_rotation(deployment, new_key):
    old = deployment.serve(worker=False)
    table = Party(old).play(2)
    old_keys, old_record = published(old), record(table.host, table.id)
    old.stop()
    table.move_to(new := deployment.serve(worker=False, signing_key_file=new_key))
    receipts = [update["entry"]["receipt"] for update in table.play(2).updates]
    keys = published(new)
    assert keys == (*old_keys, new.app[Keys].signing.public)
    assert verified(old_record, receipts, keys).ok
    new_record = record(table.host, table.id)
    for pinned in (keys, None):
        result = verified(new_record, receipts, pinned)
        assert (result.ok, result.key_id) == (True, keys[1].kid)
    assert {finding.code for finding in verified(new_record, (), old_keys).findings} == {
        "UNTRUSTED_KEY"
    }


def test_replicas_with_either_key_honour_each_others_tokens(cluster, new_key):
    old = cluster.serve(worker=False)
    early = old.guest()
    published(old)
    new = cluster.serve(worker=False, signing_key_file=new_key)
    for client in (early.on(new), new.guest().on(old)):
        assert client.ask("{ me { id } }")["me"]["id"] == client.id
    assert published(old) == published(new)


def test_a_revoked_key_signs_nobody_in_but_its_receipts_still_verify(embedded, new_key):
    old = embedded.serve(worker=False)
    table, admin, (leaked,) = Party(old), old.with_role("admin"), published(old)
    old.stop()
    with pytest.raises(Refusal, match="FAIRTABLE_REVOKED_KEYS"):
        embedded.serve(revoked_keys=leaked.kid)
    new = embedded.serve(worker=False, signing_key_file=new_key, revoked_keys=leaked.kid)
    for client in (table.host, admin):
        with refused("UNAUTHENTICATED"):
            client.on(new).ask("{ myRoles }")
    receipts = [update["entry"]["receipt"] for update in table.updates]
    assert verified(record(new.with_role("referee"), table.id), receipts, published(new)).ok


def test_revoking_a_key_ends_the_secrets_and_links_set_under_it_since_its_leak(embedded, new_key):
    issuer = Issuer(clock := Clock())
    embedded.settings |= {"oidc_issuer": issuer.url, "oidc_audience": AUDIENCE, "guests": "on"}
    old = embedded.serve(worker=False, wiring={"now": clock})

    def secured(subject):
        secret = new_secret(guest := old.guest())
        mutate(guest, "linkAccount", oidcToken=issuer.token(sub=subject), secret=secret)
        return guest, secret

    (early, early_secret), (leaked,) = secured("early"), published(old)
    leaked_at = clock()
    late, late_secret = secured("late")
    late_secret = new_secret(late, late_secret)
    early_secret = new_secret(early, early_secret)
    born = signed_in(
        old.anonymous(), "createGuest", name="Cy", recoverySecret=(own := fresh_secret())
    )
    old.stop()

    clock.advance(seconds=2)
    revoked = f"{leaked.kid}@{leaked_at.isoformat()}"
    new = embedded.serve(
        worker=False, wiring={"now": clock}, signing_key_file=new_key, revoked_keys=revoked
    )
    assert [recover(new, one).id for one in (early_secret, own)] == [early.id, born.id]
    with refused("NOT_FOUND"):
        recover(new, late_secret)
    assert me(Client(new, issuer.token(sub="early")))["id"] == early.id
    assert me(Client(new, issuer.token(sub="late")))["id"] != late.id
    marks = [key.get("revoked") for key in new.http.get("/.well-known/jwks.json").json()["keys"]]
    assert marks == [{"revoked_at": int(leaked_at.timestamp()), "reason": "compromised"}, None]
    issuer.stop()


def test_no_renewal_or_recovery_under_the_next_key_outruns_a_revocation(embedded, new_key):
    old = embedded.serve(worker=False)
    early, late, (leaked,) = old.guest(), old.guest(), published(old)
    old.stop()
    new = embedded.serve(worker=False, signing_key_file=new_key)
    early, leaked_at = renewed(early.on(new)), Clock()()
    late = renewed(renewed(late.on(new)))
    recovered = recover(new, new_secret(late))
    new.stop()
    revoked = f"{leaked.kid}@{leaked_at.isoformat()}"
    last = embedded.serve(worker=False, signing_key_file=new_key, revoked_keys=revoked)
    assert me(early.on(last))
    for client in (late, recovered):
        with refused("UNAUTHENTICATED"):
            me(client.on(last))


def test_a_retired_keys_token_lasts_no_longer_than_any_from_its_last_day(embedded, new_key):
    wiring = {"now": (clock := Clock())}
    old = embedded.serve(worker=False, wiring=wiring, token_seconds=10 * 365 * 86400)
    admin = old.with_role("admin")
    old.stop()
    admin = admin.on(embedded.serve(worker=False, wiring=wiring, signing_key_file=new_key))
    clock.advance(days=29)
    assert me(admin)
    clock.advance(days=2)
    with refused("UNAUTHENTICATED"):
        me(admin)


def test_a_key_that_is_taken_up_again_retires_only_when_it_is_replaced_again(embedded, new_key):
    wiring = {"now": (clock := Clock())}
    for settings in ({}, {"signing_key_file": new_key}):
        embedded.serve(worker=False, wiring=wiring, **settings).stop()
    clock.advance(days=90)
    back = embedded.serve(worker=False, wiring=wiring)
    guest = back.guest()
    back.stop()
    last = embedded.serve(worker=False, wiring=wiring, signing_key_file=new_key)
    assert me(guest.on(last)) and len(published(last)) == 2
