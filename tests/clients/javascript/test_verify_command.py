"""`fairtable-verify`, on files as people save them."""

import json
import subprocess
import unicodedata

import msgspec
import pytest

from tests import forgery
from tests.clients.javascript.package import installed
from tests.domain.record.matches import (
    JWKS,
    KEY,
    OTHER_KEY,
    REVOKED_JWKS,
    finished,
    receipt_for,
    record_of,
    unfinished,
    unvoided,
)
from tests.harness import Party
from tests.stores.node import node_environment

SOUND = "The record is sound, rules aside."


@pytest.fixture
def verify(tmp_path):
    def verify(content, *options, **files):
        (tmp_path / "record").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        command = [installed() / "node_modules" / ".bin" / "fairtable-verify", "record"]
        command += options
        for option, text in files.items():
            (tmp_path / option).write_text(text, encoding="utf-8-sig", newline="\r\n")
            command += [f"--{option}", option]
        ran = subprocess.run(
            command, cwd=tmp_path, env=node_environment(), capture_output=True, text=True
        )
        return ran.returncode, ran.stdout + ran.stderr

    return verify


@pytest.fixture(scope="module")
def text():
    """A record with an accent in it."""
    document = record_of(unfinished("glamour"))
    document["view"]["table"]["note"] = "Zoë’s"
    return json.dumps(forgery.signed_again(document, KEY), indent=1, ensure_ascii=False)


SAVINGS = {
    "UTF-8 with a BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "times with an offset": lambda text: text.replace('Z"', '.000+00:00"'),
    "read in the wrong encoding": lambda text: text.encode().decode("cp1252"),
    "split accents": lambda text: unicodedata.normalize("NFD", text),
}


@pytest.mark.parametrize("how", SAVINGS)
def test_it_makes_no_difference_how_the_file_was_saved(verify, text, how):
    status, said = verify(SAVINGS[how](text), jwks=json.dumps(JWKS))
    assert (status, said.partition("\n")[0]) == (0, SOUND)
    assert "`fairtable verify`" in said


DAMAGE = {
    "it is empty": lambda text: "",
    "breaks off": lambda text: text[:500],
    "no record": lambda text: "[]",
    "newer format 4": lambda text: text.replace('"format": 3', '"format": 4'),
    '"status" twice': lambda text: text.replace("{", '{"status": "FINISHED",', 1),
    "only integers": lambda text: text.replace('"format": 3', '"format": 3.0'),
    '"extra" is missing, unknown': lambda text: text.replace("{", '{"extra": 1,', 1),
    "64 levels": lambda text: "[" * 65 + "]" * 65,
    "16 MiB": lambda text: " " * 2**24 + text,
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_file_that_is_no_record_is_refused_with_its_cause(verify, text, cause):
    status, said = verify(DAMAGE[cause](text))
    assert (status, cause in said) == (2, True), said


def test_a_forged_roll_with_recomputed_hashes_is_named(verify):
    local = finished("glamour")
    version = forgery.first_version(local.links, forgery.has_a_roll)
    links = forgery.resealed(forgery.edited(local.links, version, forgery.change_roll), local.seed)
    status, said = verify(json.dumps(record_of(local, links)))
    due = local.steps[version - 1].entry.body.draws[0].value
    assert status == 1
    assert f"WRONG_DRAW: Entry {version} draws {due + 1}, but the seed gives {due}." in said


def test_it_takes_pinned_keys_and_receipts(verify):
    local = finished("glamour")
    record = json.dumps(record_of(local))
    ours, theirs = (json.dumps({"keys": [msgspec.to_builtins(k.public)]}) for k in (KEY, OTHER_KEY))
    receipts = f"{receipt_for(local, 1)}\n\n{receipt_for(local, len(local.links))}\n"
    status, said = verify(record, jwks=ours, receipt=receipts)
    assert (status, said.count("\n- ")) == (0, 1)
    assert "UNTRUSTED_KEY" in verify(record, jwks=theirs)[1]
    assert "CONTRADICTED" in verify(record, receipt=receipt_for(finished("glamour", 9), 2))[1]
    assert verify(record, jwks=record)[0] == 2


def test_a_record_signed_with_a_new_key_has_an_unknown_signer(verify):
    local = finished("glamour")
    forged, receipt = json.dumps(unvoided(local)), receipt_for(local, 1)
    for status, said in (verify(forged), verify(forged, receipt=receipt)):
        assert (status, said.startswith("SIGNER UNKNOWN")) == (3, True)
    assert json.loads(verify(forged, "--json")[1])["ok"] is False
    assert verify(json.dumps(record_of(local)), receipt=receipt)[0] == 0
    assert verify(json.dumps(record_of(local)), jwks=json.dumps(REVOKED_JWKS))[0] == 3


def test_it_fetches_the_keys_from_a_servers_url(verify, embedded):
    server = embedded.serve()
    table = Party(server)
    record = table.host.match(table.id, "record")["record"]
    assert verify(record, "--jwks", server.url)[0] == 0
    status, said = verify(record, "--jwks", f"{server.url}/elsewhere")
    assert (status, "status 404" in said) == (2, True)
