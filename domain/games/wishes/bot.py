"""A bot with tastes of its own, which learns the others' from the rankings that they share."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import TypeVar

from domain.game.vocabulary import Move
from domain.games.wishes.cards import Card, Stage
from domain.games.wishes.edition import Category
from domain.games.wishes.moves import Give, Rank, Ready, Share
from domain.games.wishes.state import SharedRanking
from domain.games.wishes.table import WishesTable

MoveT = TypeVar("MoveT", bound=Move)

# Stars for each `Category`, in its order. No two seats agree on any category.
_TASTES = ((4, 2, 3, 1), (2, 1, 4, 3), (3, 4, 1, 2), (1, 3, 2, 4))
_AVERAGE_STARS = 2.5
# How far, in stars, the liking for one wish may stray from the liking for its category.
_WHIM = 1.0


def bot_move(seat: int, table: WishesTable, moves: Sequence[Move], rng: Random) -> Move:
    secrets = table.diaries[seat].secrets
    if secrets is None:
        raise ValueError(f"A bot for seat {seat} needs that seat's view of the table.")
    match table.stage:
        case Stage.GIVING:
            gives = [move for move in moves if isinstance(move, Give)]
            return _most_promising(gives, secrets.hand, table.rankings_shared, rng)
        case Stage.RANKING:
            ranks = [move for move in moves if isinstance(move, Rank)]
            liked = {card.number: liking(seat, card) for card in secrets.received}
            return _most_honest(ranks, liked, rng)
        case Stage.SHARING:
            return Share()
    return Ready()


def liking(seat: int, card: Card) -> float:
    """About 1 to 4 stars, and the same in every match. A player's own wish is always a treat."""
    if card.category is None:
        return 4.0
    whim = Random(f"{seat}:{card.printed}").uniform(-_WHIM, _WHIM)
    return _TASTES[seat][list(Category).index(card.category)] + whim


def _most_honest(ranks: Sequence[Rank], liked: Mapping[int, float], rng: Random) -> Rank:
    """The ranking nearest to its likings, once those are stretched to run from 1 to 4."""
    least, most = min(liked.values()), max(liked.values())
    deserved = {
        number: 1 + 3 * (value - least) / (most - least or 1) for number, value in liked.items()
    }

    def fit(rank: Rank) -> float:
        return -sum((each.stars - deserved[each.wish_number]) ** 2 for each in rank.ranking)

    return _best(ranks, fit, rng)


def _most_promising(
    gives: Sequence[Give], hand: Sequence[Card], shared: Sequence[SharedRanking], rng: Random
) -> Give:
    """Expects of each seat the mean of its stars for that category, with one average wish added."""
    seen: dict[tuple[int, Category | None], list[float]] = defaultdict(lambda: [_AVERAGE_STARS])
    for ranking in shared:
        for each in ranking.wishes:
            seen[ranking.seat, each.wish.category].append(each.stars)
    category = {card.number: card.category for card in hand}

    def expected_stars(give: Give) -> float:
        samples = (seen[gift.to_seat, category[gift.wish_number]] for gift in give.gifts)
        return sum(sum(stars) / len(stars) for stars in samples)

    return _best(gives, expected_stars, rng)


def _best(moves: Sequence[MoveT], worth: Callable[[MoveT], float], rng: Random) -> MoveT:
    return max(moves, key=lambda move: (round(worth(move), 6), rng.random()))
