"""Lists that are read a page at a time."""

import re
from typing import Generic, NamedTuple, TypeVar

from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.settings.limits import Limits

T = TypeVar("T")

DEFAULT_PAGE_SIZE = 100

_CURSOR = re.compile(r"[0-9]{1,15}")


class PageInfo(NamedTuple):
    has_next_page: bool
    end_cursor: str | None


class Page(NamedTuple, Generic[T]):
    nodes: list[T]
    page_info: PageInfo


class PageRequest(NamedTuple):
    """The page that a client asks for.

    A cursor is a whole number, whose meaning each list chooses.
    """

    after: int | None
    size: int

    @classmethod
    def checked(cls, after: str | None, first: int, limits: Limits) -> "PageRequest":
        if first < 1:
            raise Refusal(
                Code.BAD_INPUT,
                f"`first` is {first}. Ask for 1 or more.",
                reason=Reason.OUT_OF_RANGE,
                field="first",
            )
        if first > limits.max_page_size:
            raise Refusal(
                Code.TOO_LARGE,
                f"`first` is {first}. Ask for at most {limits.max_page_size}.",
                field="first",
            )
        if after is not None and not _CURSOR.fullmatch(after):
            raise Refusal(
                Code.BAD_INPUT, "`after` is not a cursor. Use a page's `endCursor`.", field="after"
            )
        return cls(None if after is None else int(after), first)

    def page(self, found: list[tuple[T, int]]) -> Page[T]:
        """Makes the page from items and their cursors.

        Pass one more than `size` if there are more.
        """
        kept = found[: self.size]
        end_cursor = str(kept[-1][1]) if kept else None
        return Page([item for item, _ in kept], PageInfo(len(found) > self.size, end_cursor))
