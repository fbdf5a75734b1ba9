"""A match's record, from the log itself."""

import asyncio
from contextlib import suppress

from domain.game.audience import SPECTATOR
from domain.match.aggregate import DamagedLog, Match, replay
from domain.record import build_record
from domain.streams.disputes import Docket, disputes_stream
from domain.streams.looks import fold_looks, looks_stream
from domain.streams.restores import RESTORES_STREAM, restores_of
from service.app import App
from service.limits.inputs import not_found
from service.matches.access import Sight, borrowed_sight, own_sight, present_sight
from service.matches.loader import damaged, rewound
from service.players.auth.caller import Caller
from service.usecases.evidence import Evidence, evidence_of, logged_events
from service.usecases.looking import log_look
from service.views.matches import MatchView


async def export_record(
    app: App,
    caller: Caller,
    match_id: str,
    *,
    as_seat: int | None = None,
    whole_truth: bool = False,
    viewed: Sight | None = None,
) -> bytes:
    """The JSON document. Until the match is over, it holds what the chosen eyes may see."""
    caller.require_player()
    copy = await app.reader.latest(match_id)
    own_sight(copy.outline, caller)
    at = app.now()
    evidence = await evidence_of(app, match_id)
    if not evidence.links:
        raise not_found("match")
    # Redis may be behind the log or, after a restore, ahead of it. The log says who sees what.
    logged = await asyncio.to_thread(_as_far_as_it_reads, copy, evidence)
    own = present_sight(logged.outline, caller, viewed)
    sight = borrowed_sight(logged, own, as_seat, whole_truth)
    await log_look(app, logged.outline, sight)
    streams = (disputes_stream(match_id), looks_stream(match_id), RESTORES_STREAM)
    disputes, looks, restores = await asyncio.gather(*(logged_events(app, s) for s in streams))
    keys = await app.keys.public()

    def write() -> bytes:
        record = build_record(
            evidence.links,
            evidence.seed,
            app.catalogue,
            evidence.editions.get,
            viewer=sight.eyes(logged.outline),
            at=at,
            signing_key=app.keys.signing,
            keys=keys,
            disputes=Docket.of(match_id, disputes).disputes.values(),
            looks=fold_looks(looks),
            restores=restores_of(evidence.links, restores),
        )
        return record.to_json()

    try:
        return await asyncio.to_thread(write)
    except DamagedLog as damage:
        raise damaged(damage) from None


async def record_of(view: MatchView, caller: Caller) -> bytes:
    """Through the eyes of `view`, and up to the latest version whichever one it shows."""
    eyes = view.sight.borrowed_eyes or SPECTATOR
    return await export_record(
        view.app,
        caller,
        view.match_id,
        as_seat=eyes.seat,
        whole_truth=eyes.sees_all,
        viewed=view.sight,
    )


def _as_far_as_it_reads(copy: Match, evidence: Evidence) -> Match:
    if evidence.links[-1].hash == copy.outline.hash:
        return copy
    match = rewound(copy)
    with suppress(DamagedLog):
        for step in replay(match, evidence.links):
            match = step.match
    return match
