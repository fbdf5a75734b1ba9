"""Every operation. Each module is one section of the OpenAPI document, under its docstring."""

from types import ModuleType

from service.api.declaring import Operation
from service.api.operations import (
    accounts,
    arranging,
    conduct,
    disputes,
    games,
    lists,
    matches,
    notices,
    players,
    playing,
    refereeing,
    seating,
    seeking,
    signing,
    support,
)

SECTIONS: dict[ModuleType, list[Operation]] = {
    module: [
        value
        for value in vars(module).values()
        if isinstance(value, Operation) and value.handler.__module__ == module.__name__
    ]
    for module in (
        players,
        accounts,
        games,
        seating,
        arranging,
        seeking,
        signing,
        playing,
        matches,
        lists,
        disputes,
        refereeing,
        conduct,
        support,
        notices,
    )
}
OPERATIONS = [operation for section in SECTIONS.values() for operation in section]
