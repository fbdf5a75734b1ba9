"""Each kind of thing that is stored about a match, and a way to damage it."""

import json
from contextlib import contextmanager
from types import SimpleNamespace
from typing import NamedTuple

from domain.match.chain import match_stream
from domain.streams.disputes import disputes_stream
from domain.streams.late_moves import late_moves_stream
from domain.streams.looks import looks_stream
from domain.streams.match_companions import edition_stream, seed_stream
from service.store.index import Index
from service.store.log import Log
from tests.harness import Deployment, Party
from tests.harness.sittings import flush

WHERE = "WHERE originator_id = ? AND originator_version = ?"
GARBLED = b'{"topic": "nonsense"}'
FORGED_WORDS = "Forged words"
RULE = """mutation($id: ID!, $reason: String!) {
    resolveDispute(input: {disputeId: $id, verdict: UPHELD, reason: $reason}) { id } }"""


@contextmanager
def server_for_damage(folder):
    """Its bots never move. One would write entries between two resignations, or after a cut end."""
    with Deployment(folder, bot_delay=3600) as deployment:
        server = deployment.serve()
        server.deployment = deployment
        yield server


class Case(NamedTuple):
    """A match with a look, a dispute and a ruling, all in the index."""

    server: object
    table: Party
    referee: object

    @classmethod
    def of(cls, server, game, *, finished, second=None, referee=None):
        guests = iter([server.guest(), second or server.guest(), server.guest()])
        table = Party(SimpleNamespace(guest=lambda _: next(guests)), game, 3).play(6)
        referee = referee or server.with_role("referee")
        referee.match(table.id, wholeTruth=True)
        dispute = table.host.command(
            "openDispute", "id", "OpenDisputeInput", matchId=table.id, version=3, reason="Odd"
        )
        referee.ask(RULE, id=dispute["id"], reason=f"Ruled in {table.id}")
        if finished:
            for player in table.players[1:]:
                table.updates.append(player.command("resign", matchId=table.id))
        server.guest()  # The index is rebuilt if the whole log loses its end, as by a restore.
        server.call(server.app[Index].wait())
        return cls(server, table, referee)

    @property
    def last(self):
        return self.table.latest["version"]

    def states(self, stream):
        return [event.state for event in self.server.call(self.server.app[Log].stored(stream))]

    def put(self, stream, version, state):
        """Replaces an event, or with None removes it."""
        tamper = self.server.deployment.tamper
        if state is None:
            tamper(f"DELETE FROM stored_events {WHERE}", stream, version)
        else:
            tamper(f"UPDATE stored_events SET state = ? {WHERE}", state, stream, version)

    def suffer(self, damage):
        """Gives the entry that should be named, if any. Redis forgets the match as it was."""
        version = damage(self)
        flush(self.server)
        return version


def impossible_effect(case, only=""):
    """Sets numbers but the seats to 99, in the game's last effects that have such a field."""
    stream = match_stream(case.table.id)
    for version, state in reversed([*enumerate(case.states(stream), 1)]):
        link = json.loads(state)
        numbers = [
            (effect, name)
            for effect in link["body"]["effects"]
            for name, value in effect.items()
            if effect["rule"] and type(value) is int and name != "seat" and only in name
        ]
        for effect, name in numbers:
            effect[name] = 99
        if numbers:
            case.put(stream, version, json.dumps(link, separators=(",", ":")).encode())
            return version
    raise AssertionError("The match has no such effect.")


def _entry(version, state):
    def damage(case):
        case.put(match_stream(case.table.id), version, state)
        return version

    return damage


def end_cut_off(case):
    """A running match's end is known only from the receipt that a dispute carries."""
    receipt = case.table.updates[-1]["entry"]["receipt"]
    given = {"matchId": case.table.id, "version": 3, "reason": "Again", "receipt": receipt}
    is_over = case.table.latest["status"] == "FINISHED"
    if not is_over:
        case.table.host.command("openDispute", "id", "OpenDisputeInput", **given)
    for version in (case.last, case.last - 1):
        case.put(match_stream(case.table.id), version, None)
    return case.last - 1 if is_over else case.last


def _first_event(stream):
    return lambda case: case.put(stream(case.table.id), 1, GARBLED)


def edition_changed(case):
    """Gives the match an edition of its own to lose, since others share the real one."""
    stream = match_stream(case.table.id)
    first = case.states(stream)[0]
    edition_hash = json.loads(first)["body"]["effects"][0]["editionHash"]
    assert case.states(edition_stream(edition_hash))
    case.put(stream, 1, first.replace(edition_hash.encode(), b"0" * 64))
    return 1


def late_move_garbled(case):
    statement = "UPDATE stored_events SET originator_id = ?, state = ? " + WHERE
    moved = late_moves_stream(case.table.id), GARBLED, looks_stream(case.table.id), 1
    case.server.deployment.tamper(statement, *moved)


def ruling_reworded(case):
    statement = "UPDATE personal_texts SET words = ? WHERE words = ?"
    case.server.deployment.tamper(statement, FORGED_WORDS, f"Ruled in {case.table.id}")


def index_changed(case):
    statement = "UPDATE index_matches SET summary = replace(summary, ?, ?) WHERE match_id = ?"
    case.server.deployment.tamper(statement, '"hash":"', '"hash":"0', case.table.id)


DAMAGES = {
    "an effect": (impossible_effect, "ENTRY_CHANGED"),
    "the opening": (_entry(1, GARBLED), "ENTRY_MISSING"),
    "a seating": (_entry(2, None), "ENTRY_MISSING"),
    "a move": (_entry(5, GARBLED), "ENTRY_MISSING"),
    "the end": (end_cut_off, None),
    "the seed": (_first_event(seed_stream), "SEED_MISSING"),
    "the edition": (edition_changed, "EDITION_MISSING"),
    "a dispute": (_first_event(disputes_stream), "EVENT_DAMAGED"),
    "a look": (_first_event(looks_stream), "EVENT_DAMAGED"),
    "a late move": (late_move_garbled, "EVENT_DAMAGED"),
    "a ruling's words": (ruling_reworded, "TEXT_CHANGED"),
    "the index": (index_changed, "INDEX_DIFFERS"),
}
"""Each with the code of a finding that the audit must have, where that is always the same."""
