"""The index's tables, as its migration creates them. A position is a place in the log."""

_STATEMENTS = (
    """CREATE TABLE index_progress (
        only_row integer PRIMARY KEY, steps bigint NOT NULL, position bigint NOT NULL,
        fingerprint text NOT NULL, is_upgraded integer NOT NULL
    )""",
    "CREATE TABLE index_damage (stream {key} PRIMARY KEY, version bigint NOT NULL)",
    """CREATE TABLE index_matches (
        match_id {key} PRIMARY KEY, position bigint NOT NULL UNIQUE, created_us bigint NOT NULL,
        game {key} NOT NULL, group_name {key}, reference {key}, rated integer NOT NULL,
        status {key} NOT NULL, summary text NOT NULL
    )""",
    "CREATE INDEX index_matches_by_time ON index_matches (created_us, position)",
    "CREATE INDEX index_matches_by_game ON index_matches (game, created_us, position)",
    "CREATE INDEX index_matches_by_status ON index_matches (status, created_us, position)",
    "CREATE INDEX index_matches_by_both ON index_matches (game, status, created_us, position)",
    """CREATE INDEX index_matches_by_group ON index_matches (group_name, created_us, position)
        WHERE group_name IS NOT NULL""",
    """CREATE INDEX index_matches_by_reference ON index_matches (reference, created_us, position)
        WHERE reference IS NOT NULL""",
    """CREATE TABLE index_seats (
        match_id {key}, player {key}, position bigint NOT NULL, status {key} NOT NULL,
        PRIMARY KEY (match_id, player)
    )""",
    "CREATE INDEX index_seats_by_player ON index_seats (player, position)",
    "CREATE INDEX index_seats_by_status ON index_seats (player, status, position)",
    """CREATE TABLE index_open_disputes (
        dispute_id {key} PRIMARY KEY, match_id {key} NOT NULL, position bigint NOT NULL
    )""",
    """CREATE TABLE index_players (
        player {key} PRIMARY KEY, position bigint NOT NULL, tag {key} NOT NULL,
        hidden_until_us bigint NOT NULL
    )""",
    "CREATE INDEX index_players_by_tag ON index_players (tag)",
    """CREATE INDEX index_players_hidden ON index_players (hidden_until_us, player)
        WHERE hidden_until_us > 0""",
    "CREATE TABLE index_names (player {key}, words {key}, PRIMARY KEY (player, words))",
    "CREATE INDEX index_names_by_words ON index_names (words, player)",
    "CREATE TABLE index_voided (match_id {key} PRIMARY KEY)",
    """CREATE TABLE index_results (
        match_id {key}, group_name {key}, game {key} NOT NULL, position bigint NOT NULL,
        result text NOT NULL, PRIMARY KEY (match_id, group_name)
    )""",
    "CREATE INDEX index_results_in_order ON index_results (game, group_name, position)",
    """CREATE TABLE index_finishes (
        match_id {key}, player {key}, position bigint NOT NULL, is_public integer NOT NULL,
        PRIMARY KEY (match_id, player)
    )""",
    "CREATE INDEX index_finishes_by_player ON index_finishes (player, position)",
    """CREATE TABLE index_ratings (
        game {key}, group_name {key}, player {key}, points double precision NOT NULL,
        rating text NOT NULL, PRIMARY KEY (player, game, group_name)
    )""",
    "CREATE INDEX index_ratings_by_points ON index_ratings (game, group_name, points, player)",
    """CREATE TABLE index_reratings (
        match_id {key}, group_name {key}, game {key} NOT NULL, reached bigint NOT NULL,
        PRIMARY KEY (match_id, group_name)
    )""",
    """CREATE TABLE index_seeks (
        stream {key} PRIMARY KEY, player {key} NOT NULL, opened text NOT NULL
    )""",
    """CREATE TABLE index_invitations (
        position bigint PRIMARY KEY, match_id {key} NOT NULL, host {key} NOT NULL,
        invitee {key} NOT NULL, at text NOT NULL
    )""",
    "CREATE INDEX index_invitations_by_host ON index_invitations (host)",
    "CREATE INDEX index_invitations_by_invitee ON index_invitations (invitee)",
    "CREATE TABLE index_corrections (player {key} PRIMARY KEY, rating text NOT NULL)",
)

# Keys sort by their bytes in both databases, whatever the locale.
INDEX_IN_POSTGRES = tuple(statement.format(key='text COLLATE "C"') for statement in _STATEMENTS)
INDEX_IN_SQLITE = tuple(statement.format(key="text") for statement in _STATEMENTS)
