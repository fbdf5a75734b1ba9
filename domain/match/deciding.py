"""From a command to the next entry. The live service and the audit both decide here."""

from collections.abc import Callable
from typing import Any

from domain.game.catalogue import is_built_in
from domain.game.chance import Seed
from domain.game.interface import AnyGame
from domain.game.vocabulary import Edition, Effect, Move
from domain.match import arranging, creating, endings, hosting, playing, seating
from domain.match import commands as cmd
from domain.match.aggregate import Match, Step
from domain.match.chain import seal
from domain.match.draft import Draft
from domain.match.entry import Body, Entry, Request
from domain.match.outline import Outline
from domain.match.signed import opening as signed_opening

_HANDLERS: dict[type[cmd.BaseCommand], Callable[[Draft, Any], None]] = {
    cmd.CreateMatch: creating.create,
    cmd.ArrangeMatch: arranging.arrange,
    cmd.InvitePlayer: arranging.invite,
    cmd.JoinMatch: seating.join,
    cmd.AddEntropy: seating.add_entropy,
    cmd.AddBot: hosting.add_bot,
    cmd.LeaveMatch: seating.leave,
    cmd.DeclineSeat: seating.decline_seat,
    cmd.StartMatch: hosting.start_early,
    cmd.CancelMatch: hosting.cancel,
    cmd.RemovePlayer: hosting.remove_player,
    cmd.NameFirstSeat: hosting.name_first_seat,
    cmd.ClearFirstSeat: hosting.clear_first_seat,
    cmd.CommitSeat: signed_opening.commit_seat,
    cmd.AddShare: signed_opening.add_share,
    cmd.Play: playing.play,
    cmd.BotPlay: playing.bot_play,
    cmd.ClockPlay: playing.clock_play,
    cmd.ReturnToSeat: playing.return_to_seat,
    cmd.ExtendClocks: playing.extend_clocks,
    cmd.RefundBanks: playing.refund_banks,
    cmd.ForfeitOnTime: endings.forfeit_on_time,
    cmd.CallOff: endings.call_off,
    cmd.Resign: endings.resign,
    cmd.Concede: endings.concede,
    cmd.ForfeitIdle: endings.forfeit_idle,
    cmd.Forfeit: endings.forfeit,
    cmd.RefereeForfeit: endings.referee_forfeit,
    cmd.Abandon: endings.abandon,
    cmd.RefereeAbandon: endings.referee_abandon,
}


def blank_match(
    match_id: str, game: AnyGame, edition: Edition, edition_hash: str, seed: Seed, request: Request
) -> Match:
    """The match at version 0 for a `CreateMatch` request, which is then decided like any other."""
    if not isinstance(request.command, cmd.CreateMatch):
        raise TypeError("A match begins with CreateMatch.")
    opened = creating.opening(game, edition_hash, seed.commitment, request.command)
    return Match.of(game, edition, Outline.blank(match_id, opened, request.at))


def decide(match: Match, request: Request, seed: Seed) -> Body[Move, Effect]:
    """All that the request causes, or a `Refusal`."""
    return _drafted(match, request, seed).body()


def advance(match: Match, request: Request, seed: Seed) -> Step:
    """Decides, seals the entry onto the chain, and folds it."""
    draft = _drafted(match, request, seed)
    body = draft.body()
    entry = Entry(seal(match.id, match.version + 1, match.outline.hash, body, seed), body)
    # The draft has applied the effects, but a plug-in may have changed its state in other ways too.
    return Step(
        entry, draft.match.linked_to(entry) if is_built_in(match.game) else match.after(entry)
    )


def _drafted(match: Match, request: Request, seed: Seed) -> Draft:
    draft = Draft(match, request, seed)
    _HANDLERS[type(request.command)](draft, request.command)
    signed_opening.hold_freeze(draft, before=match.outline)
    return draft
