"""Finding players and matches, for a support desk."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from domain.match.outline import Outline
from domain.streams.player_tag import tidy_tag
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from projections.index import player_search, search
from projections.index.players import folded
from service.limits.inputs import checked_key
from service.limits.pages import Page, PageRequest
from service.matches.access import Access, may_see, own_access
from service.players.auth.caller import Caller, Role
from service.players.finding import Finding
from service.players.registry import Players
from service.settings.limits import Limits
from service.store.index import Index
from service.usecases.lists.match_pages import MatchPages
from service.views.lookups import Lookups
from service.views.matches import MatchView
from service.views.players import PlayerView


@dataclass(frozen=True)
class Searching:
    index: Index
    pages: MatchPages
    players: Players
    finding: Finding
    lookups: Lookups
    limits: Limits

    async def player(
        self, caller: Caller, player_id: str | None, external_id: str | None, subject: str | None
    ) -> PlayerView | None:
        if external_id is not None or subject is not None:
            caller.require_role(Role.ADMIN, Role.SERVICE)
        match player_id, external_id, subject:
            case str(), None, None:
                found = await self.players.find(checked_key("id", player_id))
                player_id = found.id if found else None
            case None, str(), None:
                player_id = await self.finding.by_external_id(external_id)
            case None, None, str():
                player_id = await self.finding.by_oidc_subject(subject)
            case _:
                raise Refusal(Code.BAD_INPUT, "Give one of `id`, `externalId` and `oidcSubject`.")
        return None if player_id is None else PlayerView(self.lookups, player_id, asker=caller)

    async def players_named(
        self, caller: Caller, typed: str, after: str | None, first: int
    ) -> Page[PlayerView]:
        request = PageRequest.checked(after, first, self.limits)
        if not folded(checked_key("name", typed)):
            problem = "`name` is blank. Give a name or a tag."
            raise Refusal(Code.BAD_INPUT, problem, reason=Reason.VALUE_MISSING, field="name")
        name, _, tag = typed.rpartition("#")
        wanted = player_search.Wanted(folded(typed), tidy_tag(tag), folded(name))
        groups = () if Role.ADMIN in caller.roles else _limited_to(caller)
        found = await self.index.read(
            player_search.players, wanted, groups, request.after, first + 1
        )
        return request.page([(PlayerView(self.lookups, player), at) for player, at in found])

    async def matches(
        self, caller: Caller, wanted: search.MatchFilter, after: str | None, first: int
    ) -> Page[MatchView]:
        request, groups = PageRequest.checked(after, first, self.limits), _limited_to(caller)
        if groups and not {*wanted.groups} <= {*groups}:
            raise Refusal(Code.FORBIDDEN, "You are no referee of that group. Choose your own.")
        wanted = wanted._replace(groups=wanted.groups or groups)

        def access_to(outline: Outline) -> Access | None:
            fits = wanted.status in (None, outline.status) and may_see(outline, caller)
            return own_access(outline, caller) if fits else None

        listed = await self.index.read(search.matches, wanted, request.after, first + 1)
        return await self.pages.page(request, listed, access_to)


def _limited_to(caller: Caller) -> tuple[str, ...]:
    return () if caller.is_service else tuple(sorted(caller.groups))


def checked_filter(player_id: str | None, group: str | None, **others: Any) -> search.MatchFilter:
    """A filter from what somebody typed. None is no condition."""
    for name, value in {"player_id": player_id, "group": group, **others}.items():
        field = re.sub("_(.)", lambda found: found[1].upper(), name)
        if isinstance(value, str):
            checked_key(field, value)
        elif isinstance(value, datetime) and value.tzinfo is None:
            problem = f"`{field}` has no time zone. Give a time such as 2027-01-31T00:00:00Z."
            raise Refusal(Code.BAD_INPUT, problem, field=field)
    return search.MatchFilter(player_id, groups=() if group is None else (group,), **others)
