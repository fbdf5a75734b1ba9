"""How a class declares the fields that the API shows of it.

An annotated attribute is shown if its annotation has a `doc` or its value is a documented property.
A method or any other property is shown if it is `@shown`. Nothing else is. The class's docstring
describes the type, which has the class's name without `View`, or else its `api_name`.
"""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

IS_ID = "ID"
Id = Annotated[str, IS_ID]
IS_JSON = "JSON"
Json = Annotated[Any, IS_JSON]
"""Any JSON value, null too."""


def shown(method: F) -> F:
    """Makes a field of a method or a property's getter, whose docstring describes it.

    Only a method may give a value that has to be awaited.
    """
    cast(Any, method).is_shown = True
    return method
