"""Looking at games and matches."""

from domain.streams.match_companions import SeedKept, seed_stream
from domain.values.errors import Code, Refusal
from service.app import App
from service.matches.access import borrowed_sight, own_sight
from service.players.auth.caller import Caller
from service.usecases.looking import log_look
from service.views.games import GameView
from service.views.matches import MatchView


def games(app: App) -> list[GameView]:
    return [GameView(app, game) for game in app.catalogue.games]


async def match(
    app: App,
    caller: Caller,
    match_id: str,
    version: int | None = None,
    *,
    as_seat: int | None = None,
    whole_truth: bool = False,
) -> MatchView:
    caller.require_player()
    latest = await app.reader.latest(match_id)
    sight = borrowed_sight(latest, own_sight(latest.outline, caller), as_seat, whole_truth)
    if version is None:
        version = latest.version
    if not 1 <= version <= latest.version:
        code = Code.BAD_INPUT if version < 1 else Code.NOT_FOUND
        raise Refusal(code, f"There is no version {version}. Choose from 1 to {latest.version}.")
    await log_look(app, latest.outline, sight)
    return MatchView(app, await app.reader.at(latest, version), sight)


async def revealed_seed(view: MatchView) -> str | None:
    """Null until the match is over. It comes from the log, since Redis never holds it."""
    if not view.aggregate.outline.is_over:
        return None
    # Redis may be ahead of a log that was just restored, and the match running again.
    await view.app.reader.require_logged(view.aggregate)
    kept = await view.app.log.first(seed_stream(view.match_id), SeedKept)
    return None if kept is None else kept.secret
