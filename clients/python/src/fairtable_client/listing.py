"""The list of a player's matches."""

from typing import Literal, TypedDict, cast

from fairtable_client.api import Api

MatchStatus = Literal["WAITING", "PLAYING", "FINISHED", "ABANDONED"]

_MY_MATCHES = """query ($status: MatchStatus, $awaitingMe: Boolean!, $after: String) {
  myMatches(status: $status, awaitingMe: $awaitingMe, after: $after) {
    nodes {
      matchId status version signed mySeat waitingFor group reference game { id name }
      seats { index player { id name tag isBot } } %s
    }
    pageInfo { hasNextPage endCursor }
  }
}"""


class Game(TypedDict):
    id: str
    name: str


class Player(TypedDict):
    id: str
    name: str | None
    tag: str
    isBot: bool


class Seat(TypedDict):
    index: int
    player: Player | None


class Summary(TypedDict):
    """A match as a list shows it."""

    matchId: str
    status: MatchStatus
    version: int
    signed: bool
    mySeat: int | None
    waitingFor: list[int]
    group: str | None
    reference: str | None
    game: Game
    seats: list[Seat]


async def my_matches(
    api: Api, status: MatchStatus | None, awaiting_me: bool, select: str
) -> list[Summary]:
    variables = {"status": status, "awaitingMe": awaiting_me}
    return cast(list[Summary], await api.pages(_MY_MATCHES % select, "myMatches", variables))
