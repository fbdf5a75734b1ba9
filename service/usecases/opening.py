"""Creating a match, and joining one."""

import re
from collections.abc import Sequence
from uuid import uuid4

import msgspec

from domain.game.chance import entropy_digest
from domain.game.interface import AnyGame
from domain.game.vocabulary import Edition
from domain.match import commands as cmd
from domain.match.deciding import blank_match
from domain.match.entry import Request
from domain.match.outline import MatchStatus
from domain.streams import match_companions as companions
from domain.streams.server_secret import tidy_invite_code
from domain.values import canonical_json
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from service.app import App
from service.limits.inputs import checked_key
from service.matches.access import may_see, require_open_to
from service.matches.hot import HotMatch
from service.matches.writer import Order
from service.players.auth.caller import Caller
from service.usecases.playing import submit, update_for
from service.views.matches import InvitationView, UpdateView


async def create_match(
    app: App, caller: Caller, command: cmd.CreateMatch, command_id: str | None
) -> UpdateView:
    player = caller.require_player()
    for field in ("game", "character", "edition"):
        if (value := getattr(command, field)) is not None:
            checked_key(field, value)
    if command_id is None:
        match_id = str(uuid4())
    else:
        match_id = app.secret.derive_id("match", player, checked_key("commandId", command_id))

    async def opener(request: Request) -> tuple[HotMatch, Sequence[Event]]:
        game = app.catalogue.latest(command.game)
        edition = app.editions.choose(game, command.edition)
        return await open_match(app, match_id, game, edition.content, edition.hash, request)

    order = Order(match_id, command, player, command_id, opener=opener)
    return update_for(app, caller, await app.writer.submit(order))


async def open_match(
    app: App, match_id: str, game: AnyGame, edition: Edition, edition_hash: str, request: Request
) -> tuple[HotMatch, Sequence[Event]]:
    """A fresh seed, and all that commits with entry 1. The log keeps each edition once."""
    seed = app.new_seed()
    blank = blank_match(match_id, game, edition, edition_hash, seed, request)
    invite = companions.invite_stream(app.secret.invite_code(match_id))
    events: list[Event] = [
        companions.SeedKept(
            stream=companions.seed_stream(match_id), version=1, secret=seed.reveal()
        ),
        companions.InviteIssued(stream=invite, version=1, match_id=match_id),
    ]
    stream = companions.edition_stream(edition_hash)
    if not await app.log.stored(stream):
        content = msgspec.Raw(canonical_json(edition))
        events.append(companions.EditionKept(stream=stream, version=1, content=content))
    return HotMatch(blank, seed), events


async def invitation(app: App, caller: Caller, code: str) -> InvitationView:
    """A link gets passed on, so it names the players only while it still invites anyone."""
    match = await app.reader.latest(await _invited_to(app, code))
    is_inviting = match.outline.status is MatchStatus.WAITING
    return InvitationView(app, match, shows_players=is_inviting or may_see(match.outline, caller))


async def join_match(
    app: App,
    caller: Caller,
    *,
    match_id: str | None,
    invite_code: str | None,
    character: str | None,
    entropy: str | None,
    command_id: str | None,
) -> UpdateView:
    player = caller.require_player()
    if invite_code is not None:
        invited_to = await _invited_to(app, invite_code)
        if match_id not in (None, invited_to):
            raise Refusal(Code.BAD_INPUT, "That code is for another match. Give only the code.")
        match_id = invited_to
    elif match_id is None:
        raise Refusal(Code.BAD_INPUT, "Give `inviteCode`, or `matchId` for a public match.")
    else:
        outline = (await app.reader.latest(match_id)).outline
        if outline.seat_of(player) is None:
            require_open_to(outline, player)
    command = cmd.JoinMatch(
        None if character is None else checked_key("character", character),
        None if entropy is None else entropy_digest(checked_key("entropy", entropy)),
    )
    return await submit(app, caller, match_id, command, command_id)


async def add_entropy(
    app: App, caller: Caller, match_id: str, entropy: str, command_id: str | None
) -> UpdateView:
    caller.require_player()
    command = cmd.AddEntropy(entropy_digest(checked_key("entropy", entropy)))
    return await submit(app, caller, match_id, command, command_id)


async def _invited_to(app: App, typed: str) -> str:
    code = tidy_invite_code(checked_key("inviteCode", re.sub(r"[ \t\r\n]+", "", typed)))
    for event in await app.streams.read(companions.invite_stream(code)) if code else ():
        if isinstance(event, companions.InviteIssued):
            return event.match_id
    raise Refusal(Code.NOT_FOUND, "No match has that invite code. Check it with the host.")
