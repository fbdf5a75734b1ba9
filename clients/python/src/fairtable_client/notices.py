"""Streams of notices, each once and in order through any break."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing

from fairtable_proofs.values import Json

from fairtable_client.api import Api

_NOTICE = """id cursor kind at matchId group reference version disputeId playerIds
  standings { seat place score }"""
_PAGE = f"nodes {{ {_NOTICE} }} pageInfo {{ endCursor }}"


def every_notice(api: Api, after: str | None, kinds: Sequence[str] | None) -> AsyncIterator[Json]:
    first = f"query ($kinds: [NoticeKind!]) {{ page: notices(kinds: $kinds) {{ {_PAGE} }} }}"
    later = f"""subscription ($after: String, $kinds: [NoticeKind!]) {{
      notice: noticeUpdates(after: $after, kinds: $kinds) {{ {_NOTICE} }}
    }}"""
    return _follow(api, first, later, after, {"kinds": kinds})


def own_notices(api: Api, after: str | None) -> AsyncIterator[Json]:
    first = f"{{ page: myNotices {{ {_PAGE} }} }}"
    later = f"""subscription ($after: String) {{
      notice: myNoticeUpdates(after: $after) {{ {_NOTICE} }}
    }}"""
    return _follow(api, first, later, after, {})


async def _follow(
    api: Api, first: str, later: str, after: str | None, variables: Json
) -> AsyncIterator[Json]:
    # A subscription without a cursor would start from now, and the first page gives one.
    if after is None:
        page = (await api.request(first, variables))["page"]
        after = page["pageInfo"]["endCursor"]
        for notice in page["nodes"]:
            yield notice
    async with aclosing(api.stream(later, variables | {"after": after}, _cursor_of)) as stream:
        async for data in stream:
            yield data["notice"]


def _cursor_of(data: Json) -> Json:
    return {"after": data["notice"]["cursor"]}
