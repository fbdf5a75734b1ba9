"""A refusal names its reason and its input alike in GraphQL and REST."""

import pytest

from tests.harness.client import ApiError


@pytest.mark.parametrize(
    ("given", "reason", "field"),
    [
        ({"game": "chess"}, "NO_SUCH_CHOICE", "game"),
        ({"edition": "gold"}, "NO_SUCH_CHOICE", "edition"),
        ({"seats": 1}, "OUT_OF_RANGE", "seats"),
        ({"character": "nobody"}, "CHARACTER_UNAVAILABLE", "character"),
    ],
)
def test_a_bad_input_is_named(api, given, reason, field):
    host, given = api.guest(), {"game": "friends-forever", "seats": 2} | given
    with pytest.raises(ApiError) as caught:
        host.command("createMatch", **given)
    problem = api.http.post("/v1/matches", json=given, headers=host.headers).json()
    assert (caught.value.reason, caught.value.field) == (reason, field)
    assert (problem["reason"], problem["field"]) == (reason, field)


def test_a_refusal_that_is_about_no_input_has_no_field(api):
    problem = api.http.get("/v1/me").json()
    assert (problem["reason"], problem.get("field")) == ("NOT_SIGNED_IN", None)
