from datetime import UTC, datetime

import pytest
from fairtable_proofs.values import canonical_json

from domain.audit import audit_match
from domain.editions.content import edition_hash, standard_edition
from domain.game.catalogue import installed_games
from domain.match import commands as cmd
from domain.match.deciding import advance, blank_match
from domain.match.entry import Request
from domain.match.outline import MatchStatus
from domain.testing.local_match import LocalMatch, numbered_seed, player_in
from domain.values.errors import Refusal

GAMES = installed_games()
GLAMOUR, SEED, HOST = GAMES.latest("glamour"), numbered_seed(1), player_in(0)
EDITION = standard_edition(GLAMOUR)


def arranged(*players, seats=None, **terms):
    command = cmd.ArrangeMatch("glamour", seats or len(players), players=players, **terms)
    request = Request(command, datetime(2027, 1, 1, tzinfo=UTC))
    blank = blank_match("local", GLAMOUR, EDITION, edition_hash(EDITION), SEED, request)
    return advance(blank, request, SEED)


def inviting(player="bea", **wishes):
    local = LocalMatch(GLAMOUR, 3, SEED)
    local.ask(cmd.InvitePlayer(player, **wishes), HOST)
    return local


def test_an_arranged_match_starts_in_one_entry_that_audits_clean():
    entry, match = arranged("ada", None, "bea", first_seat=2, group="club", reference="r1")
    outline = match.outline
    assert [seat.player for seat in outline.seats] == ["ada", "bot-1", "bea"]
    assert (outline.status, outline.waits[0].seat) == (MatchStatus.PLAYING, 2)
    assert (outline.is_arranged, outline.group, outline.reference) == (True, "club", "r1")
    assert (entry.link.format, entry.body.by) == (3, cmd.Actor.SYSTEM)
    assert audit_match("local", [entry.link], SEED, GAMES, lambda _: canonical_json(EDITION)).ok


@pytest.mark.parametrize(
    ("players", "seats", "cause"),
    [
        ((None, None), 2, "only bots"),
        (("ada", "ada"), 2, "twice"),
        (("ada", "bea"), 3, "each seat"),
        (("ada",), 1, "seats, not 1"),
    ],
)
def test_a_company_that_cannot_play_is_refused(players, seats, cause):
    with pytest.raises(Refusal, match=cause):
        arranged(*players, seats=seats)


@pytest.mark.parametrize(
    "command",
    [
        cmd.AddBot(),
        cmd.CancelMatch(),
        cmd.RemovePlayer(1),
        cmd.NameFirstSeat(0),
        cmd.ClearFirstSeat(),
        cmd.InvitePlayer("cat"),
    ],
)
def test_an_arranged_match_has_no_host(command):
    entry, match = arranged("ada", "bea")
    with pytest.raises(Refusal, match="no host"):
        advance(match, Request(command, entry.body.at, "ada"), SEED)


def test_an_invited_player_gets_the_kept_seat_and_chooses_her_character():
    local = inviting(seat=1)
    local.ask(cmd.JoinMatch(), "cat")
    with pytest.raises(Refusal, match="Every seat"):
        local.ask(cmd.JoinMatch(), "dot")
    character = GLAMOUR.characters[-1].key
    seat = local.ask(cmd.JoinMatch(character), "bea").match.outline.seats[1]
    assert (seat.player, seat.character, seat.invited) == ("bea", character, False)
    assert local.match.outline.status is MatchStatus.PLAYING


def test_a_declined_invitation_frees_the_seat():
    local = inviting()
    before = local.steps[0].match.outline.seats
    assert local.ask(cmd.DeclineSeat(), "bea").match.outline.seats == before


@pytest.mark.parametrize("player", ["bea", HOST])
def test_nobody_is_invited_to_a_second_seat(player):
    with pytest.raises(Refusal, match="already"):
        inviting().ask(cmd.InvitePlayer(player), HOST)


def test_only_the_host_invites():
    local = inviting()
    local.ask(cmd.JoinMatch(), "bea")
    with pytest.raises(Refusal, match="Only the host"):
        local.ask(cmd.InvitePlayer("cat"), "bea")
