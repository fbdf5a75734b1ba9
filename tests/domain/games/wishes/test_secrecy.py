"""Each test plays two matches that differ in one secret, and says who can tell them apart."""

from domain.game.audience import only
from domain.games.wishes import GAME
from domain.values.personal_text import PersonalText
from tests.domain.games.wishes.sitting import IN_ORDER, Sitting


def who_can_tell(one, other):
    """None is the spectator."""
    return [seat for seat in (0, 1, 2, 3, None) if one.seen_by(seat) != other.seen_by(seat)]


def dealing(**changes):
    """The cards in order, but `card_4=200` deals 200 in place of 4."""
    return [changes.get(f"card_{number}", number) for number in IN_ORDER]


def test_wi_11_a_hand_and_the_deck_are_hidden():
    other = Sitting(draws=dealing(card_5=200))
    assert who_can_tell(Sitting().until("GIVING"), other.until("GIVING")) == [1]


def test_wi_11_a_discard_stays_hidden_to_the_end():
    other = Sitting(draws=dealing(card_4=200))
    assert who_can_tell(Sitting().until("OVER"), other.until("OVER")) == [0]


def test_wi_11_a_gift_is_hidden_until_all_have_given_and_then_known_to_its_receiver():
    one = Sitting().until("GIVING").play(0, "give 1 to 1, 2 to 2, 3 to 3")
    other = Sitting().until("GIVING").play(0, "give 4 to 1, 2 to 2, 3 to 3")
    assert who_can_tell(one, other) == [0]
    assert who_can_tell(one.until("SHARING"), other.until("SHARING")) == [0, 1]
    assert who_can_tell(one.play(1, "share"), other.play(1, "share")) == [0, 1, 2, 3, None]


def test_wi_11_the_giver_is_hidden_from_the_receiver_until_she_shares():
    one = Sitting().until("RANKING")
    other = Sitting(draws=dealing(card_5=9, card_9=5)).until("GIVING")
    other.play(0, "give 1 to 1, 2 to 2, 3 to 3").play(1, "give 9 to 0, 6 to 2, 7 to 3")
    other.until("SHARING").play(3, "share")
    assert who_can_tell(one.until("SHARING").play(3, "share"), other) == [1, 2]
    assert 0 in who_can_tell(one.play(0, "share"), other.play(0, "share"))


def test_wi_11_a_ranking_and_its_stars_are_hidden_until_it_is_shared():
    one = Sitting().until("RANKING").play(0, "rank 5:4 9:3 13:1").finish_stage()
    other = Sitting().until("RANKING").play(0, "rank 13:4 9:2 5:1").finish_stage()
    for seat in (1, 2, 3):
        assert who_can_tell(one.play(seat, "share"), other.play(seat, "share")) == [0]


def test_wi_11_a_written_wish_is_known_only_to_its_author_and_holders():
    one, other = (
        Sitting(draws=[301, *dealing(card_8=301)]).play(3, "write", words) for words in "ab"
    )
    assert who_can_tell(one, other) == [3]
    assert who_can_tell(one.until("OVER"), other.until("OVER")) == [1, 3]


def test_wi_11_nobody_else_learns_whether_a_written_wish_was_dealt():
    dealt = Sitting(draws=[301, *dealing(card_8=301)]).play(3, "write", "a")
    in_deck = Sitting(draws=[301, *IN_ORDER]).play(3, "write", "a")
    assert who_can_tell(dealt.until("OVER"), in_deck.until("OVER")) == [1]


def test_wi_11_the_number_of_a_blank_does_not_name_its_author():
    one = Sitting(draws=[301, 302, *dealing(card_8=301)])
    other = Sitting(draws=[302, 301, *dealing(card_8=301)])
    one.play(2, "write", "a").play(3, "write", "b").until("OVER")
    other.play(2, "write", "b").play(3, "write", "a").until("OVER")
    assert who_can_tell(one, other) == [2, 3]


def test_wi_11_a_written_wish_that_was_never_shared_stays_with_those_who_read_it():
    match = Sitting(draws=[301, 302, 303, *dealing(card_4=301, card_8=302)])
    match.play(3, "write", "given").play(3, "write", "discarded").play(2, "write", "never dealt")
    match.until("GIVING").play(0, "give 1 to 1, 301 to 2, 2 to 3")
    assert GAME.private_texts(match.state)[PersonalText("given")] == only(3, 0)
    assert GAME.private_texts(match.until("SHARING").state)[PersonalText("given")] == only(3, 0, 2)
    assert GAME.private_texts(match.until("OVER").state) == {
        PersonalText("discarded"): only(3, 1),
        PersonalText("never dealt"): only(2),
    }
