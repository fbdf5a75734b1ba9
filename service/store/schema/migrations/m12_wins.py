"""Each rating's number of wins, since a leaderboard lists nobody for losses alone."""

_WINS = (
    "ALTER TABLE index_ratings ADD COLUMN wins integer NOT NULL DEFAULT 0",
    "UPDATE main.index_ratings SET wins = {wins}",
    "DROP INDEX index_ratings_in_public",
    """CREATE INDEX index_ratings_in_public ON index_ratings (game, group_name, points, player)
        WHERE public_matches > 0 AND wins > 0""",
)

WINS_IN_POSTGRES = tuple(sql.format(wins="(rating::json ->> 'wins')::integer") for sql in _WINS)
WINS_IN_SQLITE = tuple(sql.format(wins="json_extract(rating, '$.wins')") for sql in _WINS)
