"""When each match ended, so that matches can be found by it."""


def _end_times(from_summary: str) -> tuple[str, ...]:
    return (
        "ALTER TABLE main.index_matches ADD COLUMN ended_us bigint",
        f"""UPDATE main.index_matches SET ended_us = {from_summary}
            WHERE status NOT IN ('WAITING', 'PLAYING')""",
        "CREATE INDEX index_matches_by_end ON index_matches (ended_us) WHERE ended_us IS NOT NULL",
    )


END_TIMES_IN_POSTGRES = _end_times(
    "round(extract(epoch FROM (summary::json ->> 'at')::timestamptz) * 1000000)"
)
END_TIMES_IN_SQLITE = _end_times(
    """strftime('%s', substr(json_extract(summary, '$.at'), 1, 19)) * 1000000
        + round(CAST('0' || substr(json_extract(summary, '$.at'), 20) AS real) * 1000000)"""
)
