from domain.match import commands as cmd
from domain.match.outline import MatchStatus
from domain.values.errors import Code
from tests.domain.match.tables import HOST, SECOND, opened, players, refused, status


def rematch():
    """Whoever asks first is the host, and here she had seat 2."""
    company = (cmd.Companion(SECOND, "dog"), cmd.Companion(None, "cat"), cmd.Companion(HOST, "bee"))
    return opened(rematch=cmd.Rematch("old", company))


def test_everyone_gets_her_old_seat_and_character_and_bots_sit_down_at_once():
    local = rematch()
    assert players(local) == [None, "bot-1", HOST]
    assert (local.match.outline.host, local.match.outline.opened.rematch_of) == (2, "old")
    local.ask(cmd.JoinMatch(), SECOND)
    assert status(local) is MatchStatus.PLAYING
    assert [seat.character for seat in local.match.outline.seats] == ["dog", "cat", "bee"]


def test_neither_a_stranger_nor_a_bot_gets_a_reserved_seat():
    with refused(Code.MATCH_FULL):
        rematch().ask(cmd.JoinMatch(), "stranger")
    with refused(Code.MATCH_FULL):
        rematch().ask(cmd.AddBot(), HOST)


def test_the_host_can_give_away_the_seat_of_someone_who_does_not_come():
    local = rematch()
    local.ask(cmd.RemovePlayer(0), HOST)
    local.ask(cmd.JoinMatch(), "stranger")
    assert players(local) == ["stranger", "bot-1", HOST]


def test_a_reserved_seat_does_not_let_unchecked_words_into_the_log_as_a_character():
    with refused(Code.BAD_INPUT, "character"):
        rematch().ask(cmd.JoinMatch("my home address"), SECOND)
