"""How much one client may ask for."""

from dataclasses import dataclass

from service.settings.fields import count, seconds, setting, switch


def _some_seconds(text: str) -> float:
    if (value := seconds(text)) == 0:
        raise ValueError("must be more than 0 seconds")
    return value


WHILE_IN_PLAY = 120.0
"""How many seconds a cache keeps an idle player or match, so that memory follows the load."""


@dataclass(frozen=True)
class Limits:
    max_body_bytes: int = setting(128 * 1024, count, "The largest request body or socket frame.")
    max_header_bytes: int = setting(64 * 1024, count, "The most bytes in a request's headers.")
    request_seconds: float = setting(
        30.0, _some_seconds, "How long a client may take to send a whole request."
    )
    max_connections: int = setting(20_000, count, "Open connections, per process.")
    max_address_connections: int | None = setting(
        None, count, "Open connections from one address, per process. Unset: no limit."
    )
    max_json_depth: int = setting(32, count, "How deeply a request's JSON may nest.")
    max_query_tokens: int = setting(10_000, count, "The most tokens in a GraphQL document.")
    max_query_depth: int = setting(20, count, "How deeply a GraphQL operation's fields may nest.")
    max_query_aliases: int = setting(200, count, "The most aliases in a GraphQL operation.")
    max_query_cost: int = setting(250_000, count, "The highest cost of a GraphQL operation.")
    max_page_size: int = setting(500, count, "The most items on one page.")
    max_name_length: int = setting(60, count, "The most characters in a player's name.")
    max_text_length: int = setting(1000, count, "The most characters in any other text.")
    max_subscriptions: int = setting(100, count, "Open subscriptions for one player, per process.")
    max_lobby_matches: int = setting(50, count, "Matches in the lobby with one player as host.")
    max_socket_operations: int = setting(200, count, "Running operations on one WebSocket.")
    max_commands_in_flight: int = setting(128, count, "Commands that one process runs at a time.")
    slow_reader_seconds: float = setting(
        10.0, seconds, "How long a stream waits for a client that has stopped reading."
    )
    idle_socket_seconds: float = setting(
        30.0, seconds, "How long a WebSocket may idle without a token that counts."
    )
    rules_seconds: float = setting(
        1.0, _some_seconds, "How long one call of a plug-in's rules may take."
    )
    rate_limits: bool = setting(True, switch, "Whether rates are limited. Off suits load tests.")
    player_requests_per_minute: int = setting(3000, count, "Requests by one player, weighted.")
    address_requests_per_minute: int = setting(
        90_000, count, "Requests from one address, weighted."
    )
    guests_per_minute: int = setting(300, count, "New guests from one address.")
    invite_tries_per_minute: int = setting(600, count, "Invite codes tried from one address.")
    audits_per_minute: int = setting(120, count, "Audits and records for one player.")
    secret_tries_per_minute: int = setting(
        600, count, "Recovery secrets set or tried from one address."
    )
    phrases_per_minute: int = setting(10, count, "Phrases of table talk by one player.")
    service_requests_per_minute: int = setting(
        600_000, count, "Requests by one service, weighted. No other rate applies to it."
    )
