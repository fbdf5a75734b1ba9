"""Guests are off beside an issuer unless turned on, so an upgrade asks where there are some."""

import pytest

from domain.values.errors import Refusal
from tests.fixtures import FOLDER
from tests.fixtures.stores import load
from tests.harness.issuer import AUDIENCE, Issuer
from tests.harness.wire import Clock

RELEASES = [FOLDER / "1.0.0", FOLDER / "1.1.0"]


@pytest.fixture(scope="module")
def oidc():
    issuer = Issuer(Clock())
    yield {"oidc_issuer": issuer.url, "oidc_audience": AUDIENCE}
    issuer.stop()


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_store_with_guests_is_not_upgraded_until_the_operator_chooses(deployment, release, oidc):
    load(deployment, release)
    with pytest.raises(Refusal, match="FAIRTABLE_GUESTS=on"):
        deployment.serve(worker=False, **oidc)
    assert deployment.serve(worker=False, guests="on", **oidc).guest()


def test_migrate_asks_too_and_takes_no_for_an_answer(embedded, oidc):
    load(embedded, RELEASES[-1])
    asked = embedded.run("migrate", **oidc)
    assert (asked.returncode, "FAIRTABLE_GUESTS=off" in asked.stderr) == (1, True)
    assert "Applied migration 8" in embedded.run("migrate", guests="off", **oidc).stdout


def test_a_store_whose_players_all_came_from_the_issuer_or_the_studio_is_upgraded(embedded, oidc):
    load(embedded, RELEASES[-1])
    embedded.tamper(
        """DELETE FROM stored_events WHERE topic = 'player.registered'
        AND substr(originator_id, 8) NOT IN
        (SELECT player_id FROM sign_in_keys WHERE kind = 'external id')"""
    )
    user = (
        b'{"topic":"player.registered","stream":"player:u","version":1,"at":"2026-05-01T10:00:00Z"}'
    )
    embedded.sql("INSERT INTO stored_events VALUES ('player:u', 1, 'player.registered', ?)", user)
    assert embedded.run("migrate", **oidc).returncode == 0
