"""What one viewer sees (WI-11)."""

from typing import Annotated

from domain.game.audience import Audience, Viewer, only
from domain.game.vocabulary import Table, prefixed
from domain.games.wishes.cards import (
    Card,
    Gift,
    Placing,
    SeatIndex,
    Stage,
    WishesSetup,
    counted,
    listed,
)
from domain.games.wishes.edition import PREFIX
from domain.games.wishes.options import rounds
from domain.games.wishes.state import RoundResult, SharedRanking, WishesState, faces
from domain.values import Value, doc
from domain.values.personal_text import PersonalText


class Secrets(Value, frozen=True):
    """The pages of a diary that only its seat may read. All but `written` last for a round."""

    written: Annotated[tuple[Card, ...], doc("The blank cards that she wrote.")]
    hand: Annotated[tuple[Card, ...], doc("What she was dealt, by number. It stays once given.")]
    gifts: Annotated[tuple[Gift, ...], doc("Who got which of `hand`; empty until she gives.")]
    received: Annotated[tuple[Card, ...], doc("Her wishes, by number; empty until all have given.")]
    ranking: Annotated[tuple[Placing, ...], doc("Her stars for `received`; empty until she ranks.")]


class Diary(Value, frozen=True):
    """One seat's part of the table."""

    seat: SeatIndex
    done: Annotated[bool, doc("Whether she has made her final move of this stage.")]
    stars: Annotated[int, doc("Her stars in this round, from the rankings shared so far.")]
    score: Annotated[int, doc("Her points from all finished rounds.")]
    results: Annotated[tuple[RoundResult, ...], doc("How she did in each finished round.")]
    secrets: Annotated[Secrets | None, doc("Her cards; null for a viewer who may not see them.")]


class WishesTable(Table, frozen=True, tag=prefixed(PREFIX)):
    """A match of 300 Wishes, as one viewer may see it."""

    round: Annotated[int, doc("The round, counted from 1. Writing counts as part of round 1.")]
    stage: Annotated[Stage, doc("What all seats are doing.")]
    blanks_left: Annotated[int, doc("How many of the three blank cards nobody has written on.")]
    wishes_in_deck: Annotated[int, doc("How many cards are yet to be dealt, written ones too.")]
    diaries: Annotated[tuple[Diary, ...], doc("One for each seat, in seat order.")]
    rankings_shared: Annotated[
        tuple[SharedRanking, ...], doc("Every ranking shared in any round, oldest first.")
    ]


def table(setup: WishesSetup, state: WishesState, viewer: Viewer) -> WishesTable:
    return WishesTable(
        summary=_summary(setup, state),
        round=state.round,
        stage=state.stage,
        blanks_left=state.blanks_left,
        wishes_in_deck=len(setup.edition.wishes) + len(state.blanks) - len(state.dealt),
        diaries=tuple(_diary(setup, state, seat, viewer) for seat in setup.seats),
        rankings_shared=state.shared,
    )


def unshared_texts(state: WishesState) -> dict[PersonalText, Audience]:
    """A written wish that was never shared stays with its author and those who held it."""
    shared = {each.wish.number for ranking in state.shared for each in ranking.wishes}
    return {
        blank.card.written: only(*blank.readers)
        for blank in state.blanks
        if blank.card.written is not None and blank.card.number not in shared
    }


def _diary(setup: WishesSetup, state: WishesState, seat: int, viewer: Viewer) -> Diary:
    own = state.seats[seat]
    return Diary(
        seat=seat,
        done=seat not in state.awaited,
        stars=own.stars,
        score=own.score,
        results=own.results,
        secrets=_secrets(setup, state, seat) if viewer.sees_secrets_of(seat) else None,
    )


def _secrets(setup: WishesSetup, state: WishesState, seat: int) -> Secrets:
    own = state.seats[seat]
    return Secrets(
        written=tuple(blank.card for blank in state.blanks if blank.author == seat),
        hand=faces(setup, state, own.hand),
        gifts=own.gifts,
        received=faces(setup, state, own.received),
        ranking=own.ranking,
    )


def _summary(setup: WishesSetup, state: WishesState) -> str:
    if state.stage is Stage.OVER:
        scores = listed(
            f"{setup.name(seat)} has {counted(own.score, 'point')}"
            for seat, own in enumerate(state.seats)
        )
        return f"After {counted(rounds(setup), 'round')}, {scores}."
    waiting = f"waiting for {listed(map(setup.name, state.awaited))}"
    if state.stage is Stage.WRITING:
        return f"With {counted(state.blanks_left, 'blank card')} left, {waiting} to be ready."
    task = {Stage.GIVING: "give", Stage.RANKING: "rank", Stage.SHARING: "share"}[state.stage]
    return f"Round {state.round} of {rounds(setup)}: {waiting} to {task}."
