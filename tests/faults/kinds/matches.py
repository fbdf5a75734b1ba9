"""One match goes bad, and must take nothing else with it."""

from tests.faults import looping
from tests.faults.checks import patiently
from tests.faults.kinds.registry import fault
from tests.harness import ApiError, Client, Party
from tests.harness.matches import AUDIT

_ENTRY = "originator_id = ? AND originator_version = 2"
_HERS = "{ myMatches { nodes { matchId damaged } } lobby { nodes { matchId } } }"
_DESK = "{ openDisputes(first: 500) { nodes { matchId } } }"


@fault
def rules_looped(rig, crowd, rng):
    """On a player's move in a replica, or on the clock's in the worker."""
    bug, by_clock = looping.bug_in(rig.deployment.folder), rng.choice([False, True])
    bug.touch()
    table = Party(rng.choice(rig.replicas), looping.GAME.id, clockSeconds=1 if by_clock else None)
    interrupted = f"Loops.play ran too long, so match {table.id} is set aside"
    rig.expected_errors += [interrupted, f"The worker failed at match {table.id}"]

    def refusal(replica, command, **given):
        try:
            table.host.on(replica).command(command, matchId=table.id, **given)
        except ApiError as error:
            return error.reason or error.code

    def all_count(matches):
        return all(each.gauge("fairtable_matches_set_aside") == matches for each in rig.processes)

    if not by_clock:
        # A replica that had the match in its cache decides again, and finds it set aside.
        first = refusal(rng.choice(rig.replicas), "play", move="bid 1")
        assert first in ("GAME_FAULTY", "MATCH_SET_ASIDE"), first
    with crowd.resting():
        crowd.until(lambda: all_count(1), "every process set the match aside", pause=0.2)
    for replica in rig.replicas:
        assert refusal(replica, "play", move="bid 1") == "MATCH_SET_ASIDE"
    crowd.play(5)
    assert sum(each.output().count(interrupted) for each in rig.processes) == 1

    bug.unlink()
    resumed = rig.deployment.run("set-aside", "--resume")
    assert resumed.stdout == f"{table.id}  bids v1  Loops.play  resumed\n", resumed
    with crowd.resting():
        crowd.until(lambda: all_count(0), "every process resumed the match", pause=0.2)
    refusal(rig.replicas[0], "resign")  # The clock may have ended it already.
    assert patiently(crowd, table.host.match, table.id)["status"] in ("FINISHED", "ABANDONED")


@fault
def redis_flushed_with_an_entry_unreadable(rig, crowd, rng):
    """The entry is in an ended match. An operator rebuilds, mends it, and rebuilds again."""
    deployment, table = rig.deployment, Party(rng.choice(rig.replicas), "glamour")
    table.host.command("resign", matchId=table.id)
    given = {"matchId": table.id, "version": 1, "reason": "Odd"}
    table.host.command("openDispute", "id", "OpenDisputeInput", **given)
    referee = Client(rig.replicas[0], deployment.run("token", "--role", "referee").stdout.strip())
    with crowd.resting():
        crowd.until(
            lambda: rig.studio.has_heard_of(table.id), "the studio heard of the result", pause=0.1
        )
    stream = f"match:{table.id}"
    ((sound,),) = deployment.sql(f"SELECT state FROM stored_events WHERE {_ENTRY}", stream)

    def store(state):
        deployment.tamper(f"UPDATE stored_events SET state = ? WHERE {_ENTRY}", state, stream)

    def rebuild():
        done = deployment.run("rebuild")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def listed():
        assert {"matchId": table.id} in patiently(crowd, referee.ask, _DESK)["openDisputes"][
            "nodes"
        ]
        (match,) = patiently(crowd, table.host.ask, _HERS)["myMatches"]["nodes"]
        return match

    rig.expected_errors += [
        f"The stream {stream} can't be read at event 2",
        f"The log of match {table.id} is damaged: entry 2",
    ]
    store(rng.choice([b"\xff not JSON", b'{"topic":"match.entry"}']))
    rig.in_redis("FLUSHALL")
    assert listed()["matchId"] == table.id
    assert patiently(crowd, table.host.match, table.id, "damaged") == {"damaged": True}
    assert f"{stream}: set aside, since event 2 can't be read." in rebuild()
    assert listed() == {"matchId": table.id, "damaged": True}
    crowd.play(5)

    store(sound)
    assert "set aside" not in rebuild()
    assert listed() == {"matchId": table.id, "damaged": False}
    assert patiently(crowd, table.host.match, table.id, AUDIT)["audit"]["ok"]
