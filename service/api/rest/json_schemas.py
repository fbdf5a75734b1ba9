"""The JSON Schemas of an OpenAPI document: of replies, of what clients send, and of downloads."""

from typing import Any

import msgspec
from graphql import (
    GraphQLEnumType,
    GraphQLInterfaceType,
    GraphQLList,
    GraphQLNamedType,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLScalarType,
    GraphQLSchema,
)

from service.api.rest.resources import TAG, members

Json = dict[str, Any]

_COMPONENTS = "#/components/schemas/"
_SCALARS: dict[str, Json] = {
    "ID": {"type": "string"},
    "String": {"type": "string"},
    "Int": {"type": "integer"},
    "Float": {"type": "number"},
    "Boolean": {"type": "boolean"},
    "DateTime": {"type": "string", "format": "date-time"},
    "JSON": {},
}


class Schemas:
    """Each method gives a schema, and adds all that it refers to to `components`."""

    def __init__(self, graphql: GraphQLSchema) -> None:
        self.components: Json = {}
        self._graphql = graphql

    def of_reply(self, kind: Any) -> Json:
        """The schema of a GraphQL type, given without its `!`."""
        if isinstance(kind, GraphQLList):
            return {"type": "array", "items": self._maybe_null(kind.of_type)}
        if isinstance(kind, GraphQLScalarType):
            return _SCALARS[kind.name]
        if kind.name not in self.components:
            self.components[kind.name] = {}  # Ends the recursion, if the type holds itself.
            self.components[kind.name] = self._definition(kind) | {"description": kind.description}
        return {"$ref": _COMPONENTS + kind.name}

    def of_annotation(self, annotation: Any) -> Json:
        (schema,), definitions = msgspec.json.schema_components(
            [annotation], ref_template=_COMPONENTS + "{name}"
        )
        for name, definition in definitions.items():
            del definition["title"]
            self.components.setdefault(name, definition)
        return schema

    def of_event(self, event: str, data: Json | None) -> Json:
        """The schema of a server-sent event, whose `data` is a reference, a list, or none."""
        if data and "items" in data:
            name = data["items"]["type"].capitalize() + "ListEvent"
        else:
            kind = data["$ref"].removeprefix(_COMPONENTS) if data else event.capitalize()
            name = kind + "Event"
        as_json = {
            "contentMediaType": "application/json",
            "contentSchema": data or {"type": "object"},
        }
        self.components[name] = {
            "type": "object",
            "description": f"A server-sent `{event}` event.",
            "properties": {
                "event": {"type": "string", "const": event, "description": "Its name."},
                "id": {"type": "string", "description": "What to resume from, if the stream can."},
                "data": {"type": "string", **as_json, "description": "One line of JSON."},
            },
            "required": ["event", "data"],
        }
        return {"$ref": _COMPONENTS + name}

    def of_document(self, root: str, document: Json) -> Json:
        """Embeds a standalone schema. Each definition's name gets `root` as a prefix."""

        def moved(part: Any) -> Any:
            if isinstance(part, dict):
                return {key: moved(value) for key, value in part.items()}
            if isinstance(part, list):
                return [moved(item) for item in part]
            if isinstance(part, str) and part.startswith("#/$defs/"):
                return _COMPONENTS + root + part.removeprefix("#/$defs/").removeprefix(root)
            return part

        for name, definition in document["$defs"].items():
            untitled = {key: value for key, value in definition.items() if key != "title"}
            self.components[root + name.removeprefix(root)] = moved(untitled)
        return {"$ref": moved(document["$ref"])}

    def _maybe_null(self, kind: Any) -> Json:
        if isinstance(kind, GraphQLNonNull):
            return self.of_reply(kind.of_type)
        return {"anyOf": [self.of_reply(kind), {"type": "null"}]}

    def _definition(self, kind: GraphQLNamedType) -> Json:
        if isinstance(kind, GraphQLEnumType):
            return {"type": "string", "enum": list(kind.values)}
        if isinstance(kind, GraphQLInterfaceType):
            kinds = sorted(self._graphql.get_possible_types(kind), key=lambda each: each.name)
            variants = {each.name: self.of_reply(each) for each in kinds}
            mapping = {name: variant["$ref"] for name, variant in variants.items()}
            return {
                "oneOf": list(variants.values()),
                "discriminator": {"propertyName": TAG, "mapping": mapping},
            }
        assert isinstance(kind, GraphQLObjectType)
        properties: Json = {}
        if kind.interfaces:
            properties[TAG] = {"type": "string", "const": kind.name, "description": "Its kind."}
        for name, field in members(kind):
            properties[name] = self._maybe_null(field.type) | {"description": field.description}
        return {"type": "object", "properties": properties, "required": list(properties)}
