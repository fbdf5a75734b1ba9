"""The pages that a mutation selects are checked before it runs.

Otherwise its command would be stored, and the answer be only a refusal of `first` or `after`.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from graphql import FieldNode, OperationDefinitionNode, VariableNode, value_from_ast_untyped

from service.limits.pages import PageRequest
from service.settings.limits import Limits


def require_sound_pages(
    pages: Iterable[FieldNode],
    definition: OperationDefinitionNode,
    variables: Mapping[str, Any] | None,
    limits: Limits,
) -> None:
    """Refuses a bad `first` or `after` before a mutation runs. The executor checks types."""
    values = {
        declared.variable.name.value: value_from_ast_untyped(declared.default_value)
        for declared in definition.variable_definitions or ()
        if declared.default_value is not None
    } | dict(variables or {})
    for page in pages:
        given = {
            argument.name.value: values.get(argument.value.name.value)
            if isinstance(argument.value, VariableNode)
            else value_from_ast_untyped(argument.value)
            for argument in page.arguments or ()
        }
        after, first = given.get("after"), given.get("first")
        PageRequest.checked(
            after if isinstance(after, str) else None,
            int(first) if isinstance(first, int | float) else 1,
            limits,
        )
