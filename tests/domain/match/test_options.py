"""Options, on every game that has some."""

from random import Random

import pytest
from fairtable_proofs.values import canonical_json
from jsonschema import Draft202012Validator
from msgspec import UNSET
from msgspec.structs import replace

import fairtable as ft
from domain.audit import audit_match
from domain.editions.content import standard_edition
from domain.game.catalogue import Catalogue, installed_games
from domain.game.options import checked_options, options_schema, options_text
from domain.games.glamour.effects import LastRoundCalled
from domain.games.wishes.cards import Stage
from domain.games.wishes.effects import StageBegun
from domain.match import effects as fx
from domain.testing.local_match import LocalMatch, numbered_seed
from domain.testing.simulation import simulate
from domain.values.errors import Code, Refusal
from tests.domain.match.tables import effects, refused
from tests.examples.tandem import TANDEM
from tests.forgery import edited, resealed

FRIENDS, GLAMOUR, WISHES = map(installed_games().latest, ("friends-forever", "glamour", "wishes"))
OPTION_OF = {GLAMOUR: "pointsToWin", WISHES: "rounds", TANDEM: "target"}
each_game = pytest.mark.parametrize("game", OPTION_OF, ids=lambda game: game.id)


def opened(game, given, seats=4):
    return LocalMatch(game, seats, numbered_seed(1), options=options_text(game, given))


def played(game, given):
    return opened(game, given).fill().play_out(Random(1))


def findings(local, links):
    game, edition = local.match.game, canonical_json(local.match.setup.edition)
    audit = audit_match(local.match.id, links, local.seed, Catalogue([game]), lambda _: edition)
    return [(finding.version, finding.code) for finding in audit.findings]


@pytest.mark.parametrize(
    ("game", "given"),
    [(FRIENDS, {}), (GLAMOUR, {"pointsToWin": None}), (WISHES, {"rounds": 3.0}), (WISHES, {})],
)
def test_default_options_leave_no_trace_in_the_log(game, given):
    (link,) = opened(game, given).links
    assert [link] == LocalMatch(game, 4, numbered_seed(1)).links
    assert b"ptions" not in bytes(link.body)


@each_game
def test_chosen_options_are_logged_and_audited(game):
    local = played(game, {OPTION_OF[game]: 2})
    text = f'{{"{OPTION_OF[game]}":2}}'
    assert effects(local.steps[0], fx.OptionsChosen) == [fx.OptionsChosen(text)]
    assert findings(local, local.links) == []


@each_game
def test_the_audit_catches_options_that_the_host_did_not_ask_for(game):
    def forge(body):
        body["effects"][1]["chosenOptionsJson"] = f'{{"{OPTION_OF[game]}":1}}'

    local = opened(game, {OPTION_OF[game]: 2})
    forged = resealed(edited(local.links, 1, forge), local.seed)
    assert (1, "WRONG_EFFECT") in findings(local, forged)


@each_game
@pytest.mark.parametrize("value", [1, 7, 7.0, 0, -1, 10**30, 2.5, True, "7", None, [7], {}])
def test_the_published_schema_and_the_server_take_the_same_values(game, value):
    schema, given = options_schema(game), {OPTION_OF[game]: value}
    Draft202012Validator.check_schema(schema)
    if Draft202012Validator(schema).is_valid(given):
        assert options_text(game, given) is UNSET or str(int(value)) in options_text(game, given)
    else:
        with refused(Code.BAD_INPUT, f"`options.{OPTION_OF[game]}` must be a whole number from 1"):
            options_text(game, given)


@pytest.mark.parametrize(
    ("game", "given", "message"),
    [
        (FRIENDS, {"gems": 3}, "Friends Forever has no option `gems`. Leave `options` out."),
        (GLAMOUR, {"points_to_win": 3}, "no option `points_to_win`. Choose from: pointsToWin."),
        (WISHES, {"\x1b\ud800": 3}, r"no option `\x1b\ud800`"),
        (WISHES, '{"rounds": 2}', "`options` must be a JSON object"),
    ],
    ids=["none", "misspelled", "no text", "no object"],
)
def test_a_refusal_names_the_cause(game, given, message):
    with refused(Code.BAD_INPUT, message):
        options_text(game, given)


@pytest.mark.parametrize("text", ["{}", '{"rounds":3}', '{"rounds": 2}', "null", "Zoë", '{"a":1}'])
def test_a_command_holds_options_only_in_their_one_form(text):
    with pytest.raises(Refusal):
        LocalMatch(WISHES, 4, numbered_seed(1), options=text)


def test_gl_13_the_points_to_win_replace_the_editions():
    local = played(GLAMOUR, {"pointsToWin": 2})
    called = next(step for step in local.steps if effects(step, LastRoundCalled))
    scores = [GLAMOUR.scores(step.match.setup, step.match.state) for step in local.steps[3:]]
    assert called.entry.version == 4 + next(i for i, each in enumerate(scores) if max(each) >= 2)


@pytest.mark.parametrize(("seats", "most"), [(3, 20), (4, 18)])
def test_wi_9_there_are_as_many_rounds_as_chosen_up_to_what_the_deck_allows(seats, most):
    edition = standard_edition(WISHES)
    for rounds in (1, most):
        assert next(simulate(WISHES, edition, seats, 0, (), {"rounds": rounds})).rounds == rounds
    with refused(Code.BAD_INPUT, f"300 wishes lasts {seats} players {most} rounds, not {most + 1}"):
        opened(WISHES, {"rounds": most + 1}, seats)
    with refused(Code.BAD_INPUT, f"48 wishes lasts {seats} players 3 rounds"):
        checked_options(WISHES, replace(edition, wishes=edition.wishes[:48]), seats, {"rounds": 4})


def test_sentences_count_the_chosen_rounds():
    local = played(WISHES, {"rounds": 1})
    match = local.match
    said = [e.describe(match.setup) for step in local.steps for e in step.entry.body.effects]
    assert "Round 1 of 1 begins." in said
    assert WISHES.table(match.setup, match.state, ft.Viewer()).summary.startswith("After 1 round,")


def test_a_setup_made_as_in_release_1_0_has_the_defaults():
    setup = ft.Setup(standard_edition(WISHES), WISHES.characters)
    assert StageBegun(1, Stage.GIVING).describe(setup) == "Round 1 of 3 begins."
    assert setup.team_of(0) is None
