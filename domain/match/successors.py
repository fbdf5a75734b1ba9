"""The commands that are logged in place of older ones, where today's rules give another outcome.

A logged command is decided the same way for ever, so a new rule needs a new command. Callers ask
with the old one, and the writer logs its successor.
"""

from msgspec import UNSET
from msgspec.structs import asdict, replace

from domain.match import commands as cmd
from domain.match.endings import resigning_decides
from domain.match.entry import Request
from domain.match.outline import Outline


def successor(outline: Outline, request: Request) -> cmd.Command | None:
    """The command to log in place of the one that was asked, or None if that one is right."""
    command = request.command
    if isinstance(command, cmd.Resign):
        seat = outline.seat_of(request.player)
        if seat is not None and resigning_decides(outline, seat):
            return cmd.Concede(**asdict(command))
    elif isinstance(command, (cmd.LeaveMatch, cmd.RemovePlayer)):
        own_seat = outline.seat_of(request.player)
        freed = command.seat if isinstance(command, cmd.RemovePlayer) else own_seat
        goes_on = any(seat != freed for seat in outline.people_left)
        if goes_on and freed is not None and freed == outline.first_seat:
            command = replace(command, clears_first_seat=True)
        if isinstance(command, cmd.RemovePlayer) and changes_code(outline, command.seat):
            command = replace(command, changes_code=True)
        invited = [index for index, kept in enumerate(outline.seats) if kept.invited]
        if isinstance(command, cmd.RemovePlayer) and freed in invited:
            command = replace(command, withdraws=True)
    return None if command is request.command else command


def changes_code(outline: Outline, freed: int) -> bool:
    """Whether the host's freeing a seat replaces the invite code, which its player knows."""
    return outline.opened.visibility is cmd.Visibility.PRIVATE and freed in outline.people_left


def as_asked(logged: cmd.Command) -> cmd.Command:
    """The command that a caller gave, to compare with her retry."""
    if isinstance(logged, cmd.Concede):
        return cmd.Resign(**asdict(logged))
    if isinstance(logged, cmd.RemovePlayer):
        return cmd.RemovePlayer(logged.seat)
    if isinstance(logged, cmd.LeaveMatch):
        return replace(logged, clears_first_seat=UNSET)
    return logged
