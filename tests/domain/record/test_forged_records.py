"""What a forger can't get past `verify_record`, with or without the server's key."""

import msgspec
import pytest
from fairtable_proofs.record.trust import check_signature
from fairtable_proofs.values import canonical_json

from domain.game.catalogue import installed_games
from domain.record import Record, Unreadable, read_record, verify_record
from domain.testing.local_match import numbered_seed
from tests import forgery
from tests.domain.record.matches import (
    GAMES,
    KEY,
    OTHER_KEY,
    annexes,
    audit,
    eventful,
    finished,
    found,
    record_of,
    verify,
)
from tests.forgery import body_of, edited, resealed, signed_again, single_changes

pytestmark = pytest.mark.parametrize("game", GAMES)


def is_caught(document):
    try:
        return not verify(document).ok
    except Unreadable:
        return True


def fails_its_signature(document):
    try:
        record = msgspec.convert(document, Record)
    except msgspec.ValidationError:
        return True
    _, findings = check_signature(
        record.fields(), {KEY.public.kid: {"x": KEY.public.x}}, pinned=False
    )
    return bool(findings)


def kind_of(path):
    return tuple(step for step in path if isinstance(step, str))


def test_honest_records_are_sound(game):
    for local in (finished(game), eventful(game)):
        result = verify(record_of(local, **annexes(local)), pinned=[KEY.public])
        assert (result.ok, result.entries_checked) == (True, len(local.links))


def test_changing_any_single_value_is_detected(game):
    """Each value meets the signature check, and the first of each kind the whole verifier."""
    local = finished(game)
    document, kinds = record_of(local, **annexes(local)), set()
    for path in single_changes(document):
        if kind_of(path) not in kinds:
            kinds.add(kind_of(path))
            assert is_caught(document), path
        else:
            assert fails_its_signature(document), path
    assert {("signature",), ("disputes", "ruling", "verdict"), ("seed",)} <= kinds
    assert not is_caught(document)
    assert not fails_its_signature(document)


def test_recomputed_hashes_hide_no_change_to_what_the_rules_decide(game):
    local, tried = finished(game), set()
    for link in local.links:
        body, links = body_of(link), local.links[: link.version]
        for path in single_changes(body):
            effect = body["effects"][path[1]]["type"] if path[0] == "effects" else None
            asked = path[0] in ("at", "commandDigest", "command")
            if not asked and (effect, kind_of(path)) not in tried:
                tried.add((effect, kind_of(path)))
                forged = edited(links, link.version, lambda old, new=body: old.update(new))
                [finding] = audit(local, resealed(forged, local.seed)).findings
                assert finding.version == link.version, path
    assert len(tried) > 50


RESHUFFLES = {
    "dropping": (lambda entries: entries[:5] + entries[6:], (6, "ENTRY_MISSING")),
    "adding": (lambda entries: entries[:6] + entries[5:], (6, "ENTRY_EXTRA")),
    "swapping": (lambda entries: forgery.swapped(entries, 6), (6, "ENTRY_OUT_OF_ORDER")),
    "cutting": (lambda entries: entries[:5], (6, "ENTRY_MISSING")),
    "emptying": (lambda entries: [], (1, "ENTRY_MISSING")),
}


@pytest.mark.parametrize("how", RESHUFFLES)
def test_dropping_adding_swapping_or_cutting_entries_is_detected(game, how):
    reshuffle, finding = RESHUFFLES[how]
    document = record_of(finished(game))
    document["entries"] = reshuffle(document["entries"])
    assert found(verify(document)) == [(None, "BAD_SIGNATURE"), finding]
    assert found(verify(signed_again(document, KEY))) == [finding]


def test_an_operator_cannot_cut_off_the_end_and_call_it_finished(game):
    document = record_of(finished(game))
    document |= {"entries": document["entries"][:9], "version": 9}
    assert found(verify(signed_again(document, KEY))) == [(10, "ENTRY_MISSING")]
    document |= {"status": "PLAYING", "standings": []}
    assert found(verify(signed_again(document, KEY))) == [(None, "WRONG_SUMMARY")]


def test_an_operator_is_caught_changing_a_roll(game):
    local = finished(game)
    version = forgery.first_version(local.links, forgery.has_a_roll)
    links = resealed(edited(local.links, version, forgery.change_roll), local.seed)
    result = verify(record_of(local, links))
    assert found(result) == [(version, "WRONG_DRAW")]
    assert any(f"from entry {version + 1} on" in gap for gap in result.not_checked)


def test_an_operator_is_caught_changing_a_score_in_the_log_or_in_the_summary(game):
    local = finished(game)
    last = len(local.links)
    links = resealed(edited(local.links, last, forgery.change_score), local.seed)
    assert found(verify(record_of(local, links))) == [(last, "WRONG_STANDINGS")]
    document = record_of(local)
    document["standings"][0]["score"] += 1
    assert found(verify(signed_again(document, KEY))) == [(last, "WRONG_SUMMARY")]


def test_an_operator_is_caught_changing_the_seed(game):
    local, seed = finished(game), numbered_seed(9)
    assert found(verify(record_of(local, resealed(local.links, seed), seed))) == [(1, "WRONG_SEED")]

    def recommit(body):
        body["effects"][0]["seedCommitment"] = seed.commitment

    links = resealed(edited(local.links, 1, recommit), seed)
    assert [code for _, code in found(verify(record_of(local, links, seed)))] == ["WRONG_DRAW"]


def test_an_operator_is_caught_changing_the_edition(game):
    document = record_of(finished(game))
    document["edition"]["name"] = "Loaded"
    assert found(verify(signed_again(document, KEY))) == [(1, "WRONG_EDITION")]


def test_a_strangers_key_passes_only_until_keys_are_pinned(game):
    document = record_of(finished(game), signing_key=OTHER_KEY)
    unpinned = verify_record(read_record(canonical_json(document)), installed_games())
    assert (unpinned.ok, unpinned.findings) == (False, ())
    assert "came from the record" in unpinned.not_checked[0]
    assert found(verify(document, pinned=[KEY.public])) == [(None, "UNTRUSTED_KEY")]


def test_a_key_cannot_pass_under_another_keys_id(game):
    document = record_of(finished(game))
    document["keys"][0]["x"] = OTHER_KEY.public.x
    assert found(verify(signed_again(document, KEY))) == [(None, "UNTRUSTED_KEY")]
