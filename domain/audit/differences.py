"""Puts into words how a stored entry differs from the one that the rules give."""

from itertools import zip_longest
from typing import Any

from fairtable_proofs.findings import Finding, Flaw, clipped, quoted
from fairtable_proofs.values import canonical_json

from domain.game.chance import Draw
from domain.game.vocabulary import Effect, Move, Setup
from domain.match import commands as cmd
from domain.match.aggregate import Match
from domain.match.effects import MatchFinished
from domain.match.entry import Body
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason

_WITHHELD = "The details stay secret until the match is over."
# These refusals speak only of seats, clocks and the match's status.
_PUBLIC_REFUSALS = (Code.FORBIDDEN, Code.WRONG_STATUS, Code.MATCH_FULL)
_FALSE_PROOFS: dict[Reason | Code, tuple[Flaw, str]] = {
    Reason.PROOF_MISSING: (Flaw.BAD_PLAYER_SIGNATURE, "is a signer's move without a signature"),
    Reason.SIGNATURE_WRONG: (
        Flaw.BAD_PLAYER_SIGNATURE,
        "is not what its player signed: the command, or an entry before it, was changed",
    ),
    Reason.SHARE_MISSING: (Flaw.WRONG_SHARE, "lacks the share that was due"),
    Reason.SHARE_WRONG: (Flaw.WRONG_SHARE, "has a share that is not its seat's next"),
}


def refused(match: Match, body: Body[Move, Effect], refusal: Refusal, discreet: bool) -> Finding:
    version, command = match.version + 1, body.command
    if refusal.reason in _FALSE_PROOFS:
        flaw, problem = _FALSE_PROOFS[refusal.reason]
        return flaw.at(version, f"Entry {version} {problem}.")
    if isinstance(command, cmd.ClockPlay):
        wait = match.outline.wait_of(command.seat)
        if wait and wait.deadline and body.at < wait.deadline:
            return Flaw.EARLY_TIMEOUT.at(
                version,
                f"Entry {version} times seat {command.seat} out at {body.at.isoformat()}, "
                f"before its deadline of {wait.deadline.isoformat()}.",
            )
    deadline = match.outline.next_deadline
    if isinstance(command, cmd.ForfeitOnTime | cmd.CallOff) and deadline and body.at < deadline:
        return Flaw.EARLY_TIMEOUT.at(
            version,
            f"Entry {version} ends a wait at {body.at.isoformat()}, "
            f"before its deadline of {deadline.isoformat()}.",
        )
    by_machine = isinstance(command, cmd.BotPlay | cmd.ClockPlay)
    usurped = by_machine and refusal.code is Code.FORBIDDEN
    flaw = Flaw.WRONG_ACTOR if usurped else Flaw.ILLEGAL_COMMAND
    if discreet and refusal.code not in _PUBLIC_REFUSALS:
        return flaw.at(version, f"Entry {version} holds a command that is illegal. {_WITHHELD}")
    what = f"the command {type(command).__name__}"
    if isinstance(command, cmd.MoveCommand):
        what = "a move" if discreet else f"the move {quoted(command.notation)}"
    rule = f" ({refusal.rule})" if refusal.rule else ""
    answer = clipped(refusal.message)
    return flaw.at(version, f"Entry {version} holds {what}, which the rules refuse{rule}: {answer}")


def difference(
    match: Match, stored: Body[Move, Effect], expected: Body[Move, Effect], discreet: bool
) -> Finding:
    """Reports only the first difference, since it causes the others.

    `match` is the match just before the entry.
    """
    version = match.version + 1

    def finding(flaw: Flaw, what: str, details: str, *, secret: bool = False) -> Finding:
        shown = _WITHHELD if secret and discreet else details
        return flaw.at(version, f"Entry {version} {what}. {shown}")

    if stored.at != expected.at:
        times = f"It says {stored.at.isoformat()}; expected {expected.at.isoformat()} or later."
        return finding(Flaw.WRONG_TIME, "is dated before the entry that it follows", times)
    if (stored.by, stored.seat) != (expected.by, expected.seat):
        actors = f"It says {_actor(stored)}, but its command is that of {_actor(expected)}."
        return finding(Flaw.WRONG_ACTOR, "names the wrong actor", actors)
    if stored.move != expected.move:
        moves = f"It says {quoted(stored.move)}, but its command gives {quoted(expected.move)}."
        return finding(Flaw.WRONG_MOVE, "has a move that was not asked for", moves, secret=True)
    for found, due in zip_longest(stored.draws, expected.draws):
        if found != due:
            draws = f"It has {_draw(found)}, but the seed gives {_draw(due)}."
            return finding(Flaw.WRONG_DRAW, "has a false draw", draws, secret=True)
    for told, caused in zip_longest(stored.effects, expected.effects):
        if canonical_json(told) == canonical_json(caused):
            continue
        if isinstance(told, MatchFinished) and isinstance(caused, MatchFinished):
            results = f"It has {_result(told)}, but the rules give {_result(caused)}."
            return finding(Flaw.WRONG_STANDINGS, "has a false result", results, secret=True)
        effects = _effects(match.setup, told, caused)
        return finding(Flaw.WRONG_EFFECT, "has a false effect", effects, secret=True)
    form = "Expected canonical JSON with every field, and a null `playerSignature`."
    return finding(Flaw.ENTRY_CHANGED, "is not written as the server writes entries", form)


def _actor(body: Body[Move, Effect]) -> str:
    return f"{body.by} in no seat" if body.seat is None else f"{body.by} in seat {body.seat}"


def _draw(draw: Draw | None) -> str:
    if draw is None:
        return "no further draw"
    return f"{draw.value} out of 0 to {draw.bound - 1} for {draw.counter.lower()} draw {draw.n}"


def _result(finished: MatchFinished) -> str:
    lines = (f"seat {s.seat} in place {s.place} with {s.score}" for s in finished.standings)
    return clipped(", ".join(lines)) or "no standings"


def _effects(setup: Setup[Any], told: Effect | None, caused: Effect | None) -> str:
    found, due = _sentence(setup, told), _sentence(setup, caused)
    if found == due:
        found, due = quoted(told), quoted(caused)
    rule = f" ({caused.rule})" if caused and caused.rule else ""
    return f"It says {found}, but the rules give {due}{rule}."


def _sentence(setup: Setup[Any], effect: Effect | None) -> str:
    if effect is None:
        return "nothing more"
    try:
        return quoted(effect.describe(setup))
    except Exception:  # A forged effect may name a seat or a card that doesn't exist.
        return quoted(effect)
