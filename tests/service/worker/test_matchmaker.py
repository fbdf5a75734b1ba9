"""Quick match on two replicas. Rounds of pairing run only when a test says so."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta

import pytest

from domain.streams.seeks import SeekStatus
from projections.redis.presence import Presence
from service.players.seeks import Seeks
from service.settings.seating import Seating
from service.store.index import Index
from service.store.log import Log
from service.store.time import system_time
from service.usecases.quick_match.meeting_seeks import MeetingSeeks
from service.usecases.quick_match.seeking import PRESENCE_SECONDS
from service.worker import seek_pools
from service.worker.matchmaker import LONGEST_ABSENCE, Matchmaker
from tests.harness import Party, eventually, refused
from tests.harness.company import (
    ban,
    block,
    cancel,
    following,
    match_found_by,
    my_seeks,
    own_terms,
    seated_in,
    seek,
    two_replicas,
)
from tests.harness.desk import delete_me
from tests.harness.sittings import bid, flush
from tests.service.api.rest.client import Rest


@pytest.fixture(scope="module")
def replicas(request, tmp_path_factory):
    async def stand_still(matchmaker):
        pass

    folder = tmp_path_factory.mktemp("seeking")
    with ExitStack() as held:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Matchmaker, "run", stand_still)
            # So slow that the seconds which a test takes count for nothing.
            replicas = held.enter_context(two_replicas(request, folder, seek_widening=0.001))
        yield replicas


def begin_round(replicas):
    """Both workers pair at once."""
    replicas.one.call(replicas.one.app[Index].wait())
    return [server.begin(server.app[Matchmaker].step()) for server in replicas[:2]]


def pair(replicas):
    for running in begin_round(replicas):
        running.result(60)


def logged(replicas, sought):
    """Unlike a client's look at it, this does not show that its player is there."""
    return replicas.one.call(replicas.one.app[Seeks].logged(sought["id"]))


def matches_of(player):
    return player.ask("{ myMatches { nodes { matchId } } }")["myMatches"]["nodes"]


def test_a_round_looks_at_changed_pools_at_once_and_at_the_others_in_turn(embedded, monkeypatch):
    monkeypatch.setattr(seek_pools, "_UNCHANGED_PER_ROUND", 1)
    server = embedded.serve()
    her, now = server.guest(), system_time()
    pools = seek_pools.SeekPools(server.app[Index], server.app[Log], lambda: now)

    def due():
        server.call(server.app[Index].wait())
        return {one.seek_id for one in server.call(pools.due())}

    terms = [{"game": "glamour", "seats": 2, "clockSeconds": 86_400 + extra} for extra in range(4)]
    ids = {seek(her, one)["id"] for one in terms[:3]}
    assert due() == ids
    assert (due(), pools.are_asleep) == (set(), True)  # A lone seek can only expire.
    now += timedelta(days=365)
    assert sorted([*due(), *due(), *due()]) == sorted(ids)
    newest = seek(her, terms[3])["id"]
    assert len(due() - {newest}) == 1
    delete_me(her)
    assert due() == set()


def test_a_lone_slow_seek_is_looked_at_again_only_when_bots_may_come(embedded, monkeypatch):
    server, now = embedded.serve(), system_time()
    pools = seek_pools.SeekPools(server.app[Index], server.app[Log], lambda: now)
    terms = {"game": "glamour", "seats": 2, "clockSeconds": 86_400, "botsAfterSeconds": 3600}
    seek(server.guest(), terms)
    server.call(server.app[Index].wait())
    assert len(server.call(pools.due())) == 1
    monkeypatch.setattr(pools, "_terms", None)  # Other events must not have the seeks read again.
    server.guest()
    server.call(server.app[Index].wait())
    assert server.call(pools.due()) == []
    now += timedelta(hours=2)
    assert len(server.call(pools.due())) == 1


def test_two_seekers_get_an_arranged_match_and_hear_of_it(replicas, ada, bea):
    terms = own_terms(options={"pointsToWin": 3})
    seek(ada, terms)
    with following(bea, seek(bea, terms)) as updates:
        assert next(updates)["status"] == "OPEN"
        pair(replicas)
        (met,) = updates
    match = match_found_by(ada)
    assert (met["status"], met["matchId"]) == ("MET", match["matchId"])
    assert seated_in(match) == [ada.id, bea.id]
    assert (match["status"], match["arranged"], match["rated"]) == ("PLAYING", True, True)
    assert (match["clockSeconds"], match["options"]["pointsToWin"]) == (terms["clockSeconds"], 3)


def test_only_like_seeks_are_paired(replicas):
    terms = own_terms()
    changes = [
        {},
        {"game": "friends-forever"},
        {"seats": 3},
        {"clockSeconds": terms["clockSeconds"] * 10 // 9},
        {"options": {"pointsToWin": 3}},
        {"signed": True},
    ]
    seeks = [seek(replicas.one.guest(), terms | change) for change in changes]
    pair(replicas)
    assert {logged(replicas, one).status for one in seeks} == {"OPEN"}


def test_a_signed_seek_gives_a_signed_match_in_which_all_sign(replicas, ada, bea):
    terms = own_terms(signed=True)
    seek(ada, terms), seek(bea, terms)
    pair(replicas)
    match_id = match_found_by(ada)["matchId"]
    match = ada.match(match_id, "status signed seats { signs }")
    assert match == {"status": "WAITING", "signed": True, "seats": [{"signs": True}] * 2}
    assert bea.command("leaveMatch", matchId=match_id)["match"]["status"] == "ABANDONED"


def test_ratings_choose_the_rival_and_the_range_widens(replicas):
    (winner, loser), (other_winner, _) = (
        bid(Party(replicas.one, "bids", rated=True), 1, 0).players for _ in range(2)
    )
    replicas.one.call(replicas.one.app[Index].wait())
    terms, newcomer = own_terms(game="bids"), replicas.two.guest()
    for player in (winner, loser, newcomer, other_winner):
        seek(player, terms)
    pair(replicas)
    assert seated_in(match_found_by(winner)) == [winner.id, other_winner.id]
    assert my_seeks(loser)[0]["status"] == "OPEN"
    replicas.time.jump(3600)
    pair(replicas)
    assert seated_in(match_found_by(loser)) == [loser.id, newcomer.id]


def test_bots_take_the_empty_seats_after_her_time(replicas, ada):
    sought = seek(ada, own_terms(seats=3), botsAfterSeconds=600, botLevel="EASY")
    pair(replicas)
    assert logged(replicas, sought).status == "OPEN"
    replicas.time.jump(600)
    pair(replicas)
    assert seated_in(match_found_by(ada)) == [ada.id, None, None]
    seats = ada.match(logged(replicas, sought).match_id, "seats { botLevel }")["seats"]
    assert [seat["botLevel"] for seat in seats] == [None, "EASY", "EASY"]


@pytest.mark.parametrize("transport", ["websocket", "event stream"])
def test_a_fast_seek_is_not_paired_while_its_player_is_away(
    replicas, ada, bea, monkeypatch, transport
):
    monkeypatch.setattr("service.usecases.quick_match.seeking.PRESENCE_SECONDS", 600)

    def is_present(sought):
        now = replicas.time().timestamp()
        return replicas.one.call(replicas.one.app[Presence].present([sought["id"]], now))

    terms = own_terms(fast=True)
    hers = seek(ada, terms)
    assert hers["needsPresence"] and is_present(hers)
    events = Rest(ada).events(f"/me/seeks/{hers['id']}/events")
    with following(ada, hers) if transport == "websocket" else events as updates:
        next(updates)
    eventually(lambda: not is_present(hers))
    with following(bea, seek(bea, terms)) as updates:
        next(updates)
        pair(replicas)
        assert logged(replicas, hers).status == "OPEN"
        with following(ada.on(replicas.two), hers) as again:
            next(again)
            pair(replicas)
            assert next(again)["matchId"] == next(updates)["matchId"] is not None


def test_a_fast_seek_lives_on_polling_and_expires_without(replicas, ada):
    sought = seek(ada, own_terms(fast=True))
    for is_polled in (True, False):
        replicas.time.jump(PRESENCE_SECONDS)
        pair(replicas)
        replicas.time.jump(LONGEST_ABSENCE.total_seconds())
        if is_polled:
            my_seeks(ada)
        pair(replicas)
        assert logged(replicas, sought).status == ("OPEN" if is_polled else "EXPIRED")
    assert my_seeks(ada) == []


def test_a_slow_seek_outlasts_her_connection_until_it_expires(replicas, ada, bea):
    terms = own_terms()
    with following(ada, seek(ada, terms)) as updates:
        assert not next(updates)["needsPresence"]
    lonely = seek(ada, own_terms())
    replicas.time.jump(Seating().slow_seek_seconds - 600)
    seek(bea, terms)
    pair(replicas)
    assert seated_in(match_found_by(bea)) == [ada.id, bea.id]
    replicas.time.jump(600)
    pair(replicas)
    assert logged(replicas, lonely).status == "EXPIRED"


def test_seeks_survive_a_restart_and_a_flush(cluster):
    first = cluster.serve(worker=False)
    ada, bea, fast, slow = first.guest(), first.guest(), own_terms(fast=True), own_terms()
    hers = [seek(ada, fast), seek(ada, slow)]
    flush(first)
    first.stop()
    second = cluster.serve()
    ada, bea = ada.on(second), bea.on(second)
    with following(ada, hers[0]) as updates:
        assert next(updates) == hers[0]
        flush(second)
        seek(bea, slow)
        assert seated_in(match_found_by(bea)) == [ada.id, bea.id]
        seek(bea, fast)
        assert match_found_by(bea)["matchId"] == next(updates)["matchId"]


def test_two_workers_seat_nobody_twice_or_after_cancelling(replicas):
    terms = own_terms()
    players = [server.guest() for server in replicas[:2] * 12]
    seeks = [seek(player, terms) for player in players]
    running = begin_round(replicas)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(cancel, players[::3], seeks[::3]))
    for one in running:
        one.result(60)
    for _ in range(2):
        pair(replicas)
    ended = [logged(replicas, one) for one in seeks]
    assert [(one["status"], one["matchId"]) for one in answers] == [
        (one.status, one.match_id) for one in ended[::3]
    ]
    assert sum(one.status == "OPEN" for one in ended) <= 1
    assert set(Counter(one.match_id for one in ended if one.match_id).values()) == {2}
    for player, one in zip(players, ended, strict=True):
        assert matches_of(player) == ([{"matchId": one.match_id}] if one.match_id else [])


def test_of_two_workers_that_pair_her_differently_one_seats_her(replicas, ada):
    terms = own_terms()
    hers, *rivals = (seek(one, terms) for one in (ada, *map(replicas.two.guest, "BC")))

    def seat(server, rival):
        company = [logged(replicas, one).opened for one in (hers, rival)]
        return server.app[MeetingSeeks].seat(company)

    work = [seat(server, rival) for server, rival in zip(replicas[:2], rivals, strict=True)]
    for running in [server.begin(one) for server, one in zip(replicas[:2], work, strict=True)]:
        running.result(60)
    assert len(matches_of(ada)) == 1
    assert sorted(logged(replicas, rival).status for rival in rivals) == ["MET", "OPEN"]


def test_a_cancellation_just_before_the_commit_wins(replicas, ada, bea, monkeypatch):
    terms, app = own_terms(), replicas.one.app
    company = [logged(replicas, seek(player, terms)).opened for player in (ada, bea)]

    async def cancel_meanwhile(*_):
        await app[Seeks].close(company[0].seek_id, SeekStatus.CANCELLED)

    monkeypatch.setattr(MeetingSeeks, "_require_present", cancel_meanwhile)
    assert replicas.one.call(app[MeetingSeeks].seat(company)).closed == [company[0].seek_id]
    assert matches_of(ada) == matches_of(bea) == []
    assert my_seeks(bea)[0]["status"] == "OPEN"


def test_she_is_not_paired_with_a_player_whom_she_blocked(replicas, ada, bea):
    terms, cat = own_terms(), replicas.one.guest("Cat")
    seek(ada, terms), seek(bea, terms)
    block(bea, ada)
    pair(replicas)
    assert matches_of(ada) == []
    seek(cat, terms)
    pair(replicas)
    assert seated_in(match_found_by(ada)) == [ada.id, cat.id]


@pytest.mark.parametrize("cause", ["erasure", "ban"])
def test_a_seeker_who_is_gone_is_not_seated(replicas, ada, bea, cause):
    terms, cat = own_terms(), replicas.one.guest("Cat")
    for player in (ada, bea, cat):
        seek(player, terms)
    delete_me(ada) if cause == "erasure" else ban(replicas.two, ada)
    for _ in range(2):
        pair(replicas)
    assert seated_in(match_found_by(bea)) == [bea.id, cat.id]


def test_a_ban_cancels_her_seek_though_no_rival_has_come(replicas, ada):
    sought = seek(ada, own_terms())
    ban(replicas.two, ada)
    eventually(lambda: logged(replicas, sought).status is SeekStatus.CANCELLED)


def test_a_retry_gives_the_same_seek(replicas, ada):
    terms = own_terms(commandId="once")
    assert seek(ada, terms) == seek(ada.on(replicas.two), terms)
    with refused("COMMAND_ID_REUSED"):
        seek(ada, terms, seats=3)


@pytest.mark.parametrize("fast", [True, False])
def test_of_like_seeks_sent_at_once_one_stays_open(replicas, ada, fast):
    slow = own_terms()

    def attempt(server):
        return seek(ada.on(server), own_terms(fast=True) if fast else slow)

    with ThreadPoolExecutor(6) as pool:
        seeks = list(pool.map(attempt, replicas[:2] * 3))
    assert Counter(logged(replicas, one).status for one in seeks) == {"OPEN": 1, "CANCELLED": 5}


def test_her_open_seeks_are_bounded_and_all_are_in_her_data(replicas, ada):
    most = Seating().max_seeks
    kept = [seek(ada, own_terms()) for _ in range(most - 1)]
    cancelled = [cancel(ada, seek(ada, own_terms())) for _ in range(12)]
    kept.append(seek(ada, own_terms()))
    with refused("FORBIDDEN"):
        seek(ada, own_terms())
    assert my_seeks(ada) == kept[::-1]
    held = json.loads(ada.on(replicas.two).ask("{ myData }")["myData"])["seeks"]
    expected = [*kept[:-1], *cancelled, kept[-1]]
    assert [(s["id"], s["status"]) for s in held] == [(s["id"], s["status"]) for s in expected]


@pytest.mark.parametrize(
    "change",
    [
        {"seats": 1},
        {"clockSeconds": 0},
        {"botsAfterSeconds": -1},
        {"botsAfterSeconds": 10**8},
        {"options": {"colour": "red"}},
    ],
)
def test_a_seek_that_could_never_be_met_is_refused(ada, change):
    with refused("BAD_INPUT"):
        seek(ada, own_terms() | change)
