import pytest
from msgspec.structs import replace

from domain.editions.content import decode_edition
from domain.games.friends_forever import GAME
from domain.games.friends_forever.edition import Castle, FoeCard, FriendCard, Symbol
from tests.domain.games.friends_forever.positions import (
    EDITION,
    STANDARD,
)
from tests.examples.pages import manual


def with_space(index, **changes):
    track = list(STANDARD.track)
    track[index] = replace(track[index], **changes)
    return {"track": tuple(track)}


def faults(**changes):
    edition = replace(STANDARD, **changes)
    return [f"{fault.place}: {fault.problem}" for fault in GAME.edition_faults(edition)]


def test_the_standard_edition_has_no_fault():
    assert faults() == []


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"track": ()}, "track: must have from 3 to 200 spaces, not 0"),
        (with_space(0, symbol=Symbol.GEM), "track[0].symbol: the first space must be START"),
        (with_space(39, symbol=Symbol.PLAIN), "track[39].symbol: the last space must be FINISH"),
        (with_space(7, symbol=Symbol.START), "track[7].symbol: only the first space may be START"),
        (with_space(7, symbol=Symbol.FINISH), "track[7].symbol: only the last space may be FINISH"),
        (with_space(7, x=990), "track[7].x: must be from 34 to 966, not 990"),
        (with_space(7, y=-5), "track[7].y: must be from 34 to 766, not -5"),
        (with_space(7, x=STANDARD.track[2].x + 67, y=STANDARD.track[2].y), "track[7]: overlaps"),
        ({"spinner": ()}, "spinner: must have from 1 to 24 numbers, not 0"),
        ({"spinner": (1, 0)}, "spinner[1]: must be from 1 to 12, not 0"),
        ({"gems_per_colour": 10**9}, "gemsPerColour: must be from 1 to 100"),
        ({"canvas_width": 0}, "canvasWidth: must be from 2 to 10000, not 0"),
        ({"space_radius": 0}, "spaceRadius: must be from 1 to 400, not 0"),
        ({"gem_castle": Castle(5, 801)}, "gemCastle.y: must be from 0 to 800, not 801"),
        ({"friend_cards": (), "foe_cards": ()}, "friendCards: the FRIEND_OR_FOE spaces need"),
        ({"friend_cards": (FriendCard("Pip", 0),)}, "friendCards[0].steps: must be from 1 to 12"),
        ({"foe_cards": (FoeCard("Imp", -2),)}, "foeCards[0].count: must be from 1 to 12, not -2"),
        ({"foe_cards": (FoeCard("Imp", 1),) * 101}, "foeCards: must have from 0 to 100 cards"),
        ({"foe_cards": (FoeCard(" ", 1),)}, "foeCards[0].name: is empty"),
        ({"foe_cards": (FoeCard("x" * 61, 1),)}, "foeCards[0].name: has 61 characters"),
    ],
)
def test_a_fault_is_named_with_its_place(changes, fault):
    (found,) = faults(**changes)
    assert found.startswith(fault)


def test_all_faults_are_reported_together():
    assert len(faults(spinner=(0,), gems_per_colour=0, **with_space(0, symbol=Symbol.GEM))) == 3


def test_a_huge_track_is_refused_without_a_fault_for_each_space():
    found = faults(track=STANDARD.track * 5000)
    assert found == ["track: must have from 3 to 200 spaces, not 200000"]


def test_a_track_without_card_spaces_needs_no_cards():
    assert (
        faults(track=(*STANDARD.track[:4], STANDARD.track[-1]), friend_cards=(), foe_cards=()) == []
    )


def test_the_summary_says_what_was_read():
    assert list(GAME.edition_summary(EDITION)) == [
        "Track: 31 spaces: START, 2 gem, 3 friend-or-foe, 1 trade, 23 plain, FINISH",
        "Canvas: 1000 by 800",
        "Spinner: 1, 2, 3, 4",
        "Gems: 60, 15 a colour",
        "Friends: Friend 1 +1, Friend 2 +2, Friend 3 +3",
        "Foes: Foe 1 -1, Foe 2 -2, Foe 3 -3",
    ]


def test_the_example_on_the_rules_page_has_no_fault():
    page = manual("games.md#Friends Forever")
    example = page.partition("```json")[2].partition("```")[0]
    assert not list(GAME.edition_faults(decode_edition(GAME, example.encode())))
