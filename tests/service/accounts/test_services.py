"""A studio's own server, and referees who are limited to groups."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from service.players.auth.authenticator import Authenticator
from service.players.finding import Finding
from tests.harness import Client, Party, refused
from tests.harness.desk import LOOKS
from tests.service.accounts.studio import me, mutate, renewed, signed_in


def powers(client):
    server = client.server
    caller = server.call(server.app[Authenticator].identify(f"Bearer {client.token}"))
    return sorted(caller.roles), sorted(caller.groups)


@pytest.fixture(scope="module")
def school(studio):
    return studio.serve(oidc_service_role="back-end", oidc_groups_claim="school.classes")


def test_no_oidc_value_makes_a_service_until_the_operator_names_one(studio, school):
    assert powers(studio.user("server", roles=["service", "back-end"])) == ([], [])
    assert powers(studio.user("server", school, roles=["service"])) == ([], [])
    assert powers(studio.user("server", school, roles="back-end")) == (["service"], [])


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        (["4b", "5 a", 7], (["referee"], ["4b", "5 a"])),
        ("4b 5a", (["referee"], ["4b", "5a"])),
        (["*"], (["referee"], [])),
        ([], ([], [])),
        (None, ([], [])),
    ],
)
def test_a_claim_limits_a_referee_and_without_it_she_is_none(studio, school, classes, expected):
    teacher = studio.user("teacher", school, roles=["referee"], school={"classes": classes})
    assert powers(teacher) == expected


def test_the_command_limits_a_referee_to_groups(studio):
    printed = studio.deployment.run("token", "--role", "referee", "--group", "4b", "--group", "5a")
    teacher = Client(studio.other, printed.stdout.strip())
    assert powers(teacher) == (["referee"], ["4b", "5a"])


def test_a_service_sees_a_private_match_as_a_spectator_and_no_secret(studio):
    party = Party(studio.one, "wishes", 3, visibility="PUBLIC").play(4)
    selection = "mySeat inviteCode legalMoves { notation } entries { nodes { text hash } }"
    spectator, service = studio.other.guest(), studio.service.on(studio.other)
    assert service.match(party.id, selection) == spectator.match(party.id, selection)
    private = Party(studio.one)
    assert service.match(private.id, f"status {LOOKS}") == {
        "status": "PLAYING",
        "refereeLooks": {"nodes": []},
    }
    with refused("FORBIDDEN"):
        service.match(private.id, wholeTruth=True)


def test_a_service_has_a_rate_of_its_own_and_spends_none_of_its_addresses(studio):
    few = {"player_requests_per_minute": 1, "address_requests_per_minute": 1}
    limited = studio.serve(rate_limits="on", service_requests_per_minute=7, **few)
    service = studio.one.with_role("service").on(limited)
    for _ in range(5):
        me(service)
    with refused("RATE_LIMITED"):
        for _ in range(10):
            me(service)


def test_a_studios_user_is_one_player_however_her_first_sign_ins_race(studio):
    def sign_in(replica):
        return signed_in(studio.service.on(replica), "signInPlayer", externalId="u-1", name="Ada")

    with ThreadPoolExecutor(6) as threads:
        devices = list(threads.map(sign_in, [studio.one, studio.other] * 3))
    (player_id,) = {device.id for device in devices}
    assert me(devices[0].on(studio.other))["name"] == "Ada"
    assert studio.other.call(studio.other.app[Finding].by_external_id("u-1")) == player_id
    with refused("FORBIDDEN"):
        renewed(devices[0])


def test_the_studios_name_for_her_is_followed_until_she_chooses_one(server):
    service = server.with_role("service")

    def sign_in(**name):
        return signed_in(service, "signInPlayer", externalId="u-2", **name)

    assert me(sign_in())["name"] == "Player"
    assert me(sign_in(name="A\u200bda"))["name"] == me(sign_in())["name"] == "Ada"
    mutate(sign_in(), "renameMe", name="Countess")
    assert me(sign_in(name="Ada L."))["name"] == "Countess"
