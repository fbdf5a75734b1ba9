"""Who is on the open leaderboard, who left a match, whom a block follows, and unsettled words."""

_PUBLIC_MATCHES = (
    "ALTER TABLE index_ratings ADD COLUMN public_matches integer NOT NULL DEFAULT 0",
    """UPDATE main.index_ratings SET public_matches = (
        SELECT count(*) FROM main.index_finishes f JOIN main.index_results r USING (match_id)
        WHERE f.player = index_ratings.player AND r.game = index_ratings.game
        AND r.group_name = '' AND is_public = 1 AND {find}(result, '"isRated":true') > 0
    ) WHERE group_name = ''""",
    """CREATE INDEX index_ratings_in_public ON index_ratings (game, group_name, points, player)
        WHERE public_matches > 0""",
    # An older release's half-done pass after a voiding can't be resumed, so the index is remade.
    """UPDATE main.index_progress SET position = -1, fingerprint = ''
        WHERE EXISTS (SELECT 1 FROM main.index_reratings WHERE reached > 0)""",
)
# Whoever has left a match, or was removed, gave one of these two commands in it.
_FORMER_SEATS = (
    """CREATE TABLE index_former_seats (
        player {key}, match_id {key}, PRIMARY KEY (player, match_id)
    )""",
    """INSERT INTO main.index_former_seats
    SELECT DISTINCT player, match_id FROM (
        SELECT substr({entry}, {find}({entry}, '"player":"') + 10, 36) AS player,
            substr(originator_id, 7) AS match_id
        FROM main.stored_events WHERE topic = 'match.entry' AND originator_version <= 400
        AND ({find}({entry}, '"type":"JoinMatch"') > 0
            OR {find}({entry}, '"type":"LeaveMatch"') > 0)
    ) AS sat WHERE NOT EXISTS (
        SELECT 1 FROM main.index_seats s WHERE s.match_id = sat.match_id AND s.player = sat.player
    ) AND EXISTS (
        SELECT 1 FROM main.index_matches m WHERE m.match_id = sat.match_id
    )""",
)
_ROWS = (
    "ALTER TABLE blocks ADD COLUMN heir text",
    """UPDATE main.blocks SET heir = (
        SELECT digest FROM main.sign_in_keys WHERE player_id = blocked AND kind = 'external id'
    )""",
    "CREATE INDEX blocks_by_heir ON blocks (heir) WHERE heir IS NOT NULL",
    """CREATE TABLE unsettled_texts (
        digest text PRIMARY KEY, stream text NOT NULL, version bigint NOT NULL
    )""",
)


# Earlier releases kept the words of a command that failed. No event holds their digest. The log is
# searched as text, so that an event which can't be read still keeps its words.
_ORPHANS_IN_POSTGRES = r"""WITH used AS MATERIALIZED (
    SELECT (regexp_matches(encode(state, 'escape'), '\{"digest":"([0-9a-f]+)', 'g'))[1] AS digest
    FROM main.stored_events WHERE position('{"digest":"'::bytea IN state) > 0
) DELETE FROM main.personal_texts t WHERE NOT EXISTS (SELECT FROM used WHERE digest = t.digest)"""
_ORPHANS_IN_SQLITE = """WITH RECURSIVE used (rest) AS (
    SELECT CAST(state AS text) FROM main.stored_events UNION ALL
    SELECT substr(rest, instr(rest, '{"digest":"') + 11) FROM used WHERE instr(rest, '{"digest":"')
) DELETE FROM main.personal_texts WHERE digest NOT IN (
    SELECT substr(rest, 1, 64) FROM used WHERE rest GLOB '[0-9a-f]*'
)"""


def _statements(orphans: str, **dialect: str) -> tuple[str, ...]:
    return *(sql.format(**dialect) for sql in (*_PUBLIC_MATCHES, *_FORMER_SEATS, *_ROWS)), orphans


PRIVACY_IN_POSTGRES = _statements(
    _ORPHANS_IN_POSTGRES, key='text COLLATE "C"', find="strpos", entry="encode(state, 'escape')"
)
PRIVACY_IN_SQLITE = _statements(
    _ORPHANS_IN_SQLITE, key="text", find="instr", entry="CAST(state AS text)"
)
