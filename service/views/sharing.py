from collections.abc import Hashable
from functools import cached_property

from service.matches.renderings import Renderings


class SharedView:
    """An update that several subscribers get."""

    renderings: Renderings
    audience: Hashable
    """Of the views that share `renderings`, those with an equal audience show the same."""

    @cached_property
    def crowd(self) -> Hashable:
        """As `audience`, for a selection that doesn't say who the viewer is."""
        return self.audience
