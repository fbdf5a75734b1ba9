"""The specification is exact enough for a verifier in another language."""

import json
import subprocess

import msgspec
import pytest

from domain.testing.local_match import numbered_seed
from tests import ROOT, forgery
from tests.domain.record.matches import GAMES, OTHER_KEY, annexes, finished, record_of, unfinished
from tests.stores.node import node

VERIFIER = ROOT / "examples" / "verifier" / "verify.mjs"


@pytest.fixture
def verify(tmp_path):
    def verify(*documents):
        paths = [tmp_path / f"{index}.json" for index in range(len(documents))]
        for path, document in zip(paths, documents, strict=True):
            path.write_text(json.dumps(document, indent=1), encoding="utf-16")
        process = subprocess.run([node(), VERIFIER, *paths], capture_output=True, text=True)
        return process.returncode, process.stdout.partition("\n")[0]

    return verify


@pytest.mark.parametrize("game", GAMES)
def test_it_accepts_sound_records(verify, game):
    document = record_of(finished(game), **annexes(finished(game)))
    assert verify(document) == (0, "Signature, chain and draws hold.")
    assert verify(record_of(unfinished(game))) == (0, "Signature and chain hold so far.")


@pytest.mark.parametrize("game", GAMES)
def test_it_catches_a_forged_roll_with_recomputed_hashes(verify, game):
    local = finished(game)
    version = forgery.first_version(local.links, forgery.has_a_roll)
    links = forgery.resealed(forgery.edited(local.links, version, forgery.change_roll), local.seed)
    due = local.steps[version - 1].entry.body.draws[0].value
    finding = f"Entry {version} has a false draw: the seed gives {due}."
    assert verify(record_of(local, links)) == (1, finding)


def test_it_catches_other_forgeries(verify):
    local = finished("glamour")
    links, last = local.links, len(local.links)
    forgeries = {
        "The signature does not fit the record.": record_of(local) | {"standings": []},
        "Entry 5 is missing or out of place.": record_of(local, links[:4] + links[5:]),
        "The seed is not the one committed to.": record_of(local, seed=numbered_seed(9)),
        f"Entry {last} does not give its digest.": record_of(
            local, forgery.edited(links, last, forgery.change_score)
        ),
    }
    for finding, document in forgeries.items():
        assert verify(document) == (1, finding)
    pinned = {"keys": [msgspec.to_builtins(OTHER_KEY.public)]}
    assert verify(record_of(local), pinned) == (1, "The record is signed by an unknown key.")
    assert verify({"format": 2}) == (2, "")
