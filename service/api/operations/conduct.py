"""Table talk, presence, blocks and bans."""

from datetime import datetime
from typing import Annotated

from domain.values import doc
from domain.values.errors import Code
from service.api.arguments import After, First, MatchId, PlayerId
from service.api.declaring import mutation, query, subscription
from service.api.routes import Delete, Get, Post
from service.limits import costs
from service.limits.pages import DEFAULT_PAGE_SIZE, Page
from service.players.auth.caller import Caller, Role
from service.usecases.attending import Attending
from service.usecases.players.banning import Banning
from service.usecases.players.blocking import Blocking
from service.usecases.talking import Talking
from service.views.bans import BanView, OwnBanView
from service.views.phrases import Phrase, Said
from service.views.players import PlayerView

_SUPPORT = (Role.ADMIN, Role.SERVICE)
_BAN = "/players/{playerId=id}/ban"
_BLOCK = "/me/blocks/{playerId=id}"


@query(list[Phrase], Get("/phrases", "listPhrases"), needs_token=False)
def phrases(talking: Talking) -> object:
    """All that can be said in a match."""
    return talking.phrases()


@mutation(Said, Post("/matches/{matchId}/talk"), cost=costs.PHRASE)
async def say(
    talking: Talking,
    caller: Caller,
    match_id: MatchId,
    phrase: Annotated[str, doc("The `key` of one of `phrases`.")],
) -> object:
    """For a player of the match: says a set phrase, before, during or after play.

    It is no part of the log or the record.
    """
    return await talking.say(caller, match_id, phrase)


@subscription(Said, Get("/matches/{matchId}/talk/events", "followTableTalk"))
async def table_talk(talking: Talking, caller: Caller, match_id: MatchId) -> object:
    """Follows what is said in a match, starting with the last minute.

    It leaves out those whom the caller has blocked, and goes on after the match has ended.
    """
    return await talking.table_talk(caller, match_id)


@subscription(list[int], Get("/matches/{matchId}/presence/events", "followPresence"))
async def presence(attending: Attending, caller: Caller, match_id: MatchId) -> object:
    """For a player of the match: the seats whose players follow it now, and again at each change.

    A player follows it by `matchUpdates` or by this, and for five seconds more. Bots are not
    listed. It goes on after the match has ended.
    """
    return await attending.present_seats(caller, match_id)


@mutation(PlayerView, Post(_BLOCK))
async def block_player(blocking: Blocking, caller: Caller, id: PlayerId) -> object:
    """Keeps a player away from the caller.

    That player can't join her matches, be paired with her, invite her or be heard by her, and is
    not told.
    """
    return await blocking.block(caller, id)


@mutation(PlayerView, Delete(_BLOCK))
async def unblock_player(blocking: Blocking, caller: Caller, id: PlayerId) -> object:
    """Lifts the caller's block, if there is one."""
    return await blocking.unblock(caller, id)


@query(Page[PlayerView], Get("/me/blocks", "listMyBlocks"))
async def my_blocks(
    blocking: Blocking, caller: Caller, after: After = None, first: First = DEFAULT_PAGE_SIZE
) -> object:
    """Those whom the caller has blocked, the latest first."""
    return await blocking.my_blocks(caller, after, first)


@mutation(PlayerView, Post(_BAN), roles=_SUPPORT)
async def ban_player(
    banning: Banning,
    caller: Caller,
    id: PlayerId,
    reason: Annotated[str, doc("Why. She can read it, and it is erased with her.")],
    until: Annotated[datetime | None, doc("When the ban runs out. Default: never.")] = None,
) -> object:
    """For an admin or a service: bans a player, in place of any earlier ban.

    Her tokens and subscriptions end, she forfeits her seats, and no new token lets her in.
    """
    return await banning.ban(caller, id, reason, until)


@mutation(PlayerView, Delete(_BAN), roles=_SUPPORT)
async def unban_player(banning: Banning, caller: Caller, id: PlayerId) -> object:
    """For an admin or a service: lifts a player's ban, if there is one."""
    return await banning.unban(caller, id)


@query(
    BanView | None,
    Get(_BAN, "getBan", if_null=(Code.NOT_FOUND, "That player is not banned.")),
    roles=_SUPPORT,
)
async def ban(banning: Banning, id: PlayerId) -> object:
    """For an admin or a service: the ban that is in force on a player."""
    return await banning.ban_of(id)


@query(
    OwnBanView | None,
    Get("/me/ban", "getMyBan", if_null=(Code.NOT_FOUND, "You are not banned.")),
    admits_banned=True,
)
async def my_ban(banning: Banning, caller: Caller) -> object:
    """Why the caller is banned, and until when. Like `myData`, it answers a banned player."""
    return await banning.ban_of(caller.require_player())
