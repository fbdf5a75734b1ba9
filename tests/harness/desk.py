"""Disputes, records and erasure, as a client reaches them."""

from domain.game.catalogue import installed_games
from domain.record import read_receipt, read_record, verify_record

DISPUTE = """id matchId game { id } version seat player { id name } openedAt reason canRule
    audit { ok entriesChecked findings { version code message } }
    ruling { verdict reason at referee { id name } }"""
LOOKS = "refereeLooks { nodes { version referee { id } } }"


def open_dispute(player, match_id, version=2, reason="The dice were rigged.", **more):
    given = {"matchId": match_id, "version": version, "reason": reason, **more}
    return player.command("openDispute", DISPUTE, "OpenDisputeInput", **given)


def resolve(referee, dispute, verdict="DISMISSED", reason="They were fair.", **more):
    given = {"disputeId": dispute["id"], "verdict": verdict, "reason": reason, **more}
    return referee.command("resolveDispute", DISPUTE, "ResolveDisputeInput", **given)


def read_dispute(client, dispute_id):
    query = f"query($id: ID!) {{ dispute(id: $id) {{ {DISPUTE} }} }}"
    return client.ask(query, id=dispute_id)["dispute"]


def looks(client, match_id):
    nodes = client.match(match_id, LOOKS)["refereeLooks"]["nodes"]
    return [(look["referee"]["id"], look["version"]) for look in nodes]


def record(client, match_id, **viewer):
    return client.match(match_id, "record", **viewer)["record"]


def delete_me(player):
    return player.ask("mutation { deleteMe { playerId erasedAt } }")["deleteMe"]


def verified(document, receipts=(), keys=None, games=None):
    """The document came straight from the server, so by default its keys are the server's."""
    held = [read_receipt(receipt) for receipt in receipts]
    read = read_record(document.encode())
    trusted = read.keys if keys is None else keys
    return verify_record(read, games or installed_games(), held, trusted)
