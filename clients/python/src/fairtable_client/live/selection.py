"""The fields that a live match always asks for, and those that its caller adds."""

from typing import TypedDict

MATCH = """matchId game { id } status version hash signed seedCommitment seed inviteCode
  group reference mySeat hostSeat waitingFor scores standings { seat place score }
  seats { index player { id name tag isBot } character { key name } team addedEntropy deadline
    openingStep }
  table { __typename summary } legalMoves { __typename notation label textUse }"""
ENTRY = """version hash at by seat text receipt publicEffects move { __typename notation label }
  effects { __typename text rule ... on SeatsAwaited { waits { seat since } } }"""


class Select(TypedDict, total=False):
    """GraphQL selections to add, such as `{"match": "table { ... on GlamourTable { round } }"}`."""

    match: str
    entry: str


def match_fields(select: Select | None) -> str:
    return f"{MATCH} {(select or {}).get('match', '')}\n"


def entry_fields(select: Select | None) -> str:
    return f"{ENTRY} {(select or {}).get('entry', '')}\n"
