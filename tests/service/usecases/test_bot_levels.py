"""A bot's level is kept with its seat, and decides how well it plays."""

from itertools import islice
from random import Random

from domain.editions.content import standard_edition
from domain.games.glamour import GAME
from domain.match import commands as cmd
from domain.match.bots import bot_move
from domain.match.commands import BotLevel
from domain.testing.simulation import simulate
from tests.domain.match.tables import HOST, opened


def test_random_play_wins_a_third_of_glamour_against_easy_and_fewer_against_the_others():
    def wins(level, matches):
        outcomes = simulate(GAME, standard_edition(GAME), 2, 0, {0}, level=level)
        return sum(outcome.winners == (1,) for outcome in islice(outcomes, matches)) / matches

    assert wins(BotLevel.EASY, 100) >= 1 / 3 > wins(BotLevel.MEDIUM, 30)


def test_a_seats_level_decides_how_often_the_games_own_bot_is_asked(monkeypatch):
    asked = {}
    for level in BotLevel:
        local = opened(2, first_seat=1)
        local.ask(cmd.AddBot(level=level.logged), HOST)
        monkeypatch.setattr(type(local.match.game), "bot_move", lambda *_: "asked")
        asked[level] = [bot_move(local.match, 1, Random(n)) for n in range(100)].count("asked")
    assert 0 < asked[BotLevel.EASY] < asked[BotLevel.MEDIUM] < asked[BotLevel.STRONG] == 100


def test_levels_are_shown_audited_and_kept_in_a_rematch(embedded):
    mia = embedded.serve(worker=False).guest("Mia")
    match_id = mia.command("createMatch", game="glamour", seats=4)["match"]["matchId"]
    for level in ({"level": "EASY"}, {"level": "MEDIUM"}, {}):
        mia.command("addBot", matchId=match_id, **level)
    mia.command("resign", matchId=match_id)
    for one in (match_id, mia.command("rematch", matchId=match_id)["match"]["matchId"]):
        match = mia.match(one, "seats { botLevel } audit { ok }")
        assert [seat["botLevel"] for seat in match["seats"]] == [None, "EASY", "MEDIUM", "STRONG"]
        assert match["audit"]["ok"]
