"""Where REST serves an operation. Its arguments, reply, roles and cost are the operation's own."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from domain.values.errors import Code

if TYPE_CHECKING:
    from service.api.declaring import Operation

PREFIX = "/v1"


class Resuming(NamedTuple):
    """How an event stream goes on after a break."""

    event_id: Callable[[Any], str]
    """The `id` of the event that carries a view."""
    arguments: Callable[[str], dict[str, Any]]
    """The operation's arguments that a `Last-Event-ID` stands for."""


class Download(NamedTuple):
    """For an operation whose result is the text of a document, to be saved as a file."""

    schema: Callable[[], dict[str, Any]] | None
    """Gives the document's JSON Schema, if it is JSON."""
    file_name: Callable[[Any], str]
    """From the object that the field belongs to."""
    media_type: str = "application/json"


@dataclass(frozen=True)
class Route:
    """`commandId` travels as the header `Idempotency-Key`. Other arguments that are not in the
    path are a POST's body, or else the query.
    """

    method: ClassVar[str]

    path: str
    """`{matchId}` takes the argument of that name, and `{matchId=id}` the argument `id`."""
    name: str | None = None
    """The `operationId`, if it is not the operation's name."""
    _: KW_ONLY
    summary: str | None = None
    """Replaces the operation's, where one operation has several routes."""
    without: tuple[str, ...] = ()
    """Optional arguments that this route does not take."""
    via: "Operation | None" = None
    """For a field of a type: the operation that finds the object, and whose arguments come too."""
    needs_token: bool = False
    """Asks for a token even where the operation answers without one."""
    status: int = 200
    location: Callable[[Any], str] | None = None
    """The path of what was created, without the prefix, from the result."""
    if_null: tuple[Code, str] | None = None
    """The refusal that takes the place of a null result."""
    resuming: Resuming | None = None
    download: Download | None = None


class Get(Route):
    method = "GET"


class Post(Route):
    method = "POST"


class Delete(Route):
    method = "DELETE"
