import hashlib
import json
from random import Random

import msgspec
import pytest
import rfc8785
from eventsourcing.domain import ImmutableAggregateProtocol
from fairtable_proofs.values import canonical_json
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.match.aggregate import DamagedLog, blank_outline, replay
from domain.match.entry import read_outline_entry
from domain.match.receipt import receipt_claims
from domain.match.visible import see_entry, see_table, withheld_texts
from tests.domain.match.bids import Bid, Placed
from tests.domain.match.tables import opened, started

JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53) + 1, 2**53 - 1) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(st.characters(codec="ascii")), inner),
    max_leaves=12,
)


@pytest.fixture(scope="module")
def played():
    return started(clock_seconds=60).play_out(Random(1))


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(JSON)
def test_canonical_json_is_rfc_8785(value):
    assert canonical_json(value) == rfc8785.dumps(value)


def test_every_control_character_is_escaped_as_rfc_8785_says():
    text = "".join(map(chr, [*range(0x100), 0x2028, 0x2029, 0xFEFF, 0x1F48E]))
    assert canonical_json(text) == rfc8785.dumps(text)


def test_the_chain_can_be_recomputed_with_nothing_but_sha_256_and_rfc_8785(played):
    previous = "0" * 64
    for version, link in enumerate(played.links, 1):
        body = rfc8785.dumps(json.loads(bytes(link.body)))
        digest = hashlib.sha256(played.seed.salt(version) + body).hexdigest()
        expected = hashlib.sha256(rfc8785.dumps(["local", version, previous, digest])).hexdigest()
        assert (link.version, link.previous, link.digest) == (version, previous, digest)
        assert link.hash == expected
        previous = link.hash


def test_replay_equals_the_live_match_at_every_version(played):
    assert list(replay(played.blank, played.links)) == played.steps


def test_the_outline_can_be_followed_without_the_game(played):
    outline = blank_outline(played.links[0])
    for step in played.steps:
        outline = outline.after(read_outline_entry(step.entry.link))
        assert outline == step.match.outline


@pytest.mark.parametrize(
    "damage",
    [
        lambda fifth, sixth: [sixth],
        lambda fifth, sixth: [sixth, fifth],
        lambda fifth, sixth: [replace(fifth, previous=sixth.hash)],
        lambda fifth, sixth: [replace(fifth, body=msgspec.Raw(b"{}"))],
    ],
    ids=["removed", "reordered", "relinked", "unreadable"],
)
def test_replay_names_the_version_at_which_the_log_is_damaged(played, damage):
    with pytest.raises(DamagedLog) as raised:
        list(replay(played.blank, played.links[:4] + damage(*played.links[4:6])))
    assert raised.value.version == 5


def test_a_log_that_does_not_begin_by_opening_a_match_is_damaged(played):
    with pytest.raises(DamagedLog, match="entry 1"):
        blank_outline(played.links[1])


def test_a_match_is_an_immutable_aggregate(played):
    members = [name for name in vars(ImmutableAggregateProtocol) if not name.startswith("_")]
    assert {name: getattr(played.match, name) for name in members} == {
        "id": "local",
        "version": len(played.steps),
    }
    with pytest.raises(AttributeError):
        played.match.state = None
    assert [step.match.version for step in played.steps[:3]] == [1, 2, 3]


@pytest.mark.parametrize(
    ("viewer", "admitted"),
    [(Viewer(1), True), (WHOLE_TRUTH, True), (Viewer(0), False), (SPECTATOR, False)],
)
def test_a_secret_move_with_its_words_and_effects_reaches_only_its_audience(viewer, admitted):
    step = started().play(1, "bid 2", "hush")
    seen = see_entry(step.entry, viewer)
    assert seen.seat == 1
    assert seen.move == (Bid(2) if admitted else None)
    assert (seen.text is not None) is admitted
    assert any(isinstance(effect, Placed) for effect in seen.effects) is admitted
    assert receipt_claims(step.match.outline, seen).move == ("bid 2" if admitted else None)
    assert len(withheld_texts(step.match, viewer)) == (0 if admitted else 1)


def test_there_is_no_table_before_the_start():
    assert see_table(opened().match, WHOLE_TRUTH) is None
