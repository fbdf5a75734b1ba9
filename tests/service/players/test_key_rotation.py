import pytest

from domain.record import read_keys
from domain.values.errors import Refusal
from domain.values.signing import SigningKey
from service.players.keys import Keys
from tests.harness import Party, refused
from tests.harness.desk import record, verified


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
