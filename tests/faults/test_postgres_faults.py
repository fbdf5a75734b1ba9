import pytest

from tests.faults.kinds import FAULTS
from tests.faults.rounds import new_round
from tests.faults.test_process_and_redis_faults import KINDS as TESTED_ELSEWHERE


@pytest.fixture(scope="module")
def playing():
    with new_round(seed=2) as current:
        yield current


@pytest.mark.parametrize("fault", [name for name in FAULTS if name not in TESTED_ELSEWHERE])
def test_only_a_restore_loses_a_move_and_the_service_recovers(playing, fault):
    outcome = playing.survive(fault)
    assert bool(outcome.lost_in_restore) == (fault == "postgres restored")


def test_the_checks_notice_a_list_that_is_wrong(playing):
    rig = playing.rig
    key = rig.root() + rig.generation() + b":turns-of:nobody"
    rig.in_redis("ZADD", key, 0, "no such match")
    with pytest.raises(AssertionError, match="Redis differs from a rebuild"):
        playing.inspector.inspect()
    rig.in_redis("ZREM", key, "no such match")


def test_the_checks_notice_a_command_that_was_lost_or_doubled(playing):
    acknowledged = playing.crowd.acknowledged
    first = acknowledged.pop(0)
    with pytest.raises(AssertionError, match="Doubled"):
        playing.inspector.inspect()
    acknowledged += [first, first._replace(hash="0" * 64)]
    with pytest.raises(AssertionError, match="Acknowledged, and lost"):
        playing.inspector.inspect()
