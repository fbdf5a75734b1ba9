"""`fairtable verify` calls a record sound only if it knows who signed it."""

import json

import pytest
from click.testing import CliRunner

from service.cli import main
from tests.domain.record.matches import REVOKED_JWKS, finished, receipt_for, record_of, unvoided
from tests.harness import Party
from tests.stores import free_port


def verify(text, *options):
    return CliRunner().invoke(main, ["verify", "-", *options], text, catch_exceptions=False)


@pytest.mark.parametrize("has_receipt", [False, True], ids=["alone", "with the server's receipt"])
def test_a_record_that_was_signed_again_without_its_voiding_has_an_unknown_signer(has_receipt):
    local = finished("wishes")
    options = ["--receipt", receipt_for(local, 1)] * has_receipt
    result = verify(json.dumps(unvoided(local)), *options)
    assert (result.exit_code, result.output.startswith("SIGNER UNKNOWN")) == (3, True)
    assert "SOUND" not in result.output
    report = json.loads(verify(json.dumps(unvoided(local)), "--json", *options).stdout)
    assert (report["ok"], report["signerKnown"], report["findings"]) == (False, False, [])


def test_a_receipt_under_the_same_key_shows_who_signed():
    local = finished("wishes")
    result = verify(json.dumps(record_of(local)), "--receipt", receipt_for(local, 1))
    assert (result.exit_code, result.output.startswith("SOUND")) == (0, True)


def test_an_export_without_pinned_keys_has_no_sound_record():
    result = verify(f"{json.dumps(record_of(finished('wishes')))}\n" * 2)
    assert result.exit_code == 3
    assert "0 sound" in result.output
    assert "SIGNER UNKNOWN: 2 more" in result.output


def test_jwks_takes_the_servers_url(embedded):
    server = embedded.serve()
    table = Party(server)
    record = table.host.match(table.id, "record")["record"]
    for path in ("", "/", "/#/check", "/.well-known/jwks.json"):
        assert verify(record, "--jwks", server.url + path).exit_code == 0
    forged = verify(json.dumps(unvoided(finished("wishes"))), "--jwks", server.url)
    assert (forged.exit_code, "[UNTRUSTED_KEY]" in forged.output) == (1, True)
    for url, cause in [
        (f"{server.url}/elsewhere", "status 404"),
        (f"{server.url}/v1/openapi.json", "can't be read"),
        (f"http://127.0.0.1:{free_port()}", "Cannot connect"),
        ("http://[", "Invalid IPv6 URL"),
    ]:
        result = verify(record, "--jwks", url)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


def test_a_revoked_key_vouches_for_no_record(tmp_path):
    local = finished("wishes")
    (jwks := tmp_path / "jwks.json").write_text(json.dumps(REVOKED_JWKS))
    options = ("--jwks", str(jwks), "--receipt", receipt_for(local, 1))
    result = verify(json.dumps(record_of(local)), *options)
    assert (result.exit_code, "key is revoked" in result.output) == (3, True)
