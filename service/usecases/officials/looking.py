"""A referee's looks at the secrets of a match that is not over."""

from dataclasses import dataclass

from domain.match.outline import Outline
from domain.streams.looks import RefereeLooked, fold_looks, looks_stream
from domain.values.events import Event
from service.limits.pages import Page, PageRequest
from service.matches.access import Access
from service.settings.limits import Limits
from service.store.streams import Streams
from service.store.time import Now
from service.views.disputes import LookView
from service.views.lookups import Lookups
from service.views.matches import MatchView


@dataclass(frozen=True)
class Looking:
    streams: Streams
    lookups: Lookups
    limits: Limits
    now: Now

    async def log(self, latest: Outline, access: Access) -> list[Event]:
        """Logs a referee's look before anything is shown, and then gives all looks so far.

        It covers all up to the latest version. If this is no look, it gives nothing.
        """
        referee = access.referee
        if referee is None or access.borrowed_viewer is None or latest.is_over:
            return []
        stream = looks_stream(latest.id)

        async def decide(events: list[Event]) -> list[Event]:
            for look in fold_looks(events):
                if look.referee_id == referee and look.version >= latest.version:
                    return []
            looked = RefereeLooked(
                stream=stream,
                version=len(events) + 1,
                at=self.now(),
                referee=referee,
                match_version=latest.version,
            )
            return [looked]

        return await self.streams.change(stream, decide, salvaging=True)

    async def looks_at(self, view: MatchView, after: str | None, first: int) -> Page[LookView]:
        request = PageRequest.checked(after, first, self.limits)
        looks = fold_looks(await self.streams.salvage(looks_stream(view.match_id)))
        start = request.after or 0
        wanted = enumerate(looks[start : start + request.size + 1], start + 1)
        return request.page([(LookView(self.lookups, look), cursor) for cursor, look in wanted])
