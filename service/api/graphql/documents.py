"""From a client's query to an operation that is fit to run. Each is parsed and validated once."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import msgspec
from cachetools import LRUCache
from graphql import (
    DirectiveNode,
    DocumentNode,
    FieldNode,
    GraphQLError,
    GraphQLSchema,
    GraphQLSyntaxError,
    OperationType,
    TypeInfo,
    TypeInfoVisitor,
    VariableNode,
    Visitor,
    get_operation_ast,
    parse,
    validate,
    visit,
)
from graphql.language import SKIP, OperationDefinitionNode
from graphql.validation.rules import overlapping_fields_can_be_merged

from domain.values.errors import Code, Refusal
from service.api.declaring import SUBSCRIPTION
from service.api.fields import operation_of
from service.api.graphql.errors import RequestFailed
from service.api.graphql.extent import require_modest, too_deep
from service.api.graphql.planning import Planner
from service.api.graphql.pricing import Price
from service.settings.limits import Limits
from service.views.matches import ALIKE_FOR_ONLOOKERS

_SHORT_QUERY = 2000
_REMEMBERED_SHORT = 256
_REMEMBERED_LONG = 48
_MOST_ERRORS = 20
_LONG_QUERY_THREAD = ThreadPoolExecutor(1, "documents")

# Checking that fields merge is quadratic, and the stock budget lets one document stall a process.
overlapping_fields_can_be_merged.MAX_COMPLEXITY_BUDGET = 200_000

_Key = tuple[str, str | None]


class Request(msgspec.Struct, rename="camel"):
    """What a client sends, over any transport."""

    query: str
    operation_name: str | None = None
    variables: dict[str, Any] | None = None
    extensions: dict[str, Any] | None = None


@dataclass(frozen=True, eq=False)
class PreparedOperation:
    text: str
    kind: OperationType
    planner: Planner
    price: Price
    shaping_variables: tuple[str, ...]
    """The variables that can change how a root field's value is rendered."""
    is_personal: bool
    """Whether a subscription selects a field that is worked out for the caller."""
    names_viewer: bool
    """Whether a subscription selects a field such as `mySeat`."""


class Documents:
    def __init__(self, schema: GraphQLSchema, limits: Limits) -> None:
        self._schema = schema
        self._limits = limits
        # A parsed document is many times the size of its text, so few long ones are kept.
        self._short: LRUCache[_Key, PreparedOperation] = LRUCache(_REMEMBERED_SHORT)
        self._long: LRUCache[_Key, PreparedOperation] = LRUCache(_REMEMBERED_LONG)
        self._learning: dict[_Key, asyncio.Future[PreparedOperation]] = {}

    def known(self, request: Request) -> PreparedOperation | None:
        operation = self._shelf(request).get((request.query, request.operation_name or None))
        if operation is not None:
            request.query = operation.text  # Otherwise each subscriber would keep a copy.
        return operation

    async def learn(self, request: Request) -> PreparedOperation:
        """Parses and validates a document on a thread, and caches it. Raises `RequestFailed`.

        That is done once for all who send it meanwhile, as a crowd does after a restart.
        """
        key = (request.query, request.operation_name or None)
        if (learning := self._learning.get(key)) is None:
            threads = None if len(request.query) <= _SHORT_QUERY else _LONG_QUERY_THREAD
            learning = asyncio.get_running_loop().run_in_executor(threads, self.prepare, *key)
            self._learning[key] = learning
            learning.add_done_callback(lambda _: self._learning.pop(key))
        try:
            return self._shelf(request).setdefault(key, await asyncio.shield(learning))
        except (GraphQLError, Refusal) as error:
            raise RequestFailed([error]) from None
        except RecursionError:
            raise RequestFailed([too_deep(self._limits)]) from None

    def _shelf(self, request: Request) -> LRUCache[_Key, PreparedOperation]:
        return self._short if len(request.query) <= _SHORT_QUERY else self._long

    def prepare(self, query: str, name: str | None) -> PreparedOperation:
        document = self._parse(query)
        require_modest(document, self._limits)
        if errors := validate(self._schema, document, max_errors=_MOST_ERRORS):
            if errors[-1].message == "Validation aborted.":
                problem = "The query repeats the same fields too often. Select each one once."
                raise Refusal(Code.TOO_LARGE, problem)
            raise RequestFailed(errors)
        definition = get_operation_ast(document, name)
        if definition is None:
            problem = "Set `operationName` to the name of one operation in the document."
            raise Refusal(Code.BAD_INPUT, problem)
        price = Price(self._schema, document, definition, self._limits)
        planner = Planner(self._schema, document, definition, _switches(document))
        kind, shaping = definition.operation, _shaping(document, definition)
        fields = _fields(self._schema, document) if kind is OperationType.SUBSCRIPTION else []
        operations = filter(None, (operation_of(owner.fields[name]) for owner, name in fields))
        is_personal = any(one.is_personal and one.owner != SUBSCRIPTION for one in operations)
        of_match = {name for owner, name in fields if owner.name == "Match"}
        names_viewer = not of_match <= ALIKE_FOR_ONLOOKERS
        return PreparedOperation(query, kind, planner, price, shaping, is_personal, names_viewer)

    def _parse(self, query: str) -> DocumentNode:
        most = self._limits.max_query_tokens
        try:
            return parse(
                query, max_lexical_tokens=most, max_comments=most, allow_empty_selection_sets=False
            )
        except GraphQLSyntaxError as error:
            if "nested too deeply" in error.description:
                raise too_deep(self._limits) from None
            if not error.description.startswith("Document contains more than"):
                raise
            problem = f"The document is too long. Use at most {most} tokens."
            raise Refusal(Code.TOO_LARGE, problem) from None


def _shaping(document: DocumentNode, definition: OperationDefinitionNode) -> tuple[str, ...]:
    roots = (node for node in definition.selection_set.selections if isinstance(node, FieldNode))
    root_arguments = {id(argument) for root in roots for argument in root.arguments or ()}
    names: set[str] = set()

    class Uses(Visitor):
        def enter_variable_definition(self, *_: object) -> object:
            return SKIP

        def enter_argument(self, node: object, *_: object) -> object:
            return SKIP if id(node) in root_arguments else None

        def enter_variable(self, node: VariableNode, *_: object) -> None:
            names.add(node.name.value)

    visit(document, Uses())
    return tuple(sorted(names))


def _fields(schema: GraphQLSchema, document: DocumentNode) -> list[tuple[Any, str]]:
    """The type and the name of each field that the document selects, introspection aside."""
    types, found = TypeInfo(schema), []

    class Fields(Visitor):
        def enter_field(self, node: FieldNode, *_: object) -> None:
            if not node.name.value.startswith("__"):
                found.append((types.get_parent_type(), node.name.value))

    visit(document, TypeInfoVisitor(types, Fields()))
    return found


def _switches(document: DocumentNode) -> tuple[str, ...]:
    names: set[str] = set()

    class Directives(Visitor):
        def enter_directive(self, node: DirectiveNode, *_: object) -> None:
            values = (argument.value for argument in node.arguments or ())
            names.update(value.name.value for value in values if isinstance(value, VariableNode))

    visit(document, Directives())
    return tuple(sorted(names))
