"""Arranged matches, seeks and invitations, as a client reaches them."""

from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from tests.harness import Deployment, eventually
from tests.harness.sittings import NO_OUTAGES, WITH_BIDS, Time

ARRANGED = """matchId version status mySeat inviteCode visibility arranged group reference rated
    options clockSeconds waitingFor seats { player { id isBot } }"""
SEEK = "id status matchId expiresAt needsPresence"

_clocks = count(1)


class Replicas(NamedTuple):
    one: object
    two: object
    time: Time


@contextmanager
def two_replicas(request, folder, *, worker=True, catalogue=WITH_BIDS, **settings):
    """On Postgres and Redis, with one time that can jump."""
    stores = map(request.getfixturevalue, ("postgres", "redis"))
    with Deployment(folder, *stores, **NO_OUTAGES, **settings) as deployment:
        wiring = {"now": Time(), "catalogue": catalogue}
        servers = [deployment.serve(worker=worker, wiring=wiring) for _ in range(2)]
        yield Replicas(*(one.in_step() for one in servers), wiring["now"])


def arrange(service, *players, game="glamour", **terms):
    """None is a bot."""
    ids = [player and player.id for player in players]
    given = {"game": game, "players": ids, **terms}
    update = service.command(
        "arrangeMatch", f"match {{ {ARRANGED} }}", "ArrangeMatchInput", **given
    )
    return update["match"]


def seated_in(match):
    return [None if s["player"]["isBot"] else s["player"]["id"] for s in match["seats"]]


def own_terms(*, fast=False, **more):
    """Terms that no other test seeks."""
    clock = (1800 if fast else 900_000) + next(_clocks)
    return {"game": "glamour", "seats": 2, "clockSeconds": clock, **more}


def seek(player, terms, **more):
    return player.command("seekMatch", SEEK, "SeekMatchInput", **terms | more)


def cancel(player, sought):
    query = f"mutation($id: ID!) {{ cancelSeek(id: $id) {{ {SEEK} }} }}"
    return player.ask(query, id=sought["id"])["cancelSeek"]


def my_seeks(player):
    return player.ask(f"{{ mySeeks {{ {SEEK} }} }}")["mySeeks"]


@contextmanager
def following(player, sought):
    query = f"subscription($id: ID!) {{ seekUpdates(id: $id) {{ {SEEK} }} }}"
    with player.subscribe(query, id=sought["id"]) as results:
        yield (result["seekUpdates"] for result in results)


def match_found_by(player):
    """The match of her latest seek, once that is met."""
    return player.match(eventually(lambda: my_seeks(player)[0]["matchId"]), ARRANGED)


def invite(host, match_id, player, **more):
    selection = "entry { version } match { seats { reserved invitee { id } } }"
    given = {"matchId": match_id, "playerId": player.id, **more}
    return host.command("invitePlayer", selection, "InvitePlayerInput", **given)


def block(player, pest):
    player.ask("mutation($id: ID!) { blockPlayer(id: $id) { id } }", id=pest.id)


def ban(server, player):
    query = 'mutation($id: ID!) { banPlayer(id: $id, reason: "Rude") { id } }'
    server.with_role("admin").ask(query, id=player.id)
