import pytest
from graphql import (
    is_input_object_type,
    is_interface_type,
    is_object_type,
    is_specified_scalar_type,
    parse,
    validate,
)

from domain.game.catalogue import installed_games
from service.api.schema import build_schema
from tests.harness import Party
from tests.harness.everything import everything

SCHEMA = build_schema(installed_games())
PREFIXES = [game.prefix for game in installed_games().games]


def test_every_type_field_and_argument_has_a_description():
    described = {}
    for name, kind in SCHEMA.type_map.items():
        if name.startswith("__") or is_specified_scalar_type(kind):
            continue
        described[name] = kind.description
        if is_object_type(kind) or is_interface_type(kind) or is_input_object_type(kind):
            for field_name, field in kind.fields.items():
                # A mirror falls back on the bare name when a game gives no description.
                described[f"{name}.{field_name}"] = (
                    field.description != field_name and field.description
                )
                for argument_name, argument in getattr(field, "args", {}).items():
                    described[f"{name}.{field_name}({argument_name})"] = argument.description
    assert "Query.match(version)" in described
    assert [name for name, description in described.items() if not description] == []


@pytest.mark.parametrize("prefixes", [*([prefix] for prefix in PREFIXES), PREFIXES], ids=str)
def test_a_query_that_selects_everything_is_valid(prefixes):
    selection = everything("Match", leaving_out=(), prefixes=prefixes)
    assert all(f"on {prefix}Table" in selection for prefix in prefixes)
    assert validate(SCHEMA, parse(f'{{ match(id: "x") {{ {selection} }} }}')) == []


@pytest.mark.parametrize("game", installed_games().games, ids=lambda game: game.id)
def test_a_finished_match_answers_a_query_that_selects_everything(server, game):
    table = Party(server, game.id, game.min_seats).finish()
    match = table.host.match(table.id, everything("Match", leaving_out=()), wholeTruth=True)
    assert match["table"]["__typename"] == f"{game.prefix}Table"
    assert match["edition"]["__typename"] == f"{game.prefix}Edition"
    assert match["game"]["editions"][0]["content"] == match["edition"]
    assert match["scores"] == [
        s["score"] for s in sorted(match["standings"], key=lambda s: s["seat"])
    ]
