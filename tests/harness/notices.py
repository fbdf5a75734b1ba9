"""Notices, as a studio's server and a player read them."""

NOTICE = """id cursor kind at matchId group reference version disputeId playerIds
    standings { seat place score }"""
_PAGE = f"nodes {{ {NOTICE} }} pageInfo {{ hasNextPage endCursor }}"
NOTICES = f"""query($kinds: [NoticeKind!], $after: String, $first: Int! = 100) {{
    page: notices(kinds: $kinds, after: $after, first: $first) {{ {_PAGE} }} }}"""
MY_NOTICES = f"""query($after: String, $first: Int! = 100) {{
    page: myNotices(after: $after, first: $first) {{ {_PAGE} }} }}"""
UPDATES = f"""subscription($kinds: [NoticeKind!], $after: String) {{
    notice: noticeUpdates(kinds: $kinds, after: $after) {{ {NOTICE} }} }}"""
MY_UPDATES = f"""subscription($after: String) {{
    notice: myNoticeUpdates(after: $after) {{ {NOTICE} }} }}"""


def read_notices(client, query=NOTICES, after=None, **variables):
    """Every page's notices, and the cursor to go on from."""
    found = []
    while True:
        page = client.ask(query, after=after, **variables)["page"]
        found, after = found + page["nodes"], page["pageInfo"]["endCursor"]
        if not page["pageInfo"]["hasNextPage"]:
            return found, after


def own_notices(player):
    return read_notices(player, MY_NOTICES)[0]


def kinds_of(notices):
    return [notice["kind"] for notice in notices]
