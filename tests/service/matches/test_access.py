from domain.game.catalogue import Catalogue, installed_games
from tests.harness import ApiError, Party, eventually, refused

OPEN_DISPUTES = "{ openDisputes { nodes { matchId } } }"


def test_a_player_removed_from_a_private_match_is_told_so(api):
    table = Party(api, seats=3, present=2)
    table.host.command("removePlayer", matchId=table.id, seat=1)
    removed = table.players[1]
    for attempt in (
        lambda: removed.match(table.id),
        lambda: removed.command("joinMatch", matchId=table.id),
    ):
        with refused("FORBIDDEN") as caught:
            attempt()
        assert "removed you" in caught.value.message


def test_a_referee_finds_a_private_rematch_and_has_only_her_seat_once_she_takes_one(api):
    table, referee = Party(api), api.with_role("referee")
    table.host.command("resign", matchId=table.id)
    again = table.host.command("rematch", matchId=table.id)["match"]
    selection = "rematch { matchId mySeat inviteCode }"
    seen = referee.match(table.id, selection)["rematch"]
    assert seen == {"matchId": again["matchId"], "mySeat": None, "inviteCode": None}
    table.host.command("removePlayer", matchId=again["matchId"], seat=1)
    referee.command("joinMatch", inviteCode=again["inviteCode"])
    assert referee.match(table.id, selection)["rematch"]["mySeat"] == 1


def test_a_dispute_of_an_uninstalled_game_does_not_close_the_referees_desk(embedded):
    before = embedded.serve(worker=False)
    tables = [Party(before, game) for game in ("glamour", "friends-forever")]
    for table in tables:
        complaint = {"matchId": table.id, "version": 1, "reason": "Why?"}
        table.host.command("openDispute", "id", "OpenDisputeInput", **complaint)
    before.stop()
    fewer = Catalogue([installed_games().latest("friends-forever")])
    referee = embedded.serve(wiring={"catalogue": fewer}).with_role("referee")

    def desk():
        try:
            return referee.ask(OPEN_DISPUTES)["openDisputes"]["nodes"]
        except ApiError as error:
            assert error.code == "UNAVAILABLE", error.message

    assert eventually(desk) == [{"matchId": tables[1].id}]
