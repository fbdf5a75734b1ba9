"""The webhooks' part of the OpenAPI document."""

from graphql import GraphQLSchema

from service.api.rest.arguments import JSON
from service.api.rest.json_schemas import Json, Schemas

_DESCRIPTION = (
    "Sent to each endpoint in FAIRTABLE_WEBHOOKS that wants its kind, as Standard Webhooks "
    "specifies. A notice comes at least once, and in order within its match."
)
_HEADERS = {
    "webhook-id": "The notice's `id`. Pass over one that you have handled.",
    "webhook-timestamp": "When this attempt was sent, in seconds since 1970.",
    "webhook-signature": "A `v1,` signature for each of its secrets, with spaces between.",
}


def webhooks(graphql: GraphQLSchema, schemas: Schemas) -> Json:
    types = graphql.type_map
    members = {
        "type": (types["NoticeKind"], "The notice's `kind`."),
        "timestamp": (types["DateTime"], "The notice's `at`."),
        "data": (types["Notice"], "The notice."),
    }
    schemas.components["NoticeMessage"] = {
        "type": "object",
        "description": "The body of a webhook.",
        "properties": {
            name: schemas.of_reply(kind) | {"description": description}
            for name, (kind, description) in members.items()
        },
        "required": list(members),
    }
    body = {"schema": {"$ref": "#/components/schemas/NoticeMessage"}}
    header = {"in": "header", "required": True, "schema": {"type": "string"}}
    operation = {
        "operationId": "receiveNotice",
        "summary": "A notice for the studio's server",
        "description": _DESCRIPTION,
        "parameters": [
            {"name": name, "description": said, **header} for name, said in _HEADERS.items()
        ],
        "requestBody": {"required": True, "content": {JSON: body}},
        "responses": {"2XX": {"description": "Taken. After any other answer it is sent again."}},
    }
    return {"notice": {"post": operation}}
