"""Arranging, seeking and inviting need format 2, so they wait for the upgrade's finish."""

from tests.harness import Party, refused
from tests.harness.company import arrange, invite, my_seeks, own_terms, seek
from tests.upgrade.unfinished import finish, unfinished


def test_each_is_refused_until_the_upgrade_is_finished(cluster):
    server = unfinished(cluster).serve()
    table, friend, studio = Party(server, present=1), server.guest(), server.with_role("service")
    attempts = (
        lambda: arrange(studio, table.host, friend),
        lambda: seek(friend, own_terms(fast=True)),
        lambda: invite(table.host, table.id, friend),
    )
    rows = cluster.stored_rows()
    for attempt in attempts:
        with refused("FORBIDDEN") as caught:
            attempt()
        assert caught.value.reason == "UPGRADE_UNFINISHED"
    assert (my_seeks(friend), cluster.stored_rows()) == ([], rows)
    finish(cluster)
    assert all(attempt() for attempt in attempts)
