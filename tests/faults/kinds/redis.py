"""A Redis that forgets, stops or refuses."""

from tests.faults.checks import answer_of
from tests.faults.kinds.registry import fault
from tests.harness import Party

_HER_TURNS = "{ myMatches(awaitingMe: true) { nodes { matchId } } }"


@fault
def redis_flushed(rig, crowd, rng):
    rig.in_redis("FLUSHALL")


@fault
def redis_killed(rig, crowd, rng):
    """It comes back from its last snapshot, which may be from before any earlier fault."""
    rig.redis.kill()
    crowd.play(10)
    rig.redis.start()


@fault
def redis_frozen(rig, crowd, rng):
    rig.redis.freeze()
    crowd.play(10)
    rig.redis.thaw()


@fault
def redis_out_of_memory(rig, crowd, rng):
    rig.in_redis("CONFIG", "SET", "maxmemory", 1)
    crowd.play(10)
    rig.in_redis("CONFIG", "SET", "maxmemory", 0)


@fault
def redis_back_from_an_old_snapshot(rig, crowd, rng):
    rig.in_redis("SAVE")
    crowd.play(rng.randrange(10, 40))
    rig.redis.kill()
    rig.redis.start()


@fault
def redis_failed_over(rig, crowd, rng):
    old, new = rig.redis, rig.spare_redis
    new.follow(old)
    old.fail_over_to(new)
    rig.redis, rig.spare_redis, rig.redis_address.target_port = new, old, new.port

    def is_deserted():  # But for the connection that asks.
        return [len(old.command("CLIENT LIST", "TYPE", kind)) for kind in ("normal", "pubsub")] == [
            1,
            0,
        ]

    crowd.until(is_deserted, "every connection left the demoted node")
    old.command("REPLICAOF", "NO", "ONE")


@fault
def redis_permission_withdrawn(rig, crowd, rng):
    rig.in_redis("ACL", "SETUSER", "default", rng.choice(["resetchannels", "-zadd", "-zrem"]))
    table = Party(rng.choice(rig.replicas))
    listed = answer_of(table.mover.ask, _HER_TURNS)
    assert listed in (None, {"myMatches": {"nodes": [{"matchId": table.id}]}}), listed
    crowd.play(15)
    rig.in_redis("ACL", "SETUSER", "default", "allchannels", "allcommands")
