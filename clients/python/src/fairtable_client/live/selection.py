"""The fields that a live match always asks for, and those that its caller adds."""

from typing import Any, TypedDict

from fairtable_proofs.values import Json

# What is settled once the match has started, and what can change in play.
_SETTLED = """matchId game { id } signed seedCommitment inviteCode group reference mySeat hostSeat
  takesWords
  seats { index player { id name tag isBot } character { key name } team addedEntropy
    openingStep missedOpening }"""
_CHANGING = """status version hash seed waitingFor scores standings { seat place score }
  seats { deadline bankMillis player { name } } table { __typename summary } openMovePrompt
  optionalMoves { __typename notation label textUse }
  legalMoves { __typename notation label textUse }"""
MATCH = f"{_SETTLED} {_CHANGING}"
ENTRY = """version hash at by seat text receipt publicEffects move { __typename notation label }
  effects { __typename text rule ... on SeatsAwaited { waits { seat since } } }"""
RECEIPT = "version hash seat receipt publicEffects move { notation }"


class Select(TypedDict, total=False):
    """GraphQL selections to add, such as `{"match": "table { ... on GlamourTable { round } }"}`."""

    match: str
    once: str
    """Fields of the view that no move changes, which are then not sent with each move."""
    entry: str


def match_fields(select: Select | None) -> str:
    return f"{_SETTLED} {(select or {}).get('once', '')}\n{changing_fields(select)}"


def changing_fields(select: Select | None) -> str:
    return f"{_CHANGING} {(select or {}).get('match', '')}\n"


def entry_fields(select: Select | None) -> str:
    return f"{ENTRY} {(select or {}).get('entry', '')}\n"


def view_after(view: Json, changes: Json) -> Json:
    """A whole view, from the one before it and the `changing_fields`."""
    nested = {
        name: _merged(view[name], changes[name]) for name in changes.keys() & {"game", "seats"}
    }
    return view | changes | nested


def _merged(old: Any, fresh: Any) -> Any:
    if isinstance(old, dict) and isinstance(fresh, dict):
        return old | {name: _merged(old.get(name), value) for name, value in fresh.items()}
    if isinstance(old, list) and isinstance(fresh, list) and len(old) == len(fresh):
        return list(map(_merged, old, fresh))
    return fresh
