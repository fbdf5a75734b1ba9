"""What `verify` and `replay` share: opening a user's file, and telling of rulings."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import IO, TypeVar

import click
from fairtable_proofs.record.strict_json import MOST_BYTES

from domain.match import commands as cmd
from domain.match.effects import PlayerForfeited
from domain.match.entry import read_outline_entry
from domain.record import Record, Unreadable, Verdict
from domain.values.terminal import printable

T = TypeVar("T")

_VERDICTS = {
    Verdict.DISMISSED: "dismissed it",
    Verdict.UPHELD: "upheld it",
    Verdict.VOIDED: "voided the result",
}


class CannotRead(click.ClickException):
    exit_code = 2

    def __init__(self, name: str, reason: object) -> None:
        super().__init__(printable(f"{name} can't be read: {reason}."))


@contextmanager
def opened(name: str) -> Iterator[IO[bytes]]:
    """Opens a user's file, or standard input for `-`. A failure to read it names the file."""
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
            yield file
    except BrokenPipeError:  # That is the output's failure.
        raise
    except OSError as error:
        raise CannotRead(name, (error.strerror or "it won't open").lower()) from None
    except Unreadable as error:
        raise CannotRead(name, error) from None


def read_file(name: str, read: Callable[[bytes], T]) -> T:
    """Reads a user's file, up to the size limit."""
    with opened(name) as file:
        return read(file.read(MOST_BYTES + 1))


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
