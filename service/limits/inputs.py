"""Checks on what clients type, shared by every transport."""

import re
import unicodedata
from typing import Generic, NamedTuple, TypeVar

from domain.values.errors import Code, Refusal
from service.settings.limits import Limits

T = TypeVar("T")

DEFAULT_PAGE_SIZE = 100
LONGEST_KEY = 256

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_CONTROLS_BUT_LINES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_UNSEEN = ("Cf", "Mn")
_FILLERS = "\u115f\u1160\u2800\u3164\uffa0"  # Letters and a symbol that show as nothing.
_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_CURSOR = re.compile(r"[0-9]{1,15}")


def checked_key(field: str, text: str) -> str:
    """Text that a program sends, such as a notation or a command id. It is taken exactly."""
    _require_plain(field, text, _CONTROLS, LONGEST_KEY)
    if not text:
        raise Refusal(Code.BAD_INPUT, f"`{field}` is empty. Give it a value.")
    return text


def checked_name(name: str, limits: Limits) -> str:
    _require_plain("name", name, _CONTROLS, limits.max_name_length)
    if _is_blank(name):
        raise Refusal(Code.BAD_INPUT, "`name` is blank. Give a name that others will see.")
    return name.strip()


def tidy_name(name: str, limits: Limits) -> str:
    """For a name that its bearer did not type here, and so can't be asked to correct."""
    tidy = _CONTROLS.sub("", name).strip()[: limits.max_name_length].strip()
    return "" if _is_blank(tidy) else tidy


def checked_words(field: str, text: str | None, limits: Limits) -> str | None:
    """Free text, which may have several lines. A blank one counts as none."""
    if text is None:
        return None
    text = text.replace("\r\n", "\n")
    _require_plain(field, text, _CONTROLS_BUT_LINES, limits.max_text_length)
    return None if _is_blank(text) else text.strip()


def checked_id(kind: str, text: str) -> str:
    """All our ids are UUIDs, so anything else is refused without a look-up."""
    if _CONTROLS.search(text):
        raise Refusal(Code.BAD_INPUT, f"The {kind}'s id holds a control character. Remove it.")
    if not _ID.fullmatch(text):
        raise not_found(kind)
    return text


def not_found(kind: str) -> Refusal:
    return Refusal(Code.NOT_FOUND, f"There is no {kind} with that id. Check the id.")


def _is_blank(text: str) -> bool:
    return all(
        letter.isspace() or unicodedata.category(letter) in _UNSEEN or letter in _FILLERS
        for letter in text
    )


def _require_plain(field: str, text: str, forbidden: re.Pattern[str], longest: int) -> None:
    if len(text) > longest:
        raise Refusal(
            Code.TOO_LARGE, f"`{field}` has {len(text)} characters. Use at most {longest}."
        )
    if found := forbidden.search(text):
        raise Refusal(
            Code.BAD_INPUT, f"`{field}` holds U+{ord(found[0]):04X}, which is not text. Remove it."
        )


class PageInfo(NamedTuple):
    has_next_page: bool
    end_cursor: str | None


class Page(NamedTuple, Generic[T]):
    nodes: list[T]
    page_info: PageInfo


class PageRequest(NamedTuple):
    """A cursor is a whole number, whose meaning each list chooses."""

    after: int | None
    size: int

    @classmethod
    def checked(cls, after: str | None, first: int, limits: Limits) -> "PageRequest":
        if first < 1:
            raise Refusal(Code.BAD_INPUT, f"`first` is {first}. Ask for 1 or more.")
        if first > limits.max_page_size:
            raise Refusal(
                Code.TOO_LARGE, f"`first` is {first}. Ask for at most {limits.max_page_size}."
            )
        if after is not None and not _CURSOR.fullmatch(after):
            raise Refusal(Code.BAD_INPUT, "`after` is not a cursor. Use a page's `endCursor`.")
        return cls(None if after is None else int(after), first)

    def page(self, found: list[tuple[T, int]]) -> Page[T]:
        """From items with their cursors. Fetch one more than `size` to show that there are more."""
        kept = found[: self.size]
        end_cursor = str(kept[-1][1]) if kept else None
        return Page([item for item, _ in kept], PageInfo(len(found) > self.size, end_cursor))
