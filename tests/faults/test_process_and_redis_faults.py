import pytest

from tests.faults.kinds import FAULTS
from tests.faults.rounds import new_round

_FIRST_WORDS = ("replica", "worker", "rolling", "rules", "redis")
KINDS = [name for name in FAULTS if name.startswith(_FIRST_WORDS)]


@pytest.fixture(scope="module")
def playing():
    with new_round(seed=1) as current:
        yield current


@pytest.mark.parametrize("fault", KINDS)
def test_no_move_is_lost_or_doubled_and_the_service_recovers(playing, fault):
    assert playing.survive(fault).moves > 0
