"""A rematch that an earlier release opened doesn't say whether its players are strangers."""

import pytest
from msgspec import UNSET

from service.matches.rematch_terms import RematchTerms
from tests.harness import Party
from tests.service.views.test_who_may_know import invite, rematched, takes_words


@pytest.mark.parametrize("was_invited", [True, False])
def test_it_takes_no_words_and_its_own_rematch_goes_by_the_first(api, monkeypatch, was_invited):
    async def unsaid(*_):
        return UNSET

    table, last = Party(api, "wishes", 3, present=2), api.guest()
    if was_invited:
        invite(table.host, table.id, last)
    last.command("joinMatch", inviteCode=table.code)
    players = [*table.players[:2], last]
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(RematchTerms, "_had_invitee", unsaid)
        match_id = rematched(players, rematched(players, table.id))
    assert not takes_words(last, match_id)
    assert takes_words(last, rematched(players, match_id)) != was_invited
