"""Blocks and table talk."""

from contextlib import contextmanager

import pytest

from service.players.blocks import Blocks
from tests.harness import Party, refused
from tests.service.accounts.studio import me, mutate, signed_in

SAID = "{ seat phrase { key text } }"


def block(blocker, blocked):
    mutate(blocker, "blockPlayer", "{ id }", id=blocked.id)


def say(player, party, phrase):
    return mutate(player, "say", SAID, matchId=party.id, phrase=phrase)


@contextmanager
def listening(client, party):
    query = f"subscription($id: ID!) {{ tableTalk(matchId: $id) {SAID} }}"
    with client.subscribe(query, id=party.id) as results:
        talk = (result["tableTalk"] for result in results)
        yield ((said["seat"], said["phrase"]["key"]) for said in talk)


def test_her_match_looks_full_to_a_blocked_player_until_she_unblocks_him(studio):
    pest = studio.other.guest()
    with refused("MATCH_FULL") as full:
        rematch = Party(studio.one)
        for player in rematch.players[:1]:
            player.command("resign", matchId=rematch.id)
        code = rematch.host.command("rematch", matchId=rematch.id)["match"]["inviteCode"]
        pest.command("joinMatch", inviteCode=code)
    party = Party(studio.one, seats=3, present=2, visibility="PUBLIC")
    block(party.players[1], pest)
    for way in ({"matchId": party.id}, {"inviteCode": party.code}):
        with refused("MATCH_FULL") as caught:
            pest.command("joinMatch", **way)
        assert caught.value.args == full.value.args
    mutate(party.players[1], "unblockPlayer", id=pest.id)
    assert pest.command("joinMatch", matchId=party.id)["match"]["mySeat"] == 2


@pytest.mark.parametrize("way", ["a studio's id", "OIDC", "a link"])
def test_a_user_who_erases_himself_and_signs_in_again_is_still_blocked(studio, way):
    def sign_in():
        if way == "a studio's id":
            return signed_in(studio.service, "signInPlayer", externalId="pest-1")
        user = studio.user(f"pest by {way}")
        if way == "a link":
            mutate(studio.one.guest(), "linkAccount", oidcToken=user.token)
        user.id = me(user)["id"]
        return user

    party, pest = Party(studio.one, present=1), sign_in()
    block(party.host, pest)
    for _ in range(2):
        pest.ask("mutation { deleteMe { playerId } }")
        studio.clock.advance(seconds=2)
        erased, pest = pest, sign_in()
        assert pest.id != erased.id
        with refused("MATCH_FULL"):
            pest.command("joinMatch", inviteCode=party.code)
    (blocked,) = party.host.ask("{ myBlocks { nodes { id name } } }")["myBlocks"]["nodes"]
    assert blocked == {"id": pest.id, "name": None}
    mutate(party.host, "unblockPlayer", id=pest.id)
    pest.command("joinMatch", inviteCode=party.code)


def test_a_blocked_player_cannot_offer_her_a_rematch(studio):
    party = Party(studio.one)
    ada, pest = party.host, party.players[1].on(studio.other)
    pest.command("resign", matchId=party.id)
    block(ada, pest)
    with refused("WRONG_STATUS") as caught:
        pest.command("rematch", matchId=party.id)
    assert "block" not in caught.value.message
    assert ada.match(party.id, "rematch { matchId }") == {"rematch": None}


def test_a_block_holds_though_no_worker_keeps_her_invitations(cluster, monkeypatch):
    monkeypatch.setattr("projections.lists.store.ListStore.wait_seconds", 0.1)
    party = Party(cluster.serve(worker=False), seats=3, present=1)
    pest = party.host.server.guest()
    block(party.host, pest)
    with refused("MATCH_FULL"):
        pest.command("joinMatch", inviteCode=party.code)


def test_her_blocks_come_in_pages_the_latest_first(server):
    ada, *pests = (server.guest() for _ in range(4))
    for pest in (*pests, pests[0]):
        block(ada, pest)
    query = """query($after: String) { myBlocks(first: 2, after: $after) {
        nodes { id } pageInfo { hasNextPage endCursor } } }"""
    first = ada.ask(query)["myBlocks"]
    second = ada.ask(query, after=first["pageInfo"]["endCursor"])["myBlocks"]
    assert first["nodes"] + second["nodes"] == [{"id": pest.id} for pest in reversed(pests)]
    assert [page["pageInfo"]["hasNextPage"] for page in (first, second)] == [True, False]
    assert pests[0].ask(query)["myBlocks"]["nodes"] == []
    blocks = server.app[Blocks]
    assert server.call(blocks.among([ada.id, pests[1].id])) == {frozenset([ada.id, pests[1].id])}


def test_she_blocks_neither_herself_nor_more_than_the_limit(studio, monkeypatch):
    monkeypatch.setattr("service.players.blocks.MOST_BLOCKS", 1)
    ada = studio.one.guest()
    with refused("BAD_INPUT"):
        block(ada, ada)
    block(ada, studio.one.guest())
    with refused("TOO_LARGE"):
        block(ada, studio.one.guest())


def test_a_phrase_reaches_another_replica_even_after_the_end_and_is_stored_nowhere(studio):
    party = Party(studio.one)
    party.host.command("resign", matchId=party.id)
    rows = studio.deployment.stored_rows()
    assert say(party.host, party, "well-played")["phrase"]["text"] == "Well played!"
    with listening(party.players[1].on(studio.other), party) as heard:
        assert next(heard) == (0, "well-played")
        say(party.players[1], party, "thank-you")
        say(party.players[1], party, "thank-you")
        assert [next(heard), next(heard)] == [(1, "thank-you")] * 2
    assert studio.deployment.stored_rows() == rows


def test_a_listener_hears_nothing_older_than_a_minute(studio):
    party = Party(studio.one)
    say(party.host, party, "hello")
    studio.clock.advance(seconds=61)
    say(party.host, party, "oops")
    with listening(party.host.on(studio.other), party) as heard:
        assert next(heard) == (0, "oops")


def test_she_does_not_hear_a_blocked_player_and_he_cannot_tell(studio):
    party = Party(studio.one, seats=3)
    ada, pest, friend = party.players
    with listening(ada.on(studio.other), party) as hers, listening(pest, party) as his:
        block(ada, pest)
        say(pest, party, "oops")
        say(friend, party, "wow")
        assert next(hers) == (2, "wow")
        assert [next(his), next(his)] == [(1, "oops"), (2, "wow")]


def test_only_the_dozen_phrases_can_be_said_and_only_so_often(studio):
    party = Party(studio.one)
    assert len(party.host.ask("{ phrases { key } }")["phrases"]) == 12
    with refused("BAD_INPUT"):
        say(party.host, party, "Meet me at the park")
    one, other = (studio.serve(rate_limits="on", phrases_per_minute=1) for _ in "12")
    say(party.host.on(one), party, "hello")
    with refused("RATE_LIMITED"):
        say(party.host.on(other), party, "hello")
    say(party.players[1].on(other), party, "hello")
