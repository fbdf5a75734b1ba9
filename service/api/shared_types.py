"""The interfaces that games implement, and the types that all games share."""

from typing import Generic, TypeVar

import strawberry

from domain import audit
from domain.game import vocabulary
from domain.game.vocabulary import TextUse
from domain.match import effects
from domain.match.commands import Actor, Bank, ForfeitReason, OnTimeout, Visibility
from domain.match.outline import MatchStatus
from service.api.fields import field
from service.api.mirrors import mirror, mirrored_name, stand_for
from service.limits import pages
from service.players.auth.caller import Role
from service.views.entries import EffectView, MoveView

NodeT = TypeVar("NodeT")

# These are mirrored first, so that no game which uses one gives it its own prefix.
for _kind in (Actor, ForfeitReason, MatchStatus, OnTimeout, Role, TextUse, Visibility):
    mirror(_kind)
for _struct in (audit.Audit, Bank, vocabulary.Character, effects.Standing):
    mirror(_struct)


@strawberry.interface(description="What one viewer may see of a game. Each game has its own type.")
class Table:
    summary: str = field("One sentence on where the game stands.")
    resolve_type = staticmethod(mirrored_name)


@strawberry.interface(
    description="A choice that a seat can make. Each kind has a type with typed fields, so no "
    "client needs to parse `notation`."
)
class Move:
    notation: str = field("What to send to `play`: short, stable and readable, like `give blue 2`.")
    label: str = field("What a button for this move says.")
    text_use: TextUse = field("Whether `play` takes `text` with this move.")
    resolve_type = staticmethod(mirrored_name)


@strawberry.interface(
    description="One thing that happened. Each kind has a type with typed fields."
)
class Effect:
    text: str = field("What happened, as a sentence.")
    rule: str | None = field("The id of the rule that caused it, such as FF-6.")
    is_technical: bool = field("True for shares, proofs and the like, which a story leaves out.")
    is_seen_by_all: bool = field("False for a secret, which only some seats may see during play.")
    resolve_type = staticmethod(mirrored_name)


@strawberry.interface(description="A game's board and cards, with all that is needed to draw them.")
class Edition:
    game: str = field("The id of the game that it is for.")
    name: str = field("The name to show.")
    resolve_type = staticmethod(mirrored_name)


@strawberry.type(description="Where a page stands in its list.")
class PageInfo:
    has_next_page: bool = field("Whether more items follow.")
    end_cursor: str | None = field("Pass it as `after` for the next page. Null on an empty page.")


# Strawberry names each use after its node: a page of entries is `EntryPage`.
@strawberry.type(description="One page of a list.")
class Page(Generic[NodeT]):
    nodes: list[NodeT] = field("The items on this page.")
    page_info: PageInfo = field("How to get the next page.")


stand_for(vocabulary.Table, Table)
stand_for(vocabulary.Edition, Edition)
stand_for(MoveView, Move)
stand_for(EffectView, Effect)
stand_for(pages.Page, Page)
