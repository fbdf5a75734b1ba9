"""The audit of a stored log, on every game."""

from datetime import datetime, timedelta
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from domain.audit import Audit, audit_match
from domain.game.catalogue import Catalogue, installed_games
from domain.match import commands as cmd
from domain.match.aggregate import DamagedLog
from domain.match.chain import seal
from domain.testing.local_match import LocalMatch, numbered_seed, player_in
from tests import forgery
from tests.domain.record.matches import GAMES, audit, edition_of, eventful, finished, found, started
from tests.forgery import body_of, edited, first_version, resealed

pytestmark = pytest.mark.parametrize("game", GAMES)


def forged(local, version, edit, **options):
    """The audit after an operator edits one entry and recomputes every hash."""
    return audit(local, resealed(edited(local.links, version, edit), local.seed), **options)


def first_command(local, name):
    return first_version(local.links, lambda body: body["command"]["type"] == name)


def test_an_honest_match_is_clean_at_every_stage(game):
    local = finished(game)
    for version in (1, 3, 10, len(local.links)):
        assert audit(local, local.links[:version]) == Audit(True, version, ())


def test_random_play_is_clean(game):
    assert audit(started(game, seed=3).play_out(Random(3))).ok


def test_a_lobby_that_fell_apart_is_clean(game):
    local = LocalMatch(installed_games().latest(game), 4, numbered_seed(1))
    local.ask(cmd.JoinMatch(), player_in(1))
    local.ask(cmd.NameFirstSeat(1), player_in(0))
    local.ask(cmd.LeaveMatch(), player_in(0))
    local.ask(cmd.Abandon(cmd.AbandonReason.NEVER_FILLED))
    assert audit(local) == Audit(True, 5, ())


def test_a_changed_entry_is_named_and_the_rest_is_still_checked(game):
    local = finished(game)
    version = first_version(local.links, forgery.has_a_roll)
    result = audit(local, edited(local.links, version, forgery.change_roll))
    assert found(result) == [(version, "ENTRY_CHANGED"), (version, "WRONG_DRAW")]
    assert result.entries_checked == len(local.links)


@pytest.mark.parametrize(
    "change",
    [{"hash": "f" * 64}, {"digest": ""}, {"previous": "0"}, {"stream": "match:x"}, {"format": 4}],
    ids=lambda change: next(iter(change)),
)
def test_a_changed_link_is_one_finding(game, change):
    links = finished(game).links
    links[6] = replace(links[6], **change)
    assert found(audit(finished(game), links)) == [(7, "ENTRY_CHANGED")]


@pytest.mark.parametrize("version", [1, 2, 9])
def test_a_removed_entry_is_one_finding(game, version):
    links = finished(game).links
    del links[version - 1]
    assert found(audit(finished(game), links)) == [(version, "ENTRY_MISSING")]


def test_reordered_entries_are_one_finding(game):
    local = finished(game)
    assert found(audit(local, forgery.swapped(local.links, 8))) == [(8, "ENTRY_OUT_OF_ORDER")]


def test_entries_that_swapped_their_numbers_too_are_called_reordered(game):
    local = finished(game)
    links = [replace(e, version=v) for v, e in enumerate(forgery.swapped(local.links, 8), start=1)]
    result = audit(local, links)
    assert found(result)[0] == (8, "ENTRY_OUT_OF_ORDER")
    assert "sealed as entry 9" in result.findings[0].message
    assert len(result.findings) <= 2


def test_a_doubled_entry_is_one_finding(game):
    links = finished(game).links
    assert found(audit(finished(game), [*links[:5], *links[4:]])) == [(5, "ENTRY_EXTRA")]


def test_a_cut_off_end_is_found_if_the_match_is_known_to_have_gone_further(game):
    local = finished(game)
    assert found(audit(local, local.links[:10], reaches=12)) == [(11, "ENTRY_MISSING")]
    assert found(audit(local, [])) == [(1, "ENTRY_MISSING")]


def test_one_entry_sealed_anew_breaks_the_chain(game):
    local = finished(game)
    links = edited(local.links, 5, lambda body: body.update(commandDigest="c" * 64))
    links[4] = seal("local", 5, links[4].previous, body_of(links[4]), local.seed)
    assert found(audit(local, links)) == [(5, "CHAIN_BROKEN")]


def test_a_forged_roll_with_recomputed_hashes_is_found_with_the_true_roll(game):
    local = finished(game)
    version = first_version(local.links, forgery.has_a_roll)
    true_draw = local.steps[version - 1].entry.body.draws[0]
    result = forged(local, version, forgery.change_roll)
    assert found(result) == [(version, "WRONG_DRAW")]
    assert f"the seed gives {true_draw.value} out of" in result.findings[0].message


def test_a_forged_score_with_recomputed_hashes_is_found(game):
    last = len(finished(game).links)
    assert found(forged(finished(game), last, forgery.change_score)) == [(last, "WRONG_STANDINGS")]


def test_an_illegal_move_is_found_with_its_rule(game):
    result = forged(finished(game), 5, lambda body: body["command"].update(notation="cheat"))
    assert found(result) == [(5, "ILLEGAL_COMMAND")]
    assert any(f"({id})" in result.findings[0].message for id in finished(game).match.game.rule_ids)


def test_an_entry_after_the_end_is_found(game):
    local = finished(game)
    links = resealed([*local.links, local.links[-1]], local.seed)
    assert found(audit(local, links)) == [(len(links), "ILLEGAL_COMMAND")]


def test_time_may_not_run_backward_or_lack_a_zone(game):
    for at in ("2026-01-01T00:00:00Z", "2027-01-01T00:00:04"):
        result = forged(finished(game), 5, lambda body, at=at: body.update(at=at))
        assert found(result) == [(5, "WRONG_TIME")]


def test_a_command_counts_once(game):
    local = finished(game)
    links = local.links
    for version in (4, 7):
        links = edited(links, version, lambda body: body.update(commandDigest="c" * 64))
    assert found(audit(local, resealed(links, local.seed))) == [(7, "COMMAND_REPEATED")]


def test_bot_clock_and_resign_entries_are_clean(game):
    local = eventful(game)
    commands = {body_of(link)["command"]["type"] for link in local.links}
    assert commands >= {"AddBot", "BotPlay", "ClockPlay", "ExtendClocks", "Resign"}
    assert audit(local) == Audit(True, len(local.links), ())


def test_a_timeout_a_moment_before_its_deadline_is_found(game):
    def hurry(body):
        body["at"] = datetime.fromisoformat(body["at"]) - timedelta(microseconds=1)

    version = first_command(eventful(game), "ClockPlay")
    assert found(forged(eventful(game), version, hurry)) == [(version, "EARLY_TIMEOUT")]


def test_a_bot_may_not_move_for_a_person(game):
    def usurp(body):
        body["command"] |= {"type": "BotPlay", "seat": body["seat"]}
        body.update(by="BOT", player=None)

    assert found(forged(finished(game), 5, usurp)) == [(5, "WRONG_ACTOR")]


@pytest.mark.parametrize("disguise", [{"by": "PLAYER"}, {"player": player_in(0)}], ids=str)
def test_a_timeout_may_not_pass_for_the_players_own_move(game, disguise):
    version = first_command(eventful(game), "ClockPlay")
    result = forged(eventful(game), version, lambda body: body.update(disguise))
    assert found(result) == [(version, "WRONG_ACTOR")]


def test_one_player_may_not_resign_for_another(game):
    version = first_command(eventful(game), "Resign")
    result = forged(eventful(game), version, lambda body: body.update(player=player_in(0)))
    assert found(result) == [(version, "WRONG_ACTOR")]


def test_a_discreet_audit_names_no_draw_move_or_effect(game):
    local = finished(game)
    version = first_version(local.links, lambda b: forgery.has_a_roll(b) and b["move"])
    edits = (
        forgery.change_roll,
        lambda body: body["effects"].pop(0),
        lambda body: body.update(move=None),
        lambda body: body["command"].update(notation="cheat"),
    )
    for edit in edits:
        [finding] = forged(local, version, edit, discreet=True).findings
        what, rest = finding.message.split(". ")
        assert what.removeprefix(f"Entry {version} ").replace(" ", "").isalpha()
        assert rest == "The details stay secret until the match is over."


def test_a_lost_or_false_seed_edition_or_game_is_one_finding(game):
    local, games = finished(game), installed_games()
    cases = {
        "SEED_MISSING": (None, games, edition_of(local)),
        "WRONG_SEED": (numbered_seed(9), games, edition_of(local)),
        "GAME_NOT_INSTALLED": (local.seed, Catalogue([]), edition_of(local)),
        "EDITION_MISSING": (local.seed, games, lambda _: None),
        "WRONG_EDITION": (local.seed, games, lambda _: b"{}"),
    }
    for code, arguments in cases.items():
        assert found(audit_match("local", local.links, *arguments)) == [(1, code)]


@pytest.mark.parametrize("version", [1, 6])
def test_no_stored_body_makes_the_audit_raise(game, version):
    for junk in (b"", b"null", b"{}", b"\xff\xfe", b"[" * 100_000, b'{"move":' + b"[" * 100_000):
        links = finished(game).links
        links[version - 1] = replace(links[version - 1], body=msgspec.Raw(junk))
        assert (version, "ENTRY_UNREADABLE") in found(audit(finished(game), links))


def test_a_row_that_the_store_cannot_read_is_one_finding(game):
    def rows():
        yield from finished(game).links[:4]
        raise DamagedLog(5, "can't be read")

    assert found(audit(finished(game), rows(), reaches=20)) == [(5, "ENTRY_UNREADABLE")]
