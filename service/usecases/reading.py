"""Looking at games and matches."""

from dataclasses import dataclass

from domain.game.catalogue import Catalogue
from domain.values.errors import Code, Refusal
from service.limits.inputs import not_found
from service.limits.pages import Page, PageRequest
from service.matches.access import borrowed_access, own_access
from service.matches.archive import Archive
from service.matches.feeds import SharedParts
from service.matches.loader import rewound
from service.matches.reader import Reader
from service.players.auth.caller import Caller
from service.settings.limits import Limits
from service.usecases.officials.looking import Looking
from service.views.entries import EntryView
from service.views.games import GameView
from service.views.later import Later
from service.views.lookups import Lookups
from service.views.matches import MatchView


@dataclass(frozen=True)
class Reading:
    reader: Reader
    archive: Archive
    looking: Looking
    catalogue: Catalogue
    lookups: Lookups
    limits: Limits

    def games(self) -> list[GameView]:
        return [GameView(self.lookups, game) for game in self.catalogue.games]

    def game(self, game_id: str) -> GameView:
        for view in self.games():
            if view.id == game_id:
                return view
        raise not_found("game")

    async def match(
        self,
        caller: Caller,
        match_id: str,
        version: int | None = None,
        *,
        as_seat: int | None = None,
        whole_truth: bool = False,
    ) -> MatchView:
        caller.require_player()
        latest = await self.reader.latest(match_id)
        access = borrowed_access(latest, own_access(latest.outline, caller), as_seat, whole_truth)
        if version is None:
            version = latest.version
        if not 1 <= version <= latest.version:
            code = Code.BAD_INPUT if version < 1 else Code.NOT_FOUND
            raise Refusal(
                code,
                f"There is no version {version}. Choose from 1 to {latest.version}.",
                field="version",
            )
        await self.looking.log(latest.outline, access)
        return MatchView(self.lookups, await self.reader.at(latest, version), access)

    async def entries(self, view: MatchView, after: str | None, first: int) -> Page[EntryView]:
        request, latest = PageRequest.checked(after, first, self.limits), view.aggregate
        start = min(request.after or 0, view.version)
        until = min(start + request.size + 1, view.version)
        found = await self.reader.entries(latest, start, until)
        # Seats change hands before the start, and an entry is told as it was at the time.
        started = latest.outline.started_version or view.version + 1
        early = []
        if found and found[0].version < started:
            early = await self.reader.steps_after(rewound(latest), min(until, started - 1))
        views = []
        for entry in found:
            match = early[entry.version - 1].match if entry.version < started else latest
            seen = EntryView.of(self.lookups, entry, match, view.access, SharedParts())
            views.append((seen, entry.version))
        return request.page(views)

    def revealed_seed(self, view: MatchView) -> str | Later[str | None] | None:
        """The seed, or None until the match is over. Redis never holds it."""
        if not view.aggregate.outline.is_over:
            return None
        if view.held_seed and view.has_just_committed:
            return view.held_seed
        return Later(self._logged_seed, view)

    async def _logged_seed(self, view: MatchView) -> str | None:
        # Redis may be ahead of a log that was just restored, and the match running again.
        await self.reader.require_logged(view.aggregate)
        if view.held_seed:
            return view.held_seed
        seed = await self.archive.seed(view.match_id)
        return None if seed is None else seed.reveal()
