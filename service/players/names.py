"""Names that are safe beside other text: nothing in them steers it, or hides.

Invisible characters stay only where a script or an emoji needs them.
"""

import re
import unicodedata

from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.limits.inputs import is_blank, require_short
from service.settings.limits import Limits

NAMELESS = "Player"

_STEERING_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
_MARK_CATEGORIES = ("Mn", "Me")
_MOST_STACKED_MARKS = 5

# Unicode's default-ignorable characters that are in none of those categories, and blank Braille.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\ufff0-\ufff8\U000e0000-\U000e0fff]"
)

# From Arabic to Myanmar without Thai, Lao and Tibetan; Khmer and Mongolian; Brahmic; Adlam.
_JOINING = (
    "[\u0600-\u0dff\u1000-\u109f\u1780-\u18af\ua800-\uabff\ufb50-\ufdff"
    "\U00011000-\U00011fff\U0001e900-\U0001e95f]"
)
_EMOJI = (
    "[\u00a9\u00ae\u203c\u2049\u2122\u2139\u2190-\u27ff\u2900-\u2bff\u3030\u303d\u3297\u3299"
    "\U0001f000-\U0001faff]"
)
_NEEDED = re.compile(
    "|".join(
        (
            f"(?<={_JOINING})(?:\u200c\u200d|\u200d\u200c|[\u200c\u200d])",
            f"(?:(?<={_EMOJI})|(?<={_EMOJI}\ufe0f))\u200d(?={_EMOJI})",
            f"(?<={_EMOJI})[\ufe0e\ufe0f]",
            "(?<=[0-9#*])\ufe0f(?=\u20e3)",  # A keycap.
            "(?<=\U0001f3f4)[\U000e0030-\U000e007a]{3,6}\U000e007f",  # A region's flag.
            # One way to write an ideograph, or a Mongolian letter, as family names often need.
            "(?<=[\u3400-\u9fff\U00020000-\U0003ffff])[\ufe00-\ufe02\U000e0100-\U000e01ef]",
            "(?<=[\u1820-\u18aa])[\u180b-\u180f]",
        )
    )
)


def checked_name(name: str, limits: Limits) -> str:
    """Checks a name that a player typed, and refuses one that breaks the rules for names."""
    require_short("name", name, limits.max_name_length)
    if is_blank(name):
        problem = "`name` is blank. Give a name that others will see."
        raise Refusal(Code.BAD_INPUT, problem, reason=Reason.VALUE_MISSING, field="name")
    if unsafe := _unsafe_positions(name):
        problem = (
            f"`name` holds U+{ord(name[min(unsafe)]):04X}, which is invisible or disturbs the "
            "text around it. Remove it."
        )
        raise Refusal(Code.BAD_INPUT, problem, reason=Reason.TEXT_INVALID, field="name")
    return name.strip()


def tidy_name(name: str, limits: Limits) -> str:
    """Cleans a name from a provider, which the player can't correct. It may end up empty."""
    longest = limits.max_name_length
    return _cleaned(_cleaned(name[: 10 * longest])[:longest])


def shown_name(stored: str) -> str:
    """Cleans a stored name, which may be older than today's rules for names."""
    return _cleaned(stored) or NAMELESS


def _cleaned(name: str) -> str:
    while unsafe := _unsafe_positions(name):
        name = "".join(letter for at, letter in enumerate(name) if at not in unsafe)
    return "" if is_blank(name) else name.strip()


def _unsafe_positions(name: str) -> set[int]:
    if name.isascii() and name.isprintable():
        return set()
    needed = {at for found in _NEEDED.finditer(name) for at in range(*found.span())}
    unsafe, room_for_marks = set(), 0  # A mark at the start would sit on the text before the name.
    for at, letter in enumerate(name):
        if at in needed:
            continue
        category = unicodedata.category(letter)
        if category in _STEERING_CATEGORIES or _INVISIBLE.match(letter):
            unsafe.add(at)
        elif category not in _MARK_CATEGORIES:
            room_for_marks = 0 if letter.isspace() else _MOST_STACKED_MARKS
        elif room_for_marks:
            room_for_marks -= 1
        else:
            unsafe.add(at)
    return unsafe
