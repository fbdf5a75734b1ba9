"""Names, group boards and written words, under the default settings."""

import pytest

from service.matches.words import STOCK_SENTENCE
from tests.domain.match.bids import Bid, Speak
from tests.harness import Party, refused
from tests.harness.company import arrange, block, invite, match_found_by, own_terms, seek
from tests.harness.everything import everything
from tests.harness.sittings import ShortBids, entries, hosting, serve
from tests.service.accounts.studio import mutate

WISH = "I am 9 and go to Maple School"
WORDS = "takesWords legalMoves { notation textUse }"


def name_of(player, asker):
    return asker.ask("query($id: ID) { player(id: $id) { name } }", id=player.id)["player"]["name"]


def takes_words(player, match_id):
    view = player.match(match_id, WORDS)
    offered = [(move["notation"], move["textUse"]) for move in view["legalMoves"]]
    assert offered == [("ready", "NONE")] + [("write", "REQUIRED")] * view["takesWords"]
    if not view["takesWords"]:
        for code, move in (("ILLEGAL_MOVE", "write"), ("BAD_INPUT", "ready")):
            with refused(code):
                player.command("play", matchId=match_id, move=move, text=WISH)
    return view["takesWords"]


def rematched(players, match_id):
    for player in players[1:]:
        player.command("resign", matchId=match_id)
    (again,) = {one.command("rematch", matchId=match_id)["match"]["matchId"] for one in players}
    return again


def test_an_id_gives_her_name_to_herself_officials_and_table_mates_whom_she_has_not_blocked(server):
    her, mate = Party(server).players
    stranger, teacher = server.guest(), server.with_role("referee", groups=["choir"])
    officials = [server.with_role(role) for role in ("referee", "admin", "service")]
    assert {name_of(her, asker) for asker in (her, mate, *officials)} == {"Player 0"}
    assert name_of(her, stranger) is name_of(her, teacher) is None
    assert mutate(stranger, "blockPlayer", id=her.id)["name"] is None
    arrange(officials[2], her, None, group="choir")
    assert name_of(her, teacher) == "Player 0"
    block(her, mate)
    assert (name_of(her, mate), name_of(mate, her)) == (None, "Player 1")


def test_an_invitee_learns_the_hosts_name_and_he_learns_hers_only_if_he_knew_it(server):
    host, mate = Party(server).players
    her, referee = server.guest("Ada"), server.with_role("referee")
    terms = {"game": "wishes", "seats": 4, "visibility": "PUBLIC"}
    match_id = host.command("createMatch", **terms)["match"]["matchId"]
    selection = "seats { invitee { name } }"

    def invitees(match):
        return [seat["invitee"]["name"] for seat in match["seats"] if seat["invitee"]]

    with (
        host.follow(match_id, f"match {{ {selection} }}", afterVersion=1) as his,
        server.guest().follow(match_id, f"match {{ {selection} }}", afterVersion=1) as spectators,
    ):
        invite(host, match_id, mate)
        assert [invitees(next(one)["match"]) for one in (his, spectators)] == [["Player 1"], [None]]
    invite(host, match_id, her)
    assert invitees(host.match(match_id, selection)) == ["Player 1", None]
    assert invitees(referee.match(match_id, selection)) == ["Player 1", "Ada"]
    assert (name_of(host, her), name_of(her, host)) == ("Player 0", None)


def test_a_groups_board_is_for_its_players_its_referees_and_services(server):
    service, pupils = server.with_role("service"), [server.guest(), server.guest()]
    match_id = arrange(service, *pupils, group="4b")["matchId"]
    for pupil in pupils * 15:  # A win counts once both have moved twice.
        for move in pupil.match(match_id)["legalMoves"][:1]:
            pupil.command("play", matchId=match_id, move=move["notation"])
    pupils[1].command("resign", matchId=match_id)
    board = 'query($group: String) { leaderboard(game: "glamour", group: $group) { nodes { mu } } }'
    for reader in (*pupils, service, server.with_role("referee", groups=["4b"])):
        assert reader.ask(board, group="4b")["leaderboard"]["nodes"]
    refusals = set()
    for reader in (server.guest(), server.with_role("referee", groups=["5a"])):
        for group in ("4b", "no such class"):
            with refused("FORBIDDEN") as caught:
                reader.ask(board, group=group)
            refusals.add(caught.value.message)
    assert len(refusals) == 1


def test_words_exist_where_a_code_or_a_service_filled_a_private_match_and_in_its_rematch(api):
    table = Party(api, "wishes", 3)
    assert takes_words(table.host, table.id)
    assert takes_words(table.host, rematched(table.players, table.id))
    arranged = arrange(api.with_role("service"), *table.players, game="wishes")
    assert takes_words(table.host, arranged["matchId"])


def test_strangers_cannot_write_to_each_other(server):
    public = Party(server, "wishes", 3, visibility="PUBLIC")
    assert not takes_words(public.host, public.id)
    terms = own_terms(game="wishes", seats=3)
    for player in public.players:
        seek(player, terms)
    assert not takes_words(public.host, match_found_by(public.host)["matchId"])


def test_an_invitation_by_id_opens_no_way_to_write_even_by_its_code_or_a_rematch(api):
    table, invitee = Party(api, "wishes", 3, present=1), api.guest()
    invite(table.host, table.id, invitee)
    assert not invitee.match(table.id, WORDS)["takesWords"]
    invitee.command("joinMatch", matchId=table.id)
    invitee.command("leaveMatch", matchId=table.id)
    players, match_id = [table.host, invitee, api.guest()], table.id
    for player in players[1:]:
        player.command("joinMatch", inviteCode=table.code)
    for _ in range(3):
        assert not takes_words(invitee, match_id)
        assert invitee.match(match_id, "audit { ok }")["audit"]["ok"]
        match_id = rematched(players, match_id)


def test_an_operator_can_allow_words_nowhere(embedded):
    table = Party(embedded.serve(worker=False, words="nowhere"), "wishes", 3)
    assert not takes_words(table.host, table.id)


class SpeakFirst(ShortBids):
    def legal_moves(self, setup, state, seat):
        return [Bid(0)] if state.spoken else [Speak()]


def test_a_stock_sentence_stands_in_where_every_move_needs_words(embedded):
    table = Party(serve(embedded, catalogue=hosting(SpeakFirst())), "bids", visibility="PUBLIC")
    for move in ("speak", "bid 0"):
        assert table.host.match(table.id)["legalMoves"] == [{"notation": move, "textUse": "NONE"}]
        given = {"matchId": table.id, "move": move, "commandId": move}
        with refused("BAD_INPUT"):
            table.host.command("play", **given, text=WISH)
        assert table.host.command("play", **given) == table.host.command("play", **given)
    assert [entry["text"] for entry in entries(table)[2:]] == [STOCK_SENTENCE, None]
    assert table.audit()["ok"]


@pytest.mark.parametrize("first_reader", ["seat", "spectator"])
def test_a_spectator_reads_no_words_live_or_in_a_match_from_when_they_were_allowed(
    embedded, first_reader
):
    lenient = embedded.serve(worker=False, words="everywhere")
    table = Party(lenient, "wishes", 3, visibility="PUBLIC", options={"rounds": 1})
    readers = {"seat": table.host, "spectator": lenient.guest()}
    order = sorted(readers, key=lambda reader: reader != first_reader)
    update = "entry { text effects { ... on WishesRankingShared { rankingRemark { text } } } }"
    with (
        readers[order[0]].follow(table.id, update, afterVersion=3) as one,
        readers[order[1]].follow(table.id, update, afterVersion=3) as other,
    ):
        table.finish()
        live = dict(zip(order, (str([*one]), str([*other])), strict=True))
    assert ("Words at" in live["seat"], "Words at" in live["spectator"]) == (True, False)
    lenient.stop()
    server, whole = embedded.serve(worker=False), everything("Match", prefixes=["Wishes"])
    for reader, reads in (
        (table.host.on(server), True),
        (server.with_role("referee"), True),
        (server.guest(), False),
        (server.with_role("service"), False),
    ):
        for eyes in ({}, {"asSeat": 0}, {"wholeTruth": True}):
            assert ("Words at" in str(reader.match(table.id, whole, **eyes))) == reads
