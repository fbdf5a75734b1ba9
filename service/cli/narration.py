"""A match's entries and rulings in words, for a terminal."""

import sys
from collections.abc import Iterable, Iterator
from datetime import datetime

import click

from domain.match import commands as cmd
from domain.match.effects import PlayerForfeited
from domain.match.entry import read_outline_entry
from domain.record import Verdict
from domain.record.document import Record
from domain.values.terminal import printable

_INDENT = " " * 6
_ACTORS = {
    "PLAYER": "A player",
    "BOT": "A bot",
    "CLOCK": "The clock",
    "REFEREE": "A referee",
    "SYSTEM": "The server",
}
_VERDICTS = {
    Verdict.DISMISSED: "dismissed it",
    Verdict.UPHELD: "upheld it",
    Verdict.VOIDED: "voided the result",
}


def narrate(
    version: int,
    by: str,
    effects: Iterable[tuple[str, str | None]],
    *,
    seat_name: str | None = None,
    move: str | None = None,
    at: datetime | None = None,
) -> list[str]:
    """A heading, then a line for each effect, given as its sentence and its rule id.

    `by` is an `Actor`'s name, and `move` a label or a notation. The lines are safe to print.
    """
    who = _ACTORS.get(by, by)
    if seat_name is not None:
        who = seat_name if by == "PLAYER" else f"{who}, for {seat_name}"
    if at is not None:
        who = f"{at:%H:%M:%S}.{at.microsecond // 100_000}  {who}"
    lines = [f"{version:>4}  {who}: {move}" if move else f"{version:>4}  {who}"]
    lines += [f"{_INDENT}{text} [{rule}]" if rule else _INDENT + text for text, rule in effects]
    return [printable(line) for line in lines]


def show(lines: Iterable[str]) -> None:
    """Prints lines safely, whatever they hold and whatever the terminal can encode."""
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        click.echo(printable(line).encode(encoding, "backslashreplace").decode(encoding))


def forfeit_lines(record: Record) -> Iterator[str]:
    """A line for each forfeit and referee's ending, since no record can prove their causes."""
    for link in record.links() if record.view is None else ():
        try:
            body = read_outline_entry(link).body
        except (ValueError, RecursionError):  # It is among the findings.
            continue
        match body.command:
            case cmd.ForfeitIdle(seconds):
                lost = (str(e.seat) for e in body.effects if isinstance(e, PlayerForfeited))
                what = f"Seat {' and seat '.join(lost)} forfeited after {seconds} s without a move"
            case cmd.ForfeitOnTime():
                lost = (str(e.seat) for e in body.effects if isinstance(e, PlayerForfeited))
                what = f"Seat {' and seat '.join(lost)} forfeited on time, by the server's clock"
            case cmd.Forfeit(seat, reason):
                what = f"Seat {seat} forfeited, since its player was {reason.lower()}"
            case cmd.RefereeForfeit(seat=seat):
                what = f"Referee {body.player} ruled that seat {seat} forfeits"
            case cmd.RefereeAbandon():
                what = f"Referee {body.player} abandoned the match"
            case _:
                continue
        yield f"{what}, in entry {link.version}."


def annex_lines(record: Record) -> Iterator[str]:
    for dispute in record.disputes:
        outcome = "No referee has ruled yet."
        if ruling := dispute.ruling:
            verdict = _VERDICTS[ruling.verdict]
            outcome = f"Referee {ruling.referee_id} {verdict} at {_time(ruling.at)}."
        yield f"Seat {dispute.seat} disputed entry {dispute.version}. {outcome}"
    if voiding := record.voiding:
        yield f"Referee {voiding.referee_id} voided the result at {_time(voiding.at)}."
    for look in record.looks:
        when = f"at version {look.version}, {_time(look.at)}"
        yield f"Referee {look.referee_id} looked at the match's secrets {when}."
    for late in record.late_moves or ():
        yield f"Seat {late.seat}'s move came {late.lateness}, too late for entry {late.version}."
    for restore in record.restores:
        lost = "" if restore.version is None else f" Any entries after {restore.version} were lost."
        if restore.version == 0:
            lost = " This match is newer than that backup."
        yield f"The operator logged a restore from a backup at {_time(restore.at)}.{lost}"


def _time(moment: datetime) -> str:
    return moment.isoformat(" ", "seconds")
