"""What someone who owns the database can do to a match."""

from domain.game.chance import Seed
from domain.match.chain import match_stream
from domain.streams.topics import decode_event, encode_event
from projections.copies.streams import StreamCopies
from service.store.log import Log
from tests import forgery

WHERE = "WHERE originator_id = ? AND originator_version = ?"


def _swap(body):
    winner, loser = body["effects"][-1]["standings"]
    winner["seat"], loser["seat"] = loser["seat"], winner["seat"]


def swap_the_winner(deployment, server, match_id, *, seed=None):
    """In the last stored entry, whose version it gives. With the seed he mends its hash too."""
    stream = match_stream(match_id)
    links = [decode_event(event.state) for event in server.call(server.app[Log].stored(stream))]
    forged = forgery.edited(links, len(links), _swap)
    if seed:
        forged = forgery.resealed(forged, Seed(bytes.fromhex(seed)))
    store(deployment, server, match_id, len(links), encode_event(forged[-1]))
    return len(links)


def store(deployment, server, match_id, version, state):
    """Replaces one entry, or with None removes it, and has the server forget its copies."""
    place = (match_stream(match_id), version)
    if state is None:
        deployment.tamper(f"DELETE FROM stored_events {WHERE}", *place)
    else:
        deployment.tamper(f"UPDATE stored_events SET state = ? {WHERE}", state, *place)
    server.call(server.app[StreamCopies].drop(match_stream(match_id)))
