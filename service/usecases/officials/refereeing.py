"""What a referee or a service can rule without a dispute."""

from dataclasses import dataclass

from domain.match import commands as cmd
from domain.match.aggregate import Match
from service.limits.inputs import checked_reason
from service.matches.access import Access, outside_her_groups, own_access
from service.matches.case_files import CaseFiles
from service.matches.writer import Order, Writer
from service.players.auth.caller import Caller
from service.settings.limits import Limits
from service.usecases.officials.disputing import Disputing
from service.views.lookups import Lookups
from service.views.matches import MatchView, UpdateView


@dataclass(frozen=True)
class Refereeing:
    cases: CaseFiles
    writer: Writer
    disputing: Disputing
    lookups: Lookups
    limits: Limits

    async def rule(
        self,
        caller: Caller,
        command: cmd.RefereeForfeit | cmd.RefereeAbandon,
        *,
        match_id: str,
        reason: str,
        command_id: str | None,
    ) -> UpdateView:
        words = checked_reason(reason, self.limits)
        access = _official_access(await self.cases.match(match_id), caller)
        order = Order(match_id, command, caller.require_player(), command_id, words)
        return UpdateView.of(self.lookups, await self.writer.submit(order), access)

    async def void_result(
        self, caller: Caller, *, match_id: str, reason: str, command_id: str | None
    ) -> MatchView:
        words = checked_reason(reason, self.limits)
        match = await self.cases.match(match_id)
        if not match.outline.is_over:  # Redis may be behind the log.
            match = await self.cases.match(match_id, from_log=True)
        access = _official_access(match, caller)
        await self.disputing.void(match.outline, caller.require_player(), words, command_id)
        return MatchView(self.lookups, match, access)


def _official_access(match: Match, caller: Caller) -> Access:
    match.outline.require_no_seat(caller.require_player())
    access = own_access(match.outline, caller)
    if access.referee is None and not access.is_service:
        raise outside_her_groups()
    return access
