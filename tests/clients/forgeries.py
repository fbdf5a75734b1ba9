"""Records for both libraries' verifiers: honest ones, and each forgery that takes no rules to find.

A case is plain JSON. `findings` is what `fairtable verify` reports of it, as `[version, code]`.
"""

from copy import deepcopy
from datetime import timedelta
from functools import cache

import msgspec
import pytest
from fairtable_proofs.jws import RECEIPT_TYPE
from fairtable_proofs.keys import Secret, Statement
from fairtable_proofs.record.trust import SeatKey
from fairtable_proofs.values import canonical_json
from msgspec.structs import replace

from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.game.catalogue import installed_games
from domain.match import commands as cmd
from domain.match.deciding import advance
from domain.record import Restore, read_receipt, read_record, verify_record
from domain.testing.local_match import numbered_seed, player_in
from tests import forgery
from tests.domain.match.signed import matches as signed
from tests.domain.record import matches as unsigned
from tests.domain.record.matches import GAMES, KEY, OTHER_KEY, receipt_for, record_of
from tests.domain.record.test_forged_records import RESHUFFLES
from tests.domain.record.test_receipts import with_another_move
from tests.domain.record.test_signed_records import ENDING, HER, forged, her_move, requests_between
from tests.forgery import edited, resealed, signed_again

VIEWERS = (SPECTATOR, WHOLE_TRUTH, Viewer(0), Viewer(1))
INNOCENT = {"her own key", "a rotated key", "a restore that fits", "a newer receipt"}


@cache
def cases():
    honest = [case for game in GAMES for case in _honest(game)]
    forgeries = [*_forged_logs("glamour"), *_forged_proofs("glamour"), *_receipts("wishes")]
    assert not any(case["findings"] for case in honest)
    assert {case["name"] for case in forgeries if not case["findings"]} == INNOCENT
    return honest + forgeries


def _case(name, document, receipts=(), keys=None, seat_key=None):
    text = canonical_json(document)
    seat_keys = [SeatKey(0, seat_key)] if seat_key else []
    read = [read_receipt(receipt) for receipt in receipts]
    verdict = verify_record(read_record(text), installed_games(), read, keys, seat_keys)
    return {
        "name": name,
        "record": text.decode(),
        "receipts": list(receipts),
        "keys": msgspec.to_builtins(keys),
        "seatKeys": [{"seat": key.seat, "key": key.public_key} for key in seat_keys],
        "findings": [[finding.version, str(finding.code)] for finding in verdict.findings],
    }


def _all_receipts(local):
    versions = range(1, min(len(local.links), 20) + 1)
    return list(dict.fromkeys(receipt_for(local, n, who) for n in versions for who in VIEWERS))


def _honest(game):
    troubled = signed.opened(game, clock_seconds=60).seat_everyone(unsigned=[2]).commit().reveal()
    signed.time_out(troubled)
    unsigned.let_bots_choose(troubled, moves=6)
    troubled.ask(cmd.Resign(), player_in(1))
    troubled.ask(cmd.Forfeit(0, cmd.ForfeitReason.BANNED))
    for name, local in {
        "unsigned": unsigned.finished(game),
        "unsigned, with clocks and bots": unsigned.eventful(game),
        "signed": signed.finished(game),
        "signed with a timeout and a resignation": troubled,
    }.items():
        document = record_of(local, **unsigned.annexes(local))
        yield _case(f"{game}: {name}", document, _all_receipts(local), [KEY.public])
    for name, local in {
        "unsigned": unsigned.unfinished(game),
        "signed": unsigned.let_bots_choose(signed.started(game), moves=8),
    }.items():
        for number, viewer in enumerate(VIEWERS[:3]):
            document = record_of(local, viewer=viewer)
            yield _case(f"{game}: {name}, viewer {number}", document, _all_receipts(local))


def _forged_logs(game):
    local, seed = unsigned.finished(game), numbered_seed(9)
    sound = record_of(local)

    def changed(**fields):
        return signed_again(sound | fields, KEY)

    def recommit(body):
        body["effects"][0]["seedCommitment"] = seed.commitment

    for how, (reshuffle, _) in RESHUFFLES.items():
        entries = reshuffle(sound["entries"])
        yield _case(f"{how} entries", sound | {"entries": entries})
        yield _case(f"{how} entries, signed again", changed(entries=entries))
    cut = {"entries": sound["entries"][:9], "version": 9}
    yield _case("a cut end", changed(**cut))
    yield _case("a cut end, called running", changed(**cut, status="PLAYING", standings=[]))
    rolled = forgery.first_version(local.links, forgery.has_a_roll)
    links = edited(local.links, rolled, forgery.change_roll)
    yield _case("another roll", record_of(local, resealed(links, local.seed)))
    yield _case("another score", changed(standings=sound["standings"][::-1]))
    yield _case("another seed", record_of(local, resealed(local.links, seed), seed))
    links = resealed(edited(local.links, 1, recommit), seed)
    yield _case("another seed and commitment", record_of(local, links, seed))
    yield _case("no seed", changed(seed=None))
    yield _case("another edition", changed(edition=sound["edition"] | {"name": "Loaded"}))
    yield _case("a stranger's key", record_of(local, signing_key=OTHER_KEY), keys=[KEY.public])
    yield _case("a false key id", changed(keys=[sound["keys"][0] | {"x": OTHER_KEY.public.x}]))
    as_receipt = KEY.sign(RECEIPT_TYPE, {"matchId": "local"})
    yield _case("a receipt for a signature", sound | {"signature": as_receipt})


def _forged_proofs(game):
    local, patch = signed.finished(game), pytest.MonkeyPatch()
    her_key = local.match.outline.signer(0).public_key
    first, second = (local.steps[her_move(local, number) - 1].entry for number in (0, 1))
    hers, before = second.body.request, second.version - 1

    def with_hers(**fields):
        return [replace(hers, command=replace(hers.command, **fields))]

    added = replace(local.steps[0].entry.body.request, command=cmd.ExtendClocks(1), player=None)
    yield _case("an entry added before her move", forged(local, before, [added, hers], patch))
    redated = requests_between(local, before, second.version)
    yield _case("an entry redated before her move", forged(local, before - 1, redated, patch))
    stolen = replace(hers.command.proof, signature=first.body.command.proof.signature)
    yield _case("her signature reused", forged(local, before, with_hers(proof=stolen), patch))
    with patch.context() as careless:
        careless.setattr("fairtable_proofs.seating.SigningSeat.is_next_share", lambda *_: True)
        proof = replace(hers.command.proof, share=first.body.command.proof.share)
        document = forged(local, before, with_hers(proof=proof), patch)
    yield _case("her share picked", document)
    entry, match = next(
        (entry, local.steps[entry.version - 2].match)
        for entry, _ in local.steps[1:]
        if entry.body.move and entry.body.seat == 0
        if len(local.steps[entry.version - 2].match.legal_moves(0)) > 1
    )
    other = next(move.notation for move in match.legal_moves(0) if move != entry.body.move)
    request = replace(entry.body.request, command=replace(entry.body.command, notation=other))
    yield _case("her move changed", forged(local, match.version, [request], patch))
    with patch.context() as careless:
        careless.setattr("domain.match.playing.prove_move", lambda *_: None)
        fork = local.forked(match.version)
        fork.ask_unsigned(cmd.Play(other), HER)
        fork.ask(ENDING)
    yield _case("her move made for her", record_of(fork))
    with patch.context() as careless:
        careless.setattr(Statement, "is_signed", lambda *_: True)
        fork = local.forked(0)
        match = replace(local.blank, outline=replace(local.blank.outline, id="other"))
        for request in requests_between(local, 1, first.version):
            fork.steps.append(advance(match, request, local.seed))
            match = fork.match
        fork.ask(ENDING)
    yield _case("her proofs in another match", record_of(fork))
    his = signed.started(game, secrets={HER: Secret.read("X" * 28)})
    his.ask(ENDING)
    yield _case("a key of his own", record_of(his), seat_key=her_key)
    yield _case("her own key", record_of(local), seat_key=her_key)

    running = unsigned.let_bots_choose(signed.started(game), moves=12)
    version, sound = her_move(running, 0), record_of(running, viewer=Viewer(0))
    for name, at, edit in (
        ("no proof", version, lambda seen: seen.pop("proof")),
        ("a false signature", version, lambda seen: seen["proof"].update(signature="1" * 128)),
        ("a false share", 8, lambda seen: seen["effects"][1].update(shareValue="x")),
        ("a false history", 2, lambda seen: seen["effects"][0].update(playerId="someone else")),
    ):
        document = deepcopy(sound)
        edit(document["entries"][at - 1]["seen"])
        receipts = [receipt_for(running, version, Viewer(0))]
        yield _case(f"{name} in mid-match", signed_again(document, KEY), receipts)


def _receipts(game):
    local = unsigned.finished(game)
    sound, (links, entry) = record_of(local), with_another_move(local)
    hers = [receipt_for(local, entry.version, Viewer(entry.body.seat))]
    yield _case("a legal move swapped", record_of(local, links), hers)
    yield _case("a seed swapped", record_of(unsigned.finished(game, seed=9)), hers)
    told = read_receipt(receipt_for(local, 5)).claims

    def receipt(**claims):
        return KEY.sign(RECEIPT_TYPE, replace(told, **claims))

    yield _case("other effects told", sound, [receipt(effects_digest="e" * 64)])
    yield _case("another move told", sound, [receipt(move="go 99")])
    yield _case("a receipt of another match", sound, [receipt(match_id="another")])
    altered = f"{receipt(hash='f' * 64).rpartition('.')[0]}.{receipt().rpartition('.')[2]}"
    yield _case("an altered receipt", sound, [altered])
    yield _case("a dropped key", record_of(local, signing_key=OTHER_KEY), hers)
    yield _case("a rotated key", record_of(local, signing_key=OTHER_KEY, keys=[KEY.public]), hers)
    later, _ = with_another_move(local, delay=timedelta(hours=1))
    for name, history, restore in (
        ("a restore that fits", later, Restore(local.now, entry.version - 1)),
        ("a restore that kept it", later, Restore(local.now, entry.version)),
        ("a restore before it", later, Restore(entry.body.at - timedelta(days=1), None)),
        ("a restore and a backdated entry", links, Restore(local.now, None)),
    ):
        yield _case(name, record_of(local, history, restores=[restore]), hers)

    local = unsigned.unfinished(game)
    earlier, latest = record_of(local, viewer=Viewer(0)), [receipt_for(local, 11)]
    shown = deepcopy(earlier)
    shown["entries"][10]["seen"]["effects"][-1]["waits"][0]["since"] += 1
    yield _case("another effect shown in mid-match", signed_again(shown, KEY), latest)
    local.ask(cmd.Resign(), HER)
    yield _case("a newer receipt", earlier, [receipt_for(local, local.match.version)])
    del local.steps[6:]
    yield _case("rolled back", record_of(local), latest)
    local.ask(ENDING)
    yield _case("rolled back and abandoned", record_of(local), latest)
