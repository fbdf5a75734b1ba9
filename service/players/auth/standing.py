"""Whether what has happened to a player since she signed in lets her token count."""

from datetime import datetime

from domain.streams.player import Player, PlayerBanned, player_of
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.players.auth.caller import Caller
from service.players.auth.tokens import invalid_token


def require_good_standing(caller: Caller, player: Player | None, now: datetime) -> None:
    if player is None or player.erased_at is not None:
        raise invalid_token("belongs to a player who was erased or is unknown here")
    session = caller.session
    if session.id in player.ended_sessions or session.began_before(player.signed_out_everywhere):
        problem = "Your token was signed out. Sign in again."
        raise Refusal(Code.UNAUTHENTICATED, problem, reason=Reason.SIGNED_OUT)
    replaced = player.secret_replaced
    if replaced and replaced.session != session.id and session.began_before(replaced):
        problem = "Your token ended when your recovery secret was replaced. Sign in again."
        raise Refusal(Code.UNAUTHENTICATED, problem, reason=Reason.SIGNED_OUT)
    require_not_banned(player, now)
    # A guest's token counts again after a ban, since the guest may have no other way back.
    if session.began_before(player.last_ban) and not caller.is_guest:
        raise invalid_token("was ended by a ban, which is over now")


class Banned(Refusal):
    def __init__(self, ban: PlayerBanned, why: str = "`myBan` says why.") -> None:
        lasting = f" until {ban.until:%Y-%m-%d %H:%M} UTC" if ban.until else ""
        problem = f"This player is banned{lasting}. {why}"
        super().__init__(Code.FORBIDDEN, problem, reason=Reason.BANNED)
        self.player_id = player_of(ban)


def require_not_banned(player: Player, now: datetime) -> None:
    if ban := player.ban(now):
        raise Banned(ban)


def even_if_banned(caller: Caller) -> Caller:
    """A signed-in caller for what a ban doesn't take away: reading it, and one's own data."""
    if isinstance(caller.rejection, Banned):
        return Caller(caller.address, caller.rejection.player_id)
    caller.require_player()
    return caller
