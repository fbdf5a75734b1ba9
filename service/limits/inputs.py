"""Checks on what clients type, shared by every transport."""

import re
import unicodedata

from domain.match.entry import command_digest
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.settings.limits import Limits

LONGEST_KEY = 256

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_CONTROLS_BUT_LINES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_UNSEEN = ("Cf", "Mn")
_FILLERS = "\u115f\u1160\u2800\u3164\uffa0"  # Letters and a symbol that show as nothing.
_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def checked_key(field: str, text: str) -> str:
    """Checks text that a program sends, such as a notation or a command id. It is not trimmed."""
    _require_plain(field, text, _CONTROLS, LONGEST_KEY)
    if not text:
        raise Refusal(
            Code.BAD_INPUT,
            f"`{field}` is empty. Give it a value.",
            reason=Reason.VALUE_MISSING,
            field=field,
        )
    return text


def checked_words(field: str, text: str | None, limits: Limits) -> str | None:
    """Free text, which may have several lines. A blank one counts as none."""
    if text is None:
        return None
    text = text.replace("\r\n", "\n")
    _require_plain(field, text, _CONTROLS_BUT_LINES, limits.max_text_length)
    return None if is_blank(text) else text.strip()


def checked_reason(reason: str, limits: Limits) -> str:
    words = checked_words("reason", reason, limits)
    if words is None:
        raise Refusal(
            Code.BAD_INPUT,
            "`reason` is blank. Say why, for the players and referees.",
            reason=Reason.VALUE_MISSING,
            field="reason",
        )
    return words


def checked_id(kind: str, text: str) -> str:
    """Refuses an id that is no UUID as not found, without looking it up."""
    if _ID.fullmatch(text):
        return text
    if _CONTROLS.search(text):
        raise Refusal(Code.BAD_INPUT, f"The {kind}'s id holds a control character. Remove it.")
    raise not_found(kind)


def checked_command_digest(player: str | None, command_id: str | None) -> str | None:
    if command_id is None:
        return None
    return command_digest(player, checked_key("commandId", command_id))


def command_id_reused() -> Refusal:
    problem = "You used this commandId for another command. Give each command an id of its own."
    return Refusal(Code.COMMAND_ID_REUSED, problem, field="commandId")


def not_found(kind: str) -> Refusal:
    return Refusal(Code.NOT_FOUND, f"There is no {kind} with that id. Check the id.")


def is_blank(text: str) -> bool:
    return all(
        letter.isspace() or unicodedata.category(letter) in _UNSEEN or letter in _FILLERS
        for letter in text
    )


def require_short(field: str, text: str, longest: int) -> None:
    if len(text) > longest:
        raise Refusal(
            Code.TOO_LARGE,
            f"`{field}` has {len(text)} characters. Use at most {longest}.",
            reason=Reason.TEXT_TOO_LONG,
            field=field,
        )


def _require_plain(field: str, text: str, forbidden: re.Pattern[str], longest: int) -> None:
    require_short(field, text, longest)
    if found := forbidden.search(text):
        raise Refusal(
            Code.BAD_INPUT,
            f"`{field}` holds U+{ord(found[0]):04X}, which is not text. Remove it.",
            reason=Reason.TEXT_INVALID,
            field=field,
        )
