"""Matches of every game, with their records and receipts."""

import json
from datetime import timedelta
from functools import cache
from random import Random

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from fairtable_proofs.jws import RECEIPT_TYPE
from fairtable_proofs.values import canonical_json

from domain.audit import audit_match
from domain.game.audience import SPECTATOR
from domain.game.catalogue import installed_games
from domain.game.chance import entropy_digest
from domain.match import commands as cmd
from domain.match.bots import bot_move
from domain.match.receipt import receipt_claims
from domain.match.visible import see_entry
from domain.record import (
    Dispute,
    Look,
    Restore,
    Ruling,
    Verdict,
    build_record,
    read_receipt,
    read_record,
    verify_record,
)
from domain.testing.local_match import LocalMatch, numbered_seed, player_in
from domain.values.personal_text import PersonalText
from domain.values.signing import SigningKey
from tests.forgery import signed_again

GAMES = ("friends-forever", "glamour", "wishes")
KEY = SigningKey(Ed25519PrivateKey.from_private_bytes(bytes(range(32, 64))))
OTHER_KEY = SigningKey(Ed25519PrivateKey.from_private_bytes(bytes(range(64, 96))))


def started(game_id, seed=1, **options):
    local = LocalMatch(installed_games().latest(game_id), 3, numbered_seed(seed), **options)
    local.ask(cmd.JoinMatch(entropy_digest=entropy_digest("tea")), player_in(1))
    return local.fill()


def let_bots_choose(local, moves=10_000):
    rng = Random(0)
    while (waits := local.match.outline.waits) and moves:
        local.make(waits[0].seat, bot_move(local.match, waits[0].seat, rng))
        moves -= 1
    return local


@cache
def finished(game_id, seed=1):
    """Shared between tests: don't play on it."""
    return let_bots_choose(started(game_id, seed))


def unfinished(game_id):
    return let_bots_choose(started(game_id), moves=8)


@cache
def eventful(game_id):
    """Seat 0 lets her clock run out, seat 1 resigns, seat 2 is a bot, and the server was away."""
    local = LocalMatch(installed_games().latest(game_id), 3, numbered_seed(2), clock_seconds=30)
    local.ask(cmd.JoinMatch(), player_in(1))
    local.ask(cmd.AddBot(), player_in(0))
    local.ask(cmd.Resign(), player_in(1))
    rng = Random(0)
    while waits := local.match.outline.waits:
        wait = waits[0]
        notation = bot_move(local.match, wait.seat, rng).notation
        if wait.deadline is None:
            local.ask(cmd.BotPlay(notation, seat=wait.seat))
        else:
            local.ask(cmd.ExtendClocks(1500))
            local.now = wait.deadline + timedelta(milliseconds=1500)
            local.ask(cmd.ClockPlay(notation, seat=wait.seat))
    return local


def edition_of(local):
    content = canonical_json(local.match.setup.edition)
    return lambda _: content


def audit(local, links=None, seed=None, **options):
    links = local.links if links is None else links
    catalogue = installed_games()
    return audit_match("local", links, seed or local.seed, catalogue, edition_of(local), **options)


def found(result):
    return [(finding.version, finding.code) for finding in result.findings]


def annexes(local):
    """One of each kind, with words that must not reach a record."""
    ruling = Ruling(Verdict.VOIDED, "referee-1", local.now, PersonalText("b" * 64, "Ruth is right"))
    reason = PersonalText("a" * 64, "Ruth says it is rigged")
    return {
        "disputes": [Dispute("dispute-1", 4, 1, local.now, reason, audit(local), ruling)],
        "looks": [Look("referee-1", local.now, 3)],
        "restores": [Restore(local.now, 2)],
    }


def record_of(local, links=None, seed=None, viewer=SPECTATOR, signing_key=KEY, **more):
    """As plain JSON."""
    record = build_record(
        local.links if links is None else links,
        seed or local.seed,
        installed_games(),
        edition_of(local),
        viewer=viewer,
        at=local.now - timedelta(seconds=1),
        signing_key=signing_key,
        **more,
    )
    return json.loads(record.to_json())


def receipt_for(local, version, viewer=SPECTATOR, key=KEY):
    entry, match = local.steps[version - 1]
    return key.sign(RECEIPT_TYPE, receipt_claims(match.outline, see_entry(entry, viewer)))


def unvoided(local):
    """A record whose voiding was stripped by someone who then signed it with a new key."""
    keys = msgspec.to_builtins([KEY.public, OTHER_KEY.public])
    document = record_of(local, **annexes(local)) | {"disputes": [], "keys": keys}
    return signed_again(document, OTHER_KEY)


JWKS = {"keys": [msgspec.to_builtins(KEY.public)]}
REVOKED_JWKS = {"keys": [JWKS["keys"][0] | {"revoked": {"revoked_at": 0}}]}


def verify(document, receipts=(), pinned=None):
    """Unless other keys are pinned, the record's own are taken for the server's."""
    record = read_record(canonical_json(document))
    pinned = record.keys if pinned is None else pinned
    return verify_record(record, installed_games(), [read_receipt(r) for r in receipts], pinned)
