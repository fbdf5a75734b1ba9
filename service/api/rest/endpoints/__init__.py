"""The endpoints. Each module is one section of the OpenAPI document, described by its docstring."""

from types import ModuleType

from service.api.rest.declaring import Endpoint
from service.api.rest.endpoints import disputes, games, lists, matches, players, playing, seating

SECTIONS: dict[ModuleType, list[Endpoint]] = {
    module: [value for value in vars(module).values() if isinstance(value, Endpoint)]
    for module in (players, games, seating, playing, matches, lists, disputes)
}
ENDPOINTS = [endpoint for section in SECTIONS.values() for endpoint in section]
