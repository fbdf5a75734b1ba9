"""Renders the views of one reply or stream, once for all subscribers who would get the same."""

import asyncio
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from service.api.declaring import Context
from service.api.plans import Data, Rendering, Selected, Shared
from service.views.sharing import SharedView


@dataclass(frozen=True, slots=True)
class Renderer:
    field: Selected
    """The field whose values the views are."""
    context: Context
    arguments: Callable[[Selected], Data]
    finish: Callable[[Selected, object, Rendering], bytes]
    """Encodes the field's data, once it has no gaps."""
    variant: Hashable = None
    """Whatever else shapes the answer, such as the variables of fields below the root."""
    is_personal: bool = False
    """Whether a selected field is worked out for the caller, and not read off the view."""
    names_viewer: bool = True
    """Whether a selected field may differ even between viewers who know and can do the same."""

    async def render(self, view: object) -> bytes:
        if self.is_personal or not isinstance(view, SharedView):
            rendering = Rendering(self.context, self.arguments)
            return await self._settled(self.field.complete(view, rendering), rendering)
        shared = self._shared(view)
        return shared if isinstance(shared, bytes) else await asyncio.shield(shared)

    def _shared(self, view: SharedView) -> bytes | asyncio.Task[bytes]:
        audience = view.audience if self.names_viewer else view.crowd
        known, key = view.renderings.recent(), (self.field, self.variant, audience)
        found: bytes | asyncio.Task[bytes] | None = known.get(key)
        if found is None:
            parts = Shared(known, view.renderings.earlier, self.variant)
            rendering = Rendering(self.context, self.arguments, parts)
            data = self.field.complete(view, rendering)
            found = known[key] = (
                asyncio.create_task(self._settled(data, rendering))
                if rendering.gaps
                else self.finish(self.field, data, rendering)
            )
        return found

    async def _settled(self, data: object, rendering: Rendering) -> bytes:
        await rendering.settle()
        return self.finish(self.field, data, rendering)
