from random import Random
from uuid import uuid4

import pytest

from domain.streams.player_tag import tag_of, tidy_tag
from domain.values.errors import Refusal
from projections.index.players import folded
from service.players.daily_limits import RENAMES_A_DAY
from service.players.names import checked_name, shown_name, tidy_name
from service.players.registry import Players
from service.settings.limits import Limits
from tests.harness import Party, refused
from tests.service.accounts.studio import me, mutate

NEEDED = {
    "Persian": "علی\u200cرضا",
    "Hindi": "लक्\u200dष्मी",
    "Sinhala": "ශ්\u200dරී",
    "Malayalam": "രാമന്\u200d",
    "Thai": "น้ำผึ้ง",
    "Tibetan": "བསྒྲུབས",
    "Vietnamese": "Nguye\u0302\u0303n",
    "Japanese": "葛\U000e0100城\u3000花",
    "Mongolian": "ᠨᠠᠷ\u180eᠠ",
    "a family": "👩🏽\u200d👩\u200d👧",
    "a rainbow": "🏳\ufe0f\u200d🌈",
    "a heart on fire": "❤\ufe0f\u200d🔥",
    "a keycap": "No. 1\ufe0f\u20e3",
    "Wales": "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
}
UNSAFE = [
    *"\u202e\u202a\u2066\u2069\u200e\u200f\u061c",
    *"\u200b\u200c\u200d\u2060\ufeff\u00ad\u034f\u3164\u2800\ufe0f\U000e0041\U000e0100",
    *"\u2028\u2029\n\t",
]


@pytest.mark.parametrize("name", NEEDED.values(), ids=NEEDED)
def test_what_real_scripts_and_emoji_need_is_kept(name):
    assert checked_name(name, Limits()) == shown_name(name) == name


@pytest.mark.parametrize("character", UNSAFE, ids=ascii)
def test_what_steers_or_hides_is_refused_by_its_number_and_never_shown(character):
    for name in (f"{character}Ada", f"A{character}da", f"Ada{character}"):
        with pytest.raises(Refusal, match=f"U.{ord(character):04X}"):
            checked_name(name, Limits())
        assert shown_name(name) == "Ada"


def test_marks_can_neither_tower_nor_sit_on_a_neighbour():
    assert shown_name("\u0301A" + "\u0301" * 50) == "A" + "\u0301" * 5


def test_a_cleaned_name_is_one_that_she_could_have_typed():
    rng, letters = Random(0), [*UNSAFE, *"".join(NEEDED.values()), *"Ada  "]
    for _ in range(2000):
        name = tidy_name("".join(rng.choices(letters, k=rng.choice([4, 90]))), Limits())
        assert not name or checked_name(name, Limits()) == name


def test_a_new_name_shows_in_her_old_matches_on_another_replica(studio):
    party = Party(studio.one)
    rival = party.players[1].on(studio.other)
    assert rival.match(party.id, "seats { player { name } }")
    mutate(party.host, "renameMe", name=" Ada ")
    seats = rival.match(party.id, "seats { player { name } }")["seats"]
    assert seats[0] == {"player": {"name": "Ada"}}
    with refused("BAD_INPUT"):
        mutate(party.host, "renameMe", name="Ada\u202e")


def test_a_name_that_release_1_0_stored_shows_safely(studio):
    player_id = str(uuid4())
    studio.one.call(studio.one.app[Players].register(player_id, "\u202eA\u200bda"))
    assert me(studio.other.with_role(player=player_id))["name"] == "Ada"
    assert folded("\u202eA\u200bda") == folded("Ada"), "Support must find her by what it sees."


def test_namesakes_have_tags_of_their_own_which_outlast_a_new_name(studio):
    ada, lookalike = studio.one.guest("Ada"), studio.other.guest("\u0410da")
    tag = me(ada)["tag"]
    assert tag != me(lookalike)["tag"]
    assert mutate(ada.on(studio.other), "renameMe", name="Bea")["tag"] == tag
    assert tidy_tag(f" #{tag.lower()}") == tag == tag_of(ada.id)


def test_her_provider_does_not_bring_back_a_name_that_an_admin_reset(studio):
    player = me(studio.user("rude", name="Rude word"))
    assert mutate(studio.admin, "resetName", id=player["id"])["name"] == "Player"
    studio.clock.advance(seconds=2)
    assert me(studio.user("rude", studio.other, name="Rude word"))["name"] == "Player"


def test_she_has_ten_new_names_a_day_and_an_admin_can_still_reset_hers(studio):
    guest = studio.one.guest()
    for number in range(RENAMES_A_DAY):
        mutate(guest, "renameMe", name=f"Ada {number}")
    with refused("RATE_LIMITED"):
        mutate(guest.on(studio.other), "renameMe", name="One more")
    assert mutate(studio.admin, "resetName", id=guest.id, name="Ada")["name"] == "Ada"
    studio.clock.advance(seconds=24 * 3600)
    assert mutate(guest, "renameMe", name="One more")["name"] == "One more"


def test_an_operator_can_switch_renaming_off(studio):
    with refused("FORBIDDEN"):
        mutate(studio.serve(renaming="off").guest(), "renameMe", name="Ada")
