"""A referee who is limited to groups is a stranger to every other match."""

import pytest

from tests.harness import ApiError, Party, refused
from tests.harness.company import arrange, two_replicas
from tests.harness.desk import looks, open_dispute, read_dispute, record, resolve

DESK = """query($after: String) { openDisputes(first: 1, after: $after) {
    nodes { id canRule } pageInfo { hasNextPage endCursor }
} }"""


@pytest.fixture(scope="module")
def replicas(request, tmp_path_factory):
    with two_replicas(request, tmp_path_factory.mktemp("groups")) as replicas:
        yield replicas


class School:
    """Matches are arranged on one replica, and the teacher asks the other."""

    def __init__(self, replicas, own_group):
        self.studio = replicas.one.with_role("service")
        self.ada, self.bea = map(replicas.one.guest, "AB")
        self.teacher = replicas.two.with_role("referee", groups=[own_group, "choir"])
        self.own_group = own_group

    def disputed(self, group, **terms):
        match_id = arrange(self.studio, self.ada, self.bea, group=group, **terms)["matchId"]
        return match_id, open_dispute(self.ada, match_id, version=1)


@pytest.fixture
def school(replicas, request):
    return School(replicas, f"class of {request.node.name}")


def rule(client, name, match_id, **more):
    kind = "ForfeitSeatInput" if more else "RefereeInput"
    return client.command(name, "__typename", kind, matchId=match_id, reason="Late", **more)


def follow(client, match_id, _):
    with client.follow(match_id, afterVersion=0) as updates:
        next(updates)


READINGS = {
    "match": lambda client, match_id, _: client.match(match_id),
    "updates": follow,
    "record": lambda client, match_id, _: record(client, match_id),
    "looks": lambda client, match_id, _: looks(client, match_id),
    "dispute": lambda client, _, dispute: read_dispute(client, dispute["id"]),
}
POWERS = {
    "whole truth": lambda client, match_id, _: client.match(match_id, wholeTruth=True),
    "a seat's view": lambda client, match_id, _: client.match(match_id, asSeat=0),
    "whole record": lambda client, match_id, _: record(client, match_id, wholeTruth=True),
    "ruling": lambda client, _, dispute: resolve(client, dispute),
    "forfeit": lambda client, match_id, _: rule(client, "forfeitSeat", match_id, seat=0),
    "abandon": lambda client, match_id, _: rule(client, "abandonMatch", match_id),
    "void": lambda client, match_id, _: rule(client, "voidResult", match_id),
}


@pytest.mark.parametrize("action", READINGS | POWERS)
def test_she_referees_in_her_groups_and_nowhere_else(school, action):
    def outcome(group, visibility):
        match_id, dispute = school.disputed(group, visibility=visibility)
        if action == "void":
            school.bea.command("resign", matchId=match_id)
        try:
            (READINGS | POWERS)[action](school.teacher, match_id, dispute)
        except ApiError as error:
            assert looks(school.ada, match_id) == []
            return error.code
        return "OK"

    assert outcome(school.own_group, "PRIVATE") == "OK"
    assert outcome("another class", "PRIVATE") == outcome(None, "PRIVATE") == "FORBIDDEN"
    assert outcome("another class", "PUBLIC") == ("OK" if action in READINGS else "FORBIDDEN")


def test_in_a_strangers_public_match_she_reads_no_complaint(school):
    _, dispute = school.disputed("another class", visibility="PUBLIC")
    seen = read_dispute(school.teacher, dispute["id"])
    assert (seen["reason"], seen["canRule"]) == (None, False)


def test_her_desk_has_full_pages_of_her_groups_disputes_alone(replicas, school):
    table = Party(replicas.one)
    open_dispute(table.host, table.id)
    groups = ("another class", school.own_group, None, "choir", "another class")
    disputes = [school.disputed(group)[1]["id"] for group in groups]
    first = school.teacher.ask(DESK)["openDisputes"]
    second = school.teacher.ask(DESK, after=first["pageInfo"]["endCursor"])["openDisputes"]
    expected = [{"id": disputes[at], "canRule": True} for at in (1, 3)]
    assert first["nodes"] + second["nodes"] == expected
    assert not second["pageInfo"]["hasNextPage"]


def test_she_sees_a_players_private_results_and_matches_only_in_her_groups(school):
    scenes = [(school.own_group, "PRIVATE"), ("other", "PRIVATE"), (None, "PRIVATE")]
    played = []
    for group, visibility in [*scenes, ("other", "PUBLIC")]:
        match = arrange(school.studio, school.ada, school.bea, group=group, visibility=visibility)
        school.bea.command("resign", matchId=match["matchId"])
        played.append({"matchId": match["matchId"]})
    query = """query($id: ID!) {
        results(playerId: $id) { nodes { matchId } }
        matches(filter: {playerId: $id}) { nodes { matchId } }
    }"""
    found = school.teacher.ask(query, id=school.ada.id)
    assert found["results"]["nodes"] == [played[3], played[0]]
    assert found["matches"]["nodes"] == [played[0]]


def test_the_rematch_of_her_groups_match_is_not_hers_to_see(replicas, school):
    match_id, _ = school.disputed(school.own_group)
    school.bea.command("resign", matchId=match_id)
    again = school.ada.command("rematch", matchId=match_id)["match"]["matchId"]
    assert school.teacher.match(match_id, "rematch { matchId }") == {"rematch": None}
    with refused("FORBIDDEN"):
        school.teacher.match(again)
    head = replicas.two.with_role("referee")
    assert head.match(match_id, "rematch { matchId }") == {"rematch": {"matchId": again}}
