"""Why something was refused, more finely than its code says, so that an app can use its own words.

Each has a row in docs/errors.md. A released reason keeps its name and its meaning.
"""

from enum import StrEnum, auto


class Reason(StrEnum):
    @staticmethod
    def _generate_next_value_(name: str, *_: object, **__: object) -> str:
        return name

    ALREADY_A_PLAYER = auto()
    ALREADY_CONTRIBUTED = auto()
    ALREADY_LINKED = auto()
    ALREADY_SEATED = auto()
    ALREADY_STARTED = auto()
    BANNED = auto()
    CHARACTER_UNAVAILABLE = auto()
    CREATING_OFF = auto()
    DAILY_LIMIT = auto()
    DISPUTES_USED_UP = auto()
    GAME_FAULTY = auto()
    GUESTS_OFF = auto()
    INVITE_CODE_UNKNOWN = auto()
    LATE_MOVE = auto()
    MATCH_HELD = auto()
    MATCH_PRIVATE = auto()
    MATCH_SET_ASIDE = auto()
    NOT_HOST = auto()
    NOT_OVER = auto()
    NOT_SEATED = auto()
    NOT_SIGNED_IN = auto()
    NOT_STARTED = auto()
    NO_SUCH_CHOICE = auto()
    OUT_OF_RANGE = auto()
    PERSISTED_QUERY_NOT_SUPPORTED = auto()
    PLAYERS_KEPT_APART = auto()
    PLAYER_UNAVAILABLE = auto()
    PROOF_MISSING = auto()
    REMATCH_FELL_THROUGH = auto()
    REMOVED_BY_HOST = auto()
    REQUEST_TOO_SLOW = auto()
    ROLE_MISSING = auto()
    SEATS_FROZEN = auto()
    SEAT_GIVEN_UP = auto()
    SEAT_TAKEN = auto()
    SEAT_UNSIGNED = auto()
    SECRET_NEEDED = auto()
    SEEKING_OFF = auto()
    SERVER_BUSY = auto()
    SHARE_MISSING = auto()
    SHARE_WRONG = auto()
    SHUTTING_DOWN = auto()
    SIGNATURE_WRONG = auto()
    SIGNED_OUT = auto()
    TEXT_INVALID = auto()
    TEXT_TOO_LONG = auto()
    TOKEN_INVALID = auto()
    TOO_FEW_SEATED = auto()
    TOO_MANY_CONNECTIONS = auto()
    TOO_MANY_IN_LOBBY = auto()
    TOO_MANY_SEEKS = auto()
    TOO_MANY_SUBSCRIPTIONS = auto()
    VALUE_MISSING = auto()
    VALUE_UNWANTED = auto()
    VIEW_SECRET = auto()
