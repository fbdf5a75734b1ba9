"""What a record holds, and what it keeps back."""

import json

import jsonschema
import pytest
import rfc8785
from fairtable_proofs.values import canonical_json

from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.match import commands as cmd
from domain.match.aggregate import DamagedLog
from domain.match.visible import see_entry, see_table
from domain.record import record_schema
from tests.domain.record.matches import (
    GAMES,
    KEY,
    annexes,
    eventful,
    finished,
    found,
    record_of,
    started,
    unfinished,
    verify,
)
from tests.forgery import signed_again

pytestmark = pytest.mark.parametrize("game", GAMES)


def plain(value):
    return json.loads(canonical_json(value))


@pytest.mark.parametrize("viewer", [SPECTATOR, Viewer(1), WHOLE_TRUTH], ids=str)
def test_before_the_end_a_record_holds_only_the_viewers_share(game, viewer):
    local = unfinished(game)
    document = record_of(local, viewer=viewer)
    assert local.seed.reveal() not in json.dumps(document)
    for entry, step in zip(document["entries"], local.steps, strict=True):
        assert entry["body"] is None
        told = entry["seen"] | {"version": entry["version"], "hash": entry["hash"]}
        assert told == plain(see_entry(step.entry, viewer))
    assert document["view"]["table"] == plain(see_table(local.match, viewer))
    result = verify(document)
    assert result.ok
    assert any("the match is not over" in gap for gap in result.not_checked)


def test_a_record_of_a_match_that_has_not_started_is_sound(game):
    local = started(game)
    document = record_of(local, local.links[:2])
    assert (document["status"], document["view"]["table"]) == ("WAITING", None)
    assert verify(document).ok


def test_an_abandoned_match_shows_its_seed(game):
    local = unfinished(game)
    local.ask(cmd.Abandon(cmd.AbandonReason.IDLE))
    document = record_of(local)
    assert (document["status"], document["seed"]) == ("ABANDONED", local.seed.reveal())
    assert verify(document).entries_checked == local.match.version


def test_the_chain_of_an_unfinished_record_is_checked(game):
    document = record_of(unfinished(game))
    document["entries"][4]["digest"] = "d" * 64
    assert found(verify(signed_again(document, KEY))) == [(5, "ENTRY_CHANGED")]


def test_an_operator_cannot_dodge_the_audit_by_showing_a_finished_match_as_a_view(game):
    document = record_of(unfinished(game)) | {"status": "FINISHED"}
    assert not verify(signed_again(document, KEY)).ok


def test_a_finished_match_is_exported_with_its_damage(game):
    local = finished(game)
    links = local.links[:5] + local.links[6:]
    assert found(verify(record_of(local, links))) == [(6, "ENTRY_MISSING")]
    with pytest.raises(DamagedLog):
        record_of(local, links[:-1])


def test_personal_text_appears_only_as_a_digest(game):
    document = record_of(finished(game), **annexes(finished(game)))
    assert "Ruth" not in json.dumps(document)
    assert document["disputes"][0]["reason"] == {"digest": "a" * 64}
    assert verify(document).voided


def test_our_canonical_json_is_that_of_rfc_8785(game):
    document = record_of(eventful(game)) | {"odd": '\x00\x1f\x7f"\\/\u2028é😀\t\b\f\n\r'}
    assert canonical_json(document) == rfc8785.dumps(document)


def test_real_records_fit_the_schema_and_broken_ones_do_not(game):
    jsonschema.Draft202012Validator.check_schema(record_schema())
    validator = jsonschema.Draft202012Validator(record_schema())
    validator.validate(record_of(unfinished(game), viewer=Viewer(0)))
    document = record_of(eventful(game), **annexes(eventful(game)))
    validator.validate(document)
    document["entries"][0]["body"]["draws"] = [{"n": "one"}]
    assert not validator.is_valid(document)
