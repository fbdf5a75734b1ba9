"""Whatever is damaged, the audit says so, and the match takes a dispute and a ruling."""

import pytest

from tests.harness import Party, refused
from tests.harness.damage import DAMAGES, FORGED_WORDS, RULE, Case, server_for_damage

FILE = """query($id: ID!) { caseFile(matchId: $id) {
    mySeat voided audit { ok findings { version code } }
    disputes { version ruling { verdict reason } } } }"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with server_for_damage(tmp_path_factory.mktemp("damaged")) as server:
        yield server


@pytest.mark.parametrize("finished", [False, True], ids=["running", "finished"])
@pytest.mark.parametrize("what", DAMAGES)
def test_damage_is_found_and_can_be_disputed_and_ruled_on(server, what, finished):
    case, (damage, code) = Case.of(server, "glamour", finished=finished), DAMAGES[what]
    match_id, player = case.table.id, case.table.players[1]
    version = case.suffer(damage)
    findings = case.referee.ask(FILE, id=match_id)["caseFile"]["audit"]["findings"]
    assert findings
    assert code is None or code in [finding["code"] for finding in findings]
    assert version is None or findings[0]["version"] == version
    given = {"matchId": match_id, "version": version or 3, "reason": "It is broken"}
    dispute = player.command("openDispute", "id audit { ok }", "OpenDisputeInput", **given)
    assert not dispute["audit"]["ok"]
    case.referee.ask(RULE, id=dispute["id"], reason="So it is")
    case.referee.command("voidResult", "voided", "RefereeInput", matchId=match_id, reason="Lost")
    file = player.ask(FILE, id=match_id)["caseFile"]
    ruling = {"verdict": "UPHELD", "reason": "So it is"}
    assert file["disputes"][-1] == {"version": version or 3, "ruling": ruling}
    assert (file["mySeat"], file["voided"]) == (1, True)
    assert FORGED_WORDS not in str(file)
    with refused("FORBIDDEN"):
        server.guest().ask(FILE, id=match_id)


def test_only_a_genuine_receipt_of_the_match_is_taken(server):
    table, other = Party(server).play(2), Party(server).play(2)
    receipt = table.updates[-1]["entry"]["receipt"]
    strangers = other.updates[-1]["entry"]["receipt"]
    given = {"matchId": table.id, "version": 3, "reason": "Odd"}
    for bad, problem in [
        ("My name is Mia", "can't be read"),
        (strangers, "another match"),
        (f"{receipt.rpartition('.')[0]}.{strangers.rpartition('.')[2]}", "not as this server"),
    ]:
        with refused("BAD_INPUT") as caught:
            table.host.command("openDispute", "id", "OpenDisputeInput", **given, receipt=bad)
        assert problem in caught.value.message
    assert table.host.command(
        "openDispute", "audit { ok }", "OpenDisputeInput", **given, receipt=receipt
    )["audit"]["ok"]
