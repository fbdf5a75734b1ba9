"""Until the upgrade is finished, accounts are what release 1.0 knows."""

from tests.harness import Party, refused
from tests.service.accounts.studio import me, mutate, new_secret, sign_out
from tests.upgrade.unfinished import finish, unfinished


def test_the_operator_still_gets_a_players_token_and_all_that_is_new_waits(cluster, caplog):
    server = unfinished(cluster).serve(worker=False)
    party = Party(server)
    ada, bea = party.players
    service = server.with_role("service")
    rows = cluster.stored_rows()
    assert me(server.with_role("referee", player=ada.id))["id"] == ada.id
    assert f"Issued a token for player {ada.id}" in caplog.text
    attempts = [
        lambda: new_secret(ada),
        lambda: mutate(ada, "renameMe", name="Ada"),
        lambda: mutate(ada, "blockPlayer", id=bea.id),
        lambda: mutate(ada, "say", "{ seat }", matchId=party.id, phrase="hello"),
        lambda: mutate(service, "signInPlayer", "{ token }", externalId="u-1"),
        lambda: mutate(service, "banPlayer", id=bea.id, reason="Cheating"),
        lambda: sign_out(ada),
    ]
    for attempt in attempts:
        with refused("FORBIDDEN") as caught:
            attempt()
        assert caught.value.reason == "UPGRADE_UNFINISHED"
    assert cluster.stored_rows() == rows
    finish(cluster)
    for attempt in attempts:
        attempt()
