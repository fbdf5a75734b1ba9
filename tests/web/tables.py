"""Matches that the API sets up and plays, with people at the page in some of their seats."""

from tests.harness.matches import Party
from tests.web.visitor import PHONE


class Company:
    """Stands in for a server, so that a `Party` seats these clients, and then new guests."""

    def __init__(self, server, *clients):
        self._server, self._clients = server, list(clients)

    def guest(self, name):
        return self._clients.pop(0) if self._clients else self._server.guest(name)


def on_a_phone(visit, server, table, client, **options):
    visitor = visit(server, **{"viewport": PHONE, "has_touch": True, **options})
    visitor.sign_in(client, f"match/{table.id}").reaches(table.latest["version"])
    return visitor


def hosted_by(client, server, game, seats, *, bots=0, **options):
    table = Party(Company(server, client), game, seats, present=seats - bots, **options)
    table.updates += [client.command("addBot", matchId=table.id) for _ in range(bots)]
    return table


def legal_moves(table, client):
    return [move["notation"] for move in client.match(table.id)["legalMoves"]]


def play_as(table, client, notation, **more):
    table.updates.append(client.command("play", matchId=table.id, move=notation, **more))


def play_until(table, notation, after=0):
    """Until the next mover has such a move. False if the match ends first."""
    table.play(after)
    while table.latest["waitingFor"]:
        if any(move.startswith(notation) for move in legal_moves(table, table.mover)):
            return True
        table.play()
    return False
