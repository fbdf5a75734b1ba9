"""Players who don't come, and seekers who would get too many matches, on two replicas."""

import pytest

from domain.match.rating import Rating
from service.usecases.quick_match import seeking
from service.worker.abandoning import SECONDS_TO_AWARD
from tests.examples.tandem import TANDEM
from tests.harness import Party, eventually, refused
from tests.harness.company import (
    arrange,
    invite,
    match_found_by,
    my_seeks,
    own_terms,
    seated_in,
    seek,
    two_replicas,
)
from tests.harness.matches import AUDIT
from tests.harness.signing import Device, SignedParty
from tests.harness.sittings import hosting, status

DAY = 24 * 3600
ENDING = "status seats { missedOpening player { id } } standings { seat place }"


@pytest.fixture(scope="module")
def replicas(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("no-shows")
    with two_replicas(request, folder, catalogue=hosting(TANDEM)) as replicas:
        yield replicas


def guests(replicas, count):
    return [replicas[number % 2].guest() for number in range(count)]


def ended(player, match_id):
    eventually(lambda: player.match(match_id)["status"] not in ("WAITING", "PLAYING"))
    return player.match(match_id, ENDING)


def absent(match):
    return [seat["player"]["id"] for seat in match["seats"] if seat["missedOpening"]]


def paired(terms, *players):
    """Seeks for each, and keeps them all present until they are seated."""
    sought = [seek(player, terms) for player in players]
    eventually(lambda: None not in [my_seeks(one)[0]["matchId"] for one in players])
    return sought, my_seeks(players[0])[0]["matchId"]


def wait_out_the_workers(replicas):
    """Returns once two others have been paired, and so every older seek has been looked at."""
    for _ in range(2):
        paired(own_terms(), *guests(replicas, 2))


def test_she_who_came_seeks_again_in_her_old_place_and_not_with_him(replicas):
    ada, ben, cora, dan = guests(replicas, 4)
    terms = own_terms(signed=True)
    (hers, his), match_id = paired(terms, ada, ben)
    Device(ada, match_id).commit()
    with refused("BAD_INPUT") as early:
        seek(ada, terms, resumes=hers["id"])
    assert early.value.field == "resumes"
    replicas.time.jump(terms["clockSeconds"] + 5)
    assert absent(ended(ada, match_id)) == [ben.id]
    assert ada.match(match_id, AUDIT)["audit"]["ok"]

    with refused("BAD_INPUT"):
        seek(ben, terms, resumes=his["id"])
    with refused("BAD_INPUT"):
        seek(ada, own_terms(signed=True), resumes=hers["id"])
    seek(ben, terms)
    again = seek(ada, terms, resumes=hers["id"])
    assert seek(ada.on(replicas.two), terms, resumes=hers["id"])["id"] == again["id"]
    wait_out_the_workers(replicas)
    assert my_seeks(ada)[0]["status"] == "OPEN"
    seek(cora, terms)
    assert seated_in(match_found_by(ada)) == [ada.id, cora.id]
    seek(dan, terms)
    assert seated_in(match_found_by(ben)) == [ben.id, dan.id]


@pytest.mark.parametrize(("visibility", "is_kept"), [("PRIVATE", True), ("PUBLIC", False)])
def test_a_table_names_who_did_not_come_and_is_set_again_in_one_step(replicas, visibility, is_kept):
    table = SignedParty.invited(replicas.one, clockSeconds=5, visibility=visibility)
    table.devices[0].commit()
    seats = table.host.match(table.id, "seats { deadline }")["seats"]
    assert [bool(seat["deadline"]) for seat in seats] == [False, True]
    replicas.time.jump(33)
    assert absent(ended(table.host, table.id)) == [table.players[1].id]
    selection = "match { status clockSeconds mySeat seats { reserved } }"
    again = table.host.command("rematch", selection, matchId=table.id)["match"]
    assert (again["status"], again["clockSeconds"], again["mySeat"]) == ("WAITING", 5, 0)
    assert again["seats"][1]["reserved"] is is_kept


def test_a_service_has_time_to_award_its_match_against_a_no_show(replicas):
    service, (ada, ben) = replicas.two.with_role("service"), guests(replicas, 2)
    awarded, left = (arrange(service, ada, ben, signed=True, clockSeconds=5) for _ in range(2))
    table = SignedParty.invited(replicas.one, clockSeconds=5)
    Device(ada, awarded["matchId"]).commit()
    replicas.time.jump(60)
    ended(table.host, table.id)
    ruling = {"matchId": awarded["matchId"], "seat": 1, "reason": "He never came."}
    service.command("forfeitSeat", "entry { version }", "ForfeitSeatInput", **ruling)
    standings = ended(ada, awarded["matchId"])["standings"]
    assert standings == [{"seat": 0, "place": 1}, {"seat": 1, "place": 2}]
    assert ada.match(awarded["matchId"], f"record {AUDIT}")["audit"]["ok"]
    (his,) = eventually(lambda: ben.ask("{ myResults { nodes { place } } }")["myResults"]["nodes"])
    assert his["place"] == 2

    replicas.time.jump(SECONDS_TO_AWARD)
    assert absent(ended(ada, left["matchId"])) == [ada.id, ben.id]


def test_an_invitation_lasts_as_long_as_a_move_may_take(replicas):
    slow, plain = (
        Party(replicas.one, present=1, clockSeconds=seconds) for seconds in (7 * DAY, None)
    )
    invite(slow.host, slow.id, replicas.two.guest())
    replicas.time.jump(6 * DAY)
    ended(plain.host, plain.id)
    assert status(slow) == "WAITING"
    replicas.time.jump(DAY)
    assert ended(slow.host, slow.id)["status"] == "ABANDONED"


def test_her_fast_seek_ends_as_another_fast_match_of_hers_starts(replicas):
    service, (ada, ben) = replicas.two.with_role("service"), guests(replicas, 2)
    slow, fast = seek(ada, own_terms()), seek(ada, own_terms(fast=True))
    arrange(service, ada, ben, clockSeconds=DAY)
    assert [one["id"] for one in my_seeks(ada)] == [fast["id"], slow["id"]]
    arrange(service, ada, ben, bank={"seconds": 600})
    assert [one["id"] for one in my_seeks(ada)] == [slow["id"]]


def test_two_slow_seekers_get_one_match_together_at_a_time(replicas):
    ada, ben = players = guests(replicas, 2)
    for terms in [own_terms() for _ in range(3)]:
        for player in players:
            seek(player, terms)
    wait_out_the_workers(replicas)
    assert sorted(one["status"] for one in my_seeks(ada)) == ["MET", "OPEN", "OPEN"]
    assert paired(own_terms(fast=True), ada, ben)


def test_only_seeks_with_equal_banks_and_timeouts_are_paired(replicas):
    terms, bank = own_terms(), {"seconds": 7200, "incrementSeconds": 5}
    ada, ben, *others = guests(replicas, 5)
    unlike = [{}, {"onTimeout": "FORFEIT"}, {"bank": bank | {"incrementSeconds": 6}}]
    for player, change in zip(others, unlike, strict=True):
        seek(player, terms, **change)
    seek(ada, terms, bank=bank)
    seek(ben, terms, bank=bank, onTimeout="FORFEIT")
    match = match_found_by(ada)
    assert seated_in(match) == [ada.id, ben.id]
    shown = ada.match(match["matchId"], "bank { seconds incrementSeconds } onTimeout")
    assert shown == {"bank": bank, "onTimeout": "FORFEIT"}
    assert seek(ada, own_terms(), bank={"seconds": 3599})["needsPresence"]


def test_quick_match_does_not_make_the_two_strongest_partners(replicas, monkeypatch):
    players, terms = guests(replicas, 4), own_terms(game="tandem", seats=4)
    skills = dict(zip((one.id for one in players), (26.0, 25.0, 25.9, 25.1), strict=True))
    rated = {player: Rating(mu) for player, mu in skills.items()}
    monkeypatch.setattr(seeking.ratings, "current", lambda *_: rated)
    paired(terms, *players)
    seated = [skills[one] for one in seated_in(match_found_by(players[0]))]
    assert seated[0] + seated[2] == seated[1] + seated[3]
