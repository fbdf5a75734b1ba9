"""A referee's looks at the secrets of a match that is not over."""

from domain.match.outline import Outline
from domain.streams.looks import RefereeLooked, fold_looks, looks_stream
from domain.values.events import Event
from service.app import App
from service.limits.inputs import Page, PageRequest
from service.matches.access import Sight
from service.views.disputes import LookView
from service.views.matches import MatchView


async def log_look(app: App, latest: Outline, sight: Sight) -> None:
    """Call it before showing anything. One look covers all secrets up to the latest version."""
    referee = sight.referee
    if referee is None or sight.borrowed_eyes is None or latest.is_over:
        return
    stream = looks_stream(latest.id)

    async def decide(events: list[Event]) -> Event | None:
        for look in fold_looks(events):
            if look.referee_id == referee and look.version >= latest.version:
                return None
        return RefereeLooked(
            stream=stream,
            version=len(events) + 1,
            at=app.now(),
            referee=referee,
            match_version=latest.version,
        )

    await app.streams.change(stream, decide)


async def referee_looks(view: MatchView, after: str | None, first: int) -> Page[LookView]:
    app = view.app
    request = PageRequest.checked(after, first, app.settings.limits)
    looks = fold_looks(await app.streams.read(looks_stream(view.match_id), often_empty=True))
    start = request.after or 0
    wanted = enumerate(looks[start : start + request.size + 1], start + 1)
    return request.page([(LookView(app, look), cursor) for cursor, look in wanted])
