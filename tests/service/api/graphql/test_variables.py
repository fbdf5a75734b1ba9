"""Variables are taken and refused exactly as graphql-core takes and refuses them."""

from random import Random

import pytest
from graphql import (
    get_named_type,
    get_nullable_type,
    get_variable_values,
    is_enum_type,
    is_input_object_type,
    is_input_type,
    is_introspection_type,
    is_list_type,
    parse,
)

from domain.game.catalogue import installed_games
from service.api.graphql.errors import RequestFailed
from service.api.graphql.variables import DeclaredVariables
from service.api.schema import build_schema

SCHEMA = build_schema(installed_games())
INPUT_TYPES = [
    name
    for name, kind in SCHEMA.type_map.items()
    if is_input_type(kind) and not is_introspection_type(kind)
]
FITTING = {
    "Int": [0, -7, 3.0],
    "Float": [1, 2.5],
    "Boolean": [True, False],
    "String": ["", "Mia"],
    "ID": ["a", 7],
    "DateTime": ["2026-01-02T03:04:05+00:00"],
    "JSON": [{"rounds": [1, None]}, 1],
}
ANYTHING = [None, True, 0, 1.5, 2**31, "", "PUBLIC", [], [None], ["a"], [[1]], {}, {"unknown": 1}]


def random_value(declared, rng):
    """Mostly fit, with an unfit, missing or unknown part now and then."""
    kind = get_nullable_type(declared)
    if rng.random() < 0.08:
        return rng.choice(ANYTHING)
    if is_list_type(kind):
        return [random_value(kind.of_type, rng) for _ in range(rng.randrange(3))]
    if is_input_object_type(kind):
        fields = [*kind.fields.items(), *[("unknown", None)] * (rng.random() < 0.05)]
        given = (one for one in fields if rng.random() < 0.9)
        return {name: field and random_value(field.type, rng) for name, field in given}
    return rng.choice([*kind.values] if is_enum_type(kind) else FITTING[kind.name])


def outcomes(declaration, given):
    """Ours and graphql-core's: the coerced values, or the errors' messages."""
    (definition,) = parse(f"query({declaration}) {{ __typename }}").definitions
    stock = get_variable_values(SCHEMA, definition.variable_definitions, given)
    try:
        ours = DeclaredVariables(SCHEMA, definition).read(given).values.coerced
    except RequestFailed as failed:
        return [*failed.errors], [*RequestFailed(stock).errors]
    return ours, stock.coerced


@pytest.mark.parametrize("name", INPUT_TYPES)
def test_random_values_of_every_input_type(name):
    rng, kinds = Random(name), set()
    for shape in ("{}", "{}!", "[{}!]"):
        for _ in range(40):
            value = random_value(get_named_type(SCHEMA.type_map[name]), rng)
            value = [value] if shape.startswith("[") and rng.random() < 0.7 else value
            given = {"v": value} if rng.random() < 0.9 else {}
            ours, stock = outcomes(f"$v: {shape.format(name)}", given)
            assert ours == stock
            kinds.add(type(ours))
        ours, stock = outcomes(f"$v: {shape.format(name)}", {"v": None})
        assert ours == stock
        kinds.add(type(ours))
    assert kinds == {dict, list}, "Some values must be taken, and some refused."


@pytest.mark.parametrize("given", [{}, {"v": None}, {"v": 5}])
@pytest.mark.parametrize("declaration", ["$v: Int = 2", "$v: Int! = 2", "$v: Int = null"])
def test_defaults(declaration, given):
    ours, stock = outcomes(declaration, given)
    assert ours == stock
