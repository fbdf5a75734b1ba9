"""What each built-in game lets a viewer learn, stated from the rules and not from its code."""

from domain.games.friends_forever import effects as ff
from domain.games.glamour import effects as gl
from domain.games.wishes.effects import BlankWritten, HandDealt
from domain.games.wishes.moves import Give, Rank, Share, Write


def moves_and(*outcomes_of_chance):
    """All that is known in an open game: the rest follows from it, or lies in the future."""

    def may_learn(seat, history):
        last = history[-1]
        return last.move, [effect for effect in last.effects if type(effect) in outcomes_of_chance]

    return may_learn


def wishes(seat, history):
    """WI-11. It reads the moves and the cards as they were drawn, and works out the rest."""
    last = history[-1]
    learned = {"kind of move": type(last.move)}
    hands = [effect for effect in last.effects if isinstance(effect, HandDealt)]
    learned["dealt"] = [set(hand.wishes) for hand in hands if hand.seat == seat]
    if last.seat == seat:
        learned["own move"] = last.move, last.text
        if isinstance(last.move, Write):
            learned["own blank"] = [e.wish for e in last.effects if isinstance(e, BlankWritten)]
    if isinstance(last.move, Give | Share):
        gifts, all_have_given = gifts_of_this_round(history)
        if isinstance(last.move, Give) and all_have_given:
            learned["received"] = {card for card, _, receiver in gifts if receiver == seat}
        if isinstance(last.move, Share):
            ranking = [h.move for h in history if isinstance(h.move, Rank) and h.seat == last.seat]
            givers = {(card, giver) for card, giver, receiver in gifts if receiver == last.seat}
            learned["shared"] = ranking[-1], givers, last.text
    return learned


def gifts_of_this_round(history):
    """Each gift as its card, giver and receiver; and whether every seat has given."""
    for happening in history[:-1]:
        if dealt := [effect for effect in happening.effects if isinstance(effect, HandDealt)]:
            hands = dealt
    cards = {card.number: card for hand in hands for card in hand.wishes}
    gives = [
        happening
        for happening in history
        if isinstance(happening.move, Give) and happening.move.gifts[0].wish_number in cards
    ]
    gifts = [
        (cards[g.wish_number], give.seat, g.to_seat) for give in gives for g in give.move.gifts
    ]
    return gifts, len(gives) == len(hands)


MAY_LEARN = {
    "friends-forever": moves_and(
        ff.TurnBegan,
        ff.NumberSpun,
        ff.PrincessSpun,
        ff.AdviceSpun,
        ff.GemDrawn,
        ff.FriendDrawn,
        ff.FoeDrawn,
    ),
    "glamour": moves_and(gl.ItemDealt, gl.TrendSet, gl.FirstSeatChosen, gl.DieRolled),
    "wishes": wishes,
}
